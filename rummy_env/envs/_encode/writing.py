"""Writing numbers into an observation. Each writer takes the place to start at, and returns the next."""

import numpy as np

from rummy_env._kernel.cards import NO_CARD, NO_CARDS, RANKS, SUITS, Card, Cards, only, packed
from rummy_env._kernel.compiler.intrinsics import spread
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import NOBODY, OFF, ViewStruct

BOUND = 10.0  # no entry is further from zero
PLANE = RANKS * SUITS


@kernel
def alone(card: Card) -> Cards:
    return NO_CARDS if card == NO_CARD else only(card)


@kernel
def put_cards(out: np.ndarray, at: int, cards: Cards) -> int:
    """The 52 natural cards, as 0 or 1."""
    spread(out, at, packed(cards))
    return at + PLANE


@kernel
def put(out: np.ndarray, at: int, number: float) -> int:
    out[at] = min(max(number, -BOUND), BOUND)
    return at + 1


@kernel
def put_choice(out: np.ndarray, at: int, chosen: int, choices: int) -> int:
    """One-hot, or all zero if `chosen` is none of the choices."""
    out[at : at + choices] = 0
    if 0 <= chosen < choices:
        out[at + chosen] = 1
    return at + choices


@kernel
def seat_at(view: ViewStruct, place: int) -> int:
    """The seat so many places to the observer's left."""
    seat = view.seat + place
    return seat if seat < view.rules.players else seat - view.rules.players


@kernel
def place_of(view: ViewStruct, seat: int) -> int:
    if seat == NOBODY:
        return NOBODY
    return seat - view.seat if seat >= view.seat else seat - view.seat + view.rules.players


@kernel
def put_standing(view: ViewStruct, out: np.ndarray, at: int, phases: int) -> int:
    """The numbers that every game has."""
    rules, players = view.rules, view.rules.players
    at = put_choice(out, at, view.phase if view.mover != NOBODY else phases, phases)
    at = put_choice(out, at, place_of(view, view.mover), players)
    at = put_choice(out, at, place_of(view, view.dealer), players)
    at = put(out, at, view.stock_size / rules.pack_size)
    at = put(out, at, view.turns / (10 * players))
    at = put(out, at, view.hand_number / 10)
    for place in range(players):
        seat = seat_at(view, place)
        put(out, at + place, view.sizes[seat] / 10)
        put(out, at + players + place, view.totals[seat] / (1000 if rules.target == OFF else rules.target))
        put(out, at + 2 * players + place, view.hands_won[seat] / 10)
    return at + 3 * players
