"""The knocking family's records, phases and action ids."""

import numpy as np

from rummy_env._games.knocking.presets import KERNEL_OPTIONS
from rummy_env._kernel.cards import Card, index_of
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import FAMILY_ACTIONS, integers, per_seat, records
from rummy_env._rules.limits import MAX_HELD_KNOCKING, MAX_TURN_LIMIT

MOST_PLAYERS = 5
NO_LIMIT = 999

KNOCK = FAMILY_ACTIONS
BIG_GIN = KNOCK + 52
ACTIONS = BIG_GIN + 1

PHASES = ("offer", "draw", "discard", "take-or-pass")
OFFERING, DRAWING, DISCARDING, STOCK_EMPTY = range(len(PHASES))

HABITS = (
    "showdowns",
    "gins",
    "knocks",  # with deadwood
    "late_knocks",  # those after the early turns
    "knock_deadwood",
    "waits",  # showdowns that found it within the knock limit, where it had chosen to play on
    "deadwood_caught",  # with which other players' knocks found it
    "idle_takes",  # cards that it took from the pile, and then threw away or never melded
    "early_discards",
    "early_discard_value",
    "early_echoes",  # early discards of a rank that another player had thrown
)

VIEW, STATE = records(
    family="knocking",
    rules=[*KERNEL_OPTIONS, *integers("is_gin pack_cards")],  # the pack as a mask
    view=[
        *integers("hand discardable knockable"),  # private masks
        *integers("knock_limit"),  # this hand's
        *integers("doubled"),  # whether this hand's payments are
        *integers("passes"),  # on the card now on top
        *integers("piled"),  # the pile as a mask
        *per_seat("known", np.int64),  # taken from the pile and still held, or shown down
        ("habits", np.int32, (MOST_PLAYERS, len(HABITS))),  # totals over the match so far
    ],
    state=per_seat("hands", np.int64),
    pack=52,
    actions=ACTIONS,
    legal=2 * MAX_HELD_KNOCKING + 1,
    # At worst a turn is a take, a discard, and a pass by all but two players.
    log=(MAX_TURN_LIMIT * MOST_PLAYERS + 1) * MOST_PLAYERS,
    draws=52,
)


@kernel
def knock(card: Card) -> int:
    """The action that knocks, discarding `card`."""
    return KNOCK + index_of(card)
