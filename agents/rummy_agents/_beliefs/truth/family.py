"""What beliefs are about, in either family. All but `hidden_in` read the state, so they are for training only."""

from types import ModuleType
from typing import Any

from rummy_env._kernel.cards import Card, Cards
from rummy_env._kernel.family import by_family, is_knocking
from rummy_env._kernel.layout import State, ViewStruct


def _module(record: Any) -> ModuleType:
    if is_knocking(record):
        from rummy_agents._beliefs.truth import knocking

        return knocking
    from rummy_agents._beliefs.truth import melding

    return melding


@by_family(_module)
def hidden_in(view: ViewStruct, seat: int) -> int:
    """How many of a seat's cards are not known to all."""
    raise NotImplementedError


@by_family(_module)
def held_by(state: State, seat: int) -> Cards:
    raise NotImplementedError


@by_family(_module)
def hidden_copies(state: State, seat: int, card: Card) -> int:
    """How many of a card a seat holds that are not known to all."""
    raise NotImplementedError
