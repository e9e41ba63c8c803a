"""Hands from several packs, in which a card can be held more than once."""

from typing import NamedTuple

import numpy as np

from rummy_env._kernel.cards import JOKER, NO_CARDS, Card, Cards, count, each, only
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Record, record


class Bag(NamedTuple):
    """The cards held at least once, twice and three times, and the number of jokers, which are in no mask."""

    once: Cards
    twice: Cards
    thrice: Cards
    jokers: int


A_BAG = Bag(NO_CARDS, NO_CARDS, NO_CARDS, 0)
BAG = record(once=np.int64, twice=np.int64, thrice=np.int64, jokers=np.int64)


@kernel
def empty_bag() -> Bag:
    return Bag(NO_CARDS, NO_CARDS, NO_CARDS, 0)


@kernel
def load(stored: Record) -> Bag:
    return Bag(stored.once, stored.twice, stored.thrice, stored.jokers)


@kernel
def store(stored: Record, bag: Bag) -> None:
    stored.once, stored.twice, stored.thrice, stored.jokers = bag


@kernel
def size_of(bag: Bag) -> int:
    return count(bag.once) + count(bag.twice) + count(bag.thrice) + bag.jokers


@kernel
def distinct(bag: Bag) -> Cards:
    """One of each card in the bag, the joker included."""
    return bag.once | only(JOKER) if bag.jokers else bag.once


@kernel
def copies(bag: Bag, card: Card) -> int:
    if card == JOKER:
        return bag.jokers
    return (bag.once >> card & 1) + (bag.twice >> card & 1) + (bag.thrice >> card & 1)


@kernel
def plus(bag: Bag, card: Card) -> Bag:
    if card == JOKER:
        return Bag(bag.once, bag.twice, bag.thrice, bag.jokers + 1)
    bit = only(card)
    return Bag(bag.once | bit, bag.twice | bag.once & bit, bag.thrice | bag.twice & bit, bag.jokers)


@kernel
def minus(bag: Bag, card: Card) -> Bag:
    """The bag with one copy fewer of the card, if it has any."""
    if card == JOKER:
        return Bag(bag.once, bag.twice, bag.thrice, max(bag.jokers - 1, 0))
    return minus_each(bag, only(card))


@kernel
def minus_each(bag: Bag, cards: Cards) -> Bag:
    """The bag with one copy fewer of each of these cards. Its jokers stay."""
    others = ~cards
    return Bag(
        bag.once & others | bag.twice & cards, bag.twice & others | bag.thrice & cards, bag.thrice & others, bag.jokers
    )


@kernel
def difference(bag: Bag, part: Bag) -> Bag:
    rest = minus_each(minus_each(minus_each(bag, part.once), part.twice), part.thrice)
    return Bag(rest.once, rest.twice, rest.thrice, max(bag.jokers - part.jokers, 0))


@kernel
def within(bag: Bag, cards: Cards) -> Bag:
    """Every copy that the bag has of these cards. Its jokers stay."""
    return Bag(bag.once & cards, bag.twice & cards, bag.thrice & cards, bag.jokers)


@kernel
def with_cards(bag: Bag, cards: np.ndarray) -> Bag:
    for card in cards:
        bag = plus(bag, card)
    return bag


@kernel
def list_cards(bag: Bag, out: np.ndarray) -> int:
    """Write the bag's cards to the front of `out`, and return their number."""
    listed = 0
    for card in each(distinct(bag)):
        for _ in range(copies(bag, card)):
            out[listed] = card
            listed += 1
    return listed


@kernel
def wilds_as_jokers(rules: Record, bag: Bag) -> Bag:
    """The bag with every wild card counted as a joker, as they are alike in melding and in value."""
    naturals = within(bag, ~rules.wild_cards)
    return Bag(naturals.once, naturals.twice, naturals.thrice, size_of(within(bag, rules.wild_cards)))


@kernel
def value_of(rules: Record, bag: Bag) -> int:
    """What these cards count in the hand."""
    total = bag.jokers * rules.values[JOKER]
    for card in each(bag.once):
        total += rules.values[card] * copies(bag, card)
    return total
