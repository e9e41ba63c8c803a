"""Playing by a value network: describe each move's outcome, rate it, and take the best."""

from typing import Any

import numpy as np

from rummy_agents._beliefs.model import MODEL, believe
from rummy_agents._core.nn import hidden_layer, output_layer
from rummy_agents._td.moves import FEATURES, HEADS, HIDDEN, NO_MOVE, POINTS, begin_moves
from rummy_env._kernel.compiler.dispatch import by_family
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct
from rummy_env._kernel.rng import Rng

LAYERS = ("first", "second", "last")
_WIDTHS = (FEATURES, *HIDDEN, HEADS)

# In each layer, the last row is the bias.
NETWORK = np.dtype(
    [
        *[(name, np.float32, (_WIDTHS[at] + 1, _WIDTHS[at + 1])) for at, name in enumerate(LAYERS)],
        ("beliefs", MODEL),
    ]
)


_in_family = by_family("rummy_agents._td.candidates.{family}")


@_in_family
def list_moves(view: ViewStruct, moves: Any, everything: bool) -> None:
    """Add the moves worth weighing or, with `everything`, all the moves of auto melding."""


@_in_family
def obvious_move(view: ViewStruct) -> int:
    """The only move that `list_moves` would add, where that is quick to tell; else NO_MOVE."""
    raise NotImplementedError


@kernel
def evaluate(view: ViewStruct, network: Any, moves: Any, everything: bool) -> int:
    """List and rate the moves, in points, and return the place of the best."""
    believe(view, network.beliefs, moves.beliefs)
    begin_moves(moves)
    list_moves(view, moves, everything)
    hidden_layer(moves.features, network.first, moves.first, moves.positions)
    hidden_layer(moves.first, network.second, moves.second, moves.positions)
    output_layer(moves.second, network.last, moves.outputs, moves.positions)
    best = 0
    for move in range(moves.count):
        moves.values[move] = POINTS * moves.outputs[moves.described_by[move], moves.heads[move]]
        if moves.values[move] > moves.values[best]:
            best = move
    return best


@kernel
def play(view: ViewStruct, params: Any, memory: Any, rng: Rng) -> int:
    action = view.legal[0] if view.legal_count == 1 else obvious_move(view)
    return memory.actions[evaluate(view, params, memory, False)] if action == NO_MOVE else action


@kernel
def evaluate_first(views: np.ndarray, networks: np.ndarray, moves: np.ndarray) -> None:
    evaluate(views[0], networks[0], moves[0], True)
