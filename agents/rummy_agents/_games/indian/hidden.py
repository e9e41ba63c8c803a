"""What beliefs and searches ask of Indian Rummy."""

from rummy_agents._beliefs.several_packs import hidden_in, truly_held
from rummy_env._games.indian.kernel.state import DRAWING
from rummy_env._kernel.cards import NO_CARD
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct

__all__ = ["draws_out_of_turn", "give_turn", "hidden_in", "truly_held"]


@kernel
def give_turn(view: ViewStruct, seat: int) -> None:
    view.mover, view.phase, view.taken = seat, DRAWING, NO_CARD


@kernel
def draws_out_of_turn(view: ViewStruct, action: int) -> bool:
    return False
