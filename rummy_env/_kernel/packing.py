"""A hand's log as bytes. Result folders store these, so neither they nor a log entry's bits may change.

A move that all families share (a draw, take, pass or discard) is one byte, its action id. Any other entry, such as a
knock or a card put on the table, is kept whole: `ENTRY_BYTES` bytes of seven bits, lowest first, marked by `WHOLE`.
"""

import numpy as np

from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import FAMILY_ACTIONS, ViewStruct, read_event

ENTRY_BYTES, BITS, WHOLE = 5, 7, 128


@kernel
def _with_room(packed: np.ndarray, used: int, more: int) -> np.ndarray:
    if used + more <= len(packed):
        return packed
    longer = np.empty(2 * (used + more), np.uint8)
    for place in range(used):
        longer[place] = packed[place]
    return longer


@kernel
def append_moves(view: ViewStruct, packed: np.ndarray, starts: np.ndarray, hand: int) -> np.ndarray:
    """Write a hand's moves from `starts[hand]`, and set the next start. Returns `packed`, or else a longer copy."""
    at = np.int64(starts[hand])
    room = _with_room(packed, at, ENTRY_BYTES * view.log_size)
    for number in range(view.log_size):
        entry = view.log[number]
        _, action, _, _ = read_event(entry)
        if action < FAMILY_ACTIONS:
            room[np.uint64(at)] = action  # an unsigned index is not checked for counting from the end
            at += 1
        else:
            for part in range(ENTRY_BYTES):
                room[at + part] = WHOLE | (entry >> BITS * part)
            at += ENTRY_BYTES
    starts[hand + 1] = at
    return room
