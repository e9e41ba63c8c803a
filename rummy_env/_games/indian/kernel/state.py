"""The records, phases and action ids of Indian Rummy."""

import numpy as np

from rummy_env._games.indian.presets import KERNEL_OPTIONS
from rummy_env._kernel.cards import Card, index_of
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.concealed import CONCEALED_FIELDS
from rummy_env._kernel.layout import ENDINGS, FAMILY_ACTIONS, MAX_PLAYERS, integers, per_seat, records
from rummy_env._kernel.multisets import MULTISET
from rummy_env._rules.limits import MAX_HELD_INDIAN, MAX_TURN_LIMIT

DECLARE = FAMILY_ACTIONS
DROP = DECLARE + 53
ACTIONS = DROP + 1

PHASES = ("draw", "discard")
DRAWING, DISCARDING = range(len(PHASES))

DECLARED, DROPPED = range(len(ENDINGS), len(ENDINGS) + 2)  # the endings, in the order of the game's spec

VIEW, STATE = records(
    family="indian",
    rules=KERNEL_OPTIONS,
    view=[
        ("hand", MULTISET),  # private, as are the two masks below
        *integers("discardable declarable"),
        *integers("cut wild_cards"),  # the cut card, and the mask of all that is wild in this hand
        *per_seat("has_drawn dropped", np.int64),  # flags, for this hand; a seat that is out has dropped
        *CONCEALED_FIELDS,
    ],
    state=[("hands", MULTISET, (MAX_PLAYERS,))],
    pack=2 * 52 + 2,
    actions=ACTIONS,
    legal=2 * MAX_HELD_INDIAN,
    log=2 * MAX_TURN_LIMIT * MAX_PLAYERS + 16,  # two entries a turn, and room for the drops and reshuffles
)


@kernel
def declare(card: Card) -> int:
    """The action that declares, discarding `card`."""
    return DECLARE + index_of(card)
