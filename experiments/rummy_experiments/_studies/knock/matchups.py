"""The tables that come of playing each knock rule against each opponent, and the mix of rules that none beats."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linprog

from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.reading.tally import COMPARABLE
from rummy_experiments._stats.intervals import NOT_MEASURED, Estimate, Measured, with_interval, within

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

    def _estimate(self, measured: Measured, column: str) -> Estimate:
        deals = min(result._tally.samples for result, _ in self.played.values())
        return measured.share(deals) if column.endswith("_rate") else measured.estimate

    def _ranked(self, opponent: str, column: str | None = None) -> list[str]:
        return sorted(self.knocks, key=lambda knock: -self._measured(knock, opponent, column).mean)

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
        rows = []
        for knock, own in pairs.groupby("knock", sort=False):
            row: dict[str, Any] = {"knock": knock}
            for column in COMPARABLE:
                each = [self._measured(knock, other, column) for other in self.opponents if own[column].notna().all()]
                row |= with_interval(column, self._estimate(Measured.average(each), column) if each else NOT_MEASURED)
            rows.append(row | own[list(ENDING_RATES)].mean().to_dict())
        return pd.DataFrame(rows)

    def best_replies(self) -> pd.DataFrame:
        """`lead` is the best reply's paired lead over the runner-up."""
        rows = []
        for opponent in self.opponents:
            best, *others = self._ranked(opponent)
            result, place = self.played[best, opponent]
            figures = result._summary_row(place)
            lead = self._measured(best, opponent) - self._measured(others[0], opponent) if others else None
            most = 1 if self.measure.endswith("_rate") else np.inf
            rows.append(
                {"opponent": opponent, "best_reply": best}
                | {f"{self.measure}{end}": figures[f"{self.measure}{end}"] for end in ("", "_low", "_high")}
                | {"runner_up": others[0] if others else None}
                | with_interval("lead", within(lead.estimate, -most, most) if lead else NOT_MEASURED)
                | {"most_points": self._ranked(opponent, "mean_score")[0]}
                | {"most_hands": self._ranked(opponent, "hand_win_rate")[0]}
            )
        return pd.DataFrame(rows)

    def equilibrium(self, seed: int) -> pd.DataFrame:
        leads = [[self._measured(a, b) - self._measured(b, a) for b in self.knocks] for a in self.knocks]
        means = np.array([[lead.mean for lead in row] for row in leads])
        errors = np.array([[lead.errors for lead in row] for row in leads])
        mix = {"play_rate": equilibrium(means), "support_rate": support_rates(means, errors, seed)}
        return pd.DataFrame({"knock": self.knocks, **mix})
