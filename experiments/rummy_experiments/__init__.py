"""Measuring rummy strategies: simulations, studies, tournaments and training runs.

Each name is imported when first used, so that the `rummy` command starts at once.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Estimate": "_tally",
    "Findings": "_findings",
    "Result": "_result",
    "advise": "_advise",
    "compare": "_events.comparison",
    "exploit": "_exploit",
    "knock_study": "_knocking",
    "load": "_result",
    "report": "_report",
    "run": "_study_file",
    "simulate": "_simulate",
    "stakes": "_events.money",
    "sweep": "_sweep",
    "tournament": "_events.tournaments",
    "train": "_training",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
