"""The compiled loop in which opponents move. `handles` has one for each of (agent, table, seat)."""

import numpy as np

from rummy_agents._core.function_pointers import decide, refresh, stream_key
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import NOBODY, allows
from rummy_env._kernel.play import step

LEARNER = -1  # in a seating
NOT_COMPILED = 0  # as a slot's code


@kernel
def refresh_handles(states: np.ndarray, rows: np.ndarray, seatings: np.ndarray, handles: np.ndarray, key: int) -> None:
    """Ready the opponents for the hands that have just been dealt."""
    for row in rows:
        state = states[row]
        for seat, agent in enumerate(seatings[row]):
            if agent != LEARNER:
                refresh(handles[agent, row, seat], stream_key(key, state.match, state.deal_number, seat))


@kernel
def play_on(states: np.ndarray, rows: np.ndarray, seatings: np.ndarray, handles: np.ndarray, last: np.ndarray) -> bool:
    """Play until the hand ends or someone who is not compiled is to move.

    False is for an illegal move. `last` holds the row in play and its latest action, even if an agent raises.
    """
    for row in rows:
        state, last[0] = states[row], row
        view = state.live_view
        while view.mover != NOBODY:
            agent = seatings[row, view.mover]
            if agent == LEARNER or handles[agent, row, view.mover].code == NOT_COMPILED:
                break
            last[1] = decide(handles[agent, row, view.mover], view)
            if not allows(view, last[1]):
                return False
            step(state, last[1])
    return True
