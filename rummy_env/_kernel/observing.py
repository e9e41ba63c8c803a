"""What families write their observations with. Each writer takes the place to start at, and returns the next."""

from collections import namedtuple
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from rummy_env._kernel.cards import (
    JOKER,
    NO_CARD,
    NO_CARDS,
    RANKS,
    SUITS,
    Card,
    Cards,
    each,
    has,
    index_of,
    only,
    packed,
)
from rummy_env._kernel.compiler.intrinsics import spread
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import MAX_PLAYERS, NOBODY, OFF, ViewStruct, top_of_pile
from rummy_env._kernel.multisets import Multiset, copies, load

BOUND = 10.0  # no entry is further from zero
PLANE = RANKS * SUITS
WIDTH = PLANE + 1  # of a plane with the joker

# The slices that `put_planes` and `put_standing` write.
PLANES = {"hand drawn top pile": "cards", "known took thrown declined": "seats cards"}
STANDING = {
    "phase": "phases",
    "mover dealer": "seats",
    "stock_size turns hand_number": "1",
    "hand_sizes totals hands_won": "seats",
}


@dataclass(frozen=True, eq=False)
class Slices:
    """The parts of a family's observation, in order.

    `plain` and `features` map names to their shape, written as numbers and words: `seats`, or a key of `lengths`.
    `optional` gives, for some rules, the slices that they add to the plain ones.
    """

    lengths: dict[str, int]
    plain: dict[str, str]
    features: dict[str, str]
    optional: Callable[[Any], dict[str, str]] = lambda rules: {}

    def feature_starts(self) -> Any:
        """Where each plane of the features starts, by name, and then their `numbers`. Compiled code can read it."""
        names = [name for names, shape in self.features.items() if shape == "cards" for name in names.split()]
        width = self.lengths["cards"]
        return namedtuple("Starts", [*names, "numbers"])(*range(0, width * len(names) + 1, width))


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
    out[np.uint64(at)] = min(max(number, -BOUND), BOUND)  # an unsigned index is not checked for counting from the end
    return at + 1


@kernel
def put_choice(out: np.ndarray, at: int, chosen: int, choices: int) -> int:
    """One-hot, or all zero if `chosen` is none of the choices."""
    for choice in range(MAX_PLAYERS):  # the most choices. A fixed count is unrolled, where a slice would call memset
        if choice < choices:
            out[np.uint64(at + choice)] = choice == chosen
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
    goal = rules.target if rules.target != OFF else rules.pool if rules.pool != OFF else 1000
    for place in range(players):
        seat = seat_at(view, place)
        put(out, at + place, view.sizes[seat] / 10)
        put(out, at + players + place, view.totals[seat] / goal)
        put(out, at + 2 * players + place, view.hands_won[seat] / 10)
    return at + 3 * players


@kernel
def put_mask(out: np.ndarray, at: int, cards: Cards) -> int:
    return put(out, put_cards(out, at, cards), has(cards, JOKER))


@kernel
def put_multiset(out: np.ndarray, at: int, multiset: Multiset) -> int:
    """The number of copies of each card."""
    put_cards(out, at, multiset.once)
    for card in each(multiset.twice):
        out[at + index_of(card)] = copies(multiset, card)
    return put(out, at + PLANE, multiset.jokers)


@kernel
def tally_cards(out: np.ndarray, at: int, cards: np.ndarray) -> None:
    for card in cards:
        out[at + index_of(card)] += 1


@kernel
def put_planes(view: ViewStruct, out: np.ndarray) -> int:
    """The planes with which every observation begins: the hand, the pile, and what each seat has shown."""
    players = view.rules.players
    at = put_multiset(out, 0, load(view.hand))
    at = put_mask(out, at, alone(view.drawn))
    pile = put_mask(out, at, alone(top_of_pile(view)))
    at = put_mask(out, pile, NO_CARDS)
    tally_cards(out, pile, view.pile[: view.pile_size])
    for place in range(players):
        seat = seat_at(view, place)
        put_multiset(out, at + WIDTH * place, load(view.known[seat]))
        put_mask(out, at + WIDTH * (players + place), view.took[seat])
        put_mask(out, at + WIDTH * (2 * players + place), view.thrown[seat])
        put_mask(out, at + WIDTH * (3 * players + place), view.declined[seat])
    return at + 4 * players * WIDTH
