"""Laying down only a part: `lay-down`, with some cards kept out of the solver's sight.

This move has no place among the action ids. Its number is `LAY_DOWN` with a bit above the id for each card kept.
"""

from rummy_env._games.melding.kernel.actions import LAY_DOWN
from rummy_env._kernel.cards import NO_CARDS, Cards, card_of, each, including, index_of
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.multisets import Multiset, minus

ID_BITS = 9
_CARD_BITS = 53


@kernel
def lay_down_keeping(kept: Cards) -> int:
    """The action that lays down all it can while keeping one copy of each of these cards."""
    action = LAY_DOWN
    for card in each(kept):
        action |= 1 << ID_BITS + index_of(card)
    return action


@kernel
def kept_by(action: int) -> Cards:
    """The cards that such an action keeps, or none if it is any other number."""
    kept = NO_CARDS
    if action % (1 << ID_BITS) == LAY_DOWN and action >> ID_BITS + _CARD_BITS == 0:
        for index in each(action >> ID_BITS):
            kept = including(kept, card_of(index))
    return kept


@kernel
def without_kept(hand: Multiset, kept: Cards) -> Multiset:
    for card in each(kept):
        hand = minus(hand, card)
    return hand
