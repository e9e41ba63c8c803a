"""The few things that the search asks of each family of games."""

from rummy_env._kernel.compiler.dispatch import by_family
from rummy_env._kernel.layout import ViewStruct

_in_family = by_family("rummy_agents._games.{family}.search")


@_in_family
def give_turn(view: ViewStruct, seat: int) -> None:
    """Make it another seat's turn to draw, in a copy of a view."""


@_in_family
def draws_out_of_turn(view: ViewStruct, action: int) -> bool:
    """Whether the action takes a card from the stock for a seat whose turn it is not."""
    raise NotImplementedError
