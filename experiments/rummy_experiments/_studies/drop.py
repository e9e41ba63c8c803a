"""The dropping study: which hands should a player of Indian Rummy drop?"""

import itertools
from collections.abc import Iterator
from contextlib import closing

import pandas as pd

from rummy_env._base.errors import RummyError
from rummy_experiments._display.tables import rounded
from rummy_experiments._games.indian.stopping import read_cell
from rummy_experiments._options.models import DropStudyOptions
from rummy_experiments._simulation.planning.schedule import plan
from rummy_experiments._simulation.runner import Runner
from rummy_experiments._stats.intervals import estimate_in
from rummy_experiments._studies.findings import Figures, Findings
from rummy_experiments._studies.stopping import FEWEST_POSITIONS, Waiting, means_of, solve_backward
from rummy_experiments._studies.study import Study

_WILDS = ("no wild card", "1 wild card", "2 wild cards", "3 or more wild cards")
_FEW_WILDS = ("no wild card", "at most 1 wild card", "at most 2 wild cards")

_HANDS_TO_REPLAY = 200


def _kinds_of_hand(cells: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """Each kind, which takes in all worse hands, in words and as the cells that it covers. The narrowest come first."""
    for pure, wilds, distance in itertools.product((False, True), range(len(_WILDS)), range(9, -1, -1)):
        lacks = ", ".join(["no pure run"] * (not pure) + [*_FEW_WILDS[wilds : wilds + 1]])
        covered = (cells["pure_run"] <= pure) & (cells["wilds"] <= wilds) & (cells["to_replace"] >= distance)
        yield f"{lacks}{' and ' * bool(lacks)}{distance} or more cards to replace", covered


class DropFindings(Findings):
    """The tables are `chart` and `scores`. In both, `gain` is what dropping earns over playing on."""

    def figures(self) -> Figures:
        from rummy_experiments._studies.figures import drop_chart_figure

        cells = self._full_cells()
        return {"chart": drop_chart_figure(self.title, cells, self.first_drop, self.middle_drop)} if len(cells) else {}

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
            "Points a hand, and the gain of dropping by the chart over never dropping": self.scores,
        }
        return {heading: frame for heading, frame in shown.items() if len(frame)}

    def _first_turn(self) -> str:
        """The one or two kinds of hand whose drops gain most, of those with no cell that is clearly better played."""
        cells = self.chart[self.chart["turn"] == 1]
        playable = (cells["gain_high"] < 0) & (cells["positions"] >= FEWEST_POSITIONS)
        kinds = {words: kind for words, kind in _kinds_of_hand(cells) if not (kind & playable).any()}
        gains, dropped = cells["gain"] * cells["positions"], pd.Series(False, cells.index)
        said: list[str] = []
        for _ in range(2):
            words = max(kinds, key=lambda words: gains[kinds[words] & ~dropped].sum())
            if not said or (kinds[words] & ~dropped & (cells["gain_low"] > 0)).any():
                said, dropped = [*said, words], dropped | kinds[words]
        share, held = cells["positions"][dropped].sum() / cells["positions"].sum(), ", or with ".join(said)
        return f"On the first turn, pay {self.first_drop} to drop a hand with {held}. That is {share:.0%} of hands."

    def _sentences(self) -> list[str]:
        """The answer, from the tables."""
        drops, scores = self._clear_drops(), self.scores.to_dict("records")[0]
        first, later = drops[drops["turn"] == 1], drops[drops["turn"] > 1]
        at_first = f"No kind of hand is clearly better dropped on the first turn, for {self.first_drop} points."
        where = "only for the hands that the table lists" if len(later) else "for no kind of hand"
        return [
            self._first_turn() if len(first) else at_first,
            f"Dropping by the chart gains {rounded(estimate_in(scores, 'gain'))} points a hand over never dropping.",
            f"A later drop, which costs {self.middle_drop}, is clearly right {where}.",
            "A hand is counted with the top discard, if that may be taken. Intervals are 95%.",
        ]


class DropStudy(DropStudyOptions, Study):
    returns = DropFindings

    def check(self) -> None:
        if not self.played.spec.has("first_drop"):
            raise RummyError(f"game: nobody drops in {self.played.name}; the study is for Indian Rummy")
        self.check_agents("base", self.base)
        self.check_agents("opponent", self.opponent or self.base)

    def play(self, runner: Runner) -> DropFindings:
        rules, opponent = self.played, self.opponent or self.base
        jobs = Waiting(rules, (self.base, opponent), self.seed).jobs(self.hands)
        with closing(runner.frames(jobs, "positions")) as frames:
            cells, _, never, by_the_chart = solve_backward(pd.concat(frames), rules.players)
        chart = pd.concat([cells.pop("turn"), pd.DataFrame(read_cell(cells.pop("cell"))), cells], axis=1)
        chart = chart.rename(columns={"stop_score": "drop_score"})
        worth = means_of(never=never, by_the_chart=by_the_chart, gain=by_the_chart - never)
        if runner.folder:  # the first deals as the base really plays them, drops and all
            hands = min(self.hands, _HANDS_TO_REPLAY)
            runner.tables([plan(rules, [self.base, opponent], hands=hands, players=rules.players, seed=self.seed)])
        variant = f" under {rules._title()}" if rules._house_rules else ""
        title = (
            f"When to drop in Indian Rummy{variant}, {rules.players} players, {self.base.name}'s card play against "
            f"{opponent.name}: {self.hands:,} hands"
        )
        costs = {"first_drop": rules.first_drop, "middle_drop": rules.middle_drop}
        findings = DropFindings(title, {"chart": chart, "scores": pd.DataFrame([worth])}, facts=costs)
        findings.notes = findings._sentences()
        return findings


drop_study = DropStudy.function()
