"""Finding the melds, whole or with gaps, that some of a hand's cards could be part of.

A shape is the pattern of the held cards in such a meld. For example, `1101` is a run of four that lacks its third card.
No shape is longer than five cards, because a longer run can be split. Shifting a shape's mask to a start gives cards.

Both solvers search depth first, and choose one meld at each level. They try the shapes in one order, fullest first,
so no choice of melds is seen twice, and the shape being tried limits what all the later ones can add.
"""

from itertools import combinations

import numpy as np

from rummy_env._kernel.cards import (
    ACES,
    JOKER,
    LANE,
    RANKS,
    Card,
    Cards,
    cards_at,
    count,
    lowest,
    only,
    places_of,
    rank_of,
)
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct, struct
from rummy_env._kernel.multisets import Multiset
from rummy_env._rules.limits import MAX_HELD_INDIAN

SHORTEST = 3
LONGEST = 5
HIGH_ACE = RANKS  # the bit above the king, in each suit's lane
NOT_A_RUN = 99  # stands for the number of cards that a set is from being a pure run


def _shapes() -> list[tuple[int, int, bool]]:
    """The mask and the meld's length of each shape, and whether it is a run. A lone card is always taken for a run."""
    runs = [(mask, max(mask.bit_length(), SHORTEST), True) for mask in range(1, 1 << LONGEST, 2)]
    suits = [chosen for size in (2, 3, 4) for chosen in combinations(range(4), size)]
    sets = [(sum(1 << 16 * suit for suit in chosen), max(len(chosen), SHORTEST), False) for chosen in suits]
    return sorted(runs + sets, key=lambda shape: (-shape[0].bit_count() / shape[1], not shape[2], -shape[1]))


_SHAPES = _shapes()
SHAPE_COUNT = len(_SHAPES)
MASK = np.array([mask for mask, _, _ in _SHAPES])
LENGTH = np.array([length for _, length, _ in _SHAPES])
HELD = np.array([mask.bit_count() for mask, _, _ in _SHAPES])
FROM_PURE = np.array([length - mask.bit_count() if is_run else NOT_A_RUN for mask, length, is_run in _SHAPES])
# For 0 to 3 cards: the shapes, as bits, that are at most so many cards from being a pure run.
NEARLY_PURE = np.array([sum(1 << int(shape) for shape in np.flatnonzero(most >= FROM_PURE)) for most in range(4)])

_STARTS = np.array([ACES * (2 ** (15 - mask.bit_length()) - 1) if is_run else LANE for mask, _, is_run in _SHAPES])
_OFFSETS = np.array([np.resize([bit for bit in range(64) if mask >> bit & 1], LONGEST) for mask, _, _ in _SHAPES])

# The card values have four binary digits. For each digit, these are the cards whose value has it.
_VALUES = [10, *range(2, 11), 10, 10, 10]
_ONES, _TWOS, _FOURS, _EIGHTS = (
    ACES * sum(1 << rank for rank, value in enumerate(_VALUES) if value >> digit & 1) for digit in range(4)
)
MAX_VALUE = max(_VALUES)

LEVEL = struct(
    once=np.int64,  # the cards that are not wild and in no meld yet
    twice=np.int64,
    runs=np.int64,  # among the melds chosen so far
    from_pure=np.int64,  # the fewest cards that any of those runs needs in order to be pure
    budget=np.int64,  # what further melds may use up: wild cards, or places in the hand
    cost=np.int64,  # what the solver minimises
    shapes=np.int64,  # those still to be tried at this level, as bits
    shape=np.int64,  # the one being tried
    starts=np.int64,  # where it has yet to be tried
    meld=np.int64,  # the shape's mask at the start being tried; an ace may be at HIGH_ACE
)
MOST_MELDS = MAX_HELD_INDIAN // SHORTEST
STACK = struct(levels=(LEVEL, MOST_MELDS + 1))


@kernel
def wild_cards_for(cut: Card) -> Cards:
    """The cut card's rank, or aces if it is a printed joker, and the printed joker."""
    return ACES << (0 if cut == JOKER else rank_of(cut)) | only(JOKER)


@kernel
def wilds_in(wild_cards: Cards, hand: Multiset) -> int:
    return count(hand.once & wild_cards) + count(hand.twice & wild_cards) + hand.jokers


@kernel
def value(cards: Cards) -> int:
    """What some cards count, if none is wild."""
    return count(cards & _ONES) + 2 * count(cards & _TWOS) + 4 * count(cards & _FOURS) + 8 * count(cards & _EIGHTS)


@kernel
def has_pure_run(hand: Multiset) -> bool:
    places = places_of(hand.once)
    return places & places >> 1 & places >> 2 != 0


@kernel
def _starts_of(shape: int, places: int) -> int:
    starts = _STARTS[shape]
    for card in range(LONGEST):
        starts &= places >> _OFFSETS[shape, card]
    return starts


@kernel
def _starts_left(level: Struct, shape: int, wild_rank: Cards) -> int:
    """Where a shape fits the cards that are in no meld yet. Only a run gains by a wild card that stands for itself."""
    return _starts_of(shape, level.once if FROM_PURE[shape] == NOT_A_RUN else places_of(level.once | wild_rank))


@kernel
def begin(level: Struct, wild_cards: Cards, hand: Multiset, budget: int, cost: int) -> None:
    """Make `level` the root of a search."""
    level.once, level.twice = hand.once & ~wild_cards, hand.twice & ~wild_cards
    level.runs, level.from_pure, level.budget, level.cost = 0, NOT_A_RUN, budget, cost
    places, shapes = places_of(hand.once), 0
    for shape in range(SHAPE_COUNT):
        shapes |= (_starts_of(shape, places) != 0) << shape
    level.shapes, level.shape, level.starts = shapes, 0, 0


@kernel
def next_shape(level: Struct, wild_rank: Cards) -> None:
    """Move on to the next shape. `wild_rank` is the held cards of the wild rank, which may stand for themselves."""
    level.shape = lowest(level.shapes)
    level.shapes &= level.shapes - 1
    level.starts = _starts_left(level, level.shape, wild_rank)


@kernel
def may_become_pure(level: Struct, within: int) -> bool:
    """Whether some run that is chosen, or still to be tried, is at most so many cards from being pure."""
    return level.from_pure <= within or (level.shapes | 1 << level.shape) & NEARLY_PURE[min(within, 3)] != 0


@kernel
def choose_meld(level: Struct, below: Struct, wild_rank: Cards) -> Cards:
    """Take the shape at its next start, and ready the level below. Return the meld's cards that are not wild."""
    shape, starts = level.shape, level.starts
    level.meld, level.starts = MASK[shape] << lowest(starts), starts & starts - 1
    cards = cards_at(level.meld) & level.once
    below.once, below.twice = level.once & ~cards | level.twice & cards, level.twice & ~cards
    below.runs, below.from_pure = level.runs + (FROM_PURE[shape] != NOT_A_RUN), min(level.from_pure, FROM_PURE[shape])
    below.shapes, below.shape = level.shapes, shape
    below.starts = starts & _starts_left(below, shape, wild_rank)
    return cards
