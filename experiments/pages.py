"""Writing results/: a folder for each finding, and their index."""

import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from rummy_experiments._display.plots import saved
from rummy_experiments._display.tables import readable
from rummy_experiments._studies.report import csv_bytes

RESULTS = Path(__file__).resolve().parents[1] / "results"
MOST_ROWS = 40


@dataclass(frozen=True)
class Page:
    """`shown` are the tables on the page, by heading, and `data` those kept as CSV, by name."""

    title: str
    question: str
    notes: Sequence[str]
    shown: Mapping[str, pd.DataFrame]
    data: Mapping[str, pd.DataFrame]
    figures: Mapping[str, Figure]
    remaking: str

    def write(self, name: str) -> None:
        folder = RESULTS / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for stem, table in self.data.items():
            (folder / f"{stem}.csv").write_bytes(csv_bytes(table.round(5)))
        for stem, figure in self.figures.items():
            saved(figure, folder / f"{stem}.png")
        parts = [
            f"# {self.title}",
            self.question,
            " ".join(self.notes),
            *(f"## {heading}\n\n{markdown(rows)}" for heading, rows in self.shown.items() if len(rows) <= MOST_ROWS),
            "## Plots",
            *(f"![{stem.replace('_', ' ')}]({stem}.png)" for stem in self.figures),
            self.remaking,
        ]
        (folder / "README.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")


def markdown(frame: pd.DataFrame) -> str:
    headings, rows = readable(frame)
    rule = ["---", *["--:"] * (len(headings) - 1)]
    lines = ([re.sub(r"([|*<])", r"\\\1", cell) for cell in row] for row in (headings, rule, *rows))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def write_index() -> None:
    about = "`make results` writes these folders, most of them from [study files](../experiments/studies)."
    lines = ["# Results", "", about, "", "| result | question |", "|---|---|"]
    for page in sorted(RESULTS.glob("*/README.md")):
        name, question = page.parent.name, page.read_text(encoding="utf-8").split("\n\n")[1]
        lines.append(f"| [{name}]({name}/README.md) | {question} |")
    (RESULTS / "README.md").write_text("\n".join(lines) + "\n", encoding="utf-8")
