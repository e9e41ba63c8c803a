"""The exact solver for a hand's count: the least value that it can leave outside the melds that the rules accept."""

import numpy as np

from rummy_env._games.indian.kernel.melds import (
    HELD,
    LENGTH,
    MAX_VALUE,
    MOST_MELDS,
    STACK,
    begin,
    choose_meld,
    has_pure_run,
    may_become_pure,
    next_shape,
    value,
    wilds_in,
)
from rummy_env._kernel.cards import Cards, count
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import Struct, scratch, struct
from rummy_env._kernel.multisets import Multiset

# The melds of an arrangement, each as a shape and its shifted mask, and the cards left out that are not wild.
LAYOUT = struct(size=np.int64, shapes=(np.int64, MOST_MELDS), melds=(np.int64, MOST_MELDS), loose=np.int64)


@kernel
def hand_value(wild_cards: Cards, hand: Multiset) -> int:
    """What the cards count with no melds."""
    return value(hand.once & ~wild_cards) + value(hand.twice & ~wild_cards)


@linked_kernel
def arrange(wild_cards: Cards, hand: Multiset, layout: Struct) -> int:
    """Return the count, before the rules cap it, and write an arrangement that has it into `layout`."""
    best = hand_value(wild_cards, hand)
    layout.size, layout.loose = 0, hand.once & ~wild_cards
    if not has_pure_run(hand):
        return best
    stack, wild_rank, depth = scratch(STACK), hand.once & wild_cards, 0
    begin(stack.levels[0], wild_cards, hand, wilds_in(wild_cards, hand), best)
    while depth >= 0 and best:
        level = stack.levels[depth]
        gaps = LENGTH[level.shape] - HELD[level.shape]
        most_saved = MAX_VALUE * level.budget * HELD[level.shape]  # by all further melds, times `gaps`
        if (gaps and most_saved <= (level.cost - best) * gaps) or not may_become_pure(level, 0):
            depth -= 1
        elif level.starts and gaps <= level.budget:
            below = stack.levels[depth + 1]
            cards = choose_meld(level, below, wild_rank)
            below.budget, below.cost = level.budget - LENGTH[level.shape] + count(cards), level.cost - value(cards)
            if below.budget >= 0:
                depth += 1
                if below.cost < best and below.from_pure == 0 and (below.runs >= 2 or depth == 1):
                    best, layout.size, layout.loose = below.cost, depth, below.once
                    for at in range(depth):
                        layout.shapes[at], layout.melds[at] = stack.levels[at].shape, stack.levels[at].meld
        elif level.shapes:
            next_shape(level, wild_rank)
        else:
            depth -= 1
    return best


@kernel
def least_count(wild_cards: Cards, hand: Multiset) -> int:
    """The hand's count, before the rules cap it."""
    return arrange(wild_cards, hand, scratch(LAYOUT))
