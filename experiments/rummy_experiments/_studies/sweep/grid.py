"""The values that a sweep goes through, as users write them."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from itertools import islice
from typing import Any

import numpy as np

from rummy_agents._core.spec import typed_value
from rummy_env._base.errors import RummyError, quoted
from rummy_experiments._simulation.planning.rule_flags import key_values

MAX_POINTS = 2_000
_NUMBER = r"\s*([+-]?\d{0,18}\.?\d{1,18})\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?:\.\.{_NUMBER})?")


def _stepped(text: str, ends: re.Match[str]) -> Iterable[float]:
    """`FIRST..LAST..STEP`, both ends included. Decimal, so that three steps of 0.1 make 0.3."""
    written = ends[1], ends[2], ends[3] or "1"
    first, last, step = map(Decimal, written)
    if step <= 0 or last < first:
        raise RummyError(f"{quoted(text)} must count upward, as FIRST..LAST or FIRST..LAST..STEP")
    kind = float if "." in "".join(written) else int
    return (kind(first + number * step) for number in range(int((last - first) / step) + 1))


def _typed_values(text: str) -> Iterable[Any]:
    if text.lstrip().startswith("["):
        try:
            yield from json.loads(text)
        except (ValueError, RecursionError) as error:
            raise RummyError(f"{quoted(text)} is not valid JSON: {error}") from None
        return
    for part in filter(str.strip, text.split(",")):
        yield from _stepped(part, ends) if (ends := _RANGE.fullmatch(part)) else [part]


def _values(key: str, given: Any, cased: Callable[[str], str]) -> list[Any]:
    if isinstance(given, Mapping) or not isinstance(given, Iterable):
        raise RummyError(f"{key} needs a list of values, not {quoted(given)}")
    values: list[Any] = []
    for value in islice(_typed_values(given) if isinstance(given, str) else given, MAX_POINTS + 1):
        value = value.item() if isinstance(value, np.generic) else value
        value = typed_value(cased(value)) if isinstance(value, str) else value
        if value in values:
            raise RummyError(f"{key} has the value {quoted(value)} twice")
        values.append(value)
    if not 1 <= len(values) <= MAX_POINTS:
        raise RummyError(f"{key} needs from 1 to {MAX_POINTS:,} values")
    return values


def grid_of(given: Any, cased: Callable[[str], str]) -> dict[str, list[Any]]:
    """Each key's values, from a dict, or from texts of the form `key=values`. `cased` sets the letter case."""
    grid: dict[str, list[Any]] = {}
    for written, values in key_values(given, "a key and its values, as in knock=0,5 or knock=0..9"):
        if (key := cased(written).strip().replace("-", "_")) in grid:
            raise RummyError(f"{key} is given twice")
        grid[key] = _values(key, values, cased)
    return grid
