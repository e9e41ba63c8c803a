"""A result folder's own files. Its manifest says which run it holds."""

import os
import shlex
import sys
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import to_json

from rummy_env._base.errors import RummyError, first_problem
from rummy_env._base.files import atomic

FORMAT = 2
MANIFEST = "manifest.json"
FORFEITED_HAND = "forfeit.jsonl"
FAILED_HAND = "failed.jsonl"  # the hand in which an agent's fault stopped the run
REPLACED = "replaced"  # the subfolder for the tables of entrants who have since changed or withdrawn
_MAX_JSON_BYTES = 2**24

Content = TypeVar("Content")
_adapter: Any = cache(TypeAdapter)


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
