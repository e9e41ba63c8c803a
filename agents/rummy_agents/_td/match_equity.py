"""Match equity: a seat's chance of winning the match, given the totals.

In a match the network does not play for a hand's points, but for the change that the hand makes to this chance. That
change is divided by what one point was worth at the deal, so that it still reads as points.
"""

import math

import numpy as np

from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import OFF, ViewStruct

_FARTHEST = 127  # points from the target that the table covers
_SPAN = 0.6  # the worth of a point is measured over this share of a typical score, each way
_LEAST_SLOPE = 0.03  # chance for a typical score. Below it the match is all but decided, and points count instead.
_LEAD_SPREAD = 2.2  # the standard deviation of a lead over one hand, in typical scores
PROBIT = 1.7  # makes the logistic curve nearly the normal one


def race_chances(gains: np.ndarray) -> np.ndarray:
    """The chance of reaching the target first, by the points that I need (row) and that my equal opponent needs.

    Args:
        gains: the chance that a hand's winner gains 1, 2, 3… points. The table is as long each way.
    """
    size, half = len(gains), gains / gains.sum() / 2
    their_wins = sum(np.eye(size, k=-gain) * half[gain - 1] for gain in range(1, size))
    after_their_wins = np.linalg.inv(np.eye(size) - their_wins)
    chances = np.zeros((size + 1, size + 1))
    chances[0] = 1
    for need in range(1, size + 1):
        chances[need, 1:] = after_their_wins @ (half @ chances[np.maximum(need - 1 - np.arange(size), 0), 1:])
    return chances


def _gin_gains() -> np.ndarray:
    """Roughly what strong players win in a hand of Gin: half are knocks, and half have a bonus of 25."""
    points = np.arange(1, _FARTHEST + 1)
    knocks, over_bonus = points**0.5 * np.exp(-points / 13), np.maximum(points - 24, 0)
    bonuses = over_bonus**0.5 * np.exp(-over_bonus / 8)
    return knocks / knocks.sum() + bonuses / bonuses.sum()


_RACE = race_chances(_gin_gains()).astype(np.float32)


@kernel
def is_race(view: ViewStruct) -> bool:
    """Whether this is a match to a target, and not one of so many hands."""
    return view.rules.is_match and view.rules.target != OFF


@kernel
def race_unit(view: ViewStruct) -> float:
    """How many times more a hand's winner gains at this table than at one of two."""
    return 1.0 if view.rules.players == 2 else 0.8 * (view.rules.players - 1)


@kernel
def _race_chance(mine: float, theirs: float) -> float:
    """From what each side needs. A race longer than the table is shortened, and its lead by the square root."""
    if min(mine, theirs) <= 0:
        return 1.0 * (mine <= 0)
    longest = max(mine, theirs)
    shortened = min(longest, _FARTHEST)
    shrink = math.sqrt(shortened / longest)
    row, column = shortened - (longest - mine) * shrink, shortened - (longest - theirs) * shrink
    return _RACE[max(math.ceil(row - 1e-9), 1), max(math.ceil(column - 1e-9), 1)]


@kernel
def match_chance(view: ViewStruct, seat: int, scale: float, hands_played: int, gain: float) -> float:
    """A seat's chance among equal players, were it to gain so many points on each of them first.

    Args:
        scale: a typical score for one hand.
    """
    rules, odds_against = view.rules, 0.0
    for other in range(rules.players):
        if other == seat:
            continue
        if is_race(view):
            mine = rules.target - view.totals[seat] - max(gain, 0.0)
            theirs = rules.target - view.totals[other] + min(gain, 0.0)
            chance = _race_chance(mine / race_unit(view), theirs / race_unit(view))
            odds_against += (1 - chance) / max(chance, 1e-6)
        else:
            lead = view.totals[seat] - view.totals[other] + gain * rules.players / (rules.players - 1)
            spread = _LEAD_SPREAD * scale * math.sqrt(max(rules.match_hands - hands_played, 1))
            odds_against += math.exp(min(-PROBIT * lead / spread, 30.0))
    return 1 / (1 + odds_against)


@kernel
def equity_at_deal(view: ViewStruct, seat: int, scale: float) -> tuple[float, float, float]:
    """The seat's chance when this hand was dealt, what a point adds to it, and how far it still cares (0 to 1).

    A lone hand counts as a match that its winner wins, but is played for points alone.
    """
    if not view.rules.is_match:
        return 1 / view.rules.players, 0.5 / scale, 0.0
    span, hand = _SPAN * scale, view.hand_number
    slope = (match_chance(view, seat, scale, hand, span) - match_chance(view, seat, scale, hand, -span)) / (2 * span)
    least = _LEAST_SLOPE / scale
    return match_chance(view, seat, scale, hand, 0.0), max(slope, least), min(slope / least, 1.0)


@kernel
def hand_results(
    view: ViewStruct, seat: int, scale: float, at_deal: tuple[float, float, float]
) -> tuple[float, float, float]:
    """What a finished hand brought a seat, in points: its utility, its score, and its gain in match equity.

    The score is less the table's mean, which is zero except in Kentucky. The utility is what the seat plays for.
    """
    before, slope, care = at_deal
    after = view.match_wins[seat] if view.match_over else match_chance(view, seat, scale, view.hand_number + 1, 0.0)
    points, gain = view.scores[seat] - view.scores.sum() / view.rules.players, (after - before) / slope
    return gain * view.rules.is_match + (1 - care) * points, points, gain
