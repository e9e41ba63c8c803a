"""A hand's log as bytes. Result folders store these, so neither they nor a log entry's bits may change.

A move that all families share (a draw, take, pass or discard) is one byte, its action id. Any other entry, such as a
knock or a card put on the table, is kept whole: `ENTRY_BYTES` bytes of seven bits, lowest first, marked by `WHOLE`.
"""

import numpy as np

from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import FAMILY_ACTIONS, ViewStruct, read_event

ENTRY_BYTES, BITS, WHOLE = 5, 7, 128


@kernel
def append_moves(view: ViewStruct, packed: np.ndarray, starts: np.ndarray, hand: int) -> bool:
    """Write a hand's moves from `starts[hand]`, and set the next start; or return False if they may not fit."""
    at = np.int64(starts[hand])
    if at + ENTRY_BYTES * view.log_size > len(packed):
        return False
    for number in range(view.log_size):
        entry = view.log[np.uint64(number)]  # an unsigned index is not checked for counting from the end
        _, action, _, _ = read_event(entry)
        if action < FAMILY_ACTIONS:
            packed[np.uint64(at)] = action
            at += 1
        else:
            for part in range(ENTRY_BYTES):
                packed[np.uint64(at + part)] = WHOLE | (entry >> BITS * part)
            at += ENTRY_BYTES
    starts[hand + 1] = at
    return True


@kernel
def doubled(packed: np.ndarray) -> np.ndarray:
    """A copy with more room."""
    longer = np.empty(2 * len(packed) + 1, np.uint8)
    for place in range(len(packed)):
        longer[place] = packed[place]
    return longer
