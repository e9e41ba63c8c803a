"""The exact solver for a hand's distance: the fewest cards to replace, to make it a hand that may be declared.

The search shares the places of a valid hand among melds, which may have gaps. A place that no held card fills needs a
new card. Wild cards fill any gap but those of the pure run, so the distance is the larger of two numbers: the pure
run's gaps, and all the empty places less the wild cards held.

A hand with one card too many, as after a draw, has the distance that its best discard leaves.
"""

import numpy as np

from rummy_env._games.indian.kernel.melds import (
    FROM_PURE,
    HELD,
    HIGH_ACE,
    LENGTH,
    NOT_A_RUN,
    SHORTEST,
    STACK,
    begin,
    choose_meld,
    has_pure_run,
    may_become_pure,
    next_shape,
    wilds_in,
)
from rummy_env._kernel.cards import ACES, NO_CARDS, Cards, cards_at, count, each, highest, lowest, rank_of
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import Struct, scratch, struct
from rummy_env._kernel.multisets import Multiset

# An out is a card that would lower the distance, if it were added to the hand.
SURVEY = struct(
    spare=np.int64,  # the cards, none wild, of which a copy can be discarded without raising the distance
    outs=np.int64,
    outs_without=(np.int64, 64),  # by spare card: the outs that are left once it is discarded
)


@kernel
def _run_fillers(meld: int, length: int) -> Cards:
    """The cards that would join the held cards of a run, without making it longer than `length`."""
    suit_start = lowest(meld) & ~15
    first, last = max(highest(meld) - length + 1, suit_start), min(lowest(meld) + length - 1, suit_start + HIGH_ACE)
    return cards_at((2 << last) - (1 << first)) & ~cards_at(meld)


@kernel
def _set_fillers(meld: int) -> Cards:
    cards = cards_at(meld)
    return ACES << rank_of(lowest(cards)) & ~cards


@kernel
def _outs_of(stack: Struct, melds: int, wild_cards: Cards, distance: int) -> Cards:
    """The outs of the best arrangement that is on the stack."""
    end, outs, nearly_pure = stack.levels[melds], NO_CARDS, 0
    for at in range(melds):
        nearly_pure += FROM_PURE[stack.levels[at].shape] < distance
    for at in range(melds):
        shape, meld = stack.levels[at].shape, stack.levels[at].meld
        if not nearly_pure:  # only progress on the pure run helps
            outs |= _run_fillers(meld, LENGTH[shape]) if FROM_PURE[shape] == distance else NO_CARDS
        elif FROM_PURE[shape] == NOT_A_RUN:
            outs |= _set_fillers(meld) if HELD[shape] < SHORTEST or end.budget else NO_CARDS
        else:
            outs |= wild_cards | _run_fillers(meld, LENGTH[shape] + end.budget)
            if HELD[shape] == 1 and end.runs > 2 and nearly_pure > (FROM_PURE[shape] < distance):
                outs |= _set_fillers(meld)
    return outs if distance else NO_CARDS


@kernel
def _note_outs(found: Struct, loose: Cards, outs: Cards) -> None:
    for card in each(loose):
        found.outs_without[card] = outs | (found.outs_without[card] if found.spare >> card & 1 else NO_CARDS)
    found.spare |= loose
    found.outs |= outs


@linked_kernel
def search(wild_cards: Cards, hand: Multiset, size: int, most: int, find_all: bool, found: Struct) -> int:
    """Return the distance from a valid hand of `size` cards, or `most + 1` if it is more than `most`.

    With `find_all`, `most` must be the distance itself, and all of `found` is filled in. Otherwise only `found.spare`
    is, and from one best arrangement alone.
    """
    stack, wild_rank, depth, best = scratch(STACK), hand.once & wild_cards, 0, most + 1
    begin(stack.levels[0], wild_cards, hand, size, size - wilds_in(wild_cards, hand))
    found.spare = found.outs = NO_CARDS
    while depth >= 0 and most >= 0:
        level = stack.levels[depth]
        length = LENGTH[level.shape]
        if level.budget * HELD[level.shape] < (level.cost - most) * length or not may_become_pure(level, most):
            depth -= 1
        elif level.starts and length <= level.budget:
            below = stack.levels[depth + 1]
            below.budget, below.cost = level.budget - length, level.cost - count(choose_meld(level, below, wild_rank))
            if below.runs + below.budget // SHORTEST < 2:  # three places that are left over can hold a run
                continue
            if max(below.cost, below.from_pure) <= most:
                best = max(below.cost, below.from_pure)
                if find_all:
                    _note_outs(found, below.once, _outs_of(stack, depth + 1, wild_cards, best))
                else:
                    found.spare, most = below.once, best - 1
            depth += below.budget >= SHORTEST
        elif level.shapes:
            next_shape(level, wild_rank)
        else:
            depth -= 1
    return best


@kernel
def distance(wild_cards: Cards, hand: Multiset, size: int) -> int:
    return search(wild_cards, hand, size, size, False, scratch(SURVEY))


@kernel
def is_within(wild_cards: Cards, hand: Multiset, size: int, most: int) -> bool:
    """Whether the distance is at most `most`. This is quicker than finding it."""
    return (most > 0 or has_pure_run(hand)) and search(wild_cards, hand, size, most, False, scratch(SURVEY)) <= most


@kernel
def survey(wild_cards: Cards, hand: Multiset, size: int, found: Struct) -> int:
    """Return the distance, and fill in a `SURVEY`. One call judges all the discards that keep the distance."""
    return search(wild_cards, hand, size, search(wild_cards, hand, size, size, False, found), True, found)
