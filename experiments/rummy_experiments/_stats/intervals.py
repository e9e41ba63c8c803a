"""95% confidence intervals for means and for rates.

Figures that rest on the same deals are not independent, and use the method of batch means: each sum is kept for each
of a fixed number of batches of deals, and intervals come from the spread between batches.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

CONFIDENCE = 0.95
_NO_SPREAD = 1e-7  # less than this is rounding error

BATCHES = 101  # a prime, so that each batch meets every order of seats and every contract


class Estimate(NamedTuple):
    """A mean and its 95% interval, which is NaN where there are too few samples to give one."""

    mean: float
    low: float
    high: float


NOT_MEASURED = Estimate(math.nan, math.nan, math.nan)


def with_interval(name: str, estimate: Estimate) -> dict[str, float]:
    return {name: estimate.mean, f"{name}_low": estimate.low, f"{name}_high": estimate.high}


def estimate_in(row: Mapping[Any, Any], name: str) -> Estimate:
    return Estimate(row[name], row[f"{name}_low"], row[f"{name}_high"])


def lead_text(first: str, second: str, lead: Estimate, unit: str = "points a hand", form: str = ".3f") -> str:
    """A lead, with what it is a lead over."""
    mean, low, high = (f"{figure:+z{form}}" for figure in lead)
    return f"{first}'s lead over {second} is {mean} {unit}" + ("" if math.isnan(lead.low) else f" ({low} to {high})")


def _t(samples: int) -> float:
    from scipy.special import stdtrit  # slow to import, and a worker never needs it

    return float(stdtrit(samples - 1, (1 + CONFIDENCE) / 2))


def student(mean: float, error: float, samples: int) -> Estimate:
    """The interval for a mean whose standard error comes from so many samples."""
    return Estimate(mean, mean - _t(samples) * error, mean + _t(samples) * error)


def positive(mean: float, error: float, samples: int) -> Estimate:
    """The score interval for a mean that cannot be negative, such as a loss, and whose variance grows with it."""
    slack = (_t(samples) * error) ** 2 / (mean or 1)
    centre, half = mean + slack / 2, math.sqrt(slack * mean + slack**2 / 4)
    return Estimate(mean, centre - half, centre + half)


def within(estimate: Estimate, least: float, most: float) -> Estimate:
    """The estimate, without any part of its interval in which the truth cannot lie."""
    return Estimate(estimate.mean, max(estimate.low, least), min(estimate.high, most))


def never_exact(estimate: Estimate, samples: int, swing: float) -> Estimate:
    """The estimate, given a width if its samples were all alike, which does not show that every sample would be.

    It then allows for the greatest share of samples that could differ by `swing` and yet have been missed.
    """
    if estimate.high - estimate.low > _NO_SPREAD * max(1, abs(estimate.mean)) or math.isnan(estimate.low):
        return estimate
    half = swing * (1 - ((1 - CONFIDENCE) / 2) ** (1 / samples))
    return Estimate(estimate.mean, estimate.mean - half, estimate.mean + half)


def wilson(rate: float, error: float, samples: int, trials: float) -> Estimate:
    """The interval for as many independent trials as would give the same error; for `trials`, if there is no spread."""
    if math.isnan(error):
        return Estimate(rate, math.nan, math.nan)
    variance = max(0.0, rate * (1 - rate))
    slack = _t(samples) ** 2 * (error**2 / variance if min(variance, error) > _NO_SPREAD else 1 / trials)
    centre, half = rate + slack / 2, math.sqrt(slack * variance + slack**2 / 4)
    low, high = (centre - half) / (1 + slack), (centre + half) / (1 + slack)
    return Estimate(rate, min(rate, max(0.0, low)), max(rate, min(1.0, high)))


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
