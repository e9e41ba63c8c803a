"""What each family writes, for the loops that serve them all."""

import numpy as np

from rummy_env._kernel.compiler.dispatch import by_family
from rummy_env._kernel.layout import ViewStruct

_in_family = by_family("rummy_env._games.{family}.observation")


@_in_family
def write(view: ViewStruct, planes: np.ndarray, out: np.ndarray) -> int:
    """Write the plain observation at the front of `out`, and return its size.

    The `PLANES` with which it begins go to `planes`, which is either `out` itself or an array of bytes.
    """
    raise NotImplementedError


@_in_family
def write_features(view: ViewStruct, out: np.ndarray, at: int) -> int:
    """Write the meld-aware features, from `at` to the end of `out`."""
    raise NotImplementedError


@_in_family
def potential(view: ViewStruct) -> float:
    """How well the seat's hand stands, in points."""
    raise NotImplementedError
