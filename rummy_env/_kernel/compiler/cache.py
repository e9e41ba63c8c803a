"""The disk cache of machine code.

Numba's own cache notices edits to a function's own file only, so a caller can outlive a change to a rule that it
inlined. Here a module's cache folder is named for a hash of every project source that its compiled code can reach.
"""

import hashlib
import os
import pickle
import re
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
import platformdirs

from rummy_env._base.files import atomic
from rummy_env._kernel.compiler.internals import PROCESSOR, Build, dumps
from rummy_env._kernel.compiler.progress import compiling

_LONGEST_WAIT = 120  # seconds, since the process that holds a lock may have been suspended

_IMPORT = re.compile(r"^from (rummy_[\w.]+) import (\([^)]*\)|[^#\n]*)", re.MULTILINE)
_FAMILY_MODULES = re.compile(r'by_family\("(.+?)"\)')
_COMPILED = re.compile(r"^\s*@(\w*kernel|_?intrinsic)\b|by_family\(|^__all__", re.MULTILINE)
_FAMILY_FIELD = re.compile(r"(\w+)_family\b")


def family_in(argument_types: Any) -> str:
    """The family of the state or view among some Numba types, or "" if there is none."""
    found = _FAMILY_FIELD.search(" ".join(kind.name for kind in argument_types))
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


def folder_of(module: str, family: str) -> Path:
    """Where a module's code is kept, for one family's records or for none ("")."""
    return cache_root() / f"{module}-{_sources_digest(module, family)}"


@cache
def _sources_digest(module: str, family: str) -> str:
    reached, waiting = set(), {module, *(f"{__package__}.{name}" for name in ("cache", "internals", "jit", "llvm"))}
    while waiting:
        reached |= waiting
        waiting = {name for each in waiting for name in _used_by(each, family)} - reached
    sources = [_source(name) for name in sorted(reached)]
    python = sys.version_info[:2], getattr(sys, "abiflags", "")  # Windows has no such flags
    return _digest(sources, python, numba.__version__, vars(numba.config)["BOUNDSCHECK"])


def _digest(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def file_for(function: Callable[..., Any], args: tuple[Any, ...], *variant: Any) -> Path:
    """Where a function's code is kept for some argument types."""
    types = [kind.name for kind in args]
    name = f"{function.__name__}-{_digest(types, *map(str, variant), PROCESSOR)}.nbc"
    return folder_of(function.__module__, family_in(args)) / name


def _read(file: Path) -> Build | None:
    with suppress(OSError, EOFError, pickle.UnpicklingError):  # missing, or cut short
        return cast(Build, pickle.loads(file.read_bytes()))
    return None


def read_or_make(file: Path, make: Callable[[], Build]) -> Build:
    """The build in a file, made first if need be. Where the folder cannot be written, each process makes its own.

    Processes share the work: one that needs a build which another is making waits for it. No two can wait for each
    other, since a function only waits for those that it calls.
    """
    if build := _read(file):
        return build
    from filelock import FileLock

    with compiling(file.stem.partition("-")[0]), ExitStack() as held:
        with suppress(OSError, NotImplementedError):  # a folder that is read-only or has no locks, or a long wait
            file.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(file.with_suffix(".lock"), timeout=_LONGEST_WAIT))
        if not (build := _read(file)):
            build = make()
            with suppress(OSError), atomic(file) as scratch:
                scratch.write_bytes(dumps(build))
    return build
