"""Fitting a value network to examples from play, by gradient descent on the squared error."""

import numpy as np

from rummy_agents._td.moves import HEADS, RESULTS
from rummy_agents._td.policy import LAYERS

BATCH = 1_024
_VISITS = 2  # how often an example is used, on average
_REPLAY_ROOM = 160_000
_RESULT_WEIGHTS = np.array([1, 0.5, 0.25], np.float32)  # play rests on the first result alone

_MOMENTUM, _SMOOTHING, _COVARIANCE_SMOOTHING = 0.9, 0.99, 0.98
_STEPS_A_COVARIANCE, _STEPS_A_BASIS, _WARM_UP_STEPS = 4, 100, 100


class Soap:
    """The optimiser of one layer: Adam in the eigenbases of its gradients' covariances (SOAP, Vyas et al., 2024).

    Rummy's features are strongly correlated, and moves differ in the faint directions that plain Adam learns last.
    """

    def __init__(self, shape: tuple[int, int]) -> None:
        rows, columns = (np.eye(size, dtype=np.float32) for size in shape)
        self.arrays = {"mean": np.zeros(shape, np.float32), "square": np.zeros(shape, np.float32)}
        self.arrays |= {"rows": 0 * rows, "columns": 0 * columns, "row_basis": rows, "column_basis": columns}

    def change(self, gradient: np.ndarray, step: int) -> np.ndarray:
        """What to take from the weights at a learning rate of 1. Steps count from 1."""
        mean, square, rows, columns, row_basis, column_basis = self.arrays.values()
        if step % _STEPS_A_COVARIANCE == 1:
            rows += (1 - _COVARIANCE_SMOOTHING) * (gradient @ gradient.T - rows)
            columns += (1 - _COVARIANCE_SMOOTHING) * (gradient.T @ gradient - columns)
        if step % _STEPS_A_BASIS == 1:
            unrotated = row_basis @ mean @ column_basis.T
            row_basis[:], column_basis[:] = np.linalg.eigh(rows)[1], np.linalg.eigh(columns)[1]
            mean[:] = row_basis.T @ unrotated @ column_basis
            for array in self.arrays.values():  # an idle weight's numbers would become subnormal, which is slow
                array[np.abs(array) < 1e-18] = 0
        rotated = row_basis.T @ gradient @ column_basis
        mean += (1 - _MOMENTUM) * (rotated - mean)
        square += (1 - _SMOOTHING) * (rotated * rotated + 1e-16 - square)
        correction = (1 - _SMOOTHING**step) ** 0.5 / (1 - _MOMENTUM**step)
        return row_basis @ (correction * mean / (np.sqrt(square) + 1e-6)) @ column_basis.T


def _activities(layers: list[np.ndarray], inputs: np.ndarray) -> list[np.ndarray]:
    """The inputs, and then each layer's outputs."""
    activity = [inputs]
    for layer in layers:
        sums = activity[-1] @ layer[:-1]
        sums += layer[-1]
        activity.append(sums if layer is layers[-1] else np.maximum(sums, 0, out=sums))
    return activity


def gradients(layers: list[np.ndarray], inputs: np.ndarray, heads: np.ndarray, targets: np.ndarray) -> list[np.ndarray]:
    """Each layer's gradient for a batch. An example has a target for each result of its head; NaN teaches nothing."""
    activity = _activities(layers, inputs)
    results = min(RESULTS, activity[-1].shape[1] // HEADS)
    taught = np.arange(len(inputs))[:, None], heads[:, None] + HEADS * np.arange(results)
    error = np.zeros_like(activity[-1])
    error[taught] = np.nan_to_num(activity[-1][taught] - targets[:, :results]) * _RESULT_WEIGHTS[:results] / len(inputs)
    found, ones = [np.empty_like(layer) for layer in layers], np.ones(len(inputs), np.float32)
    for at in reversed(range(len(layers))):
        np.matmul(activity[at].T, error, out=found[at][:-1])
        np.matmul(ones, error, out=found[at][-1])
        if at:
            error = error @ layers[at][:-1].T
            error *= activity[at] > 0
    return found


class Fitter:
    """A network that is learning, with its optimiser and a replay buffer of the latest examples."""

    def __init__(self, network: np.ndarray) -> None:
        self.network = network
        self._layers = [network[0][name] for name in LAYERS]
        self._optimisers = [Soap(layer.shape) for layer in self._layers]
        self._steps = np.zeros(1, np.int64)
        inputs = np.empty((_REPLAY_ROOM, len(self._layers[0]) - 1), np.float32)
        heads, targets = np.empty(_REPLAY_ROOM, np.int64), np.empty((_REPLAY_ROOM, RESULTS), np.float32)
        self._replay: tuple[np.ndarray, ...] = inputs, heads, targets
        self._received = 0

    def state(self) -> dict[str, np.ndarray]:
        """The optimiser's arrays. The replay buffer is not saved, so `forget` it at each checkpoint."""
        named = zip(LAYERS, self._optimisers, strict=True)
        arrays = {f"soap/{layer}/{name}": array for layer, soap in named for name, array in soap.arrays.items()}
        return arrays | {"soap/steps": self._steps}

    def forget(self) -> None:
        self._received = 0

    def learn(self, examples: tuple[np.ndarray, ...], rate: float, rng: np.random.Generator) -> None:
        """Add examples (inputs, heads and targets) to the buffer, and descend on batches drawn from all of it."""
        count = len(examples[0])
        for stored, new in zip(self._replay, examples, strict=True):
            stored[(self._received + np.arange(count)) % _REPLAY_ROOM] = new
        self._received += count
        for _ in range(round(_VISITS * count / BATCH * min(self._received / _REPLAY_ROOM * 4, 1))):
            batch = rng.integers(min(self._received, _REPLAY_ROOM), size=BATCH)
            self._steps += 1
            step, slopes = self._steps.item(), gradients(self._layers, *(stored[batch] for stored in self._replay))
            for layer, soap, gradient in zip(self._layers, self._optimisers, slopes, strict=True):
                layer -= rate * min(step / _WARM_UP_STEPS, 1) * soap.change(gradient, step)
