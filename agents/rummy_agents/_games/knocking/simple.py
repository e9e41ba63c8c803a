"""`simple`: plays as Todd Neller's baseline for the EAAI-21 Gin Rummy challenge does."""

from typing import Any

import numpy as np

from rummy_agents._games.knocking.greedy import has_big_gin, leave_it, may_take
from rummy_agents._games.knocking.knock_rules import knocking_policy, wants_to_knock
from rummy_env._games.knocking.kernel.deadwood import best_discards
from rummy_env._games.knocking.kernel.state import BIG_GIN, DISCARDING, knock
from rummy_env._kernel.cards import has, including, meldable, without
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import TAKE, ViewStruct, discard, top_of_pile
from rummy_env._kernel.rng import Rng, any_of

# For each card, the cards that it has been exchanged with in this hand. No exchange is made twice.
MEMORY = np.dtype([("exchanged", np.int64, (64,))])


@kernel
def play(view: ViewStruct, params: Any, memory: Any, rng: Rng) -> int:
    if view.phase != DISCARDING:
        top = top_of_pile(view)
        return TAKE if may_take(view) and has(meldable(including(view.hand, top)), top) else leave_it(view)
    if has_big_gin(view):
        return BIG_GIN
    allowed = without(view.hand, view.drawn) if view.taken == view.drawn else view.hand
    fresh = allowed & ~memory.exchanged[view.drawn]
    best, left = best_discards(view.hand, fresh if fresh else allowed)
    card = any_of(rng, best)
    memory.exchanged[view.drawn] = including(memory.exchanged[view.drawn], card)
    memory.exchanged[card] = including(memory.exchanged[card], view.drawn)
    return knock(card) if wants_to_knock(view, params, card, left) else discard(card)


SIMPLE = knocking_policy(play, memory=MEMORY)
