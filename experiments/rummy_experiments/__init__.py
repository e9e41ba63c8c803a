"""Measuring rummy strategies: simulations, studies, tournaments and training runs.

Each name is imported when first used, so that the `rummy` command starts at once.
"""

from importlib import import_module
from typing import Any

_IMPORT_PATHS = {
    "Estimate": "_stats.intervals",
    "Findings": "_studies.findings",
    "Result": "_simulation.reading.result",
    "advise": "_play.judge",
    "benchmark": "_benchmark.benchmark",
    "compare": "_studies.contests.comparison",
    "dataset": "_simulation.dataset",
    "drop_study": "_studies.drop",
    "exploit": "_training.exploit",
    "knock_study": "_studies.knock.study",
    "load": "_studies.load",
    "report": "_report.report",
    "review": "_review.review",
    "run": "_studies.study_file",
    "simulate": "_simulation.simulate",
    "stakes": "_studies.contests.stakes",
    "sweep": "_studies.sweep",
    "tournament": "_studies.contests.tournaments",
    "train": "_training.train",
}

__all__ = sorted(_IMPORT_PATHS)


def __getattr__(name: str) -> Any:
    if name not in _IMPORT_PATHS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_IMPORT_PATHS[name]}"), name)


def __dir__() -> list[str]:
    return __all__
