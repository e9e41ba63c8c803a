"""Store what the benchmarks measure, and make the pages of figures from it. Run this file to make them again.

A benchmark is a script that ends with `run_parts(...)`. Each part is a function that yields the rows of one table, as
dicts from a column's heading to text, a number or an `Estimate`. The rows go to results/benchmarks/SCRIPT/PART.json.
The full page's words are the docstrings of the script and its parts: a title, a blank line, and then the method.
The manual's page has the `HEADLINES` alone.
"""

import argparse
import ast
import json
import math
import platform
import re
import sys
from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeAlias

import loky

ROOT = Path(__file__).resolve().parents[2]
SCRIPTS, STORED = Path(__file__).parent, ROOT / "results" / "benchmarks"
FIRST = ["knocking", "melding", "environments", "networks", "start_up"]  # the other scripts follow, by name

Row: TypeAlias = dict[str, Any]

# What each figure is, its stored part, some cells of its row, and its column.
HEADLINES = [
    ("Simulating Gin, times OpenSpiel", "knocking/speed", ["two `greedy`, hands"], "times"),
    ("Simulating Kalooki 51 for four, times OpenSpiel's Gin", "melding/speed", ["`kalooki-51`, hands"], "times"),
    ("Steps of a batch of Gin environments, times OpenSpiel", "environments/speed", ["`BatchEnv`, `gin`"], "times"),
    (
        "PettingZoo steps, times OpenSpiel",
        "environments/speed",
        ["PettingZoo, `gin-standard`"],
        "times",
    ),
    ("Hands of your own torch network, times OpenSpiel", "networks/speed", ["a network against `greedy`"], "times"),
    ("Hands of two champions, times OpenSpiel", "champion/speed", [], "times"),
    ("Seconds to a first result, with compiling", "start_up/first_run", ["`gin`", "`greedy`"], "first run"),
    ("Per cent of Gin matches that `champion` wins from `simple`", "champion/gin", ["`simple`"], "% won"),
    ("The same from `expert`", "champion/gin", ["`expert`"], "% won"),
    ("Times fewer hands needed with the luck taken out", "luck/saving", ["`champion`, `expert`"], "factor"),
]

SUMMARY = """# Benchmarks

These are the figures to choose by. Speeds are for one core, as a multiple of OpenSpiel's `gin_rummy` in the same run.
A figure after ± is half of a 95% interval. [The full results](../results/benchmarks/README.md) have every game, and
each figure's method and machine."""

INTRODUCTION = """# All the benchmarks

This page is generated from the stored output of the scripts in `experiments/benchmarks/`. To measure again, run a
script in the development environment. It stores its figures and rewrites this page. A figure after ± is half of a 95%
interval.

```sh
python experiments/benchmarks/knocking.py
python experiments/benchmarks/knocking.py --only speed scaling
```"""


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    processor = re.sub(r"\((R|TM)\)", "", model[1]) if model else platform.processor()
    software = f"Python {platform.python_version()} and OpenSpiel {version('open_spiel')}"
    return f"{loky.cpu_count()} cores of an {processor}, with {software}"


def run_parts(*parts: Callable[[], Iterable[Row]]) -> None:
    """Run a script's parts in order, or those that `--only` names. Store their rows, and rewrite the pages."""
    by_name = {part.__name__.replace("_", "-"): part for part in parts}
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("--only", nargs="+", choices=by_name, default=by_name, help="the parts to run")
    wanted = parser.parse_args().only
    for part in (part for name, part in by_name.items() if name in wanted):
        rows = []
        for row in part():
            rows.append(json.loads(json.dumps(row, default=lambda number: number.item())))
            print(*(f"{heading}: {cell(value)}" for heading, value in rows[-1].items()), sep=" | ", flush=True)
        file = STORED / Path(sys.argv[0]).stem / f"{part.__name__}.json"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps({"machine": machine(), "rows": rows}, indent=1) + "\n", encoding="utf-8")
        write_pages()


def _places(number: float, digits: int) -> int:
    """The decimal places that show so many significant digits."""
    return digits - 1 - math.floor(math.log10(abs(number) or 1))


def cell(value: Any) -> str:
    """Whole numbers in full, others to three digits, and an estimate as far as its interval warrants."""
    if isinstance(value, list):
        mean, low, high = value
        places = max(_places((high - low) / 2, 2), 0)
        return f"{mean:z,.{places}f} ± {(high - low) / 2:,.{places}f}"
    if isinstance(value, float):
        return f"{round(value, _places(value, 3)):z,.{max(_places(value, 3), 0)}f}"
    return f"{value:,}" if isinstance(value, int) else value or ""


def _table(rows: list[Row]) -> str:
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    lines = [headings, ["---"] * len(headings), *([cell(row.get(heading)) for heading in headings] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _words(level: int, documented: ast.Module | ast.FunctionDef) -> list[str]:
    title, _, method = (ast.get_docstring(documented) or "").partition("\n\n")
    return [f"{'#' * level} {title.removesuffix('.')}", method]


def _section(script: str) -> list[str]:
    source = ast.parse((SCRIPTS / f"{script}.py").read_text(encoding="utf-8"))
    stored = {file.stem: json.loads(file.read_text(encoding="utf-8")) for file in (STORED / script).glob("*.json")}
    machines = "; and on ".join(sorted({part["machine"] for part in stored.values()}))
    paragraphs = [*_words(2, source), f"From `{script}.py`, on {machines}."]
    for part in source.body:
        if isinstance(part, ast.FunctionDef) and part.name in stored:
            paragraphs += [*_words(3, part), _table(stored[part.name]["rows"])]
    return paragraphs


def _full_page() -> str:
    measured = sorted({file.parent.name for file in STORED.glob("*/*.json")})
    scripts = [script for script in dict.fromkeys(FIRST + measured) if script in measured]
    method = _words(2, ast.parse((SCRIPTS / "yardstick.py").read_text(encoding="utf-8")))
    paragraphs = [INTRODUCTION, *(paragraph for script in scripts for paragraph in _section(script)), *method]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _headline(figure: str, part: str, cells: list[str], column: str) -> Row:
    rows = json.loads((STORED / f"{part}.json").read_text(encoding="utf-8"))["rows"]
    row = next(row for row in rows if all(wanted in row.values() for wanted in cells))
    return {"figure": figure, "measured": row[column]}


def pages() -> dict[Path, str]:
    summary = f"{SUMMARY}\n\n{_table([_headline(*each) for each in HEADLINES])}\n"
    return {STORED / "README.md": _full_page(), ROOT / "docs" / "benchmarks.md": summary}


def write_pages() -> None:
    for file, text in pages().items():
        file.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    write_pages()
