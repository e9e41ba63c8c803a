"""The shapes of sets and runs: how they start, what they take, and which cards could form one.

A run's cards have *places*, from 0 for a low ace to 13 for a high one. A mask of places has a 16-bit lane for each
suit, as a mask of cards has.
"""

import numpy as np

from rummy_env._kernel.cards import (
    ACES,
    NO_CARDS,
    Card,
    Cards,
    cards_at,
    has,
    including,
    lane,
    places_of,
    rank_of,
    suit_of,
)
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import Struct, struct
from rummy_env._kernel.multisets import Multiset

LOW, HIGH = 0, 1  # a meld's ends; a set grows at its high end
LOW_ACE, HIGH_ACE = 0, 13
SHORTEST_MELD, LONGEST_RUN, LONGEST_SET = 3, 13, 32
POINTS = np.array([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 11])  # toward an opening, by place
TOP_POINTS_DIGITS = np.array(  # `top_points` in the form that `total_of` takes
    [ACES * sum(1 << place % 13 for place in range(1, 14) if POINTS[place] >> digit & 1) for digit in range(4)]
)

# `low` is a run's lowest place, or a set's rank.
MELD = struct(is_run=np.int64, suit=np.int64, low=np.int64, length=np.int64, wilds=np.int64, naturals=np.int64)


@kernel
def is_wild(rules: Struct, card: Card) -> bool:
    return has(rules.wild_cards, card)


@kernel
def start(rules: Struct, meld: Struct, card: Card, is_run: bool) -> None:
    """Make `meld` a meld of one natural card. A lone ace is low where it may be, until the run grows downward."""
    meld.is_run, meld.suit, meld.low = is_run, suit_of(card), rank_of(card)
    meld.length, meld.wilds, meld.naturals = 1, 0, including(NO_CARDS, card)
    if is_run and meld.low < rules.lowest_place:
        meld.low = HIGH_ACE


@kernel
def grow(rules: Struct, meld: Struct, card: Card, end: int) -> None:
    if end == LOW:
        meld.low = place_below(rules, meld)
    meld.length += 1
    if is_wild(rules, card):
        meld.wilds += 1
    else:
        meld.naturals = including(meld.naturals, card)


@kernel
def replace_joker(meld: Struct, card: Card) -> None:
    meld.wilds -= 1
    meld.naturals = including(meld.naturals, card)


@kernel
def place_below(rules: Struct, run: Struct) -> int:
    if run.length == 1 and run.low == LOW_ACE and rules.highest_place == HIGH_ACE:
        return HIGH_ACE - 1
    return run.low - 1


@kernel
def shortest(rules: Struct, meld: Struct) -> int:
    """The fewest cards that a meld of this kind may have."""
    return rules.min_run if meld.is_run else SHORTEST_MELD


@kernel
def room_in(rules: Struct, meld: Struct) -> int:
    """How many more cards the meld can take."""
    return (LONGEST_RUN if meld.is_run else LONGEST_SET if rules.repeat_suits else 4) - meld.length


@kernel
def span(suit: int, first: int, last: int) -> Cards:
    """The cards of a suit from one place to another."""
    return cards_at((2 << last) - (1 << first) << 16 * suit) if first <= last else NO_CARDS


@kernel
def beyond(rules: Struct, run: Struct, end: int, length: int) -> Cards:
    """The next `length` cards past one end of a run, as far as it may go."""
    length = min(length, LONGEST_RUN - run.length)
    if end == HIGH:
        first = run.low + run.length
        return span(run.suit, first, min(first + length - 1, rules.highest_place))
    last = place_below(rules, run)
    return span(run.suit, max(last - length + 1, rules.lowest_place), last)


@kernel
def wanted_by(rules: Struct, meld: Struct, end: int) -> Cards:
    """The natural cards that fit this end of a meld. If there are any, a wild card fits too."""
    if meld.is_run:
        ace_goes_high = end == LOW and meld.low == 1 and meld.length == 12 and rules.highest_place == HIGH_ACE
        return NO_CARDS if ace_goes_high else beyond(rules, meld, end, 1)
    if end == LOW or room_in(rules, meld) == 0:
        return NO_CARDS
    return _set_mates(rules, meld)


@kernel
def _set_mates(rules: Struct, meld: Struct) -> Cards:
    """The natural cards that could lie in a set beside those that it has."""
    return ACES << meld.low if rules.repeat_suits else ACES << meld.low & ~meld.naturals


