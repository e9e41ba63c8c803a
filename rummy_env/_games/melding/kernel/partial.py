"""Laying down only a part: `lay-down`, with some cards kept out of the solver's sight.

This move has no place among the action ids. Its number is `LAY_DOWN` with a bit above the id for each card kept.
"""

import numpy as np

from rummy_env._games.melding.kernel.actions import LAY_DOWN
from rummy_env._games.melding.kernel.hands import play_step
from rummy_env._games.melding.kernel.legal import ask
from rummy_env._games.melding.kernel.solver import STEPS, best_turn
from rummy_env._kernel.cards import NO_CARDS, Cards, card_of, each, including, index_of
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import scratch
from rummy_env._kernel.layout import State, allows
from rummy_env._kernel.multisets import Multiset, distinct, load, minus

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


@kernel
def try_unlisted(state: State, action: int) -> bool:
    view, kept, plan = state.live_view, kept_by(action), scratch(STEPS)
    hand = load(view.hand)
    if not kept or kept & ~distinct(hand) or not view.discardable or not allows(view, LAY_DOWN):
        return False
    best_turn(view.rules, view.table, view.requirements[view.mover], without_kept(hand, kept), plan)
    for at in range(plan.length):
        play_step(state, plan.steps[at])
    if plan.length:
        view.decisions += 1
        ask(state, False)
    return plan.length > 0


@kernel
def try_keeping(states: np.ndarray, kept: Cards) -> bool:
    """The move as Python makes it."""
    return try_unlisted(states[0], lay_down_keeping(kept))
