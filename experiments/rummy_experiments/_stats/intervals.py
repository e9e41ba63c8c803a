"""95% confidence intervals for means and for rates."""

import math
from typing import NamedTuple

CONFIDENCE = 0.95
_NO_SPREAD = 1e-7  # less than this is rounding error


class Estimate(NamedTuple):
    """A mean and its 95% interval, which is NaN where there are too few samples to give one."""

    mean: float
    low: float
    high: float


NOT_MEASURED = Estimate(math.nan, math.nan, math.nan)


def with_interval(name: str, estimate: Estimate) -> dict[str, float]:
    return {name: estimate.mean, f"{name}_low": estimate.low, f"{name}_high": estimate.high}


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
