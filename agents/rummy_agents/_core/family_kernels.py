"""The compiled functions that each family gives to the agents: in its `candidates`, `endings` and `hidden` modules."""

from typing import Any

from rummy_env._kernel.cards import Card, Cards
from rummy_env._kernel.compiler.dispatch import by_family
from rummy_env._kernel.layout import State, ViewStruct

_in_candidates = by_family("rummy_agents._games.{family}.candidates")
_in_endings = by_family("rummy_agents._games.{family}.endings")
_in_hidden = by_family("rummy_agents._games.{family}.hidden")


@_in_candidates
def typical_score(view: ViewStruct) -> float:
    """Roughly the size of a seat's score for one hand. It scales the network's outputs, so it must never change."""
    raise NotImplementedError


@_in_candidates
def list_moves(view: ViewStruct, moves: Any, everything: bool) -> None:
    """Add the moves worth valuing or, with `everything`, all the moves of auto melding."""


@_in_candidates
def list_variations(view: ViewStruct, moves: Any) -> None:
    """Add any moves that are worth valuing only beside the best of those valued so far."""


@_in_candidates
def obvious_move(view: ViewStruct, is_sound: bool) -> int:
    """The only move that `list_moves` would add, where that is quick to tell; else NO_MOVE."""
    raise NotImplementedError


@_in_candidates
def chosen_action(view: ViewStruct, params: Any, moves: Any, best: int) -> int:
    """The action of the best move, unless one of the agent's parameters overrules it."""
    raise NotImplementedError


@_in_endings
def weigh_endings(view: ViewStruct, moves: Any) -> None:
    """Give `endings.add_outcome` the outcomes of each listed move that ends the hand, and set any `priority`."""


@_in_hidden
def hidden_in(view: ViewStruct, seat: int) -> int:
    """How many of a seat's cards are not known to all."""
    raise NotImplementedError


@_in_hidden
def truly_held(state: State, seat: int, card: Card) -> tuple[Cards, int]:
    """A seat's cards, and its copies of one card that are not known to all. It reads the state, to teach beliefs."""
    raise NotImplementedError


@_in_hidden
def give_turn(view: ViewStruct, seat: int) -> None:
    """Make it another seat's turn to draw, in a copy of a view."""


@_in_hidden
def draws_out_of_turn(view: ViewStruct, action: int) -> bool:
    """Whether the action takes a card from the stock for a seat whose turn it is not."""
    raise NotImplementedError
