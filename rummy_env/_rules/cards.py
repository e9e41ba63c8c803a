"""Card notation: `AS`, `TD`, `JK`, and the looser ways in which people type them."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import TypeAlias

from rummy_env._base.errors import CardError, quoted

CardsLike: TypeAlias = str | Iterable[str]

RANK_LETTERS = "A23456789TJQK"
SUIT_LETTERS = "CDHS"
JOKER_NAME = "JK"
MAX_TEXT = 10_000

# The kernel's number for each card, in the order of the action ids.
CODES = {rank + suit: 16 * s + r for s, suit in enumerate(SUIT_LETTERS) for r, rank in enumerate(RANK_LETTERS)}
CODES[JOKER_NAME] = 61
NAMES = {code: name for name, code in CODES.items()}
_BITS = {name: 1 << code for name, code in CODES.items()}

# Emoji suits come with a variation selector, saved text with a byte-order mark, and printed melds in brackets.
_PLAIN = str.maketrans("♣♦♥♠♧♢♡♤,;[]", "CDHSCDHS    ", "\ufe0e\ufe0f\ufeff")


def words(text: str) -> list[str]:
    """Split typed text at spaces and commas, in upper case and with suit symbols as letters."""
    if len(text) > MAX_TEXT:
        raise CardError(f"{len(text):,} characters is too long for cards or a move: the limit is {MAX_TEXT:,}")
    return re.sub(r" ?= ?", "=", " ".join(text.translate(_PLAIN).upper().split())).split()


def with_slashes(text: str) -> str:
    """Melds as they are printed, `[7H 8H 9H] [KS KD KC]`, with the slash by which they are told apart."""
    return re.sub(r"\][ ,]*\[", " / ", text)


def card_name(word: str) -> str:
    """The clean name of one word from `words`."""
    name = JOKER_NAME if word == "JOKER" else word.replace("10", "T")
    if name not in CODES:
        raise CardError(f"{quoted(word)} is not a card: write the rank and then the suit, as in AS, TD or 9H, or JK")
    return name


def card_words(cards: CardsLike) -> list[str]:
    try:
        return words(cards if isinstance(cards, str) else " ".join(cards))
    except TypeError:
        raise CardError(f"cards are one string or a list of strings, not {quoted(cards)}") from None


def parse_cards(cards: CardsLike) -> list[str]:
    if isinstance(cards, tuple) and set(map(type, cards)) == {str} and CODES.keys() >= set(cards):
        return list(cards)  # as a view gives them
    return [card_name(word) for word in card_words(cards)]


def check_supply(cards: Iterable[str], pack: Iterable[str]) -> None:
    """Refuse cards that `pack` could not have supplied all at once."""
    cards, pack = list(cards), tuple(pack)
    if len(set(cards).intersection(pack)) == len(cards):
        return
    supply = Counter(pack)
    for card, wanted in Counter(cards).items():
        if not supply[card]:
            raise CardError(f"{card} is not in this game's pack")
        if wanted > supply[card]:
            raise CardError(f"{card} is there {wanted} times, and the pack has only {supply[card]}")


def mask_of(cards: Iterable[str]) -> int:
    return sum(map(_BITS.__getitem__, set(cards)))


def names_in(mask: int) -> tuple[str, ...]:
    """The cards of a mask, by suit and then rank."""
    mask = int(mask)
    return _named(mask & 0xFFFF) + _named(mask & 0xFFFF << 16) + _named(mask & 0xFFFF << 32) + _named(mask >> 48 << 48)


@cache
def _named(suit: int) -> tuple[str, ...]:
    """The cards of a mask that lies in one suit. There are few enough such masks to keep them all."""
    first = max(suit.bit_length() - 16, 0)
    return tuple(NAMES[code] for code in range(first, suit.bit_length()) if suit >> code & 1)
