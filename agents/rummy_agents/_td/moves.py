"""The moves that the learner weighs, each with a description of the position that it leads to."""

from typing import Any

import numpy as np

from rummy_agents._beliefs.model import BELIEFS
from rummy_agents._core.nn import TILE_ROWS
from rummy_env._kernel.cards import Cards, each
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import integers

VERSION = 1  # of the descriptions and the beliefs' clues: weights fit only the version that they were trained on
FEATURES = 112
HIDDEN = (96, 32)
HEADS = 4
POINTS = 25.0  # for each unit of the network's output

# A description has a value for each head.
PLAYING_ON, ENDING, DRAWING, WAITING = range(HEADS)

NO_MOVE = -1

_MOST_POSITIONS = 18 * TILE_ROWS  # a full hand's discards, with and without laying down
_MOST_MOVES = 128

MOVES = np.dtype(
    [
        *integers("count positions"),
        ("actions", np.int64, (_MOST_MOVES,)),  # one action may be there several times, and is worth the best
        ("described_by", np.int64, (_MOST_MOVES,)),
        ("heads", np.int64, (_MOST_MOVES,)),
        # A move is provisional if its description is of a later move in the same turn, which is chosen afresh.
        ("provisional", np.int8, (_MOST_MOVES,)),
        ("values", np.float64, (_MOST_MOVES,)),
        ("features", np.float32, (_MOST_POSITIONS, FEATURES)),
        ("outputs", np.float32, (_MOST_POSITIONS, HEADS)),
        ("first", np.float32, (_MOST_POSITIONS, HIDDEN[0])),
        ("second", np.float32, (_MOST_POSITIONS, HIDDEN[1])),
        ("beliefs", BELIEFS),
        ("chances", np.float32, (64,)),  # of drawing each card next
        ("situation", np.float32, (FEATURES,)),  # the part of a description that all the moves share
    ],
    align=True,
)


@kernel
def begin_moves(moves: Any) -> None:
    """Start an empty list, once the beliefs are in place."""
    moves.count = moves.positions = 0
    beliefs, stock = moves.beliefs, 1e-6
    for card in range(64):
        stock += beliefs.in_stock[card] * beliefs.copies[card]
    for card in range(64):
        moves.chances[card] = beliefs.in_stock[card] * beliefs.copies[card] / stock
    for feature in range(FEATURES):
        moves.situation[feature] = 0


@kernel
def sum_over(numbers: np.ndarray, cards: Cards) -> float:
    total = 0.0
    for card in each(cards):
        total += numbers[card]
    return total


@kernel
def begin_position(moves: Any) -> None:
    """Start another description, from the situation."""
    for feature in range(FEATURES):
        moves.features[moves.positions, feature] = moves.situation[feature]
    moves.positions += 1


@kernel
def write_features(row: np.ndarray, at: int, numbers: tuple[float, ...]) -> int:
    """Write features from `at`, and return the next free place."""
    for number in numbers:
        row[at] = number
        at += 1
    return at


@kernel
def add_move(moves: Any, action: int, head: int, provisional: bool) -> None:
    """A move that leads to the position described last."""
    at = moves.count
    moves.actions[at], moves.described_by[at] = action, moves.positions - 1
    moves.heads[at], moves.provisional[at] = head, provisional
    moves.count += 1
