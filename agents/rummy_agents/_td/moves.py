"""The list of candidate moves at one decision, each with the features of the position that it leads to."""

from typing import Any

import numpy as np

from rummy_agents._beliefs.model import BELIEFS
from rummy_agents._td.features.table import POSITION, SITUATION
from rummy_agents._td.match_equity import MATCH
from rummy_env._kernel.cards import Card
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import struct
from rummy_env._kernel.layout import integers

# The network values a position in four ways, by its *heads*: after a discard, after ending the hand with that discard,
# before drawing from the stock, and while waiting for one's turn.
HEADS = 4
PLAYING_ON, ENDING, DRAWING, WAITING = range(HEADS)
CERTAIN = HEADS  # in place of a head, for the one move, such as a drop, whose score the rules give
# Each head predicts the three results of `match_equity.hand_results`. A network may have only the first.
RESULTS = 3
UTILITY, POINTS, EQUITY_GAIN = range(RESULTS)
OUTPUTS = 16  # an output's number is `HEADS * result + head`, and the spare ones fill a vector

# What `endings` has found of a move. Beside the results it measures the chance of winning the match, and the hand.
CHANCE, HAND_WON, MEASURES = range(RESULTS, RESULTS + 3)
_ENDING = struct(weight=np.float64, bounds=np.int64, **dict.fromkeys(("sums", "least", "most"), (np.float64, MEASURES)))

NO_MOVE = -1
_MOST_POSITIONS = 160  # a full hand's discards, with and without laying down, and a few partial lay-downs
_MOST_MOVES = 256
_MOST_ENDINGS = 32

MOVES = np.dtype(
    [
        *integers("count positions ending_count"),
        *integers("numbers_contracts is_sound situation_inputs"),  # as in the network's `Architecture`
        ("scale", np.float64),  # the points that one unit of output stands for
        ("match", MATCH),
        ("certain_score", np.float64),
        ("actions", np.int64, (_MOST_MOVES,)),  # one action may be there several times, and is worth the best
        ("leads_to", np.int64, (_MOST_MOVES,)),  # the position's row in `features`
        ("heads", np.int64, (_MOST_MOVES,)),
        # A provisional move is valued by the best way to finish the turn after it. That way is then chosen afresh.
        ("provisional", np.int8, (_MOST_MOVES,)),
        ("values", np.float64, (_MOST_MOVES,)),  # the expected utility, in points
        ("priority", np.int8, (_MOST_MOVES,)),  # as in `endings`
        ("ending_of", np.int8, (_MOST_MOVES,)),  # the move's place in `endings`, or NO_MOVE
        ("endings", _ENDING, (_MOST_ENDINGS,)),
        ("discards", np.int64, (_MOST_POSITIONS,)),  # the card thrown to reach each position, or NO_CARD
        ("features", np.float32, (_MOST_POSITIONS, POSITION)),
        ("outputs", np.float32, (_MOST_POSITIONS, OUTPUTS)),
        ("beliefs", BELIEFS),
        ("chances", np.float32, (64,)),  # of drawing each card next
        ("situation", np.float32, (SITUATION,)),
    ],
    align=True,
)


@kernel
def begin_moves(moves: Any) -> None:
    """Start an empty list, once the beliefs are in place."""
    moves.count = moves.positions = moves.ending_count = 0
    beliefs, stock = moves.beliefs, 1e-6
    for card in range(64):
        stock += beliefs.in_stock[card] * beliefs.copies[card]
    for card in range(64):
        moves.chances[card] = beliefs.in_stock[card] * beliefs.copies[card] / stock
    for feature in range(SITUATION):
        moves.situation[feature] = 0


@kernel
def begin_position(moves: Any, thrown: Card) -> None:
    """Start another row of features."""
    for feature in range(POSITION):
        moves.features[moves.positions, feature] = 0
    moves.discards[moves.positions] = thrown
    moves.positions += 1


@kernel
def add_move(moves: Any, action: int, head: int, provisional: bool) -> None:
    """Add a move that leads to the last position."""
    at = moves.count
    moves.actions[at], moves.leads_to[at] = action, moves.positions - 1
    moves.heads[at], moves.provisional[at] = head, provisional
    moves.priority[at], moves.ending_of[at] = 0, NO_MOVE
    moves.count += 1


@kernel
def add_certain_move(moves: Any, action: int, score: float) -> None:
    moves.certain_score = score
    add_move(moves, action, CERTAIN, False)


@kernel
def has_mean(moves: Any, move: int) -> bool:
    """Whether the rules value a move, over its possible outcomes, and not the network."""
    return moves.ending_of[move] != NO_MOVE and moves.endings[moves.ending_of[move]].weight > 0


@kernel
def within_bounds(moves: Any, move: int, measure: int, estimate: float) -> float:
    if moves.ending_of[move] == NO_MOVE:
        return estimate
    ending = moves.endings[moves.ending_of[move]]
    return min(max(estimate, ending.least[measure]), ending.most[measure]) if ending.bounds else estimate


@kernel
def expected(moves: Any, move: int, result: int) -> float:
    """What to expect of one result after a move, in points. Only a move with outcomes has a CHANCE to ask for."""
    if has_mean(moves, move):
        ending = moves.endings[moves.ending_of[move]]
        estimate = ending.sums[result] / ending.weight
    elif moves.heads[move] == CERTAIN or result >= RESULTS:
        estimate = moves.certain_score
    else:
        estimate = moves.scale * moves.outputs[moves.leads_to[move], HEADS * result + moves.heads[move]]
    return within_bounds(moves, move, result, estimate)


@kernel
def best_move(moves: Any, barred_head: int) -> int:
    """The place of the first of the best moves, leaving out those of one head. NO_MOVE bars none."""
    best = NO_MOVE
    for move in range(moves.count):
        if moves.heads[move] != barred_head and (best == NO_MOVE or moves.values[move] > moves.values[best]):
            best = move
    return best
