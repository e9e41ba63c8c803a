"""Reading a view of a game with a table."""

import numpy as np

from rummy_env._games.melding import measures
from rummy_env._games.melding.kernel import requirements, solver, table
from rummy_env._games.melding.kernel.actions import KENTUCKY
from rummy_env._games.melding.kernel.state import KENTUCKY_ASKED
from rummy_env._kernel import multisets
from rummy_env._kernel.cards import JOKER, Card, Cards
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import scratch
from rummy_env._kernel.concealed import hand_mask, known_mask, unseen_cards, unseen_mask
from rummy_env._kernel.layout import ViewStruct, at_table
from rummy_env._kernel.multisets import distinct, load

hand, known, unseen = hand_mask, known_mask, unseen_mask


@kernel
def _checked(card: Card) -> Card:
    if not 0 <= card <= JOKER:
        raise IndexError("there is no such card")
    return card


@kernel
def copies(view: ViewStruct, card: Card) -> int:
    """How many of a card the seat holds."""
    return multisets.copies(load(view.hand), _checked(card))


@kernel
def unseen_copies(view: ViewStruct, card: Card) -> int:
    """How many of a card are in the stock, or among the unknown cards of other hands."""
    return multisets.copies(unseen_cards(view), _checked(card))


@kernel
def card_value(view: ViewStruct, card: Card) -> int:
    """What a card counts in the hand."""
    return view.rules.values[_checked(card)]


@kernel
def wilds(view: ViewStruct) -> Cards:
    """The cards that are wild in this game."""
    return view.rules.wild_cards


@kernel
def has_opened(view: ViewStruct, seat: int) -> bool:
    """Whether a seat has met the opening or laid the contract. Always, in a game with neither."""
    return requirements.has_opened(view.requirements[at_table(view, seat)])


@kernel
def calls_left(view: ViewStruct, seat: int) -> int:
    """The calls of May I that a seat still has."""
    return view.rules.may_i_limit - view.calls[at_table(view, seat)]


@kernel
def meld_count(view: ViewStruct) -> int:
    """How many melds are on the table."""
    return view.table.meld_count


@kernel
def meld(view: ViewStruct, number: int) -> np.ndarray:
    """The cards of a table meld, a run's from its low end up. Read the array; do not change it."""
    if not 0 <= number < view.table.meld_count:
        raise IndexError("there is no such meld")
    return view.table.cards[number, : view.table.melds[number].length]


@kernel
def layoffs(view: ViewStruct) -> Cards:
    """The cards that fit the table as it stands."""
    return table.layoffs(view.rules, view.table)


@kernel
def loose(view: ViewStruct) -> Cards:
    """The cards of which a copy is left over when the hand is arranged in melds of its own."""
    return distinct(solver.arrange(view.rules, load(view.hand), scratch(table.TABLE)))


@kernel
def left_by_lay_down(view: ViewStruct) -> int:
    """How many cards `LAY_DOWN` would leave, when it is legal. With one or none, the seat goes out."""
    return multisets.size_of(measures.left_by_lay_down(view, load(view.hand)))


@kernel
def kentucky(view: ViewStruct) -> int:
    """The first legal Kentucky call, or -1."""
    for action in view.legal[: view.legal_count]:
        if view.phase == KENTUCKY_ASKED and action >= KENTUCKY:
            return action
    return -1
