"""What a value network says of every legal move: its points, its chance of winning the match, and how sure that is."""

import math
from typing import Any, NamedTuple

import numpy as np

from rummy_agents._td.endings import is_settled, plays_on
from rummy_agents._td.match_equity import chance_from, chance_in_hand, chance_unless_sat_out, is_last_hand
from rummy_agents._td.moves import CHANCE, EQUITY_GAIN, POINTS, UTILITY, expected, has_mean, within_bounds
from rummy_agents._td.policy import evaluate
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import DRAW, ViewStruct

_SMALL_LEAD = 0.6  # in log-odds
_ERROR = 0.03  # in typical scores: about the standard deviation of `master`'s corrections to the gap between two moves


class Appraisal(NamedTuple):
    """One move, if the rest of the turn is played as the network would.

    Attributes:
        points: what the seat expects from this hand, less the table's mean, among players as good as itself.
        win_chance: of the match, or of a lone hand. It is 0 or 1 only where the rules say so.
        utility: what the seat plays for, in points. The best move has the most.
        error: the standard error of its utility against another move's.
        exact: whether the rules settle its points.
        certain: whether they settle the match: that is won, or lost, whatever comes.
    """

    points: float
    win_chance: float
    utility: float
    error: float
    exact: bool
    certain: bool


@kernel
def last_hand_terms(guess: float, at_deal: float, players: int) -> tuple[float, float, float, float]:
    """The log-odds of winning in a match's last hand are a weighted sum of these, by `experiments/fit_last_hand.py`.

    A small lead has a term of its own, since it counts for little: whoever wins the hand then wins the match.
    """
    lead = math.log((players - 1) * at_deal / (1 - at_deal))
    return math.log(guess / (1 - guess)), 1.0, lead, min(max(lead, -_SMALL_LEAD), _SMALL_LEAD)


@kernel
def _guessed_chance(view: ViewStruct, params: Any, moves: Any, move: int, leader: int) -> float:
    """In a match the best estimated move, `leader`, sets the level. The others follow it as their utilities do."""
    match, gain = moves.match, expected(moves, move, EQUITY_GAIN)
    if not moves.is_sound:
        return min(max(match.chance + match.slope * gain, 0.0), 1.0)
    behind = expected(moves, leader, UTILITY) - expected(moves, move, UTILITY)
    if view.rules.is_match and match.is_lone:
        return chance_in_hand(view, match, expected(moves, leader, POINTS) - behind)
    if params.last_hand[0] and is_last_hand(view):
        gain = expected(moves, move, UTILITY) - (1 - match.care) * expected(moves, move, POINTS)
        terms = last_hand_terms(chance_from(match, gain, plays_on(moves, move)), match.chance, view.rules.players)
        return 1 / (1 + math.exp(-(np.array(terms) * params.last_hand).sum()))
    if view.rules.is_match:
        behind -= (1 - match.care) * (expected(moves, leader, POINTS) - expected(moves, move, POINTS))
        gain = expected(moves, leader, EQUITY_GAIN) - behind
    return chance_from(match, gain, plays_on(moves, move))


@kernel
def appraise(views: np.ndarray, params: np.ndarray, memories: np.ndarray, out: np.ndarray) -> None:
    """List every move in `memories`, and fill a row of `out` for each, with the fields of an `Appraisal`."""
    view, moves = views[0], memories[0]
    leader = evaluate(view, params[0], moves, True)
    for move in range(moves.count):
        if not has_mean(moves, move) and (has_mean(moves, leader) or moves.values[move] > moves.values[leader]):
            leader = move
    is_decided = moves.is_sound and view.rules.is_match and moves.match.chance in (0.0, 1.0)
    for move in range(moves.count):
        is_known = has_mean(moves, move)
        chance = expected(moves, move, CHANCE) if is_known else _guessed_chance(view, params[0], moves, move, leader)
        if view.rules.is_match and plays_on(moves, move):
            chance = chance_unless_sat_out(view, moves.match, chance)
        if is_decided:
            chance = moves.match.chance
        elif moves.is_sound:
            chance = within_bounds(moves, move, CHANCE, min(max(chance, 1e-6), 1 - 1e-6))
        exact = is_settled(moves, move, POINTS) and moves.actions[move] != DRAW  # a draw may do better than planned
        certain = moves.is_sound and view.rules.is_match and chance in (0.0, 1.0)
        points = expected(moves, move, POINTS if params[0].gives_every_result else UTILITY)
        error = 0.0 if exact or (certain and not is_decided) else _ERROR * moves.scale
        for at, number in enumerate((points, chance, moves.values[move], error, 1.0 * exact, 1.0 * certain)):
            out[move, at] = number
