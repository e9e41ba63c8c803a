"""`report`: a result folder as one HTML page, its tables as CSV, and tables and figures for papers."""

import base64
import io
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from matplotlib.figure import Figure

from rummy_env._base.checks import whole_number
from rummy_env._base.errors import RummyError, unknown
from rummy_experiments._display.papers import latex, one_panel, vector_bytes
from rummy_experiments._display.tables import readable
from rummy_experiments._options.models import MAX_GAMES
from rummy_experiments._report.feedback import FEEDBACK, HANDS, feedback_pages
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.storing.folder import MANIFEST, ResultError, read_manifest, write_bytes
from rummy_experiments._studies.contests.standings import TournamentFindings
from rummy_experiments._studies.findings import Findings
from rummy_experiments._studies.load import load

PAGE = "report.html"
FORMATS = ("csv", "tex", "pdf", "svg")
_OURS = b"<title>Feedback for "
_MOST_ROWS = 300  # of a table on the page
_FORMULA_MARKS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


class _SimulationFindings(Findings):
    def __init__(self, result: Result) -> None:
        endings = result.endings[result.endings > 0].reset_index()
        notes = [*result._leads, "Intervals are 95%.", *result._notes]
        super().__init__(result._title, {"summary": result.summary, "endings": endings}, notes)
        self._result = result

    def figures(self) -> dict[str, Figure]:
        return {"summary": self._result.plot()}


def _as_text(cell: Any) -> Any:
    """Text that a spreadsheet would take for a formula gets the apostrophe with which spreadsheets mark text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_MARKS) else cell


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """A table for a spreadsheet, with the byte-order mark by which Excel knows UTF-8."""
    safe = frame.rename(index=_as_text, columns=_as_text)
    for column in safe.select_dtypes(exclude=["number", "bool"]):
        safe[column] = safe[column].map(_as_text)
    corner = frame.index.name  # a matrix's columns are users' labels, and one of those may be this too
    while corner in frame.columns:
        corner = f"{corner}_"
    return safe.to_csv(index=corner is not None, index_label=corner, lineterminator="\r\n").encode("utf-8-sig")


def _embedded(figure: Figure) -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=130)
    return base64.b64encode(picture.getvalue()).decode()


def _page(findings: Findings, folder: Path, title: str | None, show_seed: bool, links: Mapping[str, str]) -> bytes:
    manifest, shown = read_manifest(folder), findings._for_readers(findings._shown())
    settings = {key: value for key, value in manifest.run.items() if show_seed or key != "seed"}
    template = jinja2.Template(Path(__file__).with_name("report.html").read_text(encoding="utf-8"), autoescape=True)
    return template.render(
        findings=findings,
        figures={name.replace("_", " "): _embedded(figure) for name, figure in findings.figures().items()},
        tables=[(heading, *readable(frame[:_MOST_ROWS]), len(frame)) for heading, frame in shown.items()],
        title=title,
        links=links,
        command=show_seed and manifest.command,  # even a command with no --seed tells what the seed was
        versions=manifest.versions,
        settings=json.dumps(settings, indent=2, ensure_ascii=False),
    ).encode()


def _exported(findings: Findings, form: str) -> Iterator[tuple[str, bytes]]:
    """The name and content of every table, or of every figure and panel, in one format."""
    if form in ("csv", "tex"):
        for name, frame in findings._for_readers(findings.tables if form == "csv" else findings._for_papers()).items():
            yield name, csv_bytes(frame) if form == "csv" else latex(frame).encode()
        return
    for name, figure in findings.figures().items():
        for number in range(1, len(figure.axes) + 1) if len(figure.axes) > 1 else ():
            yield f"{name}-{number}", vector_bytes(one_panel(figure, number), form)
        yield name, vector_bytes(figure, form)


def chosen_formats(formats: str | Sequence[str]) -> list[str]:
    """CSV, and the formats in a list or in text such as `tex,pdf`."""
    typed = formats if isinstance(formats, str) else ",".join(map(str, formats))
    chosen = [word.lstrip(".").replace("latex", "tex") for word in typed.lower().replace(",", " ").split()]
    for form in sorted(set(chosen) - set(FORMATS)):
        raise RummyError(unknown("format", form, FORMATS))
    return [form for form in FORMATS if form in ("csv", *chosen)]


def _check_free(target: Path, files: dict[Path, bytes]) -> None:
    if (target / MANIFEST).exists():
        raise ResultError(f"{target} holds another run: choose a new folder")
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise ResultError(f"{path} exists, and is not from this report: choose a new folder")


def report(
    folder: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    formats: str | Sequence[str] = (),
    *,
    title: str | None = None,
    show_seed: bool = False,
    feedback: int = HANDS,
) -> Path:
    """Write `report.html`, and each table under `csv/`, and return the page's path. No user's agent is built or run.

    Args:
        folder: a finished simulation or study.
        out: the folder to write in; by default, that same one. Nothing in another is overwritten.
        formats: more to write, each in a folder of that name: `tex` for every table in LaTeX, and `pdf` or `svg`
            for every figure, both whole and a panel at a time.
        title: the page's heading; by default, what was played.
        show_seed: whether the page gives the seed and the command, from which anyone can work out the deals.
            Only then does feedback show an entrant's worst moves, which name cards.
        feedback: how many hands are reviewed for each entrant's page under `feedback/`, in a tournament. With 0 there
            are no such pages.
    """
    source, forms = Path(folder).expanduser(), chosen_formats(formats)
    target, found = source if out is None else Path(out).expanduser(), load(source)
    if not isinstance(found, Result | Findings):
        raise ResultError(f"{source} holds a dataset, which has no report: open it with rummy_experiments.load")
    findings = _SimulationFindings(found) if isinstance(found, Result) else found._published()
    files = {target / form / f"{name}.{form}": content for form in forms for name, content in _exported(findings, form)}
    links: dict[str, str] = {}
    if whole_number("feedback", feedback, 0, MAX_GAMES) and isinstance(findings, TournamentFindings):
        for name, file, page in feedback_pages(source, findings, feedback, show_seed):
            links[name], files[target / file] = file, _page(page, source, None, show_seed, {})
    files[target / PAGE] = _page(findings, source, title, show_seed, links)
    if target.resolve() != source.resolve():
        _check_free(target, files)
    else:  # an earlier report's may be of an entrant who has left, or may show cards
        for path in {*(target / FEEDBACK).glob("*.html")} - files.keys():
            if _OURS in path.read_bytes():
                path.unlink()
    for path, content in files.items():
        write_bytes(path, content)
    return target / PAGE
