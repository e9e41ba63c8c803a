"""What a dropping study found, as tables, sentences and a figure."""

from typing import TYPE_CHECKING

import pandas as pd

from rummy_experiments._display.tables import interval_text
from rummy_experiments._studies.findings import Findings
from rummy_experiments._studies.stopping.induction import FEWEST_POSITIONS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WILDS = ("no wild card", "1 wild card", "2 wild cards", "3 or more wild cards")


class DropFindings(Findings):
    """The tables are `chart` and `scores`. In both, `gain` is what dropping earns over playing on."""

    def figures(self) -> dict[str, "Figure"]:
        from rummy_experiments._studies.drop.figure import chart_figure

        cells = self._full_cells()
        return {"chart": chart_figure(self.title, cells, self.first_drop, self.middle_drop)} if len(cells) else {}

    def _full_cells(self) -> pd.DataFrame:
        """The cells with enough positions, each with its kind of hand in words, worst kind first."""
        cells = self.chart[self.chart["positions"] >= FEWEST_POSITIONS].sort_values(["pure_run", "wilds", "to_replace"])
        kinds = zip(cells["pure_run"], cells["wilds"], strict=True)
        return cells.assign(hand=[f"{'a' if pure else 'no'} pure run, {_WILDS[wilds]}" for pure, wilds in kinds])

    def _clear_drops(self) -> pd.DataFrame:
        cells = self._full_cells()
        return cells[cells["gain_low"] > 0]

    def _shown(self) -> dict[str, pd.DataFrame]:
        drops = self._clear_drops().sort_values("turn", kind="stable")
        columns = ["turn", "hand", "to_replace", "positions", "play_score", "gain", "gain_low", "gain_high"]
        shown = {
            "Hands that are clearly better dropped": drops[columns].round({"play_score": 1}),
            "Points a hand, never dropping and dropping by the chart": self.scores,
        }
        return {heading: frame for heading, frame in shown.items() if len(frame)}

    def _in_words(self, cells: pd.DataFrame) -> str:
        """First-turn cells of one kind, as in `no pure run, 1 wild card and 4 or more cards to replace`."""
        hand, distances = cells["hand"].iloc[0], cells["to_replace"].tolist()
        worse = self._full_cells().query(f"turn == 1 and hand == {hand!r} and to_replace >= {distances[0]}")
        how_many = f"{distances[0]} or more" if len(worse) == len(cells) else " or ".join(map(str, distances))
        return f"{hand} and {how_many} cards to replace"

    def _sentences(self) -> list[str]:
        """The answer, from the tables."""
        drops, scores = self._clear_drops(), self.scores.to_dict("records")[0]
        first, later = drops[drops["turn"] == 1], drops[drops["turn"] > 1]
        at_first = f"No kind of hand is clearly better dropped on the first turn, for {self.first_drop} points."
        if len(first):
            kinds = "; or with ".join(self._in_words(own) for _, own in first.groupby("hand", sort=False))
            share = first["positions"].sum() / self.chart["positions"][self.chart["turn"] == 1].sum()
            at_first = f"On the first turn, pay {self.first_drop} to drop {share:.0%} of hands: those with {kinds}."
        where = "only for the hands that the table lists" if len(later) else "for no kind of hand"
        return [
            at_first,
            f"Dropping by the chart gains {interval_text(scores, 'gain')} points a hand over never dropping.",
            f"A later drop, which costs {self.middle_drop}, is clearly right {where}.",
            "A hand is counted with the top discard, if that may be taken. Intervals are 95%.",
        ]
