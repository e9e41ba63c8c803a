"""The value network outside play: making one, fitting it by Adam (Kingma and Ba, 2015), and storing it."""

from collections.abc import Mapping

import numpy as np

from rummy_agents._beliefs.learning import new_model
from rummy_agents._core.agent import AgentError
from rummy_agents._td.policy import LAYERS, NETWORK

BATCH = 512
_MOMENTUM, _SMOOTHING = 0.9, 0.995
_SIZE = sum(NETWORK[name].itemsize for name in LAYERS) // 4


def new_network(rng: np.random.Generator) -> np.ndarray:
    network = np.zeros(1, NETWORK)
    for name in LAYERS:
        weights = network[0][name][:-1]
        weights[:] = rng.normal(0, (0.1 if name == LAYERS[-1] else 1.2) / len(weights) ** 0.5, weights.shape)
    network["beliefs"] = new_model(rng)
    return network


def tensors_of(network: np.ndarray) -> dict[str, np.ndarray]:
    """Views of a brain's arrays, by the names that they have in a weights file."""
    beliefs = network[0]["beliefs"]
    return {name: network[0][name] for name in LAYERS} | {
        f"beliefs.{name}": beliefs[name] for name in beliefs.dtype.names
    }


def network_from(tensors: Mapping[str, np.ndarray], source: str) -> np.ndarray:
    network = np.zeros(1, NETWORK)
    for name, array in tensors_of(network).items():
        if name not in tensors or tensors[name].shape != array.shape:
            raise AgentError(f"cannot use {source}: it needs a tensor {name} of shape {array.shape}")
        array[:] = tensors[name]
    return network


def new_moments() -> np.ndarray:
    """Adam's running means of the gradient and of its square."""
    return np.stack([np.zeros(_SIZE, np.float32), np.full(_SIZE, 1e-4, np.float32)])


def fit(
    network: np.ndarray, moments: np.ndarray, examples: tuple[np.ndarray, ...], rate: float, order: np.ndarray
) -> None:
    """Descend on the squared error, a batch at a time. `examples` are the features, the heads and their targets."""
    features, heads, targets = examples
    gradient = np.zeros(1, NETWORK)
    weights, slopes = (each.view(np.float32)[:_SIZE] for each in (network, gradient))
    layers, rows = [network[0][name] for name in LAYERS], np.arange(BATCH)
    for start in range(0, len(order) - BATCH + 1, BATCH):
        batch = order[start : start + BATCH]
        activity = [features[batch]]
        for layer in layers:
            sums = activity[-1] @ layer[:-1]
            sums += layer[-1]
            activity.append(sums if layer is layers[-1] else np.maximum(sums, 0, out=sums))
        error = np.zeros_like(activity[-1])
        error[rows, heads[batch]] = (activity[-1][rows, heads[batch]] - targets[batch]) / BATCH
        for at in reversed(range(len(layers))):
            slope = gradient[0][LAYERS[at]]
            np.matmul(activity[at].T, error, out=slope[:-1])
            np.einsum("ij->j", error, out=slope[-1])
            if at:
                error = error @ layers[at][:-1].T
                error *= activity[at] > 0
        moments[0] += (1 - _MOMENTUM) * (slopes - moments[0])
        moments[1] += (1 - _SMOOTHING) * (slopes * slopes - moments[1])
        weights -= rate * moments[0] / (np.sqrt(moments[1]) + 1e-7)
        if start % (32 * BATCH) == 0:  # an idle weight's means would decay into subnormal numbers, which are slow
            moments[np.abs(moments) < 1e-20] = 0
