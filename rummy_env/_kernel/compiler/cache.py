"""The disk cache of machine code.

Numba's own cache notices edits to a function's own file only, so a caller can outlive a change to a rule that it
inlined. Here a module's cache folder is named for a hash of every project source that its compiled code can reach.
"""

import hashlib
import logging
import os
import pickle
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching, compiler, serialize
from numba.core.runtime import rtsys

from rummy_env._base.files import atomic

_IMPORT = re.compile(r"^from (rummy_[\w.]+) import (\([^)]*\)|[^#\n]*)", re.MULTILINE)
_FAMILY_MODULES = re.compile(r'by_family\("(.+?)"\)')
_COMPILED = re.compile(r"^\s*@(\w*kernel|_?intrinsic)\b|by_family\(|^__all__", re.MULTILINE)
_FAMILY_FIELD = re.compile(r"(\w+)_family\b")


def family_in(argument_types: Any) -> str:
    """The family of the state or view among some Numba types, or "" if there is none."""
    found = _FAMILY_FIELD.search(str(argument_types))
    return found[1] if found else ""


def cache_root() -> Path:
    return Path(os.environ.get("RUMMY_CACHE_DIR") or platformdirs.user_cache_dir("rummy-lab"))


@cache
def _source(module: str) -> str:
    """A project module's text, or nothing for a name that is no module."""
    package, *parts = module.split(".")
    base = Path(sys.modules[package].__path__[0], *parts)
    files = [path for path in (base / "__init__.py", base.with_suffix(".py")) if path.is_file()]
    return files[0].read_text(encoding="utf-8") if files else ""


@cache
def _used_by(module: str, family: str) -> frozenset[str]:
    """The modules that a module's compiled code can use: compiled ones, and those that give it constants."""
    text = _source(module)
    used = {modules.format(family=family) for modules in _FAMILY_MODULES.findall(text) if family}
    for origin, listed in _IMPORT.findall(text):
        for name in re.findall(r"\w+", listed):
            if name.isupper() or _COMPILED.search(_source(origin)):
                used.add(origin)
            elif origin.count(".") and name.islower() and _COMPILED.search(_source(f"{origin}.{name}")):
                used.add(f"{origin}.{name}")
    return frozenset(used)


@cache
def _folder(module: str, family: str) -> Path:
    reached, waiting = set(), {module, __name__, f"{__package__}.jit"}
    while waiting:
        reached |= waiting
        waiting = {name for each in waiting for name in _used_by(each, family)} - reached
    sources = [_source(name) for name in sorted(reached)]
    versions = (sys.version_info[:2], numba.__version__, vars(numba.config)["BOUNDSCHECK"])
    return cache_root() / f"{module}-{_digest(sources, versions)}"


def _digest(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@cache
def _announce() -> None:
    logging.getLogger("rummy_env").warning("Compiling the engine for this machine. Later runs start at once.")


class Cache(caching.NullCache):
    """One function's machine code, in a file for each set of argument types.

    Where the folder cannot be written, each process compiles for itself.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._module, self._name = function.__module__, function.__name__

    def _file(self, signature: Any, codegen: Any) -> Path:
        types = str(signature)
        return _folder(self._module, family_in(types)) / f"{self._name}-{_digest(types, codegen.magic_tuple())}.nbc"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)  # Numba would ready its whole compiler here, which takes half a second
        with suppress(OSError, EOFError, pickle.UnpicklingError):  # missing, or cut short
            saved = pickle.loads(self._file(sig, target_context.codegen()).read_bytes())
            return compiler.CompileResult._rebuild(target_context, *saved)
        _announce()
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.library.has_dynamic_globals:  # it holds addresses that are good for this process only
            return
        file = self._file(sig, cres.codegen)
        with suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            with atomic(file) as scratch:
                scratch.write_bytes(serialize.dumps(cres._reduce()))
