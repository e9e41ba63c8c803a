"""Match equity: a seat's chance of winning the match among equal players, given the totals.

In a match the network does not play for a hand's points, but for the change that the hand makes to this chance. That
change is divided by what one point was worth at the deal, so that it still reads as points.
"""

import math
from typing import Any

import numpy as np

from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import Struct, scratch, struct
from rummy_env._kernel.layout import OFF, PAY_WINNER, PENALTY, ViewStruct, left_of

# How fast a game's matches move. A *race* is a match to a target, or a pool.
PACE = struct(
    race_unit=np.float64,  # how many of a race's points count as one of Gin's
    sharpness=np.float64,  # the factor on the log-odds of a race, which the table gives for Gin between two
    spread=np.float64,  # the standard deviation of a lead over one hand, in typical scores
    safe_lead=np.float64,  # what a leader gives up in a hand by refusing to play it; infinite if it cannot
    greatest_swing=np.float64,  # the most by which one hand can change a lead
)

# The match as one seat saw it at the deal.
MATCH = struct(
    pace=PACE,
    scale=np.float64,  # a typical score for one hand
    chance=np.float64,
    slope=np.float64,  # what a point adds to the chance
    care=np.float64,  # how far the match is still open, from 0 to 1. For the rest, points count.
    is_lone=np.int64,  # whether the hand is played as if it stood alone, for points
)

_FARTHEST = 127  # points from the target that the table covers
_SPAN = 0.6  # the worth of a point is measured over this share of a typical score, each way
_LEAST_SLOPE = 0.03  # chance for a typical score. Below it the match is all but decided, and points count instead.
PROBIT = 1.7  # makes the logistic curve nearly the normal one
_SAFE_LOG_ODDS = 7.0  # added for a safe lead, which only a win at the first turn can break
_BAD_HAND = 1.2  # in spreads: a lead is safe during a hand if it can stand such a loss
_TAIL = 0.03  # an estimated chance that comes nearer than this to 0 or 1 is bent away from it
_RISK_LEFT = 0.08  # the least share of the risk at the deal that is left while the others still have a turn to come
_UNPLAYED = 0.8  # the share of a hand's variance that is still to come at an average move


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


def gin_gains() -> np.ndarray:
    """Roughly what strong players win in a hand of Gin: half are knocks, and half have a bonus of 25."""
    points = np.arange(1, _FARTHEST + 1)
    knocks, over_bonus = points**0.5 * np.exp(-points / 13), np.maximum(points - 24, 0)
    bonuses = over_bonus**0.5 * np.exp(-over_bonus / 8)
    return knocks / knocks.sum() + bonuses / bonuses.sum()


_RACE = race_chances(gin_gains()).astype(np.float32)


@kernel
def goal_of(view: ViewStruct) -> int:
    """The target or the pool, or OFF where a match is so many hands."""
    return max(view.rules.target, view.rules.pool)


@kernel
def is_race(view: ViewStruct) -> bool:
    return view.rules.is_match and goal_of(view) != OFF


@kernel
def is_last_hand(view: ViewStruct) -> bool:
    """Of a match of so many hands."""
    return view.rules.is_match and goal_of(view) == OFF and view.hand_number + 1 >= view.rules.match_hands


@kernel
def needs(view: ViewStruct, seat: int, other: int) -> tuple[float, float]:
    """The points that each of two seats needs to beat the other. Penalties must be put on the other's total."""
    if view.rules.scoring == PENALTY:
        return goal_of(view) + view.totals[other], goal_of(view) + view.totals[seat]
    return goal_of(view) - view.totals[seat], goal_of(view) - view.totals[other]


@kernel
def _race_chance(mine: float, theirs: float) -> float:
    """From what each side needs. A race longer than the table is shortened, and its lead by the square root."""
    if min(mine, theirs) <= 0:
        return 0.5 if mine == theirs else 1.0 * (mine < theirs)
    longest = max(mine, theirs)
    shortened = min(longest, _FARTHEST)
    shrink = math.sqrt(shortened / longest)
    row, column = shortened - (longest - mine) * shrink, shortened - (longest - theirs) * shrink
    return _RACE[max(math.ceil(row - 1e-9), 1), max(math.ceil(column - 1e-9), 1)]


@kernel
def _race_odds(view: ViewStruct, pace: Struct, seat: int, other: int, gain: float) -> float:
    """Where every total moves in each hand, a third player who is nearer the target cuts the race short."""
    mine, theirs = needs(view, seat, other)
    nearest = nearer = min(mine, theirs)
    for third in range(view.rules.players if view.rules.scoring != PAY_WINNER and view.rules.pool == OFF else 0):
        nearest = min(nearest, needs(view, third, third)[0])
    mine, theirs = mine - (nearer - nearest) - max(gain, 0.0), theirs - (nearer - nearest) + min(gain, 0.0)
    chance = _race_chance(mine / pace.race_unit, theirs / pace.race_unit)
    return ((1 - chance) / max(chance, 1e-6)) ** pace.sharpness


@kernel
def _lead_odds(view: ViewStruct, match: Struct, lead: float, gain: float, played: float) -> float:
    """A lead takes a random walk over the hands that are left, unless the leader can sit them all out."""
    left, pace = max(view.rules.match_hands - played, 1), match.pace
    if abs(lead) > pace.greatest_swing * math.ceil(left):
        return 0.0 if lead > 0 else math.inf
    lead += gain * view.rules.players / (view.rules.players - 1)
    log_odds = -PROBIT * lead / (pace.spread * match.scale * math.sqrt(left))
    safe = pace.safe_lead * math.floor(left) + (left % 1 > 0) * _BAD_HAND * pace.spread * match.scale
    if view.hand_number < played <= view.rules.match_hands - 1 and abs(lead) > safe:
        log_odds -= math.copysign(_SAFE_LOG_ODDS, lead)
    return math.exp(min(max(log_odds, -30.0), 30.0))


