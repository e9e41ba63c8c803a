"""Tables as text for people to read, on a terminal or a page."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

HEADINGS = {
    "mean_score": "points a hand",
    "hand_win_rate": "hands won",
    "match_win_rate": "matches won",
    "mean_kitty": "kitty share",
}
_RANDOM = "random_move_rate"
_SCORE_HEADINGS = HEADINGS | {"adjusted_score": "adjusted for luck", _RANDOM: "moves at random"}
_ROUNDING_ERROR = 1e-6


def _written(mean: float, low: float, high: float, decimals: int, sign: str, unit: str) -> str:
    half, shown = (high - low) / 2, f"{sign}z.{decimals}f"
    text = f"{mean:{shown}}{unit}"
    if abs(low + half - mean) > half / 4 + _ROUNDING_ERROR:
        return f"{text} ({low:{shown}} to {high:{shown}})"
    return text if math.isnan(half) else f"{text} ± {half:.{decimals}f}"


def rounded(estimate: Sequence[float], is_rate: bool = False, sign: str = "") -> str:
    """A mean and its interval, to the first digit of the interval's half width; or to the second, after a 1."""
    mean, low, high = (figure * (100 if is_rate else 1) for figure in estimate)
    half = (high - low) / 2
    decimals = max(0, -math.floor(math.log10(half / 1.95))) if half > _ROUNDING_ERROR else 1
    return _written(mean, low, high, decimals, sign, "%" * is_rate)


def interval_text(row: Mapping[Any, Any], column: str, brief: bool = False) -> str:
    """A mean and half the width of its interval, or both ends if it is lopsided. A `_rate` shows as per cent.

    Args:
        brief: whether it is `rounded`.
    """
    is_rate = column.endswith("_rate") and column != "error_rate"  # which is in points a move
    sign, estimate = "" if column.endswith("_rate") else "+", [row[column + end] for end in ("", "_low", "_high")]
    if math.isnan(estimate[0]):
        return ""
    if brief:
        return rounded(estimate, is_rate, sign)
    mean, low, high = (figure * (100 if is_rate else 1) for figure in estimate)
    half, decimals = (high - low) / 2, 2 if is_rate else 0 if column == "rating" else 3
    if half > _ROUNDING_ERROR:  # however narrow an interval, it shows
        decimals = max(decimals, -math.floor(math.log10(half)))
    return _written(mean, low, high, decimals, sign, "%" * is_rate)


def in_units_of(measure: str, frame: pd.DataFrame, column: str) -> pd.DataFrame:
    """The frame with one figure and its interval as text, written as `measure` would be."""
    names = {f"{column}{end}": f"{measure}{end}" for end in ("", "_low", "_high")}
    rows = frame[list(names)].rename(columns=names).to_dict("records")
    texts = [interval_text(row, measure, brief=True) for row in rows]
    return frame.assign(**{column: texts}).drop(columns=list(names)[1:])


def scores_in(summary: pd.DataFrame) -> pd.DataFrame:
    """A summary's agents and their scores, without its counts."""
    return summary.filter(regex=f"^(agent|{'|'.join(_SCORE_HEADINGS)})")


def with_random_move_rates(frame: pd.DataFrame, rates: Mapping[str, float]) -> pd.DataFrame:
    """The frame with the rate of each agent and opponent that its rows name, if any of those has one."""
    for name, column in {"agent": _RANDOM, "opponent": f"opponent_{_RANDOM}"}.items():
        named = frame.index if frame.index.name == name else frame.get(name, ())
        if column not in frame and any(each in rates for each in named):
            frame = frame.assign(**{column: [rates.get(each, math.nan) for each in named]})
    return frame


def _plain_text(value: Any, column: str) -> str:
    if isinstance(value, bool | str) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    if math.isnan(value):
        return ""
    if column.endswith("_seconds"):
        return f"{value:,.2f} s" if value >= 1 else f"{value * 1000:.{2 if value < 0.01 else 0}f} ms"
    return f"{value:.2%}" if column.endswith("_rate") else f"{round(value, 3) + 0:,}".removesuffix(".0")


def readable(frame: pd.DataFrame, brief: bool = False) -> tuple[list[str], list[list[str]]]:
    """Headings and rows. A figure takes in its `_low` and `_high`, and a column with no figures is left out.

    A frame with a named index is a matrix: its headings are users' text, and are kept as they are.
    """
    if frame.index.name is not None:
        forms = [column if column == _RANDOM else "" for column in frame.columns]
        rows = [[str(name), *map(_plain_text, cells, forms)] for name, *cells in frame.itertuples()]
        return [str(frame.index.name), *map(str, frame.columns)], rows
    frame = frame.rename(columns=str)
    bounds = {f"{column}_{end}" for column in frame.columns for end in ("low", "high")}
    columns = [column for column in frame.columns if column not in bounds and frame[column].notna().any()]
    spanned = {column for column in columns if f"{column}_low" in frame and f"{column}_high" in frame}
    rows = [
        [interval_text(row, name, brief) if name in spanned else _plain_text(row[name], name) for name in columns]
        for row in frame.to_dict("records")
    ]
    return [_SCORE_HEADINGS.get(column, column.removesuffix("_seconds").replace("_", " ")) for column in columns], rows
