"""The compiled functions that a family of games gives to the kernel."""

import numpy as np

from rummy_env._kernel.compiler.dispatch import by_family
from rummy_env._kernel.layout import State, ViewStruct

_in_turn = by_family("rummy_env._games.{family}.kernel.turn")
_in_hidden = by_family("rummy_env._games.{family}.kernel.hidden")


@_in_turn
def deal(state: State) -> None:
    """Deal the shuffled pack and ready the view for the first move. The common fields have been reset."""


@_in_turn
def apply(state: State, action: int) -> None:
    """Make a legal move, and either ready the view for the next or set `scores` and `wins` and end the hand."""


@_in_hidden
def write_view(state: State, seat: int, view: ViewStruct) -> None:
    """Rewrite the family's own private fields, in a copy of the view, for `seat`."""


@_in_hidden
def unseen(view: ViewStruct, out: np.ndarray) -> int:
    """List the cards that the view's seat cannot place, and return their number."""
    raise NotImplementedError


@_in_hidden
def determinize(view: ViewStruct, order: np.ndarray, state: State) -> None:
    """Fill the unknown places of the other hands, seat by seat, from the front of `order`, and ready the next move.

    `state.live_view` is already a copy of `view`, and the stock is already the tail of `order`.
    """


@_in_turn
def try_unlisted(state: State, action: int) -> bool:
    """Make a move that has no action id, if it is legal, and say whether it was. Such a move never ends the hand."""
    raise NotImplementedError
