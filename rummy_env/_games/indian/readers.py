"""Reading a view of Indian Rummy."""

from rummy_env._games.indian.kernel import scoring
from rummy_env._games.indian.kernel.count import LAYOUT, arrange
from rummy_env._games.indian.kernel.distance import SURVEY, distance, survey
from rummy_env._games.indian.kernel.melds import value
from rummy_env._kernel import multisets
from rummy_env._kernel.cards import JOKER, NO_CARD, Card, Cards, has, only
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import scratch
from rummy_env._kernel.concealed import hand_mask, known_mask, unseen_mask
from rummy_env._kernel.layout import ViewStruct, at_table
from rummy_env._kernel.multisets import Multiset, load, minus, plus

hand, known, unseen = hand_mask, known_mask, unseen_mask


@kernel
def wilds(view: ViewStruct) -> Cards:
    return view.wild_cards


@kernel
def _checked(card: Card) -> Card:
    if not (0 <= card < JOKER and card & 15 < 13) and card != JOKER:
        raise IndexError("there is no such card")
    return card


@kernel
def card_value(view: ViewStruct, card: Card) -> int:
    return 0 if has(view.wild_cards, _checked(card)) else value(only(card))


@kernel
def loose(view: ViewStruct) -> Cards:
    layout = scratch(LAYOUT)
    arrange(view.wild_cards, load(view.hand), layout)
    return layout.loose


@kernel
def declarable(view: ViewStruct) -> Cards:
    """The discards with which the seat may declare now."""
    return view.declarable


@kernel
def has_dropped(view: ViewStruct, seat: int) -> bool:
    """Whether a seat has dropped out of this hand."""
    return view.dropped[at_table(view, seat)] != 0


@kernel
def drop_cost(view: ViewStruct, seat: int) -> int:
    """What a seat owes for having dropped, or would owe if it dropped now."""
    return scoring.drop_cost(view, at_table(view, seat))


@kernel
def _changed(view: ViewStruct, added: Card, removed: Card) -> Multiset:
    cards = load(view.hand) if added == NO_CARD else plus(load(view.hand), _checked(added))
    if removed != NO_CARD:
        if not multisets.copies(cards, _checked(removed)):
            raise ValueError("the card to remove is not in the hand")
        cards = minus(cards, removed)
    if not 0 <= multisets.size_of(cards) - view.rules.hand_size <= 1 or cards.thrice or cards.jokers > 2:
        raise ValueError("no hand could hold these cards")
    return cards


@kernel
def count_after(view: ViewStruct, added: Card, removed: Card) -> int:
    """What the hand would count with one card added and one removed. Either may be NO_CARD."""
    return scoring.capped_count(view, _changed(view, added, removed))


@kernel
def distance_after(view: ViewStruct, added: Card, removed: Card) -> int:
    """The fewest cards that it would then have to replace, to be declared."""
    return distance(view.wild_cards, _changed(view, added, removed), view.rules.hand_size)


@kernel
def outs_after(view: ViewStruct, added: Card, removed: Card) -> Cards:
    """The cards that would lower that distance."""
    found = scratch(SURVEY)
    survey(view.wild_cards, _changed(view, added, removed), view.rules.hand_size, found)
    return found.outs
