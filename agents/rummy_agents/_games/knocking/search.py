"""What `families` declares, for Gin and Knock Rummy."""

from rummy_env._games.knocking.kernel.state import DRAWING
from rummy_env._kernel.cards import NO_CARD
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct


@kernel
def give_turn(view: ViewStruct, seat: int) -> None:
    view.mover, view.phase, view.taken = seat, DRAWING, NO_CARD


@kernel
def draws_out_of_turn(view: ViewStruct, action: int) -> bool:
    return False
