"""Cards as numbers, and collections of cards as bit masks.

A card is `16 * suit + rank`, with ranks 0 (ace) to 12 (king) and suits 0 to 3 (clubs, diamonds, hearts, spades). A mask
therefore has a 16-bit lane for each suit, and the spare bits stop a run from leaking into the next lane.
"""

from collections.abc import Iterator
from typing import TypeAlias

from rummy_env._kernel.compiler.intrinsics import leading_zeros, ones, trailing_zeros
from rummy_env._kernel.compiler.jit import kernel

Card: TypeAlias = int
Cards: TypeAlias = int

RANKS = 13
SUITS = 4
JOKER = 61
NO_CARD = -1
NO_CARDS = 0

LANE = (1 << RANKS) - 1
ACES = 0x0001_0001_0001_0001  # times a lane of ranks: those ranks in every suit
PACK = LANE * ACES


@kernel
def card_at(rank: int, suit: int) -> Card:
    """The card of a rank (0 is the ace) and a suit (0 to 3: clubs, diamonds, hearts, spades)."""
    return 16 * suit + rank


@kernel
def rank_of(card: Card) -> int:
    """A card's rank, from 0 for the ace to 12 for the king."""
    return card & 15


@kernel
def suit_of(card: Card) -> int:
    """A card's suit, from 0 to 3: clubs, diamonds, hearts, spades."""
    return card >> 4


@kernel
def index_of(card: Card) -> int:
    """The card's place among the 53, with no gaps: 13 for each suit, then the joker."""
    return card - 3 * (card >> 4)


@kernel
def card_of(index: int) -> Card:
    return index + 3 * min(index // RANKS, SUITS - 1)


@kernel
def packed(cards: Cards) -> int:
    """The mask with no spare bits: each card's bit is at its `index_of`."""
    return cards & LANE | cards >> 3 & LANE << RANKS | cards >> 6 & LANE << 2 * RANKS | cards >> 48 << 3 * RANKS


@kernel
def only(card: Card) -> Cards:
    return 1 << card


@kernel
def has(cards: Cards, card: Card) -> bool:
    """Whether a mask holds a card."""
    return (cards >> card) & 1 == 1


@kernel
def including(cards: Cards, card: Card) -> Cards:
    """A mask with a card added."""
    return cards | (1 << card)


@kernel
def without(cards: Cards, card: Card) -> Cards:
    """A mask with a card taken out."""
    return cards & ~(1 << card)


@kernel
def count(cards: Cards) -> int:
    """How many cards are in a mask."""
    return ones(cards)


@kernel
def lowest(cards: Cards) -> Card:
    """The first card by suit, then rank."""
    return trailing_zeros(cards)


@kernel
def highest(cards: Cards) -> Card:
    """The last card by suit, then rank."""
    return 63 - leading_zeros(cards)


@kernel
def lane(cards: Cards, suit: int) -> int:
    """The ranks held in one suit, as bits."""
    return (cards >> (16 * suit)) & LANE


@kernel
def ranks_in(cards: Cards) -> int:
    """The ranks held in any suit, as bits."""
    cards |= cards >> 32
    return (cards | cards >> 16) & LANE


@kernel
def of_rank(cards: Cards, rank: int) -> Cards:
    return cards & (ACES << rank)


@kernel
def in_runs(cards: Cards) -> Cards:
    starts = cards & cards >> 1 & cards >> 2
    return starts | starts << 1 | starts << 2


@kernel
def in_sets(cards: Cards) -> Cards:
    clubs, diamonds, hearts, spades = cards, cards >> 16, cards >> 32, cards >> 48
    thrice = clubs & diamonds & (hearts | spades) | hearts & spades & (clubs | diamonds)
    return cards & (thrice & LANE) * ACES


@kernel
def meldable(cards: Cards) -> Cards:
    """The cards that are in any meld that these cards could form, with aces low and none wild."""
    return in_runs(cards) | in_sets(cards)


@kernel
def neighbours(cards: Cards) -> Cards:
    """The cards of the same rank as one of these, or next to one in its suit."""
    return (ACES * ranks_in(cards) | cards << 1 | cards >> 1) & PACK


@kernel
def places_of(cards: Cards) -> int:
    """The places in runs at which these cards could lie: an ace has a second one, above the king."""
    return cards | (cards & ACES) << RANKS


@kernel
def cards_at(places: int) -> Cards:
    return places & PACK | places >> RANKS & ACES


@kernel
def highest_ranked(cards: Cards) -> Card:
    """The last card by rank, then suit."""
    return highest(of_rank(cards, highest(ranks_in(cards))))


@kernel
def lowest_ranked(cards: Cards) -> Card:
    """The first card by rank, then suit."""
    return lowest(of_rank(cards, lowest(ranks_in(cards))))


@kernel
def each(cards: Cards) -> Iterator[Card]:
    """The cards of a mask, by suit, then rank."""
    while cards:
        yield trailing_zeros(cards)
        cards &= cards - 1
