"""Gradient descent by SOAP (Vyas et al., 2024): Adam in the eigenbases of each layer's gradients' covariances.

Rummy's features are strongly correlated, and moves differ in the faint directions that plain Adam learns last.
"""

from typing import Any

import numpy as np

from rummy_agents._core.nn.network import Network

_MOMENTUM, _SMOOTHING, _COVARIANCE_SMOOTHING = 0.9, 0.99, 0.98
_STEPS_A_COVARIANCE, _STEPS_A_BASIS, _WARM_UP_STEPS = 4, 100, 100
_MOST_ROTATED = 1_100  # a layer with more inputs would take too long to rotate, and gets plain Adam


class _Adam:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self.arrays = {"mean": np.zeros(shape, np.float32), "square": np.zeros(shape, np.float32)}

    def change(self, gradient: np.ndarray, step: int) -> np.ndarray:
        """What to take from the weights at a learning rate of 1. Steps count from 1."""
        if step % _STEPS_A_BASIS == 1:
            for array in self.arrays.values():  # an idle weight's numbers would become subnormal, which is slow
                array[np.abs(array) < 1e-18] = 0
        mean, square = self.arrays["mean"], self.arrays["square"]
        mean += (1 - _MOMENTUM) * (gradient - mean)
        square += (1 - _SMOOTHING) * (gradient * gradient + 1e-16 - square)
        return (1 - _SMOOTHING**step) ** 0.5 / (1 - _MOMENTUM**step) * mean / (np.sqrt(square) + 1e-6)


class _Soap(_Adam):
    def __init__(self, shape: tuple[int, ...]) -> None:
        super().__init__(shape)
        rows, columns = (np.eye(size, dtype=np.float32) for size in shape)
        self.arrays |= {"rows": 0 * rows, "columns": 0 * columns, "row_basis": rows, "column_basis": columns}

    def change(self, gradient: np.ndarray, step: int) -> np.ndarray:
        mean, _, rows, columns, row_basis, column_basis = self.arrays.values()
        if step % _STEPS_A_COVARIANCE == 1:
            rows += (1 - _COVARIANCE_SMOOTHING) * (gradient @ gradient.T - rows)
            columns += (1 - _COVARIANCE_SMOOTHING) * (gradient.T @ gradient - columns)
        if step % _STEPS_A_BASIS == 1:
            unrotated = row_basis @ mean @ column_basis.T
            row_basis[:], column_basis[:] = np.linalg.eigh(rows)[1], np.linalg.eigh(columns)[1]
            mean[:] = row_basis.T @ unrotated @ column_basis
        return row_basis @ super().change(row_basis.T @ gradient @ column_basis, step) @ column_basis.T


class Optimiser:
    """Changes a network in place. The learning rate rises from zero over its first steps."""

    def __init__(self, network: Network) -> None:
        self.network, self._steps = network, np.zeros(1, np.int64)
        self._layers = [(_Soap if len(layer) <= _MOST_ROTATED else _Adam)(layer.shape) for layer in network.layers]

    def state(self, name: str) -> dict[str, np.ndarray]:
        """Its own arrays, and not copies, under names that start with `name`."""
        arrays = {f"{name}/{at}/{key}": each for at, it in enumerate(self._layers) for key, each in it.arrays.items()}
        return arrays | {f"{name}/steps": self._steps}

    def descend(self, activities: list[Any], slopes: np.ndarray, rate: float) -> None:
        """Take one step down the network's `gradients`."""
        self._steps += 1
        step, gradients = self._steps.item(), self.network.gradients(activities, slopes)
        for layer, method, gradient in zip(self.network.layers, self._layers, gradients, strict=True):
            layer -= rate * min(step / _WARM_UP_STEPS, 1) * method.change(gradient, step)
