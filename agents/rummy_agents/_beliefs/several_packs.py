"""Where the hidden cards are, in any family that keeps each hand as a multiset."""

from rummy_env._kernel.cards import Card, Cards
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import State, ViewStruct
from rummy_env._kernel.multisets import copies, distinct, load, size_of


@kernel
def hidden_in(view: ViewStruct, seat: int) -> int:
    return view.sizes[seat] - size_of(load(view.known[seat]))


@kernel
def truly_held(state: State, seat: int, card: Card) -> tuple[Cards, int]:
    hand = load(state.hands[seat])
    return distinct(hand), copies(hand, card) - copies(load(state.live_view.known[seat]), card)
