"""Hands from several packs, to and from the names of their cards."""

from collections.abc import Iterable

from rummy_env._kernel.compiler.structs import Struct
from rummy_env._kernel.multisets import Multiset
from rummy_env._rules.cards import CODES, JOKER_NAME, names_in
from rummy_env._rules.outcomes import Hand


def multiset_of(cards: Iterable[str]) -> Multiset:
    cards = list(cards)
    naturals = set(cards) - {JOKER_NAME}
    once, twice, thrice = (sum(1 << CODES[card] for card in naturals if cards.count(card) > n) for n in range(3))
    return Multiset(once, twice, thrice, cards.count(JOKER_NAME))


def cards_in(multiset: Iterable[int]) -> Hand:
    """The cards of a multiset, by suit and then rank, with jokers last."""
    once, twice, thrice, jokers = multiset
    return (*sorted(names_in(once) + names_in(twice) + names_in(thrice), key=CODES.__getitem__), *[JOKER_NAME] * jokers)


def stored_cards(stored: Struct) -> Hand:
    """The cards of a multiset that is part of a record."""
    return cards_in(stored.item())
