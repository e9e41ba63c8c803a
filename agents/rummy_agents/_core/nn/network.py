"""A network outside play: its layers, its tensors in a weights file, and its backward pass."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np

from rummy_agents._core.nn.forward import ACTIVATIONS, NETWORK

_CACHE_LINE = 64


def _aligned(layer: np.ndarray) -> np.ndarray:
    """A copy that starts on a cache line, so that no vector of weights straddles two."""
    room = np.empty(4 * layer.size + _CACHE_LINE, np.uint8)
    copy = room[-room.ctypes.data % _CACHE_LINE :][: 4 * layer.size].view(np.float32).reshape(layer.shape)
    copy[:] = layer
    return copy


class Network:
    """Fully connected layers, with an activation after each but the last.

    Attributes:
        layers: copies of those given. Each has a row for each of its inputs, and then its biases.
        widths: of the inputs, and then of each layer.
        record: the network as compiled code takes it, which holds for as long as this object is kept.
    """

    def __init__(self, layers: Iterable[np.ndarray], activation: str = "relu") -> None:
        self.layers, self.activation = list(map(_aligned, layers)), activation
        self.widths = (len(self.layers[0]) - 1, *(layer.shape[1] for layer in self.layers))
        self.record, depth = np.zeros((), NETWORK), len(self.layers)
        self.record["depth"], self.record["widest"] = depth, max(self.widths[1:])
        self.record["activation"], self.record["widths"][: depth + 1] = ACTIVATIONS.index(activation), self.widths
        self.record["addresses"][:depth] = [layer.ctypes.data for layer in self.layers]

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """A copy has addresses of its own."""
        return Network, (self.layers, self.activation)

    @classmethod
    def random(cls, widths: Sequence[int], rng: np.random.Generator, first_spread: float | None = None) -> Self:
        """An untrained network, whose outputs are near zero. Give the first layer's spread if most inputs are zero."""
        layers = [np.zeros((inputs + 1, width)) for inputs, width in pairwise(widths)]
        for layer in layers:
            spread = (0.1 if layer is layers[-1] else 1.2) / (len(layer) - 1) ** 0.5
            layer[:-1] = rng.normal(0, first_spread or spread if layer is layers[0] else spread, layer[:-1].shape)
        return cls(layers)

    @classmethod
    def stored(cls, name: str, tensors: Mapping[str, np.ndarray]) -> Self:
        """The network that `tensors` wrote under a name."""
        return cls(tensors[f"{name}.{at}"] for at in range(sum(key.startswith(f"{name}.") for key in tensors)))

    def tensors(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}.{at}": layer for at, layer in enumerate(self.layers)}

    def activities(self, inputs: Any) -> list[Any]:
        """A batch of inputs, which may be a SciPy sparse array, and then each layer's outputs. For ReLU networks."""
        found = [inputs]
        for layer in self.layers:
            sums = found[-1] @ layer[:-1]
            sums += layer[-1]
            found.append(sums if layer is self.layers[-1] else np.maximum(sums, 0, out=sums))
        return found

    def gradients(self, activities: list[Any], slopes: np.ndarray) -> list[np.ndarray]:
        """The backward pass: a loss's gradient for each layer, from its slope along each output of `activities`."""
        found, ones = [], np.ones(len(slopes), slopes.dtype)
        for at in reversed(range(len(self.layers))):
            found.append(np.vstack([activities[at].T @ slopes, ones @ slopes]))
            if at:
                slopes = slopes @ self.layers[at][:-1].T
                slopes *= activities[at] > 0
        return found[::-1]
