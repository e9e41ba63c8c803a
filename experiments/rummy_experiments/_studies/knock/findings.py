"""What a knocking study found, as tables and figures."""

import os
from typing import Any

import pandas as pd

from rummy_env._base.errors import RummyError
from rummy_experiments._display.tables import HEADINGS, in_units_of, interval_text
from rummy_experiments._studies.findings import Figures, Findings
from rummy_experiments._studies.stopping import FEWEST_POSITIONS


class KnockFindings(Findings):
    """The tables are `summary`, `leads`, `matrix`, `pairs`, `best_replies`, `equilibrium`, `chart` and `chart_scores`;
    and, if one was fitted, `rule_of_thumb` and `thumb_scores`."""

    @property
    def _by_wins(self) -> bool:
        return self.chart_measure == "wins"

    @property
    def _never(self) -> str:
        return "only with gin" if self.game == "gin" else "only with no deadwood"

    def figures(self) -> Figures:
        from rummy_experiments._studies.figures import knock_chart_figure, knock_matrix_figure

        clear = self.best_replies["lead_low"] > 0
        figures = {"matrix": knock_matrix_figure(self.title, self.matrix, self.measure, self.players, clear.tolist())}
        if len(cells := self._full_cells()):
            figures["chart"] = knock_chart_figure(self.chart_title, cells, self._by_wins)
        if "thumb_knocks" in cells and len(own := cells[cells["opponent"] == self.base]):
            figures["rule_of_thumb"] = knock_chart_figure(self.chart_title, own, self._by_wins, thumb=True)
        return figures

    def plot(
        self, path: str | os.PathLike[str] | None = None, name: str | None = None, panel: int | None = None
    ) -> Any:
        if name == "chart" and not len(self._full_cells()):
            raise RummyError("there is no chart, since too few hands were played for one: raise chart_hands")
        return super().plot(path, name, panel)

    def _full_cells(self) -> pd.DataFrame:
        return self.chart[self.chart["positions"] >= FEWEST_POSITIONS]

    def _for_papers(self) -> dict[str, pd.DataFrame]:
        texts = [interval_text(row, self.measure, brief=True) for row in self.pairs.to_dict("records")]
        matrix = self.pairs.assign(text=texts).pivot(index="knock", columns="opponent", values="text")
        scores = self.chart_scores.rename(columns=lambda name: name.replace("gin_only", self._never))
        replies = in_units_of(self.measure, self.best_replies, "lead").rename(columns={"lead": "lead_over_runner_up"})
        return self.tables | {
            "matrix": matrix.reindex_like(self.matrix),
            "best_replies": replies,
            "chart": self._with_per_cents(self.chart),
            "chart_scores": self._with_per_cents(scores),
        }

    def _with_per_cents(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A chart of wins holds its chances in per cent, which each of them then says."""
        if not self._by_wins:
            return frame
        frame = frame.assign(**frame.filter(like="_score").map("{:.1f}%".format))
        for low in frame.filter(regex="_low$"):
            name = str(low).removesuffix("_low")
            shares = frame[[name, f"{name}_low", f"{name}_high"]] / 100
            frame = in_units_of("match_win_rate", frame.assign(**shares), name)
        return frame

    def _shown(self) -> dict[str, pd.DataFrame]:
        measure, tables = HEADINGS[self.measure], self._for_papers()
        charted = "Matches won" if self._by_wins else "Points a hand"
        headings = {
            "matrix": f"{measure.capitalize()} by the row against the column",
            "summary": "Each rule, averaged over the opponents",
            "leads": "Each rule's lead over one of them on the same deals, averaged over the opponents",
            "best_replies": f"Best replies, by {measure}",
            "equilibrium": "Equilibrium",
            "rule_of_thumb": "The rule of thumb",
            "thumb_scores": "That rule against the base's own judgement",
            "chart_scores": f"{charted}, knocking in three ways, and the chart's lead over the other two",
        }
        return {heading: tables[name] for name, heading in headings.items() if len(tables.get(name, ()))}
