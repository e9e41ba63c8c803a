"""`greedy`: the least deadwood now."""

from typing import Any

from rummy_agents._games.knocking.knock_rules import knocking_policy, wants_to_knock
from rummy_env._games.knocking.kernel.deadwood import best_discards, deadwood, value_of
from rummy_env._games.knocking.kernel.state import BIG_GIN, DISCARDING, DRAWING, knock
from rummy_env._kernel.cards import Card, Cards, has, highest_ranked, including, meldable, without
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import DRAW, PASS, TAKE, ViewStruct, discard, top_of_pile
from rummy_env._kernel.rng import Rng


@kernel
def improves(hand: Cards, card: Card) -> bool:
    """Whether taking `card` puts it in a meld and, after the best discard, lowers the deadwood."""
    taken = including(hand, card)
    if not has(meldable(taken), card):
        return False
    best, left = best_discards(taken, hand)
    return left < deadwood(hand) and left < deadwood(without(hand, highest_ranked(best))) + value_of(card)


@kernel
def may_take(view: ViewStruct) -> bool:
    return view.legal_count > 1


@kernel
def leave_it(view: ViewStruct) -> int:
    """The move that is not taking the discard."""
    return DRAW if view.phase == DRAWING else PASS


@kernel
def has_big_gin(view: ViewStruct) -> bool:
    return view.legal[view.legal_count - 1] == BIG_GIN


@kernel
def play(view: ViewStruct, params: Any, memory: Any, rng: Rng) -> int:
    if view.phase != DISCARDING:
        return TAKE if may_take(view) and improves(view.hand, top_of_pile(view)) else leave_it(view)
    if has_big_gin(view):
        return BIG_GIN
    best, left = best_discards(view.hand, view.discardable)
    card = highest_ranked(best)
    return knock(card) if wants_to_knock(view, params, card, left) else discard(card)


GREEDY = knocking_policy(play)
