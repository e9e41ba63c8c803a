"""The luck network, from an outcome in its situation to its worth for each seat.

What a card is worth depends on who plays it. So a worth is a few *terms*: the first is for sound play in general, and
the others are the ways in which styles of play differ from that. Each term of a hand's luck has mean zero.
"""

from typing import Any

import numpy as np

from rummy_agents._core.nn.forward import forward, weights_of
from rummy_env._kernel.compiler.jit import kernel
from rummy_experiments._luck.events import seat_block

TERMS = 8  # the network's outputs are by the seat's distance from the drawer, and then by term


@kernel
def sum_luck(network: Any, events: Any, players: int) -> np.ndarray:
    """Each seat's terms of luck in points: the worth of every outcome, times its surprise.

    The last layer is linear, so it is applied once to each drawer's sum.
    """
    last = weights_of(network, network.depth - 1)
    pooled, terms = np.zeros((players, len(last)), np.float32), np.zeros((players, TERMS))
    most = 0
    for event in range(events.count):
        most = max(most, events.starts[event + 1] - events.starts[event])
    units = np.ones((most, len(last)), np.float32)  # the spare column stays at 1, for the biases
    for event in range(events.count):
        first, stop, situation = events.starts[event], events.starts[event + 1], events.situations[event]
        forward(network, (0, network.depth - 1), situation[: seat_block(players)], events.outcomes[first:stop], units)
        for row in range(stop - first):
            surprise, sums = events.surprises[first + row], pooled[events.seats[event]]
            for unit in range(len(last)):
                sums[unit] += surprise * units[row, unit]
    for seat in range(players):
        for offset in range(players):
            for unit in range(len(last)):
                for term in range(TERMS):
                    terms[(seat + offset) % players, term] += pooled[seat, unit] * last[unit, offset * TERMS + term]
    return terms
