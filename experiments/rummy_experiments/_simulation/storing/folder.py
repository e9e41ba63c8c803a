"""A result folder's own files. Its manifest says which run it holds, and only that run may claim it."""

import errno
import json
import os
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import to_json

from rummy_env._base.errors import RummyError, first_problem
from rummy_env._base.files import SCRATCH_SUFFIX, atomic
from rummy_env._rules.options import Rules

FORMAT = 2
MANIFEST = "manifest.json"
FORFEITED_HAND = "forfeit.jsonl"
FAILED_HAND = "failed.jsonl"  # the hand in which an agent's fault stopped the run
REPLACED = "replaced"  # the subfolder for the tables of entrants who have since changed or withdrawn
_MAX_JSON_BYTES = 2**24

Content = TypeVar("Content")
_adapter: Any = cache(TypeAdapter)

_LOCK = ".lock"
_LITTER = re.compile(r"\.DS_Store|\._.*|\.localized|\.directory|Thumbs\.db|desktop\.ini", re.I)


class ResultError(RummyError):
    """A result folder that cannot be written or read."""


class Manifest(BaseModel):
    """`run` is all that decides the rows. The other fields say how they came to be made."""

    format: int
    kind: str
    run: dict[str, Any]
    versions: dict[str, str]
    command: str


def read_json(path: Path, kind: type[Content]) -> Content:
    if path.stat().st_size > _MAX_JSON_BYTES:
        raise ResultError(f"{path} is damaged: such a file is limited to {_MAX_JSON_BYTES // 2**20} MB")
    try:
        return _adapter(kind).validate_json(path.read_text(encoding="utf-8-sig", errors="replace"))
    except ValidationError as error:
        raise ResultError(f"{path} is damaged: {first_problem(error)}") from None


def write_json(path: Path, content: Any) -> None:
    write_bytes(path, to_json(content, indent=2) + b"\n")


def write_bytes(path: Path, content: bytes) -> None:
    """Write a file whole or not at all, making its folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic(path) as scratch:
        scratch.write_bytes(content)


def read_manifest(folder: str | os.PathLike[str]) -> Manifest:
    if not (path := Path(folder, MANIFEST)).is_file():
        raise ResultError(f"{folder} is not a result folder: it has no {MANIFEST}")
    if not 1 <= (manifest := read_json(path, Manifest)).format <= FORMAT:
        raise ResultError(f"{path} has format {manifest.format}, and this release reads formats up to {FORMAT}")
    return manifest


@cache
def _versions() -> dict[str, str]:
    return {package: metadata.version(package) for package in ("rummy-lab", "numba", "numpy")}


def write_manifest(folder: Path, kind: str, run: dict[str, Any]) -> None:
    command = shlex.join([Path(sys.argv[0]).name, *sys.argv[1:]])
    write_json(folder / MANIFEST, Manifest(format=FORMAT, kind=kind, run=run, versions=_versions(), command=command))


def tables_in(folder: Path) -> list[Path]:
    """The folders that hold a run's hands: a simulation's own, or one for each table of a study."""
    if read_manifest(folder).kind == "simulate":
        return [folder]
    found = (path.parent for path in folder.glob(f"*/**/{MANIFEST}"))
    return sorted(table for table in found if table.parent != folder / REPLACED)


def is_litter(path: Path) -> bool:
    """Whether a file is one that a file manager leaves in any folder that it shows."""
    return bool(_LITTER.fullmatch(path.name))


def _what_differs(held: dict[str, Any], run: dict[str, Any]) -> str:
    keys = sorted(run | held, key=lambda key: key == "chunk_samples")  # last, since it follows from the others
    key = next(key for key in keys if held.get(key) != run.get(key))
    as_named = {re.sub(r'"fingerprint": "[^"]*"', "", json.dumps(each.get(key))) for each in (held, run)}
    return key if len(as_named) > 1 else f"{key}, whose code or weights have changed"


def described(run: BaseModel, played: Rules) -> dict[str, Any]:
    """A run as its manifest holds it. The agents' fingerprints depend on the rules that they play."""
    return run.model_dump(mode="json", context=played)


def announce_reuse(folder: Path, what: str) -> None:
    print(f"Reusing {what} in {folder}. To start afresh, delete that folder or choose another.", file=sys.stderr)


def holds(folder: Path, run: BaseModel, played: Rules) -> bool:
    """Whether a claimed folder's manifest is this run's own, and not that of a run which it amends."""
    return read_manifest(folder).run == described(run, played)


def _check_free(folder: Path, kind: str, run: BaseModel, played: Rules) -> bool:
    """Whether the folder holds this run already. Refuses one that holds anything else.

    A run with a method `amends(held, wanted)` may take over the folder of another, where that returns True.
    """
    if not (folder / MANIFEST).exists():
        others = (entry for entry in folder.iterdir() if entry.name != _LOCK and entry.suffix != SCRATCH_SUFFIX)
        if not all(map(is_litter, others)):
            raise ResultError(f"{folder} holds other files: choose a new or empty folder")
        return False
    manifest = read_manifest(folder)
    if manifest.format < FORMAT:
        advice = "`rummy report` and `load` read what it has; to play the run again, choose a new folder"
        raise ResultError(f"{folder} holds a run of an earlier release, which this one cannot add to: {advice}")
    if manifest.kind != kind:
        raise ResultError(f"{folder} holds another run, which differs in its kind: choose a new folder")
    held, wanted = manifest.run, described(run, played)
    if held != wanted and not (hasattr(run, "amends") and run.amends(held, wanted)):
        other = _what_differs(held, wanted)
        raise ResultError(f"{folder} holds another run, which differs in its {other}: choose a new folder")
    return True


@contextmanager
def claimed(out: str | os.PathLike[str], kind: str, run: BaseModel, played: Rules) -> Iterator[Path]:
    """Hold a folder for one run, which may be new or may have been begun there before."""
    folder = Path(out).expanduser()
    if folder.exists() and not folder.is_dir():
        raise ResultError(f"{folder} is a file, not a folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _check_free(folder, kind, run, played)  # before the lock leaves its file in someone else's folder
        with FileLock(folder / _LOCK, blocking=False):
            if not _check_free(folder, kind, run, played):
                write_manifest(folder, kind, described(run, played))
            for leftover in folder.rglob(f".*{SCRATCH_SUFFIX}"):
                leftover.unlink()
            yield folder
    except Timeout:
        raise ResultError(f"another run is writing to {folder}") from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            advice = "the finished work is kept, so make room and give the command again"
            raise ResultError(f"the disk that holds {folder} is full: {advice}") from None
        raise ResultError(f"cannot write to {folder}: {error.strerror or error}") from None
