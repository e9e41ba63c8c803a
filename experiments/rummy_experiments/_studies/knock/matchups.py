"""The tables that come of playing each knock rule against each opponent, and the mix of rules that none beats."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linprog

from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.reading.tally import COMPARABLE
from rummy_experiments._stats.intervals import NOT_MEASURED, Estimate, Measured, never_exact, with_interval, within

_RESAMPLES = 200
_NOTHING = 1e-9

ENDING_RATES = ("knock_rate", "gin_rate", "undercut_rate")


def equilibrium(leads: np.ndarray) -> np.ndarray:
    """How often to play each row, where `leads[a, b]`, which is `-leads[b, a]`, is what `a` gains against `b`.

    The game is symmetric and zero-sum, so its value is 0: the answer is any mix that loses to no column.
    """
    rules, scale = len(leads), np.abs(leads).max() or 1.0
    found = linprog(np.zeros(rules), -leads.T / scale, np.zeros(rules), np.ones((1, rules)), [1])
    return np.where(found.x > _NOTHING, found.x, 0.0).round(9)


def support_rates(leads: np.ndarray, errors: np.ndarray, seed: int) -> np.ndarray:
    """How often each row is in the mix when the leads are redrawn within their errors, given batch by batch."""
    if np.isnan(errors).any():
        return np.full(len(leads), np.nan)
    draws = np.random.default_rng(seed).standard_normal((_RESAMPLES, errors.shape[-1]))
    return np.mean([equilibrium(leads + np.einsum("abn,n->ab", errors, draw)) > 0 for draw in draws], axis=0)


@dataclass(frozen=True)
class Matchups:
    """`played` has, for each rule and opponent, their table and the rule's place at it. `measure` ranks the rules."""

    knocks: list[str]
    opponents: list[str]
    played: Mapping[tuple[str, str], tuple[Result, int]]
    measure: str

    def _measured(self, knock: str, opponent: str, column: str | None = None) -> Measured:
        result, place = self.played[knock, opponent]
        return result._measured(place, column or self.measure)

    @cached_property
    def alike(self) -> list[list[str]]:
        """The opponents, with those together against whom every rule scored the same in every deal's batch."""
        groups: dict[bytes, list[str]] = {}
        for opponent in self.opponents:
            scores = [self._measured(knock, opponent, "mean_score") for knock in self.knocks]
            groups.setdefault(np.array([[each.mean, *each.errors] for each in scores]).tobytes(), []).append(opponent)
        return list(groups.values())

    def _averaged(self, knock: str, opponent: str | None, column: str) -> Measured:
        """Against one opponent, or else over all that differ."""
        opponents = [opponent] if opponent else [group[0] for group in self.alike]
        return Measured.average([self._measured(knock, each, column) for each in opponents])

    @cached_property
    def _fewest(self) -> Result:
        return min((result for result, _ in self.played.values()), key=lambda result: result._tally.samples)

    @cached_property
    def _columns(self) -> list[str]:
        return [column for column in COMPARABLE if self._fewest._schedule.match or column != "match_win_rate"]

    def overall(self, knock: str, column: str | None = None) -> Estimate:
        measured = self._averaged(knock, None, column := column or self.measure)
        return measured.share(self._fewest._tally.samples) if column.endswith("_rate") else measured.estimate

    def lead(self, knock: str, other: str, column: str | None = None, opponent: str | None = None) -> Estimate:
        """One rule's lead over another on the same deals, against one opponent or over all."""
        column, fewest = column or self.measure, self._fewest
        lead = (self._averaged(knock, opponent, column) - self._averaged(other, opponent, column)).estimate
        if column.endswith("_rate"):
            return within(never_exact(lead, fewest._tally.samples, 1), -1, 1)
        return never_exact(lead, fewest._tally.samples, fewest.rules.spec.usual_score)

    def ranked(self, opponent: str | None = None, column: str | None = None) -> list[str]:
        return sorted(self.knocks, key=lambda knock: -self._averaged(knock, opponent, column or self.measure).mean)

    def pairs(self) -> pd.DataFrame:
        figures = [f"{column}{end}" for column in COMPARABLE for end in ("", "_low", "_high")]
        rows = []
        for knock in self.knocks:
            for opponent in self.opponents:
                result, place = self.played[knock, opponent]
                row = result._summary_row(place)
                kept = {name: row[name] for name in (*figures, *ENDING_RATES, "hands", "matches", "void")}
                rows.append({"knock": knock, "opponent": opponent, **kept})
        return pd.DataFrame(rows)

    def matrix(self) -> pd.DataFrame:
        means = [[self._measured(knock, opponent).mean for opponent in self.opponents] for knock in self.knocks]
        return pd.DataFrame(means, pd.Index(self.knocks, name="knock"), self.opponents)

    def summary(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """Each rule's figures, averaged over the opponents."""
        rows, counted = [], pairs[pairs["opponent"].isin([group[0] for group in self.alike])]
        for knock, own in counted.groupby("knock", sort=False):
            row: dict[str, Any] = {"knock": knock}
            for column in COMPARABLE:
                row |= with_interval(
                    column, self.overall(str(knock), column) if column in self._columns else NOT_MEASURED
                )
            rows.append(row | own[list(ENDING_RATES)].mean().to_dict())
        return pd.DataFrame(rows)

    def leads(self, reference: str) -> pd.DataFrame:
        """Each other rule's paired lead over one, averaged over the opponents."""
        rows = [
            [knock, reference, *(end for column in self._columns for end in self.lead(knock, reference, column))]
            for knock in self.knocks
            if knock != reference
        ]
        figures = [name for column in self._columns for name in with_interval(column, NOT_MEASURED)]
        return pd.DataFrame(rows, columns=["knock", "lead_over", *figures])

    def best_replies(self) -> pd.DataFrame:
        """`lead` is the best reply's paired lead over the runner-up."""
        rows = []
        for opponent in self.opponents:
            best, *others = self.ranked(opponent)
            result, place = self.played[best, opponent]
            figures = result._summary_row(place)
            lead = self.lead(best, others[0], opponent=opponent) if others else NOT_MEASURED
            rows.append(
                {"opponent": opponent, "best_reply": best}
                | {f"{self.measure}{end}": figures[f"{self.measure}{end}"] for end in ("", "_low", "_high")}
                | {"runner_up": others[0] if others else None}
                | with_interval("lead", lead)
                | {"most_points": self.ranked(opponent, "mean_score")[0]}
                | {"most_hands": self.ranked(opponent, "hand_win_rate")[0]}
            )
        return pd.DataFrame(rows)

    def equilibrium(self, seed: int) -> pd.DataFrame:
        leads = [[self._measured(a, b) - self._measured(b, a) for b in self.knocks] for a in self.knocks]
        means = np.array([[lead.mean for lead in row] for row in leads])
        errors = np.array([[lead.errors for lead in row] for row in leads])
        mix = {"play_rate": equilibrium(means), "support_rate": support_rates(means, errors, seed)}
        return pd.DataFrame({"knock": self.knocks, **mix})
