"""The draws that would give a hand gin."""

import numpy as np

from rummy_env._games.knocking.kernel.deadwood import best_discards
from rummy_env._games.knocking.kernel.hidden import unseen_cards
from rummy_env._games.knocking.measures import outs_of
from rummy_env._kernel.cards import Cards, count, each, including, meldable, without
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct

_MOST_UNMELDABLE = 5  # one card can meld four, in the middle of a run, and the fifth is thrown


@kernel
def _making_gin(hand: Cards, unseen: Cards) -> int:
    if count(hand & ~meldable(hand)) > _MOST_UNMELDABLE:
        return 0
    found = 0
    for card in each(outs_of(hand) & unseen):
        found += best_discards(including(hand, card), hand)[1] == 0
    return found


@kernel
def gin_outs(view: ViewStruct) -> int:
    """How many unseen cards would give the seat gin in its next turn. For Gin and Knock Rummy.

    If it has yet to discard, it is taken to make the discard that keeps most.
    """
    unseen, most = unseen_cards(view), 0
    if not view.discardable:
        return _making_gin(view.hand, unseen)
    for card in each(view.discardable):
        most = max(most, _making_gin(without(view.hand, card), unseen))
    return most


@kernel
def gin_outs_in(views: np.ndarray) -> int:
    """`gin_outs` as Python calls it, on a one-element array."""
    return gin_outs(views[0])
