"""Taking the pile down to a card, as in 500 Rummy."""

from rummy_env._games.melding.kernel.actions import TAKE_DEEP
from rummy_env._games.melding.kernel.melds import meld_material
from rummy_env._games.melding.kernel.state import DRAWING
from rummy_env._games.melding.kernel.table import layoffs
from rummy_env._kernel.cards import NO_CARD, NO_CARDS, Card, Cards, card_of, each, including, only
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._kernel.layout import ViewStruct
from rummy_env._kernel.multisets import Multiset, load, plus, value_of, wilds_as_jokers, within


@kernel
def deep_takes(view: ViewStruct) -> Cards:
    """The cards below the top one down to which the mover may take the pile."""
    cards = NO_CARDS
    for at in range(view.legal_count if view.phase == DRAWING else 0):
        if view.legal[at] >= TAKE_DEEP:
            cards = including(cards, card_of(view.legal[at] - TAKE_DEEP))
    return cards


@kernel
def taken_down_to(view: ViewStruct, card: Card) -> tuple[Multiset, int]:
    """The hand after a deep take, and the number of cards left in the pile."""
    hand, left = plus(load(view.hand), card), view.pile_size - 1
    while view.pile[left] != card:
        hand, left = plus(hand, view.pile[left]), left - 1
    return hand, left


@kernel
def usable(rules: Struct, cards: Multiset, fitting: Cards) -> Cards:
    """Those of these cards that are wild, fit the table or are in a meld with no wild card. Melds may overlap."""
    return meld_material(rules, wilds_as_jokers(rules, cards), 0) | fitting | rules.wild_cards


@kernel
def _balance(rules: Struct, hand: Multiset, playable: Cards, burden: float) -> float:
    down = value_of(rules, within(hand, usable(rules, hand, playable)))
    return down - burden * (value_of(rules, hand) - down)


@kernel
def best_deep_take(view: ViewStruct, burden: float) -> Card:
    """The card whose take adds most to what the hand could put down, less `burden` times what it would then hold.

    It is NO_CARD if none adds anything.
    """
    cards, best = deep_takes(view), NO_CARD
    if not cards:
        return best
    rules, hand, fitting = view.rules, load(view.hand), layoffs(view.rules, view.table)
    most = _balance(rules, hand, fitting, burden)
    for card in each(cards):
        balance = _balance(rules, taken_down_to(view, card)[0], fitting | only(card), burden)
        if balance > most:
            best, most = card, balance
    return best
