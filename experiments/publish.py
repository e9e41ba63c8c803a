"""Remake results/ from the study files: `python experiments/publish.py [NAME...]`, by default all of them."""

import itertools
import re
import shutil
import sys
import time
from pathlib import Path

import pandas as pd

from rummy_experiments import Findings, run
from rummy_experiments._plots import saved
from rummy_experiments._readable import readable
from rummy_experiments._report import csv_bytes

STUDIES = Path(__file__).resolve().with_name("studies")
RESULTS = STUDIES.parents[1] / "results"
MOST_ROWS = 40


def question(study: Path) -> str:
    """The comment with which a study file opens."""
    lines = itertools.takewhile(lambda line: line.startswith("#"), study.read_text(encoding="utf-8").splitlines())
    return " ".join(line.lstrip("# ") for line in lines)


def markdown(frame: pd.DataFrame) -> str:
    headings, rows = readable(frame)
    rule = ["---", *["--:"] * (len(headings) - 1)]
    lines = ([re.sub(r"([|*<])", r"\\\1", cell) for cell in row] for row in (headings, rule, *rows))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def publish(study: Path) -> None:
    findings: Findings = run(study)
    folder, figures = RESULTS / study.stem, findings.figures()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    main, table = next(iter(findings.tables.items()))
    (folder / f"{main}.csv").write_bytes(csv_bytes(table.round(5)))
    for name, figure in figures.items():
        saved(figure, folder / f"{name}.png")
    source = f"experiments/studies/{study.name}"
    parts = [
        f"# {findings.title}",
        question(study),
        " ".join(findings.notes),
        *(f"## {heading}\n\n{markdown(rows)}" for heading, rows in findings._shown().items() if len(rows) <= MOST_ROWS),
        "## Plots",
        *(f"![{name.replace('_', ' ')}]({name}.png)" for name in figures),
        f"To make this again, with every hand kept, run [its study file](../../{source}):",
        f"```sh\nrummy run {source} --out runs/{study.stem}\n```",
    ]
    (folder / "README.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")


def write_index() -> None:
    rows = [
        f"| [{study.stem}]({study.stem}/README.md) | {question(study)} |"
        for study in sorted(STUDIES.glob("*.toml"))
        if (RESULTS / study.stem).is_dir()
    ]
    about = "`make results` writes these folders from the files in [experiments/studies](../experiments/studies)."
    lines = ["# Results", "", about, "", "| study | question |", "|---|---|", *rows, ""]
    (RESULTS / "README.md").write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    for study in [STUDIES / f"{Path(name).stem}.toml" for name in sys.argv[1:]] or sorted(STUDIES.glob("*.toml")):
        start = time.process_time()
        publish(study)
        print(f"results/{study.stem}: {time.process_time() - start:.0f} CPU-seconds", flush=True)
    write_index()
