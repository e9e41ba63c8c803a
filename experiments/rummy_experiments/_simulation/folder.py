"""Claiming and reading a result folder, whose manifest says which run it holds."""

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
from typing import Any

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from rummy_env._base.errors import RummyError, first_problem
from rummy_env._base.files import SCRATCH_SUFFIX, atomic

FORMAT = 1
MANIFEST = "manifest.json"
FORFEITED_HAND = "forfeit.jsonl"
_LOCK = ".lock"
_MAX_MANIFEST_BYTES = 2**24


class ResultError(RummyError):
    """A result folder that cannot be written or read."""


class Manifest(BaseModel):
    """`run` is all that decides the rows. The rest says how they came to be made."""

    format: int
    kind: str
    run: dict[str, Any]
    versions: dict[str, str]
    command: str


@cache
def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "not installed"


def read_manifest(folder: str | os.PathLike[str]) -> Manifest:
    path = Path(folder, MANIFEST)
    if not path.is_file():
        raise ResultError(f"{folder} is not a result folder: it has no {MANIFEST}")
    if path.stat().st_size > _MAX_MANIFEST_BYTES:
        raise ResultError(f"{path} is damaged: a manifest is limited to {_MAX_MANIFEST_BYTES // 2**20} MB")
    try:
        manifest = Manifest.model_validate_json(path.read_text(encoding="utf-8-sig", errors="replace"))
    except ValidationError as error:
        raise ResultError(f"{path} is damaged: {first_problem(error)}") from None
    if manifest.format != FORMAT:
        raise ResultError(f"{path} has format {manifest.format}, and this release reads format {FORMAT}")
    return manifest


def tables_in(folder: Path) -> list[Path]:
    """The folders that hold a run's hands: a simulation's own, or one for each table of a study."""
    if read_manifest(folder).kind == "simulate":
        return [folder]
    if tables := sorted(path.parent for path in folder.glob(f"*/**/{MANIFEST}")):
        return tables
    raise ResultError(f"{folder} holds no hands to replay")


def write_manifest(folder: Path, kind: str, run: BaseModel) -> None:
    versions = {package: _version(package) for package in ("rummy-lab", "numba", "numpy")}
    command = shlex.join([Path(sys.argv[0]).name, *sys.argv[1:]])
    manifest = Manifest(format=FORMAT, kind=kind, run=run.model_dump(mode="json"), versions=versions, command=command)
    write_bytes(folder / MANIFEST, f"{manifest.model_dump_json(indent=2)}\n".encode())


def write_bytes(path: Path, content: bytes) -> None:
    """Write a file whole or not at all, making its folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic(path) as scratch:
        scratch.write_bytes(content)


def _what_differs(held: dict[str, Any], run: dict[str, Any]) -> str:
    key = next(key for key in run | held if held.get(key) != run.get(key))
    as_named = {re.sub(r'"fingerprint": "[^"]*"', "", json.dumps(each.get(key))) for each in (held, run)}
    return key if len(as_named) > 1 else f"{key}, whose code or weights have changed"


def _check_free(folder: Path, kind: str, run: dict[str, Any]) -> bool:
    """Whether the folder holds this run already. Refuses one that holds anything else."""
    if not (folder / MANIFEST).exists():
        if any(entry.name != _LOCK and entry.suffix != SCRATCH_SUFFIX for entry in folder.iterdir()):
            raise ResultError(f"{folder} holds other files: choose a new or empty folder")
        return False
    held = read_manifest(folder)
    if (held.kind, held.run) != (kind, run):
        other = "kind" if held.kind != kind else _what_differs(held.run, run)
        raise ResultError(f"{folder} holds another run, which differs in its {other}: choose a new folder")
    return True


@contextmanager
def claimed(out: str | os.PathLike[str], kind: str, run: BaseModel) -> Iterator[Path]:
    """Hold a folder for one run, which may be new or may have been begun there before."""
    folder, described = Path(out).expanduser(), run.model_dump(mode="json")
    if folder.exists() and not folder.is_dir():
        raise ResultError(f"{folder} is a file, not a folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _check_free(folder, kind, described)  # before the lock leaves its file in someone else's folder
        with FileLock(folder / _LOCK, blocking=False):
            if not _check_free(folder, kind, described):
                write_manifest(folder, kind, run)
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
