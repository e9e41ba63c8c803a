"""Printing tables, JSON, errors and what runs return. Users' text is printed as it is, never read as markup."""

import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from rummy_experiments._cli._app import diversion

if TYPE_CHECKING:
    from rummy_experiments._simulation.dataset import Dataset
    from rummy_experiments._simulation.reading.result import Result
    from rummy_experiments._studies.findings import Findings
    from rummy_experiments._training.findings import TrainingFindings

_PIPED_WIDTH = 200
_LONGEST_FIGURE = 40  # characters, with its interval


def record_file(text: str) -> str:
    """The path of a new file that holds the record of a hand that went wrong, in a run with no folder."""
    with tempfile.NamedTemporaryFile(prefix="rummy-failed-", suffix=".jsonl", delete=False) as file:
        file.write(text.encode())
    return file.name


def refusal(error: Exception) -> str:
    """The line for an error that the user's input caused. Any other is raised again."""
    from rummy_env import RummyError

    if hasattr(error, "format_message"):  # Typer's usage errors
        message = error.format_message()
    elif isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    elif isinstance(error, RummyError):
        message = str(error)
        if record := getattr(error, "record", None):
            file = getattr(error, "record_file", None) or record_file(str(record))
            message += f" (to see the hand: rummy replay {file})"
    else:
        raise error
    return " ".join(message.splitlines())


def print_json(value: Any) -> None:
    """NaN becomes null, and a DataFrame a list of rows; or, if its index has a name, its rows by that index."""
    from pydantic_core import to_json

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
        cells = (str(row[place]) for row in rows)
        is_figures = numbers and place and all(len(cell) <= _LONGEST_FIGURE and cell[-1:] != "." for cell in cells)
        table.add_column(Text(heading), justify="right" if is_figures else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH).print(table)


def print_findings(findings: "Findings", out: Path | None, as_json: bool, can_keep: bool = True) -> None:
    """What every kind of study prints."""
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
            file = Path(out, first["table"], FORFEITED_HAND) if out else record_file(first["record"])
            print(f"To see the first hand that {first['agent']} forfeited: rummy replay {file}")
    if out:
        print(f"The plots are in {out}; `rummy report` makes a page.")
    elif can_keep:
        print("Add --out DIR to keep rows and plots.")


def print_training(findings: "TrainingFindings", out: Path | None, as_json: bool) -> None:
    findings.facts["weights"] = str(findings.weights)
    findings.notes.append(f"The agent is {findings.weights}: give that wherever an agent is named.")
    print_findings(findings, findings.weights.parent, as_json)


def print_dataset(made: "Dataset", out: Path | None, as_json: bool) -> None:
    if as_json:
        print_json({"game": made.rules.name, "hands": made.hands, "decisions": len(made), "files": made.files})
    else:
        print(f"{len(made):,} decisions from {made.hands:,} hands of {made.rules.name} are in {made.files[0].parent}.")


def print_simulation(result: "Result", out: Path | None, as_json: bool) -> None:
    from rummy_experiments._display.tables import readable, scores_in
    from rummy_experiments._simulation.simulate import PLOT

    if as_json:
        print_json(_result_json(result))
        return
    endings = result.endings
    print(f"{result._title}, with 95% intervals\n")
    print_table(*readable(scores_in(result.summary)), numbers=True)
    shares = [f"{name} {hands / endings.sum():.2%}" for name, hands in endings.items() if hands and name != "truncated"]
    ended = f"Endings: {', '.join([*shares, 'truncated'])} {endings['truncated']:,} hands"
    print("", *result._leads, ended, *result._notes, sep="\n")
    print(f"\nThe plot is {out / PLOT}." if out else "\nAdd --out DIR to keep the hands and a plot.")


def _result_json(result: "Result") -> dict[str, Any]:
    return {
        "game": result.rules.name,
        "rules": result.rules.options,
        "seed": result._schedule.seed,
        "hands": int(result.endings.sum()),
        "summary": result.summary,
        "difference_of": result._names[:2],
        "difference": result.difference()._asdict(),
        **({"adjusted_difference": result.difference(adjusted=True)._asdict()} if result._schedule.luck else {}),
        "endings": result.endings.to_dict(),
        **({"usage": result.usage} if result.usage["moves"].any() else {}),
        "notes": result._notes,
    }
