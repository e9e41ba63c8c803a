"""Measuring rummy strategies: simulations, studies, tournaments and training runs.

Each name is imported when first used, so that the `rummy` command starts at once.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Estimate": "_tally",
    "Result": "_result",
    "load": "_result",
    "simulate": "_simulate",
    "train": "_training",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
