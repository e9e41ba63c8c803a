"""Weights files: safetensors, with what the weights are for and how they were made as metadata."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors
import safetensors.numpy
from pydantic import BaseModel, ConfigDict, ValidationError

from rummy_agents._core.agent import Agent
from rummy_agents._core.faults import AgentError
from rummy_agents._core.policy import located
from rummy_agents._core.python_agent import check_params
from rummy_env._base.errors import RummyError, first_problem
from rummy_env._base.files import atomic
from rummy_env._rules.options import Rules, named_rules

FORMAT = 2
MAX_BYTES = 2**30
SHIPPED = Path(__file__).parents[1] / "weights"

# What makes the agent for each algorithm. It takes the `Weights`, then its own parameters.
_PLAYED_BY = {"ppo": "_ppo.agent:NetworkAgent", "td": "_td.agent:from_weights"}
_KEY = "rummy-lab"


class About(BaseModel):
    """A weights file's metadata. `rules` are the options trained on, and `recipe` is how to train it again."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: int = FORMAT
    algo: str
    game: str
    rules: dict[str, Any]
    observation_version: int
    architecture: dict[str, Any]
    recipe: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Weights:
    about: About
    tensors: Mapping[str, np.ndarray]
    source: str = "the weights"

    @classmethod
    def trained(cls, played: Rules, tensors: Mapping[str, np.ndarray], **about: Any) -> Self:
        """Weights that were learned under some rules, with the other fields of their `About`."""
        return cls(About(game=played.name, rules=played.options, **about), tensors)

    @property
    def rules(self) -> Rules:
        return named_rules(self.about.game, self.about.rules)

    def save(self, path: str | os.PathLike[str]) -> None:
        tensors = {name: np.ascontiguousarray(tensor) for name, tensor in self.tensors.items()}
        with atomic(path) as scratch:
            metadata = {_KEY: self.about.model_dump_json(), "sha256": self.digest()}
            scratch.write_bytes(_in_fixed_order(safetensors.numpy.save(tensors, metadata)))

    def digest(self) -> str:
        return hashlib.sha256(b"".join(self.tensors[name].tobytes() for name in sorted(self.tensors))).hexdigest()


def _in_fixed_order(file: bytes) -> bytes:
    """A safetensors file with its header sorted. The library writes the metadata in a random order."""
    end = 8 + int.from_bytes(file[:8], "little")  # the header is JSON, after its length in 8 bytes
    header = json.dumps(json.loads(file[8:end]), sort_keys=True, separators=(",", ":")).encode()
    header += b" " * (-len(header) % 8)
    return len(header).to_bytes(8, "little") + header + file[end:]


def read_weights(path: str | os.PathLike[str]) -> Weights:
    file = Path(path).expanduser()
    if not file.is_file():
        raise AgentError(f"there is no weights file {path}")
    if file.stat().st_size > MAX_BYTES:
        raise AgentError(f"{path} is too large: weights are limited to {MAX_BYTES // 2**20} MB")
    with refusing(path):
        with safetensors.safe_open(file, "numpy") as opened:
            metadata = opened.metadata() or {}
            if _KEY not in metadata:
                raise AgentError("it has no Rummy Lab metadata")
            tensors = {name: opened.get_tensor(name) for name in opened.keys()}  # noqa: SIM118
        weights = Weights(About.model_validate_json(metadata[_KEY]), tensors, str(path))
        if not 1 <= weights.about.format <= FORMAT:
            raise AgentError(f"it has format {weights.about.format}, and this release reads formats up to {FORMAT}")
        if weights.about.algo not in _PLAYED_BY:
            raise AgentError(f"it is for an unknown algorithm, {weights.about.algo!r}")
        if weights.digest() != metadata.get("sha256") or not all(np.isfinite(each).all() for each in tensors.values()):
            raise AgentError("its numbers are damaged")
        weights.rules  # noqa: B018
    return weights


def check_shapes(tensors: Mapping[str, np.ndarray], shapes: Mapping[str, tuple[int, ...]], source: str) -> None:
    """Refuse a tensor that is missing, is not wanted or has another shape. `source` is what asks for them."""
    for name in sorted(shapes.keys() | tensors.keys()):
        if name not in tensors or tensors[name].shape != shapes.get(name):
            raise AgentError(f"its tensor {name} does not fit {source}")


@contextmanager
def refusing(source: str | os.PathLike[str]) -> Iterator[None]:
    """Name the weights in whatever is found wrong with them."""
    try:
        yield
    except ValidationError as error:
        raise AgentError(f"cannot use {source}: its metadata is damaged: {first_problem(error)}") from None
    except (safetensors.SafetensorError, OSError, TypeError) as error:
        raise AgentError(f"cannot use {source}: it is damaged, or is not a weights file ({error})") from None
    except RummyError as error:
        raise AgentError(f"cannot use {source}: {error}") from None


def agent_from(path: str, params: dict[str, Any]) -> Agent:
    weights = read_weights(path)
    kind = located(_PLAYED_BY[weights.about.algo])
    check_params(kind, params, weights)
    agent = kind(weights, **params)
    agent._fingerprint = weights.digest()
    return agent
