"""Printing tables and JSON. Users' text is printed as it is, never read as markup."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from rummy_experiments._cli._stdout import diversion

if TYPE_CHECKING:
    from rummy_experiments._studies.findings import Findings

_PIPED_WIDTH = 200
_LONGEST_FIGURE = 40  # characters, with its interval


def print_json(value: Any) -> None:
    """NaN becomes null, and a DataFrame a list of rows; or, if its index has a name, its rows by that index."""

    def plain(thing: Any) -> Any:
        if not hasattr(thing, "columns"):
            return thing.tolist()
        by_index = thing.index.name is not None and thing.index.is_unique
        return thing.to_dict("index" if by_index else "records")

    diversion.close()
    print(to_json(value, indent=2, inf_nan_mode="null", fallback=plain).decode())


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, numbers: bool = False) -> None:
    """With `numbers`, every column but the first is set to the right, unless it holds sentences."""
    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, heading in enumerate(headings):
        is_figures = numbers and place and all(len(str(row[place])) <= _LONGEST_FIGURE for row in rows)
        table.add_column(Text(heading), justify="right" if is_figures else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH).print(table)


def print_findings(findings: "Findings", out: str | None, as_json: bool) -> None:
    """What every kind of study prints."""
    from rummy_experiments._cli._refusals import kept_record
    from rummy_experiments._display.tables import readable
    from rummy_experiments._simulation.storing.folder import FORFEITED_HAND

    if as_json:
        tables = findings._for_readers(findings.tables)
        print_json({"title": findings.title, "notes": findings.notes, **findings.facts, **tables})
        return
    print(findings.title)
    for heading, frame in findings._for_readers(findings._shown()).items():
        print(f"\n{heading}\n")
        print_table(*readable(frame), numbers=True)
    print("", *findings.notes, sep="\n")
    if "forfeits" in findings.tables:
        for first in findings.forfeits.drop_duplicates("agent").to_dict("records"):
            file = Path(out, first["table"], FORFEITED_HAND) if out else kept_record(first["record"])
            print(f"To see the first hand that {first['agent']} forfeited: rummy replay {file}")
    print(f"The plots are in {out}; `rummy report` makes a page." if out else "Add --out DIR to keep rows and plots.")
