"""Printing tables and JSON. Users' text is printed as it is, never read as markup."""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic_core import to_json
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

_PIPED_WIDTH = 200


def print_json(value: Any) -> None:
    """NaN becomes null, and a DataFrame a list of rows."""

    def plain(thing: Any) -> Any:
        return thing.to_dict("records") if hasattr(thing, "columns") else thing.tolist()

    print(to_json(value, indent=2, inf_nan_mode="null", fallback=plain).decode())


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, numbers: bool = False) -> None:
    """With `numbers`, every column but the first is set to the right."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, heading in enumerate(headings):
        table.add_column(Text(heading), justify="right" if numbers and place else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH).print(table)


def interval_text(row: Mapping[Any, Any], column: str) -> str:
    """A mean and half the width of its interval. A `_rate` column shows as per cent."""
    mean, half = row[column], (row[f"{column}_high"] - row[f"{column}_low"]) / 2
    if column.endswith("_rate"):
        return f"{mean:.2%}" + ("" if math.isnan(half) else f" ± {100 * half:.2f}")
    return f"{mean:+.3f}" + ("" if math.isnan(half) else f" ± {half:.3f}")
