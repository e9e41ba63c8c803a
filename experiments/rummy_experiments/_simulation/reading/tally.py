"""Means, 95% intervals and counts of what limits decided, from running sums, so that memory stays the same size."""

import math
from dataclasses import dataclass

import numpy as np

from rummy_env._kernel.layout import TRUNCATED
from rummy_env._rules.options import Rules
from rummy_experiments._simulation.planning.schedule import Schedule
from rummy_experiments._simulation.playing.played_hands import ROW_ENDINGS, PlayedHands
from rummy_experiments._stats.intervals import BATCHES, Estimate, Measured, batched, never_exact, student, wilson

MEASURES = ("score", "win", "kitty", "match_win")
_HANDS, _GAMES = 0, 1

# The columns of a summary that can be compared between tables of one seed, and each one's measure.
COMPARABLE = {"mean_score": "score", "hand_win_rate": "win", "match_win_rate": "match_win"}


def sample_sums(chunk: PlayedHands, players: int, match: bool) -> np.ndarray:
    """A column for each sample, summed over its rotations: hands, games, then each measure for each place."""
    hands = chunk.hands
    starts = np.flatnonzero(np.diff(hands["match" if match else "deal"], prepend=-1))
    sums = np.zeros((2 + len(MEASURES) * players, len(starts)))
    sums[_HANDS], sums[_GAMES] = np.diff(starts, append=len(hands["deal"])), players
    for place in range(players):
        for number, measure in enumerate(MEASURES[:3]):
            column = hands[f"{measure}_{place}"]
            row = 2 + number * players + place
            sums[row] = np.add.reduceat(column, starts) if match else sum(column[r::players] for r in range(players))
        if match:
            sums[2 + 3 * players + place] = chunk.matches[f"win_{place}"].reshape(-1, players).sum(axis=1)
    return np.nan_to_num(sums, copy=False)


class Tally:
    """The sums and cross-products of the samples so far, and counts of how hands ended."""

    def __init__(self, schedule: Schedule) -> None:
        players = self.players = schedule.players
        self.match, self._usual_score = schedule.match, schedule.setup.rules.spec.usual_score
        self._must_tie = len({(agent.spec, agent.fingerprint) for agent in schedule.agents}) == 1
        size = 2 + len(MEASURES) * players
        self.samples = self.turns = self.decisions = 0
        self._sums, self._products = np.zeros(size), np.zeros((size, size))
        self._batch_sums = np.zeros((size, BATCHES))
        self.endings = np.zeros((len(ROW_ENDINGS), players + 1), np.int64)  # by the knocker's place + 1

    def add(self, chunk: PlayedHands) -> None:
        hands, sums = chunk.hands, sample_sums(chunk, self.players, self.match)
        self._batch_sums += batched(sums, self.samples)
        self.samples += sums.shape[1]
        self._sums += sums.sum(axis=1)
        self._products += np.einsum("is,js->ij", sums, sums)  # not BLAS, whose rounding depends on its threads
        self.turns += int(hands["turns"].sum())
        self.decisions += int(hands["decisions"].sum())
        cells = hands["ending"] * (self.players + 1) + hands["knocker"] + 1
        self.endings += np.bincount(cells, minlength=self.endings.size).reshape(self.endings.shape)

    @property
    def hands(self) -> int:
        return int(self._sums[_HANDS])

    def _ratio(self, measure: str, weights: np.ndarray) -> tuple[float, float]:
        """The weighted measure for each hand (or match) and its standard error, by the delta method."""
        per = _GAMES if measure == "match_win" else _HANDS
        residual = np.zeros_like(self._sums)
        start = 2 + MEASURES.index(measure) * self.players
        residual[start : start + self.players] = weights
        mean = float(residual @ self._sums / self._sums[per])
        if self.samples < 2:
            return mean, math.nan
        residual[per] = -mean
        spread = max(0.0, float(residual @ self._products @ residual))
        return mean, math.sqrt(spread * self.samples / (self.samples - 1)) / float(self._sums[per])

    def measured(self, measure: str, weights: np.ndarray) -> Measured:
        """The weighted measure, in a form that can be compared deal by deal with another table's."""
        by_place = self._batch_sums[2:].reshape(len(MEASURES), -1, BATCHES)[MEASURES.index(measure)]
        per = self._batch_sums[_GAMES if measure == "match_win" else _HANDS]
        return Measured.ratio(np.einsum("p,pb->b", weights, by_place), per)

    def mean(self, measure: str, weights: np.ndarray) -> Estimate:
        """The mean of a measure, weighted over the places, with Student's interval."""
        return self.interval(*self._ratio(measure, weights), None if measure == "score" else 1)

    def interval(self, mean: float, error: float, swing: float | None = None) -> Estimate:
        """Only copies of one agent can have an interval of no width. `swing` is by default a usual hand's score."""
        estimate = student(mean, error, self.samples)
        return estimate if self._must_tie else never_exact(estimate, self.samples, swing or self._usual_score)

    def rate(self, measure: str, weights: np.ndarray) -> Estimate:
        """A share of wins, weighted over the places, with Wilson's interval."""
        return wilson(*self._ratio(measure, weights), self.samples, math.inf if self._must_tie else self.samples)


def _matches_short_of_target(chunk: PlayedHands, rules: Rules) -> int:
    matches = chunk.matches
    if not (goal := rules.target or rules.pool) or rules.max_hands not in matches.get("hands", ()):
        return 0
    first_hands, reached = matches["hands"].cumsum() - matches["hands"], np.zeros_like(matches["hands"])
    for place in range(rules.players):
        hands_won = np.add.reduceat(chunk.hands[f"win_{place}"], first_hands)
        bonuses = rules.box_bonus * hands_won + rules.game_bonus * matches[f"win_{place}"]  # added after the match
        totals = (matches[f"total_{place}"] - bonuses).round(6)
        reached += (-totals if rules.scoring == "penalty" else totals) >= goal
    return int(((matches["hands"] == rules.max_hands) & (reached < (rules.players - 1 if rules.pool else 1))).sum())


@dataclass
class Caps:
    """The hands that were cut off by `turn_limit`, and the matches that `max_hands` ended short of their target."""

    hands: int = 0
    matches: int = 0

    def add(self, chunk: PlayedHands, rules: Rules) -> None:
        self.hands += int(np.count_nonzero(chunk.hands.get("ending") == TRUNCATED))
        self.matches += _matches_short_of_target(chunk, rules)

    def notes(self) -> list[str]:
        said = [
            (self.hands, "Hands cut off unscored", "turn_limit"),
            (self.matches, "Matches that ended short of the target, and went to the leader", "max_hands"),
        ]
        return [f"{what}: {count:,}. To play them out, raise the rule {rule}." for count, what, rule in said if count]
