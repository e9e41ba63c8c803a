"""Trying rival moves on the same cards, so that their results differ by as little luck as can be."""

from rummy_agents._core.family_kernels import draws_out_of_turn
from rummy_agents._core.play_loop import make_move
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import TAKE, State


@kernel
def move_in_step(state: State, action: int) -> bool:
    """As `make_move`, after reordering the stock so that each turn draws the same card, whoever took a discard.

    Nobody has seen the stock, so no odds change, but one move's sequel stays far more like another's.
    """
    view = state.live_view
    top, bottom = view.rules.pack_size - view.stock_size, view.rules.pack_size - 1
    if action == TAKE:
        for place in range(top, bottom):
            state.pack[place], state.pack[place + 1] = state.pack[place + 1], state.pack[place]
    elif draws_out_of_turn(view, action):
        for place in range(bottom, top, -1):
            state.pack[place], state.pack[place - 1] = state.pack[place - 1], state.pack[place]
    return make_move(state, action)
