"""`truth` for one pack."""

from rummy_env._kernel.cards import Card, Cards, count
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import State, ViewStruct


@kernel
def hidden_in(view: ViewStruct, seat: int) -> int:
    return view.sizes[seat] - count(view.known[seat])


@kernel
def held_by(state: State, seat: int) -> Cards:
    return state.hands[seat]


@kernel
def hidden_copies(state: State, seat: int, card: Card) -> int:
    return (state.hands[seat] & ~state.live_view.known[seat]) >> card & 1
