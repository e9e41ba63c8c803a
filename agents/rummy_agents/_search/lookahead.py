"""How `master` chooses a move: the champion's best few are each judged again, one draw further on.

The network's value of a hand that is about to draw should equal the mean, over the cards that could come, of its value
after the best reply to each. The amount by which it does not, its *residual*, is an error that the network also makes
when it values the move that left that hand. So the residual corrects that value, with none of a rollout's noise.
"""

import math
from functools import cache
from typing import Any

import numpy as np

from rummy_agents._core.play_loop import make_move
from rummy_agents._search.families import give_turn
from rummy_agents._search.worlds import copy_world
from rummy_agents._td import policy
from rummy_agents._td.moves import DRAWING, MOVES, NO_MOVE, PLAYING_ON, WAITING
from rummy_env._kernel import family
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import DRAW, NOBODY, ViewStruct
from rummy_env._kernel.play import arrange_world, copy_view, show, step
from rummy_env._kernel.rng import Rng, uniform

KINDS_OF_CARD = 53
MOST_RIVALS = 8


@cache
def work_struct(state: np.dtype) -> np.dtype:
    fields = [
        ("moves", MOVES),
        ("replies", MOVES),
        ("rivals", np.int64, (MOST_RIVALS,)),  # the places in `moves` of those that are judged again
        ("order", np.int8, state["pack"].shape),
        ("scene", state["live_view"]),
        ("world", state),
        ("trial", state),
    ]
    return np.dtype(fields, align=True)


@kernel
def _enter(view: ViewStruct, work: Any, rng: Rng) -> None:
    """Make `work.world` any world that fits a view. Nothing that is valued in it depends on the hidden cards."""
    arrange_world(view, work.order[: family.unseen(view, work.order)], rng, work.world)


@kernel
def _residual(view: ViewStruct, params: Any, work: Any, move: int, offset: float, rng: Rng) -> float:
    """The residual of the hand that a move leaves, or 0 if it leaves no draw to come.

    With fewer samples than kinds of card, the draws are a systematic sample that starts at `offset`, from 0 to 1.
    """
    moves, world, live = work.moves, work.world, work.world.live_view
    if moves.heads[move] == DRAWING:
        copy_view(view, work.scene)
    else:
        _enter(view, work, rng)
        make_move(world, moves.actions[move])
        while live.mover == view.seat:
            make_move(world, policy.play(live, params, work.replies, rng))
        if live.mover == NOBODY or live.reshuffles != view.reshuffles:
            return 0.0
        show(world, view.seat, work.scene)
    give_turn(work.scene, view.seat)
    _enter(work.scene, work, rng)
    policy.evaluate(live, params, work.replies, False)
    residual, passed = -work.replies.values[0], offset  # the draw is the first move listed
    for card in range(len(moves.chances)):
        weight, reached = moves.chances[card] * 1.0, passed + moves.chances[card] * params.samples
        if params.samples < KINDS_OF_CARD:
            weight, passed = (math.floor(reached) - math.floor(passed)) / params.samples, reached
        if weight > 0:
            copy_world(world, work.trial)
            work.trial.pack[live.rules.pack_size - live.stock_size] = card
            step(work.trial, DRAW)
            residual += weight * work.replies.values[policy.evaluate(work.trial.live_view, params, work.replies, False)]
    return residual


@kernel
def _list_rivals(params: Any, work: Any, least: float) -> int:
    """List the best move of each of the best few actions that are worth at least so much, and return their number."""
    moves = work.moves
    for found in range(params.moves):
        best = NO_MOVE
        for move in range(moves.count):
            is_open = moves.values[move] >= least and (best == NO_MOVE or moves.values[move] > moves.values[best])
            for rival in work.rivals[:found]:
                is_open &= moves.actions[rival] != moves.actions[move]
            best = move if is_open else best
        if best == NO_MOVE:
            return found
        work.rivals[found] = best
    return params.moves


@kernel
def play(view: ViewStruct, params: Any, work: Any, rng: Rng) -> int:
    action = view.legal[0] if view.legal_count == 1 else policy.obvious_move(view)
    if action != NO_MOVE:
        return action
    moves, best = work.moves, policy.evaluate(view, params, work.moves, False)
    rivals = _list_rivals(params, work, moves.values[best] - params.margin * moves.scale)
    if rivals > 1 and moves.heads[best] != WAITING and view.stock_size > view.rules.players + 2:
        offset, most = uniform(rng), -math.inf
        for move in work.rivals[:rivals]:
            if moves.heads[move] in (PLAYING_ON, DRAWING):
                moves.values[move] += params.trust * _residual(view, params, work, move, offset, rng)
            if moves.values[move] > most:
                best, most = move, moves.values[move]
    return policy.chosen_action(view, params, moves, best)
