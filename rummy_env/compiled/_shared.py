"""Reading a view of any game."""

import numpy as np

from rummy_env._kernel.cards import Card, Cards
from rummy_env._kernel.compiler.dispatch import by_family
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct, at_table, read_event

_in_family = by_family("rummy_env._games.{family}.readers")


@_in_family
def hand(view: ViewStruct) -> Cards:
    """The cards of which the seat holds at least one copy."""
    raise NotImplementedError


@_in_family
def known(view: ViewStruct, seat: int) -> Cards:
    """The cards that everyone knows a seat to hold."""
    raise NotImplementedError


@_in_family
def unseen(view: ViewStruct) -> Cards:
    """The cards of which a copy may be in the stock, or among the unknown cards of another hand."""
    raise NotImplementedError


@_in_family
def wilds(view: ViewStruct) -> Cards:
    """The cards that are wild in this hand. Not for Gin or Knock Rummy, nor are the next two."""
    raise NotImplementedError


@_in_family
def card_value(view: ViewStruct, card: Card) -> int:
    """What a card counts in the hand."""
    raise NotImplementedError


@_in_family
def loose(view: ViewStruct) -> Cards:
    """The cards of which a copy is left over when the hand is arranged in melds of its own."""
    raise NotImplementedError


@kernel
def discardable(view: ViewStruct) -> Cards:
    """The cards that may be discarded now."""
    return view.discardable


@kernel
def legal(view: ViewStruct) -> np.ndarray:
    """The legal action ids, ascending. Read the array; do not change it."""
    return view.legal[: view.legal_count]


@kernel
def seat(view: ViewStruct) -> int:
    """The seat whose view this is."""
    return view.seat


@kernel
def players(view: ViewStruct) -> int:
    """How many seats are at the table."""
    return view.rules.players


@kernel
def drawn(view: ViewStruct) -> Card:
    """The card picked up in this turn, or NO_CARD."""
    return view.drawn


@kernel
def pile(view: ViewStruct) -> np.ndarray:
    """The discard pile, top last. Read the array; do not change it."""
    return view.pile[: view.pile_size]


@kernel
def stock_size(view: ViewStruct) -> int:
    """How many cards are left to draw."""
    return view.stock_size


@kernel
def turns(view: ViewStruct) -> int:
    """The discards made in this hand, by all players."""
    return view.turns


@kernel
def own_turn(view: ViewStruct) -> int:
    """Which of its own turns the mover is in, counted from 1, if no seat has been skipped in this hand."""
    return view.turns // view.rules.players + 1


@kernel
def hand_size(view: ViewStruct, seat: int) -> int:
    """How many cards a seat holds."""
    return view.sizes[at_table(view, seat)]


@kernel
def total(view: ViewStruct, seat: int) -> float:
    """A seat's points in the match."""
    return view.totals[at_table(view, seat)]


@kernel
def took(view: ViewStruct, seat: int) -> Cards:
    """The cards that a seat has taken from the pile in this hand."""
    return view.took[at_table(view, seat)]


@kernel
def thrown(view: ViewStruct, seat: int) -> Cards:
    """The cards that a seat has discarded in this hand."""
    return view.thrown[at_table(view, seat)]


@kernel
def declined(view: ViewStruct, seat: int) -> Cards:
    """The discards that a seat has passed over in this hand."""
    return view.declined[at_table(view, seat)]


@kernel
def events(view: ViewStruct) -> int:
    """The length of this hand's public history."""
    return view.log_size


@kernel
def event(view: ViewStruct, number: int) -> tuple[int, int, Card]:
    """The seat and action of a past move, and the card that it played, took or passed over (else NO_CARD)."""
    if not 0 <= number < view.log_size:
        raise IndexError("there is no such event")
    mover, action, card, _ = read_event(view.log[number])
    return mover, action, card
