"""What a knocking study found, as tables, sentences and figures."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

import pandas as pd

from rummy_env._game.totals import totals_text
from rummy_env._rules.options import Rules
from rummy_experiments._display.tables import HEADINGS, in_units_of, interval_text
from rummy_experiments._studies.findings import Figures, Findings
from rummy_experiments._studies.knock.rules import Knocks, edges
from rummy_experiments._studies.stopping import FEWEST_POSITIONS


def _runs(counts: Iterable[int]) -> str:
    """Rising numbers, as in `1 to 4, 7`."""
    runs = [[count for _, count in run] for _, run in itertools.groupby(enumerate(counts), lambda at: at[1] - at[0])]
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


class KnockFindings(Findings):
    """The tables are `summary`, `matrix`, `pairs`, `best_replies`, `equilibrium`, `chart` and `chart_scores`;
    and, if one was fitted, `rule_of_thumb` and `thumb_scores`."""

    @property
    def _by_wins(self) -> bool:
        return self.chart_measure == "wins"

    @property
    def _never(self) -> str:
        return "only with gin" if self.game == "gin" else "only with no deadwood"

    def figures(self) -> Figures:
        from rummy_experiments._studies.figures import knock_chart_figure, knock_matrix_figure

        figures = {"matrix": knock_matrix_figure(self.title, self.matrix, self.measure, self.players)}
        cells, title = self._full_cells(), self.chart_title
        return figures | ({"chart": knock_chart_figure(title, cells, self._by_wins)} if len(cells) else {})

    def _full_cells(self) -> pd.DataFrame:
        return self.chart[self.chart["positions"] >= FEWEST_POSITIONS]

    def _shown(self) -> dict[str, pd.DataFrame]:
        measure, matrix = HEADINGS[self.measure], self.matrix
        text = "{:.1%}" if self.measure.endswith("_rate") else "{:+z.2f}"
        charted = "Per cent of matches won" if self._by_wins else "Points a hand"
        scores = self.chart_scores.rename(columns=lambda name: name.replace("gin_only", self._never))
        replies = in_units_of(self.measure, self.best_replies, "lead")
        shown = {
            "A rule of thumb: knock if any line holds": self.tables.get("rule_of_thumb", pd.DataFrame()),
            "That rule against the base's own judgement": self.tables.get("thumb_scores", pd.DataFrame()),
            "Each rule, averaged over the opponents": self.summary,
            f"{measure.capitalize()} by the row against the column": matrix.map(text.format),
            f"Best replies, by {measure}, and their lead over the runner-up": replies,
            "Equilibrium": self.equilibrium,
            "Deadwood at which knocking clearly beats waiting": self._clear_knocks(),
            f"{charted}, knocking in three ways": scores,
        }
        return {heading: frame for heading, frame in shown.items() if len(frame)}

    def _clear_knocks(self) -> pd.DataFrame:
        cells = self._full_cells()
        clear = cells[cells["gain_low"] > 0]
        spans = pd.DataFrame("", pd.Index(sorted(set(clear["turn"])), name="turn"), self.chart_scores["opponent"])
        for (opponent, turn), own in clear.groupby(["opponent", "turn"]):
            spans.loc[turn, opponent] = _runs(
                count for cell in own.itertuples() for count in range(cell.least_deadwood, cell.most_deadwood + 1)
            )
        return spans

    def _sentences(self, base: str, totals: Sequence[float] | None, knocks: Knocks, rules: Rules) -> list[str]:
        """The answer, from the tables."""
        unit = "per cent of matches" if self._by_wins else "points a hand"
        charted = [
            f"Against {row['opponent']}, knocking by the chart wins {interval_text(row, 'by_the_chart')} {unit}, "
            f"at once {interval_text(row, 'at_once')}, and {self._never} {interval_text(row, 'gin_only')}."
            for row in self.chart_scores.to_dict("records")
        ]
        lead = [*self._at_the_score(totals), *self._thumb_sentences(base)]
        caution = "Intervals are 95%. A best reply whose lead has 0 in its interval may be no better than the next."
        return [
            *lead,
            self._best_sentence(),
            self._stable_sentence(),
            *self._warnings(knocks, rules),
            *charted,
            caution,
        ]

    def _at_the_score(self, totals: Sequence[float] | None) -> Iterator[str]:
        if not totals or not len(cells := self.chart):
            return
        opponent = cells["opponent"].iloc[-1]
        cells = cells[cells["opponent"] == opponent]
        by_turn = (cells["gain"] * cells["positions"]).groupby(cells["turn"]).sum()
        so_far = by_turn.cumsum()
        advice = f"knocking beats waiting up to your turn {so_far.idxmax()}" if so_far.max() > 0 else "it pays to wait"
        yield f"At {totals_text(totals)} against {opponent}, on average {advice}."
        scores, (sign, unit) = self.chart_scores.iloc[-1], ("%", "of matches") if self._by_wins else ("", "points")
        yield (
            f"Knocking by the chart in this hand wins {scores.by_the_chart:.1f}{sign} {unit}, "
            f"at once {scores.at_once:.1f}{sign}, and {self._never} {scores.gin_only:.1f}{sign}."
        )

    def _thumb_sentences(self, base: str) -> Iterator[str]:
        if "rule_of_thumb" not in self.tables:
            return
        lines, row = self.rule_of_thumb["knock_if"].tolist(), self.thumb_scores.to_dict("records")[0]
        yield f"Knock if {'; or if '.join(lines)}." if lines else f"Knock {self._never}."
        wins = f"wins {interval_text(row, 'match_win_rate')} of matches (par is {1 / self.players:.0%}) and "
        yield (
            f"Against {base}'s own judgement, with the same card play, that rule {wins * bool(row['matches'])}scores "
            f"{interval_text(row, 'mean_score')} points a hand."
        )

    def _warnings(self, knocks: Knocks, rules: Rules) -> Iterator[str]:
        """The best fixed rule, and those of the equilibrium, may have better ones beyond the grid."""
        fixed = self.summary[[bool(knocks[name]) for name in self.summary["knock"]]]
        best = [
            *fixed.nlargest(1, self.measure)["knock"],
            *self.equilibrium["knock"][self.equilibrium["play_rate"] > 0],
        ]
        for name in dict.fromkeys(best):
            if beyond := " or ".join(edges(name, knocks, rules)):
                yield f"Warning: {name} is on the edge of the grid, so a rule with {beyond} may do better."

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
