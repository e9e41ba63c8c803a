"""What a knocking study found, as tables, sentences and figures."""

import itertools
from operator import itemgetter
from typing import TYPE_CHECKING

import pandas as pd

from rummy_experiments._display.tables import HEADINGS, in_units_of, interval_text
from rummy_experiments._studies.findings import Findings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FEWEST_POSITIONS = 30  # a cell with fewer is in `chart`, but is not drawn or spoken of


def _spans(cells: pd.DataFrame) -> str:
    """The cells' deadwood, as in `1-4, 7`."""
    counts = [count for cell in cells.itertuples() for count in range(cell.least_deadwood, cell.most_deadwood + 1)]
    runs = [[count for _, count in run] for _, run in itertools.groupby(enumerate(counts), lambda at: at[1] - at[0])]
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


class KnockFindings(Findings):
    """The tables are `summary`, `matrix`, `pairs`, `best_replies`, `equilibrium`, `chart` and `chart_scores`."""

    def figures(self) -> dict[str, "Figure"]:
        from rummy_experiments._studies.knock.figures import chart_figure, matrix_figure

        figures = {"matrix": matrix_figure(self.title, self.matrix, self.measure, self.players)}
        cells = self._full_cells()
        return figures | ({"chart": chart_figure(self.title, cells)} if len(cells) else {})

    def _full_cells(self) -> pd.DataFrame:
        return self.chart[self.chart["positions"] >= FEWEST_POSITIONS]

    def _shown(self) -> dict[str, pd.DataFrame]:
        measure, matrix = HEADINGS[self.measure], self.matrix
        text = "{:.1%}" if self.measure.endswith("_rate") else "{:+z.2f}"
        shown = {
            "Each rule, averaged over the opponents": self.summary,
            f"{measure.capitalize()} by the row against the column": matrix.map(text.format),
            f"Best replies, by {measure}": in_units_of(self.measure, self.best_replies, "lead"),
            "Equilibrium": self.equilibrium,
            "Deadwood at which knocking clearly scores more than waiting": self._clear_knocks(),
            "Points a hand, knocking in three ways": self.chart_scores,
        }
        return {heading: frame for heading, frame in shown.items() if len(frame)}

    def _clear_knocks(self) -> pd.DataFrame:
        cells = self._full_cells()
        clear = cells[cells["gain_low"] > 0]
        spans = pd.DataFrame("", pd.Index(sorted(set(clear["turn"])), name="turn"), self.chart_scores["opponent"])
        for (opponent, turn), own in clear.groupby(["opponent", "turn"]):
            spans.loc[turn, opponent] = _spans(own)
        return spans

    def _sentences(self) -> list[str]:
        """The answer, from the tables."""
        charted = [
            f"Against {row['opponent']}, knocking by the chart scores {interval_text(row, 'by_the_chart')} points a "
            f"hand, at once {interval_text(row, 'at_once')}, and only with gin {interval_text(row, 'gin_only')}."
            for row in self.chart_scores.to_dict("records")
        ]
        caution = "Intervals are 95%. A best reply whose lead has 0 in its interval may be no better than the next."
        return [self._best_sentence(), self._stable_sentence(), *charted, caution]

    def _best_sentence(self) -> str:
        rows = self.summary.to_dict("records")
        best, most_hands = (max(rows, key=itemgetter(column)) for column in (self.measure, "hand_win_rate"))
        its, theirs = (f"{interval_text(row, self.measure)} {HEADINGS[self.measure]}" for row in (best, most_hands))
        sentence = f"Over all the opponents, {best['knock']} does best, with {its}."
        if most_hands is best:
            return sentence
        hands = f"{most_hands['hand_win_rate']:.1%} to its {best['hand_win_rate']:.1%}"
        return f"{sentence} {most_hands['knock']} wins the most hands, {hands}, but has {theirs}."

    def _stable_sentence(self) -> str:
        if self.players > 2:
            replies = self.best_replies
            stable = "; ".join(replies["opponent"][replies["opponent"] == replies["best_reply"]]) or "none"
            return f"Each rule sat alone against copies of an opponent. Rules that best answer themselves: {stable}."
        mix = self.equilibrium[self.equilibrium["play_rate"] > 0]
        shares = " and ".join(f"{row.knock} {row.play_rate:.0%} of the time" for row in mix.itertuples())
        played = shares if len(mix) > 1 else f"{mix['knock'].iloc[0]} always"
        return f"The equilibrium, which no rule here beats, is to play {played}."
