"""How far a hand is from a goal, for each card that it could throw, gathered over its *ways* to get there.

A way keeps some of the hand's cards, and leaves the others *spare*. Its *distance* is the number of cards that must
still come, and its *outs* are the cards that would bring it one nearer.
"""

import numpy as np

from rummy_env._kernel.cards import Cards, each
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct, struct

FAR = 99
WHOLE = 62  # in place of a card: the hand as it is, with no discard

# For each card, over the ways that leave it spare: the least distance, and the outs and summed weights of the ways at
# that distance. `further` is the weight of those that are one further.
_BEST = struct(distance=np.int64, outs=np.int64, weight=np.float64, further=np.float64)
WAYS = struct(least=np.int64, discards=np.int64, without=(_BEST, 64))


@kernel
def forget_ways(ways: Struct, cards: Cards) -> None:
    ways.least = ways.without[WHOLE].distance = FAR
    for card in each(cards):
        ways.without[card].distance = FAR


@kernel
def note_way(ways: Struct, card: int, distance: int, outs: Cards, weight: float) -> None:
    best = ways.without[card]
    ways.least = min(ways.least, distance)
    if distance < best.distance:
        best.further = best.weight if distance + 1 == best.distance else 0.0
        best.distance, best.outs, best.weight = distance, outs, weight
    elif distance == best.distance:
        best.outs |= outs
        best.weight += weight
    elif distance == best.distance + 1:
        best.further += weight
