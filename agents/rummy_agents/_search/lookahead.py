"""How `master` chooses a move: the champion's best few are each judged again, in two ways.

A move's residual corrects what the network thinks of the hand that it leaves. Short rollouts, which end in the network,
correct what it thinks that the others will do. Their mean is noisy, so it counts for more as the worlds add up.

The constants come from a regression of full rollouts against the true hidden hand on these corrections, in Gin.
"""

import math
from functools import cache
from typing import Any

import numpy as np

from rummy_agents._core.family_kernels import chosen_action, obvious_move
from rummy_agents._core.function_pointers import decide
from rummy_agents._search.residuals import residual_of
from rummy_agents._search.rollouts import move_in_rollout, seat_base, work_record
from rummy_agents._search.worlds import draw_world
from rummy_agents._td import policy
from rummy_agents._td.endings import is_settled
from rummy_agents._td.match_equity import final_results
from rummy_agents._td.moves import DRAWING, ENDING, MOVES, NO_MOVE, PLAYING_ON, UTILITY, WAITING, has_mean
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import NOBODY, ViewStruct
from rummy_env._kernel.play import copy_state
from rummy_env._kernel.rng import Rng, uniform

MOST_RIVALS = 8
_LIKELY_WIN = 0.95
_WORTH_IN_WORLDS = 32  # the network's own value weighs as much as the rollouts in so many worlds
# Before so many turns each, rollouts tell little unless the hand can be ended. They get a share of the work and trust.
_EARLY_TURNS, _EARLY_SHARE = 6, 1 / 3

_RIVAL = np.dtype(
    [
        ("move", np.int64),  # its place in `moves`
        ("prior", np.float64),  # its value before any rollout
        ("surprise", np.float64),  # the sum of its rollouts' results, each less the network's value
        ("value", np.float64),
    ],
    align=True,
)


@cache
def work_struct(state: np.dtype) -> np.dtype:
    fields = [
        ("sampling", work_record(state)),
        ("replies", MOVES),  # as it follows `sampling`, it is the memory of the champion in every seat too
        ("moves", MOVES),
        ("rivals", _RIVAL, (MOST_RIVALS,)),
        (
            "behind",
            np.float64,
            MOVES["values"].shape,
        ),  # by how much each rival's move trailed as it dropped out
        ("scene", state["live_view"]),
    ]
    return np.dtype(fields, align=True)


@kernel
def _list_rivals(params: Any, work: Any, least: float, priority: int) -> int:
    """List the best move of each of the best few actions that are worth at least so much, and return their number."""
    moves = work.moves
    for found in range(params.moves):
        best = NO_MOVE
        for move in range(moves.count):
            is_open = moves.values[move] >= least and (best == NO_MOVE or moves.values[move] > moves.values[best])
            is_open &= moves.priority[move] == priority
            for rival in work.rivals[:found]:
                is_open &= moves.actions[rival.move] != moves.actions[move]
            best = move if is_open else best
        if best == NO_MOVE:
            return found
        work.rivals[found].move = best
    return params.moves


@kernel
def _roll_out(view: ViewStruct, params: Any, work: Any, action: int, turns: int, rng: Rng) -> float:
    """What a move is worth in the present world, once the others have each had so many turns or the hand has ended."""
    state, live = work.sampling.trial, work.sampling.trial.live_view
    copy_state(work.sampling.world, state)
    while True:
        mover = live.mover
        move_in_rollout(state, action)
        if live.mover == NOBODY:
            return final_results(live, work.moves.match, view.seat)[UTILITY]
        turns -= mover != view.seat and live.mover == view.seat
        if not turns:
            return work.replies.values[policy.evaluate(live, params, work.replies, False)]
        if live.mover == view.seat:
            action = policy.play(live, params, work.replies, rng)
        else:
            action = decide(work.sampling.handles[live.mover], live)


@kernel
def _keep_close(work: Any, rivals: int, margin: float) -> int:
    """Drop the rivals that are more than a margin behind the best, and return the number left."""
    most, kept = -math.inf, 0
    for rival in work.rivals[:rivals]:
        most = max(most, rival.value)
    for at in range(rivals):
        work.behind[work.rivals[at].move] = most - work.rivals[at].value
        if work.rivals[at].value >= most - margin:
            work.rivals[kept] = work.rivals[at]
            kept += 1
    return kept


@kernel
def _race(view: ViewStruct, params: Any, work: Any, rivals: int, rng: Rng) -> int:
    """The move that wins over the worlds. The margin within which a rival stays in the race narrows to nothing."""
    moves, is_early = work.moves, view.turns < _EARLY_TURNS * view.rules.players
    for rival in work.rivals[:rivals]:
        is_early &= moves.heads[rival.move] != ENDING
    share, turns = (_EARLY_SHARE, 1) if is_early else (1.0, 2)
    most = math.ceil(share * params.worlds)
    work.sampling.beliefs = moves.beliefs
    seat_base(view, params, work.sampling)
    for worlds in range(1, most + 1):
        draw_world(view, params, work.sampling, rng)
        for rival in work.rivals[:rivals]:
            if is_settled(moves, rival.move, UTILITY):
                continue
            result = _roll_out(view, params, work, moves.actions[rival.move], turns, rng)
            rival.surprise += result - moves.values[rival.move]
            rival.value = rival.prior + share * params.trust * rival.surprise / (worlds + _WORTH_IN_WORLDS)
        rivals = _keep_close(work, rivals, share * params.margin * moves.scale * math.sqrt(1 - worlds / most))
        if rivals == 1:
            break
    _keep_close(work, rivals, 0.0)
    return work.rivals[0].move


@kernel
def _is_safe_ending(moves: Any, move: int) -> bool:
    """Whether the rules have valued an ending, or it all but wins the match. Both corrections would flatter waiting."""
    match = moves.match
    is_likely_win = not match.is_lone and match.chance + match.slope * moves.values[move] > _LIKELY_WIN
    return moves.heads[move] == ENDING and (is_likely_win or has_mean(moves, move))


@kernel
def play(view: ViewStruct, params: Any, work: Any, rng: Rng) -> int:
    action = view.legal[0] if view.legal_count == 1 else obvious_move(view, params.is_sound)
    if action != NO_MOVE:
        return action
    moves, best = work.moves, policy.evaluate(view, params, work.moves, False)
    rivals = _list_rivals(params, work, moves.values[best] - params.margin * moves.scale, moves.priority[best])
    is_open = rivals > 1 and moves.priority[best] <= 0  # a move that the rules call for needs no search
    is_open &= not (params.is_sound and _is_safe_ending(moves, best))
    if is_open and moves.heads[best] != WAITING and view.stock_size > view.rules.players + 2:
        offset = uniform(rng)
        for rival in work.rivals[:rivals]:
            rival.prior, rival.surprise = moves.values[rival.move], 0.0
            if moves.heads[rival.move] in (PLAYING_ON, DRAWING):
                rival.prior += params.trust * residual_of(view, params, work, rival.move, offset, rng)
            rival.value = rival.prior
        best = _race(view, params, work, rivals, rng)
    return chosen_action(view, params, moves, best)