@kernel
def fitting(rules: Struct, meld: Struct, end: int) -> Cards:
    """Every card, wild or not, that fits this end of a meld."""
    wanted = wanted_by(rules, meld, end)
    return wanted | rules.wild_cards if wanted else NO_CARDS


@kernel
def swappable(rules: Struct, meld: Struct) -> Cards:
    """The natural cards that would free a wild card from this meld."""
    if not (rules.swaps and meld.wilds):
        return NO_CARDS
    if meld.is_run:
        return span(meld.suit, meld.low, meld.low + meld.length - 1) & ~meld.naturals & ~rules.wild_cards
    return _set_mates(rules, meld) if rules.swap_from_sets else NO_CARDS


@kernel
def has_low_ace(meld: Struct) -> bool:
    return meld.is_run != 0 and meld.low == LOW_ACE and meld.naturals & ACES != 0


@kernel
def points_of(meld: Struct) -> int:
    """What a meld counts toward an opening."""
    if not meld.is_run:
        return meld.length * top_points(meld.low)
    total = 0
    for place in range(meld.low, meld.low + meld.length):
        total += POINTS[place]
    return total


@kernel
def top_points(rank: int) -> int:
    """The most that a card of this rank can count toward an opening."""
    return POINTS[rank if rank else HIGH_ACE]


@kernel
def set_material(rules: Struct, naturals: Multiset, wilds: int) -> Cards:
    """The natural cards that could be in a set, with the help of so many wild cards."""
    if wilds >= 2:
        return naturals.once
    one = two = three = 0
    for layer in (naturals.once, naturals.twice, naturals.thrice):
        for suit in range(4):
            ranks = lane(layer, suit)
            one, two, three = one | ranks, two | one & ranks, three | two & ranks
        if not rules.repeat_suits:
            break
    return naturals.once & (two if wilds else three) * ACES


@kernel
def _all_starts(rules: Struct, length: int) -> int:
    return ((1 << rules.highest_place + 2 - length) - (1 << rules.lowest_place)) * ACES


@kernel
def fullest_run_starts(rules: Struct, naturals: Cards, length: int) -> int:
    """The places from which a run of this length would have the most of these cards."""
    ones = twos = fours = eights = 0  # every start counts its own cards, in binary, with a mask for each digit
    for step in range(length):
        carry = places_of(naturals) >> step
        ones, carry = ones ^ carry, carry & ones
        twos, carry = twos ^ carry, carry & twos
        fours, eights = fours ^ carry, eights | carry & fours
    starts = _all_starts(rules, length)
    for digit in (eights, fours, twos, ones):
        starts = starts & digit or starts
    return starts


@kernel
def run_starts(rules: Struct, naturals: Cards, length: int, wilds: int) -> int:
    """The places from which these cards make a run of this length, with at most so many wild cards."""
    gaps, starts = ~places_of(naturals), _all_starts(rules, length)
    # Every start counts down its own wild cards, in binary, with a mask for each digit.
    wilds = min(wilds, length - 1)
    ones, twos, fours, eights = -(wilds & 1), -(wilds >> 1 & 1), -(wilds >> 2 & 1), -(wilds >> 3 & 1)
    for step in range(length):
        borrow = gaps >> step
        ones, borrow = ones ^ borrow, borrow & ~ones
        twos, borrow = twos ^ borrow, borrow & ~twos
        fours, borrow = fours ^ borrow, borrow & ~fours
        eights, borrow = eights ^ borrow, borrow & ~eights
        starts &= ~borrow
    return starts


@kernel
def run_material(rules: Struct, naturals: Cards, length: int, wilds: int) -> Cards:
    """The natural cards that could be in a run of this length, with the help of so many wild cards."""
    starts = run_starts(rules, naturals, length, wilds)
    places = 0
    for step in range(length):
        places |= starts << step
    return naturals & cards_at(places)


@linked_kernel
def _long_run_material(rules: Struct, naturals: Cards, wilds: int) -> Cards:
    return run_material(rules, naturals, rules.min_run, wilds)


@kernel
def any_run_material(rules: Struct, naturals: Cards, wilds: int) -> Cards:
    """The natural cards that could be in a legal run. The usual length is a constant, so that its loops unroll."""
    if rules.min_run > SHORTEST_MELD:
        return _long_run_material(rules, naturals, wilds)
    return run_material(rules, naturals, SHORTEST_MELD, wilds)


@kernel
def meld_material(rules: Struct, naturals: Multiset, wilds: int) -> Cards:
    return set_material(rules, naturals, wilds) | any_run_material(rules, naturals.once, wilds)
