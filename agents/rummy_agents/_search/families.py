"""The few things that the search asks of each family of games."""

from types import ModuleType
from typing import Any

from rummy_env._kernel.family import by_family, is_knocking
from rummy_env._kernel.layout import ViewStruct


def _module(view: Any) -> ModuleType:
    if is_knocking(view):
        from rummy_agents._search import knocking

        return knocking
    from rummy_agents._search import melding

    return melding


@by_family(_module)
def give_turn(view: ViewStruct, seat: int) -> None:
    """Make it another seat's turn to draw, in a copy of a view."""


@by_family(_module)
def draws_out_of_turn(view: ViewStruct, action: int) -> bool:
    """Whether the action takes a card from the stock for a seat whose turn it is not."""
    raise NotImplementedError
