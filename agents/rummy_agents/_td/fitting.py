"""Fitting a value network to examples from play, by gradient descent on the squared error."""

from typing import NamedTuple

import numpy as np

from rummy_agents._core.nn.network import Network
from rummy_agents._core.nn.optimiser import Optimiser
from rummy_agents._td.moves import HEADS, RESULTS

BATCH = 1_024
_VISITS = 2  # how often an example is used, on average
_REPLAY_ROOM = 100_000
_RESULT_WEIGHTS = np.array([1, 0.5, 0.25], np.float32)  # play rests on the first result alone
_LEVEL_WEIGHT = 0.3  # of the error in each of two compared positions, beside that in their difference


class Examples(NamedTuple):
    """A row for each position. `targets` has a column for each result of its head. NaN teaches nothing."""

    inputs: np.ndarray
    heads: np.ndarray
    targets: np.ndarray
    weights: np.ndarray


def slopes(outputs: np.ndarray, batch: Examples, singles: int) -> np.ndarray:
    """The loss's slope along each output. After so many singles come comparisons, each in two rows."""
    found, rows = np.zeros_like(outputs), np.arange(len(outputs))
    taught = rows[:, None], batch.heads[:, None] + HEADS * np.arange(RESULTS)
    errors = np.nan_to_num(outputs[taught] - batch.targets)
    gaps = batch.weights[singles::2, None] * (errors[singles::2] - errors[singles + 1 :: 2])
    errors[singles:] *= _LEVEL_WEIGHT
    errors[singles::2] += gaps
    errors[singles + 1 :: 2] -= gaps
    found[taught] = errors * _RESULT_WEIGHTS
    return found / BATCH


class _Replay:
    """The latest rows."""

    def __init__(self, inputs: int) -> None:
        shapes = ((inputs,), np.float32), ((), np.int64), ((RESULTS,), np.float32), ((), np.float32)
        self.rows, self.received = Examples(*(np.empty((_REPLAY_ROOM, *shape), kind) for shape, kind in shapes)), 0

    def add(self, examples: Examples) -> None:
        places = (self.received + np.arange(len(examples.heads))) % _REPLAY_ROOM
        for stored, new in zip(self.rows, examples, strict=True):
            stored[places] = new
        self.received += len(places)

    def draw(self, groups: int, size: int, rng: np.random.Generator) -> list[np.ndarray]:
        """So many random groups of neighbouring rows."""
        firsts = size * rng.integers(max(min(self.received, _REPLAY_ROOM) // size, 1), size=groups)
        return [stored[(firsts[:, None] + np.arange(size)).ravel()] for stored in self.rows]


class Fitter(Optimiser):
    """An optimiser with replay buffers of the latest examples. `state` leaves those out, so `forget` when saving."""

    def __init__(self, network: Network) -> None:
        super().__init__(network)
        self._singles, self._pairs = _Replay(network.widths[0]), _Replay(network.widths[0])

    def forget(self) -> None:
        self._singles.received = self._pairs.received = 0

    def learn(self, singles: Examples, pairs: Examples, rate: float, rng: np.random.Generator) -> None:
        """Add examples and comparisons to the buffers, and descend on batches drawn from all that they hold."""
        self._singles.add(singles)
        self._pairs.add(pairs)
        count, received = len(singles.heads) + len(pairs.heads), self._singles.received + self._pairs.received
        compared = BATCH * self._pairs.received // max(2 * received, 1)
        for _ in range(round(_VISITS * count / BATCH * min(received / 40_000, 1))):
            drawn = self._singles.draw(BATCH - 2 * compared, 1, rng), self._pairs.draw(compared, 2, rng)
            batch = Examples(*map(np.concatenate, zip(*drawn, strict=True)))
            activities = self.network.activities(batch.inputs)
            self.descend(activities, slopes(activities[-1], batch, BATCH - 2 * compared), rate)
