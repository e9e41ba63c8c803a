"""A hand's chance events, as the luck network reads them."""

import numpy as np

from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import DRAW, MAX_PLAYERS, NOBODY, State, ViewStruct, integers, read_event
from rummy_env._kernel.play import step

# An event has a *situation*: features of the table, and then of each seat, starting with the one that gets the card.
# Each way in which it could turn out is an *outcome*, with features of its own.
TABLE_FEATURES, SEAT_FEATURES, OUTCOME_FEATURES = 16, 20, 32
SITUATION_FEATURES = TABLE_FEATURES + MAX_PLAYERS * SEAT_FEATURES

MAX_EVENTS = 126  # later draws of a longer hand are left uncorrected, which adds no bias
MAX_OUTCOMES = 54 * MAX_EVENTS

EVENTS = np.dtype(
    [
        *integers("count"),
        ("seats", np.int64, (MAX_EVENTS,)),
        ("starts", np.int64, (MAX_EVENTS + 1,)),  # each event's first outcome, and then the number of outcomes
        ("situations", np.float32, (MAX_EVENTS, SITUATION_FEATURES)),
        ("outcomes", np.float32, (MAX_OUTCOMES, OUTCOME_FEATURES)),
        ("surprises", np.float32, (MAX_OUTCOMES,)),  # 1 if the outcome came about and else 0, less its probability
        ("notes", np.int64, (8,)),  # what a family works out once for all the outcomes of an event
    ],
    align=True,
)


@kernel
def flag(condition: bool) -> float:
    return 1.0 if condition else 0.0


@kernel
def seat_block(offset: int) -> int:
    """Where a situation has the features of the seat that is so many places to the left of the one that draws."""
    return TABLE_FEATURES + offset * SEAT_FEATURES


@kernel
def redo_step(state: State, entry: int) -> None:
    """`redo`, for a family that logs each move by its action id."""
    step(state, read_event(entry)[1])


@kernel
def mover_draws(view: ViewStruct, action: int) -> int:
    """`drawer`, for a family in which only the mover ever draws."""
    return view.mover if action == DRAW else NOBODY
