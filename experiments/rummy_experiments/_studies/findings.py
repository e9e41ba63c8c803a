"""What every kind of study returns: named tables, and figures drawn from those alone."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import pandas as pd
from pydantic import BaseModel, Field

from rummy_env._base.errors import RummyError, unknown
from rummy_experiments._display.tables import with_random_move_rates
from rummy_experiments._options.models import STUDY_FILE_KINDS
from rummy_experiments._simulation.run import run_class
from rummy_experiments._simulation.storing.folder import ResultError, read_json, write_json
from rummy_experiments._simulation.storing.parquet import read_frame, write_frame

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INDEX = "findings.json"
Figures: TypeAlias = dict[str, "Figure"]  # by name


class _Index(BaseModel):
    """Written last, so a folder that has one is finished. Its format is the manifest's."""

    title: str
    notes: list[str]
    facts: dict[str, Any]
    tables: list[Annotated[str, Field(pattern=r"^\w+$")]]


class Findings:
    """What a study found. Each of its tables and facts is also an attribute.

    Attributes:
        title: what was played.
        notes: the answer, and how to read the tables, in sentences.
        tables: DataFrames by name.
        facts: plain values by name.
    """

    _folder: Path  # once they are stored

    def __init__(
        self,
        title: str,
        tables: Mapping[str, pd.DataFrame],
        notes: Sequence[str] = (),
        facts: Mapping[str, Any] | None = None,
    ) -> None:
        self.title, self.tables, self.notes, self.facts = title, dict(tables), list(notes), dict(facts or {})

    def __getattr__(self, name: str) -> Any:
        named = vars(self).get("facts", {}) | vars(self).get("tables", {})
        if name not in named:
            raise AttributeError(unknown("table or fact", name, named))
        return named[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables, *self.facts]

    @classmethod
    def _unfinished(cls, folder: Path) -> "Findings":
        """What a run that has not finished has found so far."""
        raise ResultError(f"the run in {folder} is unfinished: give its command again to finish it")

    def figures(self) -> dict[str, "Figure"]:
        """Every figure by name, the main one first."""
        return {}

    def plot(
        self, path: str | os.PathLike[str] | None = None, name: str | None = None, panel: int | None = None
    ) -> "Figure":
        """Draw one figure, by default the main one, or just one of its panels, counted from 1.

        If a path is given, the figure is saved in the format that the suffix names, such as PNG, PDF or SVG.
        """
        from rummy_experiments._display.papers import one_panel
        from rummy_experiments._display.plots import saved

        if not (figures := self.figures()):
            raise RummyError("there is nothing to draw, since too few hands were played")
        if (name := name or next(iter(figures))) not in figures:
            raise RummyError(unknown("figure", name, figures))
        return saved(figures[name] if panel is None else one_panel(figures[name], panel), path)

    def _shown(self) -> dict[str, pd.DataFrame]:
        """The tables to print and to put on a page, by heading."""
        return {name.replace("_", " ").capitalize(): frame for name, frame in self.tables.items()}

    def _for_papers(self) -> dict[str, pd.DataFrame]:
        """The tables by name, in a form that `readable` writes with per cents and intervals."""
        return self.tables

    def _published(self) -> "Findings":
        """The findings as a report hands them out, with nothing in them that shows a deal."""
        return self

    def _for_readers(self, tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
        """Tables to print or export, in which no agent is named without the share of its moves that were random."""
        rates = self.facts.get("random_move_rates", {})
        return {name: with_random_move_rates(frame, rates) for name, frame in tables.items()}

    def _save(self, folder: Path) -> None:
        from rummy_experiments._display.plots import saved

        for name, frame in self.tables.items():
            write_frame(folder / "findings" / f"{name}.parquet", frame)
        for name, figure in self.figures().items():
            saved(figure, folder / f"{name}.png")
        index = _Index(title=self.title, notes=self.notes, facts=self.facts, tables=list(self.tables))
        write_json(folder / INDEX, index)

    def __repr__(self) -> str:
        return f"<Findings of {self.title}, with tables {', '.join(self.tables)}>"


def stored_findings(folder: Path, kind: str) -> Findings:
    if kind not in ("train", "benchmark", *(model.kind for model in STUDY_FILE_KINDS)):
        raise ResultError(f"{folder} holds a run of kind {kind!r}, which is neither a simulation nor a study")
    if not (folder / INDEX).is_file():
        return run_class(kind).returns._unfinished(folder)
    index = read_json(folder / INDEX, _Index)
    tables = {name: read_frame(folder / "findings" / f"{name}.parquet") for name in index.tables}
    findings = run_class(kind).returns(index.title, tables, index.notes, index.facts)
    findings._folder = folder
    return findings
