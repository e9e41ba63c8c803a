"""The one compiled play loop. Simulations, studies, environments and self-play all run their hands through it.

The loop pauses at any seat that has no compiled policy. That pause is the hook: the caller makes the move itself,
in compiled code or in Python, and calls the loop again.
"""

import numpy as np

from rummy_agents._core.function_pointers import decide
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.family import try_unlisted
from rummy_env._kernel.layout import NOBODY, State, allows
from rummy_env._kernel.play import step

CALLER = -1  # in a seating: the caller moves for this seat
HAND_OVER, PAUSED, ILLEGAL_MOVE = range(3)  # why `play_hand` returned


@kernel
def make_move(state: State, action: int) -> bool:
    """Make a compiled agent's move if it is legal, and say whether it was."""
    if not allows(state.live_view, action):
        return try_unlisted(state, action)
    step(state, action)
    return True


@kernel
def play_hand(state: State, handles: np.ndarray, seating: np.ndarray) -> tuple[int, int]:
    """Play on until the hand ends, a move is illegal, or a seat with no compiled policy is to move.

    Args:
        handles: the policies, in a flat array. A handle whose `code` is 0 has no compiled policy.
        seating: for each seat, its index in `handles`, or CALLER.

    Returns:
        Why it stopped, and the action that was refused (0 unless the reason is ILLEGAL_MOVE). After an illegal move
        or an exception, the seat at fault is still to move.
    """
    view = state.live_view
    while view.mover != NOBODY:
        index = seating[view.mover]
        if index == CALLER or not handles[index].code:
            return PAUSED, 0
        action = decide(handles[index], view)
        if not make_move(state, action):
            return ILLEGAL_MOVE, action
    return HAND_OVER, 0
