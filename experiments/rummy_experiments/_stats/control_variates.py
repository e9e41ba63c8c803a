"""Control variates with cross-fitted weights.

A control is a figure whose mean is known to be zero, so any multiple of it can be taken from a score without bias.
The multiples that cut the most variance come from a regression. Each batch of deals is corrected by a regression on
the other batches alone, and so the weights are independent of the controls that they multiply.
"""

import math

import numpy as np

from rummy_experiments._stats.intervals import BATCHES, by_batch

# The prior: the first control has a weight near 1, and the others have weights of either sign.
_FIRST_SPREAD, _OTHER_SPREAD = 0.3, 0.7


class ControlledScores:
    """Running sums for the scores of each place at a table, less their controls.

    Args:
        zero_sum: whether the places' scores add up to zero. Then so do the corrected ones.
    """

    def __init__(self, places: int, controls: int, zero_sum: bool, first_batch: int = 0) -> None:
        self._places, self._controls, self._zero_sum, self._first = places, controls, zero_sum, first_batch
        self.samples, size = 0, 2 + places * (1 + controls)
        self._products = np.zeros((BATCHES, size, size))  # of 1, the hands, the scores, and each place's controls

    def add(self, hands: np.ndarray, scores: np.ndarray, controls: np.ndarray) -> None:
        """The last axis of each is the sample. `scores` is by place, and `controls` by place and then control."""
        columns = np.vstack([np.ones_like(hands), hands, scores, *controls])
        grouped = np.ascontiguousarray(by_batch(columns, self._first + self.samples).transpose(2, 0, 1))
        self._products += np.einsum("bis,bjs->bij", grouped, grouped)  # not BLAS, whose rounding depends on its threads
        self.samples += len(hands)

    def _corrected(self) -> np.ndarray:
        """For each batch and place, the weights of the columns that make its corrected score."""
        others, size = self._products.sum(axis=0) - self._products, self._products.shape[1]
        count, hands = np.maximum(others[:, 0, 0], 1), np.maximum(others[:, 1, 1], 1)
        others -= others[:, 1, :, None] * others[:, 1, None, :] / hands[:, None, None]  # about the means a hand
        spreads = np.diag([_FIRST_SPREAD**-2, *[_OTHER_SPREAD**-2] * (self._controls - 1)])
        taken = np.zeros((BATCHES, self._places, size))
        for place in range(self._places):
            score, first = 2 + place, 2 + self._places + place * self._controls
            own = slice(first, first + self._controls)
            left = others[:, score, score] - 2 * others[:, score, first] + others[:, first, first]
            prior = np.maximum(left / np.maximum(count - 1, 1), 1e-3)[:, None, None] * spreads
            unexplained = others[:, own, score] - others[:, own, first]
            taken[:, place, own] = np.linalg.solve(others[:, own, own] + prior, unexplained[..., None])[..., 0]
            taken[:, place, first] += 1
        if self._zero_sum:
            taken -= taken.mean(axis=1, keepdims=True)
        return np.eye(size)[2 : 2 + self._places] - taken

    def sums(self) -> np.ndarray:
        """The corrected scores, by place and batch."""
        return np.einsum("bpi,bi->pb", self._corrected(), self._products[:, 0])

    def ratio(self, weights: np.ndarray) -> tuple[float, float]:
        """The corrected score a hand, weighted over the places, and its standard error by the delta method."""
        residual, hands = np.einsum("p,bpi->bi", weights, self._corrected()), float(self._products[:, 0, 1].sum())
        mean = float(np.einsum("bi,bi->", residual, self._products[:, 0])) / hands
        if self.samples < 2:
            return mean, math.nan
        residual[:, 1] = -mean
        spread = max(0.0, float(np.einsum("bi,bij,bj->", residual, self._products, residual)))
        return mean, math.sqrt(spread * self.samples / (self.samples - 1)) / hands
