"""Writing results/: a folder for each finding, and their index."""

import json
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from rummy_experiments._display.plots import saved
from rummy_experiments._display.tables import readable
from rummy_experiments._report.report import csv_bytes

RESULTS = Path(__file__).resolve().parents[1] / "results"
ANSWERS = RESULTS / "answers.json"  # by folder, what the index says of each page
MOST_ROWS = 40
_ANSWER = 2  # a page's first sentences answer its question
_TOPICS = ("knocking-gin-standard", "knocking-gin-score", "knocking", "dropping", "tournament-gin", "tournament", "")


@dataclass(frozen=True)
class Page:
    """`shown` are the tables on the page, by heading, and `data` those kept as CSV, by name.

    The first of the `figures` goes with the answer.
    """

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
        asked, _, method = self.question.partition("?")
        answer = " ".join(self.notes[:_ANSWER])
        stems = list(self.figures)
        pictures = [_picture(stem) for stem in stems]
        parts = [
            f"# {self.title}",
            f"{asked}?",
            answer,
            *pictures[:1],
            "## Method and details",
            " ".join([method.strip(), *self.notes[_ANSWER:]]).strip(),
            *(f"## {heading}\n\n{markdown(rows)}" for heading, rows in self.shown.items() if len(rows) <= MOST_ROWS),
            *pictures[1:],
            self.remaking,
        ]
        (folder / "README.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")
        answers = {page: said for page, said in json.loads(ANSWERS.read_bytes()).items() if (RESULTS / page).is_dir()}
        answers[name] = {"question": f"{asked}?", "answer": answer, "picture": stems[0]}
        ANSWERS.write_text(json.dumps(answers, indent=2, sort_keys=True, ensure_ascii=False) + "\n", encoding="utf-8")
        write_index(answers)


def _picture(stem: str, folder: str = "") -> str:
    return f"![{stem.replace('_', ' ')}]({folder}{stem}.png)"


def markdown(frame: pd.DataFrame) -> str:
    headings, rows = readable(frame, brief=True)
    rule = ["---", *["--:"] * (len(headings) - 1)]
    lines = ([re.sub(r"([|*<])", r"\\\1", cell) for cell in row] for row in (headings, rule, *rows))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def write_index(answers: Mapping[str, Mapping[str, str]]) -> None:
    """Each page's question, answer and first picture."""
    parts = [
        "# Results",
        "Each question is answered from simulated play, and links to its method and tables. `champion` is the "
        "latest value network that ships with Rummy Lab. A figure after ± is half the width of a 95% interval. "
        "Each question names the [preset](../docs/games/README.md) whose rules it is for. `make results` plays it all "
        "again.",
    ]
    for name in dict.fromkeys(name for topic in _TOPICS for name in sorted(answers) if name.startswith(topic)):
        page = answers[name]
        details = f"{page['answer']} [Details]({name}/README.md)"
        parts += [f"## {page['question']}", details, _picture(page["picture"], f"{name}/")]
    (RESULTS / "README.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")
