"""Plackett-Luce ratings, which for two players are Bradley-Terry's.

The model reads a finishing order as a series of choices: the winner from the whole table, the runner-up from the rest,
and so on, each with a chance in proportion to exp(strength).
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import TypeAlias

import numpy as np
from scipy.optimize import root
from scipy.special import expit, softmax

from rummy_experiments._stats.intervals import Estimate, student

ELO = 400 / math.log(10)  # a lead of 400 is odds of ten to one
_PRIOR_WINS = 0.5  # each entrant has one drawn game against a player of strength 0, so no rating is infinite

# For each group of entrants, how often each member was chosen from it, in each independent batch of deals.
Choices: TypeAlias = Mapping[tuple[int, ...], np.ndarray]


@cache
def groups(seats: int) -> list[tuple[int, ...]]:
    """The groups of a table's places from which a choice can be made."""
    return [group for size in range(2, seats + 1) for group in itertools.combinations(range(seats), size)]


@cache
def choices_in(beaten: tuple[int, ...]) -> np.ndarray:
    """The choices in one game, by group and place, from how many each place beat. Ties are broken every way alike."""
    choices = np.zeros((len(groups(len(beaten))), len(beaten)))
    for row, group in enumerate(groups(len(beaten))):
        best = max(beaten[place] for place in group)
        leaders = [place for place in group if beaten[place] == best]
        if len(group) - len(leaders) == best:  # all those whom the leaders beat are still there
            choices[row, leaders] = 1 / (len(leaders) * math.comb(beaten.count(best), len(leaders)))
    return choices


class Ratings:
    """The strengths that fit some choices best, and how far other deals would move them."""

    def __init__(self, entrants: int, choices: Choices) -> None:
        by_size = defaultdict(list)
        for group in choices:
            by_size[len(group)].append(group)
        self._groups = [np.array(alike) for alike in by_size.values()]
        batched = [np.array([choices[group] for group in alike]) for alike in by_size.values()]
        totals = [counts.sum(axis=1, keepdims=True) for counts in batched]

        def slope(strengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            """The gradient of the log-posterior, which is zero at the best fit, and its Jacobian."""
            gradient = self._surplus(strengths, totals)[:, 0] + _PRIOR_WINS * (1 - 2 * expit(strengths))
            return gradient, -self._curvature(strengths, totals)

        self.strengths = root(slope, np.zeros(entrants), jac=True, method="lm", tol=1e-14).x

        # The sandwich estimate, which does not take the games on one deal to be independent.
        played = sum(counts.sum(axis=(0, 2)) for counts in batched) > 0
        surplus = self._surplus(self.strengths, batched)[:, played]
        surplus -= surplus.sum(axis=1, keepdims=True) / max(1, surplus.shape[1])
        self._batches = surplus.shape[1]
        scatter = surplus @ surplus.T * self._batches / max(1, self._batches - 1) + _PRIOR_WINS * np.eye(entrants)
        self._inverse, self._scatter = np.linalg.inv(self._curvature(self.strengths, totals)), scatter

    def _surplus(self, strengths: np.ndarray, counts: list[np.ndarray]) -> np.ndarray:
        """Each entrant's choices won, less those expected, in each batch: the slope of the log-likelihood."""
        surplus = np.zeros((len(strengths), counts[0].shape[1]))
        for members, chosen in zip(self._groups, counts, strict=True):
            expected = chosen.sum(axis=2, keepdims=True) * softmax(strengths[members], axis=1)[:, None]
            np.add.at(surplus, members, (chosen - expected).swapaxes(1, 2))
        return surplus

    def _curvature(self, strengths: np.ndarray, totals: list[np.ndarray]) -> np.ndarray:
        curvature = np.diag(2 * _PRIOR_WINS * expit(strengths) * expit(-strengths))
        for members, chosen in zip(self._groups, totals, strict=True):
            chances = softmax(strengths[members], axis=1)
            spread = chances[:, :, None] * (np.eye(members.shape[1]) - chances[:, None, :])
            np.add.at(curvature, (members[:, :, None], members[:, None, :]), chosen.sum(axis=2)[:, :, None] * spread)
        return curvature

    def median_of(self, entrants: list[int]) -> int:
        """The one in the middle; of two, the weaker."""
        return entrants[np.argsort(-self.strengths[entrants].round(9), kind="stable")[len(entrants) // 2]]

    def lead(self, entrant: int, anchor: int) -> Estimate:
        """One entrant's rating less another's, on the Elo scale."""
        influence = self._inverse[entrant] - self._inverse[anchor]
        error = math.sqrt(max(0.0, influence @ self._scatter @ influence))
        lead = student(ELO * (self.strengths[entrant] - self.strengths[anchor]), ELO * error, self._batches)
        return Estimate(*(round(float(figure), 4) + 0 for figure in lead))  # the last digits depend on the machine
