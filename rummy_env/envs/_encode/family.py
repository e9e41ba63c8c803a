"""What each family writes, for drivers that serve both."""

from types import ModuleType
from typing import Any

import numpy as np

from rummy_env._kernel.family import by_family, is_knocking
from rummy_env._kernel.layout import ViewStruct


def _writers(view: Any) -> ModuleType:
    if is_knocking(view):
        from rummy_env.envs._encode import knocking

        return knocking
    from rummy_env.envs._encode import melding

    return melding


@by_family(_writers)
def write(view: ViewStruct, out: np.ndarray) -> int:
    """Write the plain observation at the front of `out`, and return its size."""
    raise NotImplementedError


@by_family(_writers)
def write_features(view: ViewStruct, out: np.ndarray, at: int) -> int:
    """Write the meld-aware features, from `at` to the end of `out`."""
    raise NotImplementedError


@by_family(_writers)
def potential(view: ViewStruct) -> float:
    """How well the seat's hand stands, in points."""
    raise NotImplementedError
