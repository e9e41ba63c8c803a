"""Remake results/: `python experiments/publish.py [NAME...]`, by default all of it."""

import itertools
import sys
import time
from functools import partial
from pathlib import Path

import trainings
from pages import Page
from rummy_experiments import run

STUDIES = Path(__file__).resolve().with_name("studies")


def question(study: Path) -> str:
    """The comment with which a study file opens."""
    lines = itertools.takewhile(lambda line: line.startswith("#"), study.read_text(encoding="utf-8").splitlines())
    return " ".join(line.lstrip("# ") for line in lines)


def study_page(study: Path) -> Page:
    findings, source = run(study), f"experiments/studies/{study.name}"
    main = dict(itertools.islice(findings.tables.items(), 1))
    remaking = (
        f"To make this again, with every hand kept, run [its study file](../../{source}):\n\n"
        f"```sh\nrummy run {source} --out runs/{study.stem}\n```"
    )
    return Page(findings.title, question(study), findings.notes, findings._shown(), main, findings.figures(), remaking)


PAGES = {study.stem: partial(study_page, study) for study in sorted(STUDIES.glob("*.toml"))}
PAGES |= {"ppo": trainings.ppo_page, "champion": trainings.champion_page, "exploit": trainings.exploit_page}

if __name__ == "__main__":
    names = sys.argv[1:] or PAGES
    if unknown := [name for name in names if name not in PAGES]:
        sys.exit(f"there is no result {unknown[0]!r}; the choices are {', '.join(PAGES)}")
    for name in names:
        start = time.process_time()
        PAGES[name]().write(name)
        print(f"results/{name}: {time.process_time() - start:.0f} CPU-seconds", flush=True)
