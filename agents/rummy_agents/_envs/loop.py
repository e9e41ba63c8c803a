"""Moving the compiled opponents at many tables.

`seatings[row, seat]` is the number of the opponent in that seat, or LEARNER. Its policy is
`handles[opponent, row, seat]`.
"""

import numpy as np

from rummy_agents._core.function_pointers import refresh, stream_key
from rummy_agents._core.play_loop import CALLER, ILLEGAL_MOVE, play_hand
from rummy_env._kernel.compiler.intrinsics import borrowed
from rummy_env._kernel.compiler.jit import kernel

LEARNER = CALLER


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
    """In each row, play until the hand ends or a seat with no compiled policy is to move.

    Returns False if a move was illegal. `last` then holds the row and the action; it holds the row if an agent raises.
    """
    _, tables, players = handles.shape
    flat, seating = borrowed(handles.reshape(-1)), np.empty(players, np.int64)
    for row in rows:
        for seat in range(players):
            agent = seatings[row, seat]
            seating[seat] = CALLER if agent == LEARNER else (agent * tables + row) * players + seat
        last[0] = row
        stopped, last[1] = play_hand(states[row], flat, seating)
        if stopped == ILLEGAL_MOVE:
            return False
    return True
