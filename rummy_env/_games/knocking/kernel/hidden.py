"""What a seat sees in Gin and Knock Rummy, and worlds that fit it."""

import numpy as np

from rummy_env._games.knocking.kernel.state import DISCARDING
from rummy_env._games.knocking.kernel.turn import ask
from rummy_env._kernel.cards import NO_CARD, NO_CARDS, Cards, count, each
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import NOBODY, State, ViewStruct


@kernel
def write_view(state: State, seat: int, view: ViewStruct) -> None:
    view.hand = state.hands[seat]
    if seat != view.mover:
        view.discardable = view.knockable = NO_CARDS


@kernel
def unseen_cards(view: ViewStruct) -> Cards:
    """The cards that are in the stock or in other hands, for all that the seat knows."""
    seen = view.hand | view.piled
    for seat in range(view.rules.players):
        seen |= view.known[seat]
    return view.rules.pack_cards & ~seen


@kernel
def unseen(view: ViewStruct, out: np.ndarray) -> int:
    cards = unseen_cards(view)
    for place, card in enumerate(each(cards)):
        out[place] = card
    return count(cards)


@kernel
def determinize(view: ViewStruct, order: np.ndarray, state: State) -> None:
    place = 0
    for seat in range(view.rules.players):
        hand = view.hand if seat == view.seat else view.known[seat]
        for _ in range(view.sizes[seat] - count(hand)):
            hand |= 1 << order[place]
            place += 1
        state.hands[seat] = hand
        if seat == view.mover != view.seat and view.phase == DISCARDING:
            state.live_view.drawn = order[place - 1] if view.taken == NO_CARD else view.taken
    if view.mover != NOBODY:
        ask(state)
