"""A value network outside play: making one, and turning it into a weights file's tensors and back."""

import numpy as np

from rummy_agents._beliefs.learning import new_model
from rummy_agents._core.agent import AgentError
from rummy_agents._core.weights import Weights
from rummy_agents._td.moves import HEADS
from rummy_agents._td.policy import LAYERS, NETWORK_1, NETWORK_2

# A network is a one-element array of its version's struct. A weights file gives the version as `observation_version`.
STRUCTS = {1: NETWORK_1, 2: NETWORK_2}
_CACHE_LINE = 64


def _blank(struct: np.dtype) -> np.ndarray:
    """It starts on a cache line, so that no vector of weights straddles two."""
    room = np.zeros(struct.itemsize + _CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % _CACHE_LINE :][: struct.itemsize].view(struct)


def version_of(network: np.ndarray) -> int:
    return next(version for version, struct in STRUCTS.items() if struct == network.dtype)


def copied(network: np.ndarray) -> np.ndarray:
    twin = _blank(network.dtype)
    twin[:] = network
    return twin


def new_network(version: int, rng: np.random.Generator) -> np.ndarray:
    network = _blank(STRUCTS[version])
    for name in LAYERS:
        weights = network[0][name][:-1]
        weights[:] = rng.normal(0, (0.1 if name == LAYERS[-1] else 1.2) / len(weights) ** 0.5, weights.shape)
    network["beliefs"] = new_model(rng)
    return network


def widened(old: np.ndarray, inputs: range, scale: float, rng: np.random.Generator) -> np.ndarray:
    """A version 2 network that plays as a version 1 network does, since nothing yet listens to its new parts.

    Args:
        inputs: the features that the old network read. Any inputs that it had beyond them were always zero.
        scale: the old network's unit of output, in the new one's.
    """
    network = new_network(2, rng)
    network["beliefs"] = old["beliefs"]
    heard = np.tile(old[0]["last"] * scale, network[0]["last"].shape[1] // HEADS)  # every result starts as the one
    first = np.vstack([old[0]["first"][:-1][: len(inputs)], old[0]["first"][-1]])
    for name, weights, top in zip(LAYERS, (first, old[0]["second"], heard), (inputs.start, 0, 0), strict=True):
        old_units = network[0][name][:, : weights.shape[1]]
        old_units[:] = 0
        old_units[top : top + len(weights) - 1], old_units[-1] = weights[:-1], weights[-1]
    return network


def tensors_of(network: np.ndarray) -> dict[str, np.ndarray]:
    """Views of a network's arrays, by the names that they have in a weights file."""
    beliefs = network[0]["beliefs"]
    layers = {name: network[0][name] for name in LAYERS}
    return layers | {f"beliefs.{name}": beliefs[name] for name in beliefs.dtype.names}


def network_from(weights: Weights) -> np.ndarray:
    """The network in a weights file, or a refusal of all that compiled code would take on trust."""
    about, refusal = weights.about, f"cannot use {weights.source}"
    if about.algo != "td":
        raise AgentError(f"{refusal}: it was trained by {about.algo}, not td")
    if about.observation_version not in STRUCTS:
        known = f"this release has versions up to {max(STRUCTS)}"
        raise AgentError(f"{refusal}: it is for observation version {about.observation_version}, and {known}")
    network = _blank(STRUCTS[about.observation_version])
    for name, array in tensors_of(network).items():
        if name not in weights.tensors or weights.tensors[name].shape != array.shape:
            raise AgentError(f"{refusal}: it needs a tensor {name} of shape {array.shape}")
        array[:] = weights.tensors[name]
    return network
