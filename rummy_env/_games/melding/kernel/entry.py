"""Whole melds, lay-offs and swaps, as Python plays them in either mode."""

import numpy as np

from rummy_env._games.melding.kernel.hands import play_step
from rummy_env._games.melding.kernel.legal import ask
from rummy_env._games.melding.kernel.partial import lay_down_keeping
from rummy_env._games.melding.kernel.requirements import REQUIREMENT, is_half_open
from rummy_env._games.melding.kernel.solver import can_finish
from rummy_env._games.melding.kernel.table import TABLE, copy_table, make_step, step_fits
from rummy_env._games.melding.kernel.turn import go_out_if_empty, try_unlisted
from rummy_env._kernel.cards import Cards
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import copy, scratch
from rummy_env._kernel.layout import NOBODY
from rummy_env._kernel.match import settle
from rummy_env._kernel.multisets import load


@kernel
def try_steps(states: np.ndarray, steps: np.ndarray) -> bool:
    """Make all these steps as one move, for a mover who has drawn, if they are legal and leave no opening half made."""
    state = states[0]
    view, hand = state.live_view, load(state.live_view.hand)
    table, requirement = scratch(TABLE), scratch(REQUIREMENT)
    copy_table(view.table, table)
    copy(view.requirements[view.mover], requirement)
    for step in steps:
        if not step_fits(view.rules, table, requirement, hand, step):
            return False
        hand = make_step(view.rules, table, requirement, hand, step)
    if is_half_open(requirement) or not can_finish(view.rules, table, requirement, hand):
        return False
    for step in steps:
        play_step(state, step)
    view.decisions += 1
    go_out_if_empty(state)
    if view.mover == NOBODY:
        settle(view)
    else:
        ask(state, False)
    return True


@kernel
def try_keeping(states: np.ndarray, kept: Cards) -> bool:
    """Lay down while keeping these cards back, if that is legal."""
    return try_unlisted(states[0], lay_down_keeping(kept))
