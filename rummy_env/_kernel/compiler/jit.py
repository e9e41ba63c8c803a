"""The project's one compiling decorator, and the disk cache behind it.

Numba's own cache notices edits to a function's own file only, so a caller can outlive a change to the rule that it
inlined. Here a module's cache folder is named for a hash of every project source that it imports, however indirectly.
"""

import hashlib
import inspect
import itertools
import logging
import os
import pickle
import re
import secrets
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from filelock import FileLock
from numba.core import bytecode, caching, types
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nopython": True, "nogil": True, "no_cfunc_wrapper": True}
_IMPORT = re.compile(r"^\s*from (rummy_[\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_CUT_SHORT = (EOFError, pickle.UnpicklingError)  # as a power cut can leave a file

# Numba tells symbols apart by counters that restart in each process. A driver cached for one family by one process
# could then share its symbol with the same driver cached for the other family by another.
bytecode.FunctionIdentity._unique_ids = itertools.count(secrets.randbits(48))


class _Kernel(CPUDispatcher):
    @property
    def is_cached(self) -> bool:
        return isinstance(self._cache, _Cache)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Left alone, Numba compiles a function again for each constant and width of integer that it is called with."""
        return super().get_call_template(tuple(map(_widened, args)), kws)

    def __reduce__(self) -> str:
        """Travel to other processes by name, so as to use their cache."""
        return str(self.py_func.__qualname__)


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, to run without the GIL, and keep the machine code for later processes."""
    dispatcher = _Kernel(function, targetoptions=_OPTIONS | {"error_model": "numpy"})
    if not inspect.isgeneratorfunction(function):  # a generator loaded from the cache breaks its new callers
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


def users_kernel(function: Callable[..., Any]) -> Any:
    """Compile a user's function with bounds checks, afresh in each process: no hash could cover all that it reads."""
    return _Kernel(getattr(function, "py_func", function), targetoptions=_OPTIONS | {"boundscheck": True})


def _widened(kind: types.Type) -> types.Type:
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer) and kind.bitwidth < 64 else kind


def cache_root() -> Path:
    return Path(os.environ.get("RUMMY_CACHE_DIR") or platformdirs.user_cache_dir("rummy-lab"))


@cache
def _source(module: str) -> tuple[str, frozenset[str]]:
    """A project module's text and the names that it imports; nothing for a name that is no module."""
    package, *parts = module.split(".")
    if package in sys.modules:
        base = Path(sys.modules[package].__path__[0], *parts)
        for path in (base / "__init__.py", base.with_suffix(".py")):
            if path.is_file():
                text = path.read_text(encoding="utf-8")
                imported = set()
                for origin, names in _IMPORT.findall(text):
                    imported |= {origin, *(f"{origin}.{name}" for name in re.findall(r"\w+", names))}
                return text, frozenset(imported)
    return "", frozenset()


@cache
def _folder(module: str) -> Path:
    reached, waiting = set(), {module}
    while waiting:
        reached |= waiting
        waiting = {name for each in waiting for name in _source(each)[1]} - reached
    sources = [_source(name)[0] for name in sorted(reached)]
    digest = hashlib.sha256(repr((sources, numba.__version__, vars(numba.config)["BOUNDSCHECK"])).encode())
    return cache_root() / f"{module}-{digest.hexdigest()[:16]}"


@cache
def _announce() -> None:
    logging.getLogger("rummy_env").warning("Compiling the engine for this machine. Later runs start at once.")


class _Locator(caching.UserProvidedCacheLocator):
    def __init__(self, function: Any, file: str) -> None:
        self._py_file, self._lineno = file, function.__code__.co_firstlineno
        self._cache_path = str(_folder(function.__module__))

    @classmethod
    def from_function(cls, py_func: Any, py_file: str) -> "_Locator":
        return cls(py_func, py_file)


class _Files(caching.CompileResultCacheImpl):
    _locator_classes = [_Locator]  # noqa: RUF012


class _Cache(caching.FunctionCache):
    """Processes take turns at writing. Where the folder cannot be written, each process compiles for itself."""

    _impl_class = _Files

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)  # Numba would ready its whole compiler here, which takes half a second
        with suppress(OSError, *_CUT_SHORT):
            if (loaded := self._load_overload(sig, target_context)) is not None:
                return loaded
        _announce()
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError), FileLock(Path(self.cache_path, "lock")):
            try:
                super().save_overload(sig, data)
            except _CUT_SHORT:
                self.flush()
                super().save_overload(sig, data)
