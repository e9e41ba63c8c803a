"""`truth` for several packs."""

from rummy_env._kernel.cards import Card, Cards
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import State, ViewStruct
from rummy_env._kernel.multisets import copies, distinct, load, size_of


@kernel
def hidden_in(view: ViewStruct, seat: int) -> int:
    return view.sizes[seat] - size_of(load(view.known[seat]))


@kernel
def held_by(state: State, seat: int) -> Cards:
    return distinct(load(state.hands[seat]))


@kernel
def hidden_copies(state: State, seat: int, card: Card) -> int:
    return copies(load(state.hands[seat]), card) - copies(load(state.live_view.known[seat]), card)
