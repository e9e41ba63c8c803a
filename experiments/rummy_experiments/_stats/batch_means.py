"""The method of batch means, for figures that rest on the same deals and so are not independent.

Each sum is kept for each of a fixed number of batches of deals, and intervals come from the spread between batches.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rummy_experiments._stats.intervals import Estimate, positive, student, wilson

BATCHES = 101  # a prime, so that each batch meets every order of seats and every contract


def by_batch(columns: np.ndarray, first: int) -> np.ndarray:
    """Sort a column for each of some deals, numbered from `first`, into their batches: the last axis. Zeros pad it."""
    start, deals = first % BATCHES, columns.shape[1]
    padded = np.zeros((len(columns), math.ceil((start + deals) / BATCHES) * BATCHES))
    padded[:, start : start + deals] = columns
    return padded.reshape(len(columns), -1, BATCHES)


def batched(columns: np.ndarray, first: int) -> np.ndarray:
    """Sum a column for each of some deals, numbered from `first`, into their batches."""
    return by_batch(columns, first).sum(axis=1)


@dataclass(frozen=True)
class Measured:
    """A mean and each batch's part in its error. Differences and averages of these keep the pairing of the deals."""

    mean: float
    errors: np.ndarray
    batches: int

    @classmethod
    def ratio(cls, amounts: np.ndarray, counts: np.ndarray) -> "Measured":
        """A ratio of sums over batches, by the delta method."""
        batches, mean = int(np.count_nonzero(counts)), float(amounts.sum() / counts.sum())
        scale = math.sqrt(batches / (batches - 1)) if batches > 1 else math.nan
        return cls(mean, (amounts - mean * counts) * scale / counts.sum(), batches)

    @classmethod
    def average(cls, terms: Sequence["Measured"]) -> "Measured":
        errors = np.mean([term.errors for term in terms], axis=0)
        return cls(sum(term.mean for term in terms) / len(terms), errors, min(term.batches for term in terms))

    def __sub__(self, other: "Measured") -> "Measured":
        return Measured(self.mean - other.mean, self.errors - other.errors, min(self.batches, other.batches))

    @property
    def estimate(self) -> Estimate:
        return student(self.mean, math.hypot(*self.errors), self.batches)

    @property
    def positive(self) -> Estimate:
        """The estimate of a figure that cannot be negative."""
        return positive(self.mean, math.hypot(*self.errors), self.batches)

    def share(self, trials: float) -> Estimate:
        """The estimate of a share, from 0 to 1, of so many independent trials."""
        return wilson(self.mean, math.hypot(*self.errors), self.batches, trials)