@linked_kernel
def match_chance(view: ViewStruct, match: Struct, seat: int, played: float, gain: float) -> float:
    """A seat's chance once so many hands have been played, were it to gain so many points on each rival first."""
    odds_against = 0.0
    for other in range(view.rules.players):
        if other != seat and is_race(view):
            odds_against += _race_odds(view, match.pace, seat, other, gain)
        elif other != seat:
            odds_against += _lead_odds(view, match, view.totals[seat] - view.totals[other], gain, played)
    return 1 / (1 + odds_against)


@kernel
def chance_in_hand(view: ViewStruct, match: Struct, gain: float) -> float:
    """The mover's chance, if it expects to gain so much from the hand in play."""
    return match_chance(view, match, view.seat, view.hand_number + 1 - _UNPLAYED, gain)


@kernel
def chance_unless_sat_out(view: ViewStruct, match: Struct, chance: float) -> float:
    """The first mover's chance, which is next to none if the other player's lead lets them sit out every hand left."""
    behind = view.totals[left_of(view, view.seat)] - view.totals[view.seat]
    safe = match.pace.safe_lead * (view.rules.match_hands - view.hand_number)
    is_safe = view.turns == 0 and not is_race(view) and behind > safe
    return chance * math.exp(-_SAFE_LOG_ODDS) if is_safe else chance


@kernel
def chance_after_hand(view: ViewStruct, match: Struct, seat: int) -> float:
    """A seat's chance, in a view whose hand the kernel has scored and settled."""
    return view.match_wins[seat] if view.match_over else match_chance(view, match, seat, view.hand_number + 1.0, 0.0)


@kernel
def usual_pace(players: int) -> tuple[float, float, float, float, float]:
    """The fields of a PACE that is not fitted, and takes every game for Gin."""
    return 1.0 if players == 2 else 0.8 * (players - 1), 1.0, 2.2, math.inf, math.inf


@kernel
def usual_chance(view: ViewStruct, seat: int, scale: float) -> float:
    """The `chance_after_hand` at the usual pace."""
    match = scratch(MATCH)
    pace, match.scale = match.pace, scale
    pace.race_unit, pace.sharpness, pace.spread, pace.safe_lead, pace.greatest_swing = usual_pace(view.rules.players)
    return chance_after_hand(view, match, seat)


@kernel
def read_match(view: ViewStruct, seat: int, params: Any, scale: float, match: Struct) -> None:
    """Fill a MATCH. `params` has a `pace`, `is_sound` and `early_care`.

    A lone hand counts as a match that its winner wins, but is played for points alone. In a match of so many hands, a
    sound network has only its `early_care` until the last: the rest of that care would cost many points for few wins.
    """
    match.pace, match.scale = params.pace, scale
    if not view.rules.is_match:
        match.chance, match.slope, match.care, match.is_lone = 1 / view.rules.players, 0.5 / scale, 0.0, True
        return
    span, hand, least = _SPAN * scale, 1.0 * view.hand_number, _LEAST_SLOPE / scale
    slope = (match_chance(view, match, seat, hand, span) - match_chance(view, match, seat, hand, -span)) / (2 * span)
    match.chance = match_chance(view, match, seat, hand, 0.0)
    match.slope, match.care = max(slope, least), min(slope / least, 1.0)
    is_early = params.is_sound and not is_race(view) and not is_last_hand(view)
    match.is_lone = params.is_sound and not is_race(view) and (match.care < 0.5 or (is_early and not params.early_care))
    if is_early and not match.is_lone:
        match.slope = max(slope / params.early_care, least)
        match.care = slope / match.slope


@kernel
def _bent(chance: float, tail: float) -> float:
    """A chance, kept above 0 by a curve that leaves the straight line at `tail`."""
    return chance if chance >= tail else tail * tail / (2 * tail - chance)


@kernel
def chance_from(match: Struct, gain: float, plays_on: bool) -> float:
    """The chance that an estimated gain in match equity stands for. However great the gain, it is not 0 or 1."""
    chance = _bent(match.chance + match.slope * gain, min(_TAIL, match.chance / 2 + 1e-9))
    ceiling = 1 - plays_on * _RISK_LEFT * (1 - match.chance)
    return ceiling - _bent(ceiling - chance, min(_TAIL, (1 - match.chance) / 2 + 1e-9))


@kernel
def hand_results(view: ViewStruct, match: Struct, seat: int, after: float) -> tuple[float, float, float]:
    """What a finished hand brought a seat, in points: its utility, its score, and its gain in match equity.

    The score is less the table's mean, which is zero where the losers pay the winner. The utility is what the seat
    plays for. `after` is the `chance_after_hand`.
    """
    points = view.scores[seat] - (0.0 if view.rules.scoring == PAY_WINNER else view.scores.sum() / view.rules.players)
    if match.is_lone:
        return points, points, (view.wins[seat] - 1 / view.rules.players) / (0.5 / match.scale)
    gain = (after - match.chance) / match.slope
    return gain + (1 - match.care) * points, points, gain


@kernel
def final_results(view: ViewStruct, match: Struct, seat: int) -> tuple[float, float, float]:
    return hand_results(view, match, seat, chance_after_hand(view, match, seat))
