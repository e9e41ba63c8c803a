"""What beliefs and searches ask of Gin and Knock Rummy."""

from rummy_env._games.knocking.kernel.state import DRAWING
from rummy_env._kernel.cards import NO_CARD, Card, Cards, count
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import State, ViewStruct


@kernel
def hidden_in(view: ViewStruct, seat: int) -> int:
    return view.sizes[seat] - count(view.known[seat])


@kernel
def truly_held(state: State, seat: int, card: Card) -> tuple[Cards, int]:
    return state.hands[seat], (state.hands[seat] & ~state.live_view.known[seat]) >> card & 1


@kernel
def give_turn(view: ViewStruct, seat: int) -> None:
    view.mover, view.phase, view.taken = seat, DRAWING, NO_CARD


@kernel
def draws_out_of_turn(view: ViewStruct, action: int) -> bool:
    return False
