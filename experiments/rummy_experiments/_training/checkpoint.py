"""The one file from which a run resumes: the learner's arrays, and how far the run had come."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import safetensors
import safetensors.numpy
from pydantic import BaseModel, ConfigDict, ValidationError

from rummy_experiments._simulation.storing.folder import ResultError, write_bytes

_FILE = "resume.safetensors"


class Standing(BaseModel):
    """`minutes` are the CPU's, spent on learning. The format is the manifest's."""

    model_config = ConfigDict(ser_json_inf_nan="constants")  # a rating on one deal has no interval

    stage: int = 0
    steps: int = 0
    minutes: float = 0.0
    curve: list[dict[str, int | float | str]] = []


def _digest(standing: str, arrays: Mapping[str, np.ndarray]) -> str:
    digest = hashlib.sha256(standing.encode())
    for name in sorted(arrays):
        digest.update(name.encode() + arrays[name].tobytes())
    return digest.hexdigest()


def write_checkpoint(folder: Path, standing: Standing, state: Mapping[str, np.ndarray]) -> None:
    text, arrays = standing.model_dump_json(), {name: np.asarray(array, order="C") for name, array in state.items()}
    write_bytes(folder / _FILE, safetensors.numpy.save(arrays, {"standing": text, "sha256": _digest(text, arrays)}))


def read_checkpoint(folder: Path) -> tuple[Standing, dict[str, np.ndarray]] | None:
    path = folder / _FILE
    if not path.exists():
        return None
    try:
        with safetensors.safe_open(path, "numpy") as opened:
            metadata = opened.metadata() or {}
        arrays, text = safetensors.numpy.load_file(path), metadata.get("standing", "")
        if _digest(text, arrays) == metadata.get("sha256"):
            return Standing.model_validate_json(text), arrays
    except (safetensors.SafetensorError, ValidationError):
        pass
    raise ResultError(f"{path} is damaged: delete it to start the run again, or choose a new folder")
