"""Fitting a value network to examples from play, by gradient descent on the squared error."""

import numpy as np

from rummy_agents._core.nn.network import Network
from rummy_agents._core.nn.optimiser import Optimiser
from rummy_agents._td.moves import HEADS, RESULTS

BATCH = 1_024
_VISITS = 2  # how often an example is used, on average
_REPLAY_ROOM = 160_000
_RESULT_WEIGHTS = np.array([1, 0.5, 0.25], np.float32)  # play rests on the first result alone


def slopes(outputs: np.ndarray, heads: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The loss's slope along each output. An example has a target for each result of its head; NaN teaches nothing."""
    found, taught = (
        np.zeros_like(outputs),
        (np.arange(len(heads))[:, None], heads[:, None] + HEADS * np.arange(RESULTS)),
    )
    found[taught] = np.nan_to_num(outputs[taught] - targets) * _RESULT_WEIGHTS / len(heads)
    return found


class Fitter(Optimiser):
    """An optimiser with a replay buffer of the latest examples. `state` leaves that out, so `forget` it when saving."""

    def __init__(self, network: Network) -> None:
        super().__init__(network)
        inputs, targets = (np.empty((_REPLAY_ROOM, width), np.float32) for width in (network.widths[0], RESULTS))
        self._replay, self._received = (inputs, np.empty(_REPLAY_ROOM, np.int64), targets), 0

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
            inputs, heads, targets = (stored[batch] for stored in self._replay)
            activities = self.network.activities(inputs)
            self.descend(activities, slopes(activities[-1], heads, targets), rate)
