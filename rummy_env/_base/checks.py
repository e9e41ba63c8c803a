"""Checks of the plain arguments that many functions take."""

import math
import operator
import secrets
from collections.abc import Sequence
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from rummy_env._base.errors import RummyError, quoted

TotalsLike: TypeAlias = str | Sequence[float] | np.ndarray

MAX_SEED = 2**63 - 1


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    """`value` as an int, or a refusal that names it."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or not least <= value <= most:
        raise RummyError(f"{name} must be a whole number from {least:,} to {most:,}, not {quoted(value)}")
    return operator.index(value)


def checked_seed(seed: int | None) -> int:
    """The seed given or, for None, a fresh one from the operating system."""
    return secrets.randbits(63) if seed is None else whole_number("seed", seed, 0, MAX_SEED)


def is_number(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)
