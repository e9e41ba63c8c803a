"""Hands from several packs, in which a card can be held more than once."""

from typing import NamedTuple

import numpy as np

from rummy_env._kernel.cards import JOKER, NO_CARDS, Card, Cards, count, each, only
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct, struct


class Multiset(NamedTuple):
    """The cards held at least once, twice and three times, and the number of jokers, which are in no mask."""

    once: Cards
    twice: Cards
    thrice: Cards
    jokers: int


MULTISET = struct(once=np.int64, twice=np.int64, thrice=np.int64, jokers=np.int64)
VALUE_DIGITS = 6  # enough for any card that is not wild


@kernel
def empty_multiset() -> Multiset:
    return Multiset(NO_CARDS, NO_CARDS, NO_CARDS, 0)


@kernel
def load(stored: Struct) -> Multiset:
    return Multiset(stored.once, stored.twice, stored.thrice, stored.jokers)


@kernel
def store(stored: Struct, multiset: Multiset) -> None:
    stored.once, stored.twice, stored.thrice, stored.jokers = multiset


@kernel
def size_of(multiset: Multiset) -> int:
    return count(multiset.once) + count(multiset.twice) + count(multiset.thrice) + multiset.jokers


@kernel
def distinct(multiset: Multiset) -> Cards:
    """One of each card in the multiset, the joker included."""
    return multiset.once | only(JOKER) if multiset.jokers else multiset.once


@kernel
def copies(multiset: Multiset, card: Card) -> int:
    if card == JOKER:
        return multiset.jokers
    return (multiset.once >> card & 1) + (multiset.twice >> card & 1) + (multiset.thrice >> card & 1)


@kernel
def plus(multiset: Multiset, card: Card) -> Multiset:
    if card == JOKER:
        return Multiset(multiset.once, multiset.twice, multiset.thrice, multiset.jokers + 1)
    bit = only(card)
    return Multiset(
        multiset.once | bit,
        multiset.twice | multiset.once & bit,
        multiset.thrice | multiset.twice & bit,
        multiset.jokers,
    )


@kernel
def minus(multiset: Multiset, card: Card) -> Multiset:
    """The multiset with one copy fewer of the card, if it has any."""
    if card == JOKER:
        return Multiset(multiset.once, multiset.twice, multiset.thrice, max(multiset.jokers - 1, 0))
    return minus_each(multiset, only(card))


@kernel
def minus_each(multiset: Multiset, cards: Cards) -> Multiset:
    """The multiset with one copy fewer of each of these cards. Its jokers stay."""
    others = ~cards
    return Multiset(
        multiset.once & others | multiset.twice & cards,
        multiset.twice & others | multiset.thrice & cards,
        multiset.thrice & others,
        multiset.jokers,
    )


@kernel
def difference(multiset: Multiset, part: Multiset) -> Multiset:
    rest = minus_each(minus_each(minus_each(multiset, part.once), part.twice), part.thrice)
    return Multiset(rest.once, rest.twice, rest.thrice, max(multiset.jokers - part.jokers, 0))


@kernel
def within(multiset: Multiset, cards: Cards) -> Multiset:
    """Every copy that the multiset has of these cards. Its jokers stay."""
    return Multiset(multiset.once & cards, multiset.twice & cards, multiset.thrice & cards, multiset.jokers)


@kernel
def with_cards(multiset: Multiset, cards: np.ndarray) -> Multiset:
    for card in cards:
        multiset = plus(multiset, card)
    return multiset


@kernel
def list_cards(multiset: Multiset, out: np.ndarray) -> int:
    """Write the multiset's cards to the front of `out`, and return their number."""
    listed = 0
    for card in each(distinct(multiset)):
        for _ in range(copies(multiset, card)):
            out[listed] = card
            listed += 1
    return listed


@kernel
def wilds_as_jokers(rules: Struct, multiset: Multiset) -> Multiset:
    """The multiset with every wild card counted as a joker, as they are alike in melding and in value."""
    naturals = within(multiset, ~rules.wild_cards)
    return Multiset(naturals.once, naturals.twice, naturals.thrice, size_of(within(multiset, rules.wild_cards)))


@kernel
def value_of(rules: Struct, multiset: Multiset) -> int:
    """What these cards count in the hand."""
    return wilds_as_jokers(rules, multiset).jokers * rules.values[JOKER] + total_of(multiset, rules.value_digits)


@kernel
def total_of(multiset: Multiset, digits: np.ndarray) -> int:
    """Add up the cards but jokers, given for each binary digit the cards whose amount has it. It takes no branch."""
    odd, total = multiset.once ^ multiset.twice ^ multiset.thrice, 0
    for digit in range(len(digits)):
        total += count(odd & digits[digit]) + 2 * count(multiset.twice & digits[digit]) << digit
    return total
