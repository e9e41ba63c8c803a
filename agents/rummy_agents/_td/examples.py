"""The record of a session of training play, and the examples that are written into it.

An example is a position that a move leads to, with a target for each result. A *comparison* is two such positions,
reached from one, whose difference is what matters.
"""

import math
from typing import Any

import numpy as np

from rummy_agents._td.features.table import POSITION, SITUATION
from rummy_agents._td.match_equity import MATCH
from rummy_agents._td.moves import MOVES, RESULTS, UTILITY, expected
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct, struct
from rummy_env._kernel.layout import MAX_PLAYERS, integers
from rummy_env._kernel.rng import RNG

EXAMPLES = 4_096  # a session ends with the hand that passes so many positions
ROOM = 2 * EXAMPLES

EXAMPLE = struct(
    features=(np.float32, SITUATION + POSITION),  # the network's inputs come first
    targets=(np.float32, RESULTS),  # NaN teaches nothing
    weight=np.float32,  # of its error or, in a comparison, of that in the difference
    chosen=(np.float32, RESULTS),  # what the network expected from the move made,
    best=(np.float32, RESULTS),  # and from its best move
    head=np.int32,
    seat=np.int32,  # who moved, or NOBODY once the targets are known
)

SESSION = np.dtype(
    [
        ("rng", RNG),
        ("temperature", np.float64),  # points of noise in the choice of a move
        ("trace", np.float64),  # λ: how far a target rests on what happened next, and not on what was expected
        ("mirror", np.float64),  # the share of games in which the learner has every seat
        ("compare", np.float64),  # the share of its decisions at which two moves are compared
        *integers("games hands examples comparisons hand_start belief_examples in_play is_mirror"),
        *integers("is_driven"),  # whether an opponent that is not compiled sits in this game
        *integers("is_late"),  # whether this hand is the first of a match taken up late
        *integers("explorer"),  # the seat that explores in this hand, or NOBODY
        *integers("forgets"),  # whether it sees each position as if it were typed, with no history
        ("blunders", np.float64),  # the share of its moves that are random
        ("weight", np.float64),  # of this hand's examples
        ("seating", np.int64, (MAX_PLAYERS,)),  # each seat's index in the handles, or CALLER for the learner
        ("matches", MATCH, (MAX_PLAYERS,)),
        ("points", np.float64),
        ("moves", MOVES),
        ("replies", MOVES, (2,)),  # for the play that follows each of two compared moves
        *integers("asked"),  # the opponent that is moving there, or NOBODY
        ("singles", EXAMPLE, (ROOM,)),
        ("pairs", EXAMPLE, (ROOM,)),  # each comparison's two positions in turn
    ],
    align=True,
)


@kernel
def write_example(params: Any, session: Any, moves: Any, move: int, best: int, example: Struct) -> None:
    for feature in range(params.situation):
        example.features[feature] = moves.situation[feature]
    for feature in range(POSITION):
        example.features[params.situation + feature] = moves.features[moves.leads_to[move], feature]
    example.head, example.weight = moves.heads[move], session.weight
    for result in range(RESULTS):
        example.chosen[result], example.best[result] = expected(moves, move, result), expected(moves, best, result)


@kernel
def set_target(session: Any, example: Struct, result: int, points: float) -> None:
    """The utility is learnt from every opponent. The other results describe play among equals, where there is any."""
    is_taught = result == UTILITY or session.is_mirror or not session.mirror
    example.targets[result] = points / session.moves.scale if is_taught else math.nan
