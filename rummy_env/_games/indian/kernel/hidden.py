"""What a seat sees in Indian Rummy, and worlds that fit it."""

import numpy as np

from rummy_env._games.indian.kernel.state import DISCARDING
from rummy_env._games.indian.kernel.turn import ask
from rummy_env._kernel.cards import NO_CARDS
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import scratch
from rummy_env._kernel.concealed import WORLD, deal_unseen, fitted_order, list_unseen
from rummy_env._kernel.layout import NOBODY, State, ViewStruct

unseen = list_unseen


@kernel
def write_view(state: State, seat: int, view: ViewStruct) -> None:
    view.hand = state.hands[seat]
    if seat != view.mover:
        view.discardable = view.declarable = NO_CARDS


@linked_kernel
def determinize(view: ViewStruct, order: np.ndarray, state: State) -> None:
    deal_unseen(view, fitted_order(view, order, state.rng, scratch(WORLD)), state, view.phase == DISCARDING)
    if view.mover != NOBODY:
        ask(state)
