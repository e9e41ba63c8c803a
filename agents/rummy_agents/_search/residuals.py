"""Judging a move again, one draw further on.

The network's value of a hand that is about to draw should equal the mean, over the cards that could come, of its value
after the best reply to each. The amount by which it does not, its *residual*, is an error that the network also makes
when it values the move that left that hand. So the residual corrects that value, with none of a rollout's noise.
"""

import math
from typing import Any

from rummy_agents._core.family_kernels import give_turn
from rummy_agents._core.play_loop import make_move
from rummy_agents._td import policy
from rummy_agents._td.moves import DRAWING
from rummy_env._kernel import family
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import DRAW, NOBODY, ViewStruct
from rummy_env._kernel.play import arrange_world, copy_state, copy_view, show, step
from rummy_env._kernel.rng import Rng

KINDS_OF_CARD = 53


@kernel
def _enter(view: ViewStruct, work: Any, rng: Rng) -> None:
    """Make `work.world` any world that fits a view. Nothing that is valued in it depends on the hidden cards."""
    arrange_world(view, work.order[: family.unseen(view, work.order)], rng, work.world)


@kernel
def residual_of(view: ViewStruct, params: Any, work: Any, move: int, offset: float, rng: Rng) -> float:
    """The residual of the hand that a move leaves, or 0 if it leaves no draw to come.

    With fewer samples than kinds of card, the draws are a systematic sample that starts at `offset`, from 0 to 1.
    """
    moves, world, trial = work.moves, work.sampling.world, work.sampling.trial
    live = world.live_view
    if moves.heads[move] == DRAWING:
        copy_view(view, work.scene)
    else:
        _enter(view, work.sampling, rng)
        make_move(world, moves.actions[move])
        while live.mover == view.seat:
            make_move(world, policy.play(live, params, work.replies, rng))
        if live.mover == NOBODY or live.reshuffles != view.reshuffles:
            return 0.0
        show(world, view.seat, work.scene)
    give_turn(work.scene, view.seat)
    _enter(work.scene, work.sampling, rng)
    policy.evaluate(live, params, work.replies, False)
    residual, passed = -work.replies.values[0], offset  # the draw is the first move listed
    for card in range(len(moves.chances)):
        weight, reached = moves.chances[card] * 1.0, passed + moves.chances[card] * params.samples
        if params.samples < KINDS_OF_CARD:
            weight, passed = (math.floor(reached) - math.floor(passed)) / params.samples, reached
        if weight > 0:
            copy_state(world, trial)
            trial.pack[live.rules.pack_size - live.stock_size] = card
            step(trial, DRAW)
            residual += weight * work.replies.values[policy.evaluate(trial.live_view, params, work.replies, False)]
    return residual
