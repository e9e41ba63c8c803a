"""What a training run returns: its agent and its learning curve."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from rummy_agents._core.agent import Agent
from rummy_agents._registry.make import make
from rummy_env._rules.options import named_rules
from rummy_experiments._display.tables import HEADINGS, interval_text
from rummy_experiments._simulation.storing.folder import read_manifest
from rummy_experiments._studies.findings import Figures, Findings
from rummy_experiments._training.checkpoint import Standing, read_checkpoint

if TYPE_CHECKING:
    from matplotlib.axes import Axes

WEIGHTS = "weights.safetensors"
_MEASURES = ("mean_score", "hand_win_rate", "match_win_rate")


def measured(row: pd.Series) -> dict[str, float]:
    """The figures in a row of a summary that its run measured, with their intervals."""
    names = [name for name in HEADINGS if pd.notna(row[name])]
    return {name + end: float(row[name + end]) for name in names for end in ("", "_low", "_high")}


def rating_text(row: Mapping[str, Any]) -> str:
    figures = [f"{interval_text(row, name)} {HEADINGS[name]}" for name in _MEASURES if name in row]
    return f"{', '.join(figures)} against {row['against']}"


def draw_curves(axes: "Axes", curves: Mapping[Any, pd.DataFrame], column: str, title: str) -> None:
    """A line for each curve, in its band of 95% intervals."""
    from matplotlib.ticker import EngFormatter

    from rummy_experiments._display.plots import COLOURS, label, mark_rates, plain

    for number, (name, curve) in enumerate(curves.items()):
        colour = COLOURS[number % len(COLOURS)]
        axes.plot(curve["steps"], curve[column], "o-", color=colour, markersize=3, label=label(name))
        axes.fill_between(curve["steps"], curve[f"{column}_low"], curve[f"{column}_high"], fc=colour, alpha=0.15)
    plain(axes, title, grid="both")
    axes.set(xlabel="steps", xlim=(0, None))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    if column.endswith("_rate"):
        mark_rates(axes.yaxis)


class TrainingFindings(Findings):
    """`curve` has a row for each checkpoint and rival. `steps` and `minutes`, the CPU's, are those of the learning."""

    @classmethod
    def _of(cls, folder: Path, standing: Standing) -> Self:
        """Those of the run in a folder, as far as it has come."""
        run = read_manifest(folder).run
        played, last = named_rules(run["game"], run["rules"]), standing.curve[-len(run["against"]) :]
        title = f"{run['algo']} on {played._title()}, {played.players} players: {standing.steps:,} steps"
        notes = [f"At the last checkpoint: {rating_text(row)}." for row in last]
        facts = {"steps": standing.steps, "minutes": standing.minutes}
        findings = cls(title, {"curve": pd.DataFrame(standing.curve)}, notes, facts)
        findings._folder = folder
        return findings

    @classmethod
    def _unfinished(cls, folder: Path) -> Findings:
        if not (saved := read_checkpoint(folder)):
            return super()._unfinished(folder)
        findings = cls._of(folder, saved[0])
        findings.notes.append("The run is unfinished.")
        return findings

    @property
    def weights(self) -> Path:
        """The last checkpoint's weights file."""
        return self._folder / WEIGHTS

    @property
    def agent(self) -> Agent:
        return make(self.weights)

    def figures(self) -> Figures:
        from rummy_experiments._display.plots import Chart

        curve = self.tables["curve"]
        columns = [name for name in _MEASURES if name in curve]
        curves = {f"against {name}": rows for name, rows in curve.groupby("against", sort=False)}
        figure = Chart(figsize=(4.2 * len(columns), 3.8), layout="constrained")
        for axes, column in zip(figure.subplots(1, len(columns)), columns, strict=True):
            draw_curves(axes, curves, column, HEADINGS[column].capitalize())
        figure.axes[0].legend(frameon=False)
        figure.suptitle(f"{self.title}, with 95% intervals", x=0.01, ha="left", fontweight="bold", wrap=True)
        return {"curve": figure}
