"""The luck network: two hidden layers, from an outcome in its situation to its worth for each seat.

What a card is worth depends on who plays it. So a worth is a few *terms*: the first is for sound play in general, and
the others are the ways in which styles of play differ from that. Each term of a hand's luck has mean zero.
"""

from typing import Any

import numpy as np

from rummy_agents._core.nn import TILE_ROWS, linear_product, rectified_product
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import MAX_PLAYERS
from rummy_experiments._luck.events import MAX_EVENTS, MAX_OUTCOMES, OUTCOME_FEATURES, SITUATION_FEATURES, seat_block

TERMS = 8
FIRST, SECOND = 96, 32

# `situation` and `outcome` together are the first layer. A layer with a bias has it as its last row.
NETWORK = np.dtype(
    [
        ("situation", np.float32, (SITUATION_FEATURES + 1, FIRST)),
        ("outcome", np.float32, (OUTCOME_FEATURES, FIRST)),
        ("second", np.float32, (FIRST + 1, SECOND)),
        ("last", np.float32, (SECOND, MAX_PLAYERS * TERMS)),  # by the seat's distance from the drawer, then by term
    ]
)
ACTIVITY = np.dtype(
    [
        ("situations", np.float32, (MAX_EVENTS, FIRST)),
        ("first", np.float32, (MAX_OUTCOMES + TILE_ROWS, FIRST)),
        ("second", np.float32, (MAX_OUTCOMES + TILE_ROWS, SECOND)),
        ("by_drawer", np.float32, (MAX_PLAYERS, SECOND)),
        ("terms", np.float64, (MAX_PLAYERS, TERMS)),
    ],
    align=True,
)


@kernel
def sum_luck(network: Any, events: Any, players: int, activity: Any) -> None:
    """Set `activity.terms` to each seat's luck in points, over all the events."""
    inputs = (0, 0, seat_block(players), SITUATION_FEATURES)
    linear_product(
        events.situations, network.situation, network.situation, activity.situations, (0, events.count), inputs
    )
    activity.by_drawer[:] = 0
    for event in range(events.count):
        rows, pooled = (events.starts[event], events.starts[event + 1]), activity.by_drawer[events.seats[event]]
        inputs = (0, 0, OUTCOME_FEATURES, event)
        rectified_product(events.outcomes, network.outcome, activity.situations, activity.first, rows, inputs)
        rectified_product(activity.first, network.second, network.second, activity.second, rows, (0, 0, FIRST, FIRST))
        for row in range(*rows):
            surprise = events.surprises[row]
            for unit in range(SECOND):
                pooled[unit] += surprise * activity.second[row, unit]
    activity.terms[:] = 0
    for seat in range(players):
        for offset in range(players):
            for unit in range(SECOND):
                for term in range(TERMS):
                    weight = network.last[unit, offset * TERMS + term]
                    activity.terms[(seat + offset) % players, term] += activity.by_drawer[seat, unit] * weight
