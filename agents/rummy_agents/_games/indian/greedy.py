"""`greedy` in Indian Rummy: keep the fewest cards to replace, throw the dearest of the rest, and never drop."""

from typing import Any

from rummy_agents._core.policy import Policy
from rummy_env._games.indian.kernel.distance import SURVEY, distance, is_within, search
from rummy_env._games.indian.kernel.melds import value
from rummy_env._games.indian.kernel.state import DRAWING, declare
from rummy_env._games.indian.kernel.turn import may_take
from rummy_env._games.indian.measures import dearest
from rummy_env._kernel.cards import Card, each, lowest, only
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import scratch
from rummy_env._kernel.layout import DRAW, TAKE, ViewStruct, discard, top_of_pile
from rummy_env._kernel.multisets import load, minus, plus
from rummy_env._kernel.rng import Rng


@kernel
def helps(view: ViewStruct, to_replace: int) -> bool:
    """Whether the top discard may be taken, and would lower the hand's distance, which is `to_replace`."""
    taken = plus(load(view.hand), top_of_pile(view))
    return may_take(view) and is_within(view.wild_cards, taken, view.rules.hand_size, to_replace - 1)


@kernel
def least_missed(view: ViewStruct) -> Card:
    """The discard that leaves the least distance, found by trying each. Of equals, it is the dearest."""
    best, least = lowest(view.discardable), 1 << 30
    for card in each(view.discardable):
        harm = 100 * distance(view.wild_cards, minus(load(view.hand), card), view.rules.hand_size)
        harm -= value(only(card) & ~view.wild_cards)
        if harm < least:
            best, least = card, harm
    return best


@kernel
def play(view: ViewStruct, params: Any, memory: Any, rng: Rng) -> int:
    hand, size = load(view.hand), view.rules.hand_size
    if view.phase == DRAWING:
        return TAKE if helps(view, distance(view.wild_cards, hand, size)) else DRAW
    if view.declarable:
        return declare(lowest(view.declarable))
    found = scratch(SURVEY)
    search(view.wild_cards, hand, size, size, False, found)
    spare = found.spare & view.discardable
    return discard(dearest(spare) if spare else least_missed(view))


GREEDY = Policy(play, games=("indian",), microseconds=20)
