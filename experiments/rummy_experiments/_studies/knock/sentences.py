"""What a knocking study found, in sentences. The answer comes first. A rule is called best only if it clearly is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rummy_env._game.totals import totals_text
from rummy_env._rules.options import Rules
from rummy_experiments._display.tables import HEADINGS, rounded
from rummy_experiments._stats.intervals import Estimate, estimate_in
from rummy_experiments._studies.knock.findings import KnockFindings
from rummy_experiments._studies.knock.matchups import Matchups
from rummy_experiments._studies.knock.rules import OWN, THUMB, Knocks, edges

_LEAST_DRAWN = 0.5  # a chart is too thin if its drawn cells hold less than this share of its positions
_RARELY = 0.05


@dataclass(frozen=True)
class Sentences:
    found: KnockFindings
    matchups: Matchups
    knocks: Knocks
    rules: Rules
    totals: Sequence[float] | None

    def __iter__(self) -> Iterator[str]:
        charts = self.found.chart_scores.to_dict("records")
        if self.totals and charts and self._has_enough(charts[-1]):
            last = charts.pop()
            yield f"At {totals_text(self.totals)} against {last['opponent']}, knock if {last['knock_if']}."
            yield self._charted(last)
        yield from self._thumb()
        yield self._best()
        yield self._stable()
        yield from self._warnings()
        yield from map(self._charted, charts)
        for alike in self.matchups.alike:
            if len(alike) > 1:
                yield f"As opponents, {' and '.join(map(self._called, alike))} played alike, so they count once."
        yield "Intervals are 95%. A best reply whose lead has 0 in its interval may be no better than the runner-up."

    def _called(self, knock: str) -> str:
        if knock not in self.matchups.knocks:
            return knock
        return {OWN: f"{self.found.base}'s own judgement", THUMB: "the rule of thumb"}.get(knock, f'"{knock}"')

    def _figure(self, estimate: Estimate) -> str:
        measure = self.found.measure
        return f"{rounded(estimate, is_rate := measure.endswith('_rate'))}{' of' * is_rate} {HEADINGS[measure]}"

    def _compared(self, knock: str, other: str) -> str:
        """What follows a rule's name, to say how it fares beside another."""
        lead, measure = self.matchups.lead(knock, other), self.found.measure
        if not lead.low * lead.high > 0:
            return f"cannot be told from {self._called(other)}"
        scale, unit = (100, f"{HEADINGS[measure].split()[0]} in 100") if "_rate" in measure else (1, HEADINGS[measure])
        size = rounded(Estimate(abs(lead.mean) * scale, *sorted(abs(end) * scale for end in lead[1:])))
        return f"wins {size} {'more' if lead.mean > 0 else 'fewer'} {unit} than {self._called(other)}"

    def _thumb(self) -> Iterator[str]:
        if THUMB not in self.matchups.knocks:
            return
        yield f"Against strong play, knock if {self.found.rule_of_thumb['knock_if'][0]}."
        [row] = self.found.thumb_scores.to_dict("records")
        wins = f"{rounded(estimate_in(row, 'mean_score'))} points a hand"
        if row["matches"]:
            even = f" ({1 / self.rules.players:.0%} would be even)" * (self.rules.players > 2)
            wins = f"{rounded(estimate_in(row, 'match_win_rate'), is_rate=True)} of matches{even}"
        rivals = [knock for knock in self.matchups.ranked() if knock not in (OWN, THUMB)]
        beside = (
            f" Over all the opponents, it {self._compared(THUMB, rival)}, which led the other fixed rules."
            for rival in rivals[:1]
        )
        yield f"That wins {wins} against {self.found.base}'s own judgement.{''.join(beside)}"

    def _best(self) -> str:
        best, *others = self.matchups.ranked()
        figure = self._figure(self.matchups.overall(best))
        if not others:
            return f"Over all the opponents, {self._called(best)} has {figure}."
        verb = "does best, with" if self.matchups.lead(best, others[0]).low > 0 else "has"
        sentence = (
            f"Over all the opponents, {self._called(best)} {verb} {figure}, and {self._compared(best, others[0])}."
        )
        most_hands = self.matchups.ranked(column="hand_win_rate")[0]
        if most_hands != best and self.matchups.lead(most_hands, best, "hand_win_rate").low > 0:
            return f"{sentence} More hands, though, are won by {self._called(most_hands)}."
        return sentence

    def _stable(self) -> str:
        if self.rules.players > 2:
            clear = self.found.best_replies.eval("lead_low > 0")
            own = zip(self.matchups.knocks, self.found.best_replies["best_reply"], clear, strict=False)
            stable = "; ".join(self._called(knock) for knock, reply, is_clear in own if knock == reply and is_clear)
            alone = "Each rule sat alone against copies of an opponent."
            return f"{alone} Rules that are clearly the best reply to themselves: {stable or 'none'}."
        table = self.found.equilibrium
        mix, rest = table[table["play_rate"] > 0], table[table["play_rate"] == 0]
        shares = " and ".join(f"{self._called(row.knock)} {row.play_rate:.0%} of the time" for row in mix.itertuples())
        played = shares if len(mix) > 1 else f"{self._called(mix['knock'].iloc[0])} always"
        doubt = "" if (rest["support_rate"] < _RARELY).all() else ", though these figures cannot rule out another"
        return f"The equilibrium, which no rule here beats, is to play {played}{doubt}."

    def _warnings(self) -> Iterator[str]:
        """The best fixed rule, and those of the equilibrium, may have better ones beyond the grid."""
        fixed = [knock for knock in self.matchups.ranked() if self.knocks.get(knock)]
        mixed = self.found.equilibrium.query("play_rate > 0")["knock"]
        for name in dict.fromkeys([*fixed[:1], *(knock for knock in mixed if knock in fixed)]):
            if beyond := " or ".join(edges(name, self.knocks, self.rules)):
                yield f"Warning: {name} is on the edge of the grid, so a rule with {beyond} may do better."

    def _has_enough(self, scores: dict[Any, Any]) -> bool:
        drawn, played = (
            cells["positions"][cells["opponent"] == scores["opponent"]].sum()
            for cells in (self.found._full_cells(), self.found.chart)
        )
        return drawn > _LEAST_DRAWN * played

    def _charted(self, scores: dict[Any, Any]) -> str:
        if not self._has_enough(scores):
            return f"There is too little data for a chart against {scores['opponent']}: raise chart_hands."
        unit = "matches in 100" if self.found._by_wins else "points a hand"
        at_once, never = (rounded(estimate_in(scores, f"lead_over_{way}")) for way in ("at_once", "gin_only"))
        return (
            f"Against {scores['opponent']}, following the chart gains {at_once} {unit} over knocking at once, and "
            f"{never} over knocking {self.found._never}."
        )
