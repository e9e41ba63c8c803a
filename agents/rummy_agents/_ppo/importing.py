"""Users' own MaskablePPO models, as weights files."""

import base64
import io
import json
import os
import pickle
import pickletools
import re
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

import numpy as np

from rummy_agents._core.agent import Agent
from rummy_agents._core.faults import AgentError
from rummy_agents._envs.making import need_rl
from rummy_agents._envs.sb3_models import was_normalized
from rummy_agents._registry.make import make
from rummy_env._base.errors import quoted
from rummy_env._rules.options import GameLike, Rules, rules
from rummy_env.envs._layout import layout_of

_ACTOR_LAYER = re.compile(r"mlp_extractor\.policy_net\.(\d+)\.(weight|bias)")
# One of torch's own activations as `data` prints it. Of its arguments, only `inplace` leaves the results the same.
_ACTIVATION = re.compile(r"(?:functools\.partial\()?<class 'torch\.nn\.[\w.]+\.(\w+)'>(?:, inplace=\w+)?\)?")
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, pickle.UnpicklingError, EOFError, RuntimeError),  # of the file
    *(LookupError, ValueError, AttributeError, TypeError),  # of what it holds
)
_CRITIC = ("mlp_extractor.value_net.", "value_net.")
_NORMALIZED = (
    "it was trained on observations scaled by VecNormalize, which a weights file cannot repeat. "
    "Train with norm_obs=False, or wrap the model and its statistics in a class with act_batch"
)


def import_ppo(model: Any, game: GameLike, out: str | os.PathLike[str], *, players: int | None = None) -> Agent:
    """Write a MaskablePPO `MlpPolicy` as a weights file, and return that as an agent. Nothing in it is run as code.

    Args:
        model: the model, or the path of the zip file that its `save` wrote.
        game: what it was trained on, which a checkpoint does not say.
        out: a new file, whose name ends in `.safetensors`.
    """
    need_rl("importing a checkpoint")
    from rummy_agents._ppo.network import Architecture, check_network, network_weights

    played, target = rules(game, players=players), Path(out).expanduser()
    if target.suffix != ".safetensors":
        raise AgentError(f"the name of a weights file must end in .safetensors, unlike {quoted(os.fspath(out))}")
    if target.exists():
        raise AgentError(f"{out} exists already: choose a new name")
    source, name = _checkpoint(model)
    try:
        activation, steps, saved = _read(source)
        tensors = _actor(saved)
        trunk = tuple(len(tensors[f"trunk.{depth}.bias"]) for depth in range(len(tensors) // 2 - 1))
        inputs = tensors["trunk.0.weight" if trunk else "head.weight"].shape[1]
        features, actions = _has_features(played, inputs), len(tensors["head.bias"])
        architecture = Architecture(kind="mlp", features=features, actions=actions, activation=activation, trunk=trunk)
        check_network(architecture, played, tensors)
    except AgentError as error:
        raise AgentError(f"cannot import {name}: {error}") from None
    except _DAMAGE:
        raise AgentError(f"cannot import {name}: it is damaged, or is not a MaskablePPO checkpoint") from None
    target.parent.mkdir(parents=True, exist_ok=True)
    network_weights(played, architecture, tensors, {"imported_from": Path(name).name, "steps": steps}).save(target)
    return make(target)


def _checkpoint(model: Any) -> tuple[Path | IO[bytes], str]:
    if hasattr(model, "save"):
        if getattr(getattr(model, "_vec_normalize_env", None), "norm_obs", False):
            raise AgentError(f"cannot import the model: {_NORMALIZED}")
        model.save(saved := io.BytesIO())
        return saved, "the model"
    if not isinstance(model, str | os.PathLike):
        raise AgentError(f"{quoted(model)} is neither a MaskablePPO model nor the path of one")
    for path in (Path(model).expanduser(), Path(f"{model}.zip").expanduser()):  # `save` adds the suffix
        if path.is_file():
            return path, os.fspath(model)
    raise AgentError(f"there is no checkpoint {model}")


def _read(source: Path | IO[bytes]) -> tuple[str, int, dict[str, np.ndarray]]:
    """The activation, the steps trained and the policy's tensors. The pickles in `data` are never run."""
    import torch

    from rummy_agents._core.weights import MAX_BYTES

    with zipfile.ZipFile(source) as archive:
        if sum(archive.getinfo(name).file_size for name in ("data", "policy.pth")) > MAX_BYTES:
            raise AgentError(f"weights are limited to {MAX_BYTES // 2**20} MB")
        data = json.loads(archive.read("data"))
        saved = torch.load(io.BytesIO(archive.read("policy.pth")), map_location="cpu", weights_only=True)
    options = data["policy_kwargs"]
    is_stock = data["policy_class"]["__module__"] == "sb3_contrib.common.maskable.policies"
    if not is_stock or "FlattenExtractor" not in options.get("features_extractor_class", "FlattenExtractor"):
        raise AgentError("only MaskablePPO's own MlpPolicy, with no features extractor, can be imported")
    if data.get("_last_original_obs") and was_normalized(_array_in(data["_last_obs"])):
        raise AgentError(_NORMALIZED)
    printed = options.get("activation_fn", "tanh")
    activation = known[1].lower() if (known := _ACTIVATION.fullmatch(printed)) else printed
    return activation, int(data["num_timesteps"]), {name: tensor.float().numpy() for name, tensor in saved.items()}


def _array_in(entry: dict[str, str] | None) -> np.ndarray | None:
    """The numbers in a pickled float32 array. The pickle is only scanned, and not run."""
    if entry is None:
        return None
    pieces = (piece for _, piece, _ in pickletools.genops(base64.b64decode(entry[":serialized:"])))
    return np.frombuffer(max((piece for piece in pieces if isinstance(piece, bytes | bytearray)), key=len), np.float32)


def _actor(saved: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    tensors = {}
    for name, tensor in saved.items():
        if layer := _ACTOR_LAYER.fullmatch(name):
            tensors[f"trunk.{int(layer[1]) // 2}.{layer[2]}"] = tensor  # every other module is an activation
        elif not name.startswith(_CRITIC):
            tensors[name.replace("action_net.", "head.")] = tensor
    if not all(np.isfinite(tensor).all() for tensor in tensors.values()):
        raise AgentError("its weights are not all finite numbers")
    return tensors


def _has_features(played: Rules, inputs: int) -> bool:
    plain, full = (layout_of(played, features).size for features in (False, True))
    if inputs not in (plain, full):
        sizes = f"{played.name} for {played.players} has {plain}, or {full} with features"
        raise AgentError(f"it reads observations of {inputs} entries, and {sizes}")
    return inputs == full
