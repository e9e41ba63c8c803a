"""How a hand of Indian Rummy stands, for agents and observations."""

from rummy_env._games.indian.kernel.distance import distance, is_within
from rummy_env._kernel.cards import JOKER, Card, Cards, cards_at, count, has, highest_ranked, of_rank, places_of
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct
from rummy_env._kernel.multisets import Multiset, load, plus


@kernel
def is_out(view: ViewStruct, card: Card) -> bool:
    """Whether adding a card would lower the distance of the seat's hand."""
    hand, size = load(view.hand), view.rules.hand_size
    return is_within(view.wild_cards, plus(hand, card), size, distance(view.wild_cards, hand, size) - 1)


@kernel
def live(unseen: Multiset, cards: Cards) -> int:
    """How many copies of these cards are still to be had."""
    return count(unseen.once & cards) + count(unseen.twice & cards) + unseen.jokers * has(cards, JOKER)


@kernel
def run_makers(cards: Cards) -> Cards:
    """The cards, held or not, that would make a pure run of three with two of these."""
    held = places_of(cards)
    return cards_at(held >> 1 & held >> 2 | held << 1 & held >> 1 | held << 1 & held << 2)


@kernel
def dearest(cards: Cards) -> Card:
    """The card that counts most, of some that are not wild. Of those that count 10, it is an ace, then a king."""
    return highest_ranked(of_rank(cards, 0) or cards)
