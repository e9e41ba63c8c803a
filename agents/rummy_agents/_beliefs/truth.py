"""What beliefs are about, in either family. All but `hidden_in` read the state, so they are for training only."""

from rummy_env._kernel.cards import Card, Cards
from rummy_env._kernel.compiler.dispatch import by_family
from rummy_env._kernel.layout import State, ViewStruct

_in_family = by_family("rummy_agents._games.{family}.truth")


@_in_family
def hidden_in(view: ViewStruct, seat: int) -> int:
    """How many of a seat's cards are not known to all."""
    raise NotImplementedError


@_in_family
def held_by(state: State, seat: int) -> Cards:
    raise NotImplementedError


@_in_family
def hidden_copies(state: State, seat: int, card: Card) -> int:
    """How many of a card a seat holds that are not known to all."""
    raise NotImplementedError
