"""Playing by a value network: list the candidate moves, value the position that each leads to, and take the best."""

from typing import Any

import numpy as np

from rummy_agents._beliefs.model import MODEL, believe
from rummy_agents._core.nn import linear_product, rectified_product, struct_at
from rummy_agents._td.features.table import FEATURES, POSITION, SITUATION, VERSION_1_INPUTS
from rummy_agents._td.match_equity import equity_at_deal
from rummy_agents._td.moves import NO_MOVE, UTILITY, WIDTHS, begin_moves, best_move, expected
from rummy_env._kernel.compiler.dispatch import by_family
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct
from rummy_env._kernel.rng import Rng

LAYERS = ("first", "second", "last")
VERSION_1_SCALE = 25.0


def _network_struct(inputs: int, widths: tuple[int, ...]) -> np.dtype:
    """Three layers, each with its bias as its last row, and the beliefs' own small network."""
    shapes = zip((1 + inputs, *(1 + width for width in widths)), widths, strict=False)
    return np.dtype(
        [*((name, np.float32, shape) for name, shape in zip(LAYERS, shapes, strict=True)), ("beliefs", MODEL)]
    )


NETWORK_1, NETWORK_2 = _network_struct(VERSION_1_INPUTS, WIDTHS[1]), _network_struct(FEATURES, WIDTHS[2])

_in_family = by_family("rummy_agents._games.{family}.candidates")


@_in_family
def typical_score(view: ViewStruct) -> float:
    """Roughly the size of a seat's score for one hand. It scales the network's outputs, so it must never change."""
    raise NotImplementedError


@_in_family
def list_moves(view: ViewStruct, moves: Any, everything: bool) -> None:
    """Add the moves worth valuing or, with `everything`, all the moves of auto melding."""


@_in_family
def list_variations(view: ViewStruct, moves: Any) -> None:
    """Add any moves that are worth valuing only beside the best of those valued so far."""


@_in_family
def obvious_move(view: ViewStruct) -> int:
    """The only move that `list_moves` would add, where that is quick to tell; else NO_MOVE."""
    raise NotImplementedError


@_in_family
def chosen_action(view: ViewStruct, params: Any, moves: Any, best: int) -> int:
    """The action of the best move, unless one of the agent's parameters overrules it."""
    raise NotImplementedError


@kernel
def _upper_layers(network: Any, moves: Any, rows: tuple[int, int]) -> None:
    first, second = len(network.second) - 1, len(network.last) - 1  # the hidden layers' widths
    rectified_product(moves.first, network.second, network.second, moves.second, rows, (0, 0, first, first))
    linear_product(moves.second, network.last, network.last, moves.outputs, rows, (0, 0, second, second))


@kernel
def _value_moves(params: Any, moves: Any, first_position: int) -> None:
    rows = (first_position, moves.positions)
    if params.version == 1:
        old = struct_at(params.network, NETWORK_1)
        terms = (moves.version_1_start, 0, VERSION_1_INPUTS, VERSION_1_INPUTS)
        rectified_product(moves.features, old.first, old.first, moves.first, rows, terms)
        _upper_layers(old, moves, rows)
    else:
        new, sums = struct_at(params.network, NETWORK_2), moves.situation_sums
        linear_product(moves.features, new.first, new.first, sums, (0, 1), (0, 0, SITUATION, FEATURES))
        rectified_product(moves.features, new.first, sums, moves.first, rows, (SITUATION, SITUATION, POSITION, 0))
        _upper_layers(new, moves, rows)
    for move in range(moves.count):
        moves.values[move] = expected(moves, move, UTILITY)


@kernel
def score_scale(view: ViewStruct, params: Any) -> float:
    """The points that one unit of the network's output stands for."""
    return VERSION_1_SCALE if params.version == 1 else typical_score(view)


@kernel
def typical_score_of_first(views: np.ndarray) -> float:
    return typical_score(views[0])


@kernel
def evaluate(view: ViewStruct, params: Any, moves: Any, everything: bool) -> int:
    """List and value the moves, and return the place of the best. `params` has the network's version and address."""
    moves.version, moves.scale = params.version, score_scale(view, params)
    model = (
        struct_at(params.network, NETWORK_1).beliefs
        if params.version == 1
        else struct_at(params.network, NETWORK_2).beliefs
    )
    believe(view, model, moves.beliefs)
    begin_moves(moves)
    list_moves(view, moves, everything)
    _value_moves(params, moves, 0)
    if params.version > 1 and not everything:
        valued = moves.positions
        list_variations(view, moves)
        if moves.positions > valued:
            _value_moves(params, moves, valued)
    return best_move(moves, NO_MOVE)


@kernel
def play(view: ViewStruct, params: Any, memory: Any, rng: Rng) -> int:
    action = view.legal[0] if view.legal_count == 1 else obvious_move(view)
    return chosen_action(view, params, memory, evaluate(view, params, memory, False)) if action == NO_MOVE else action


@kernel
def evaluate_everything(
    views: np.ndarray, params: np.ndarray, moves: np.ndarray, result: int, out: np.ndarray
) -> tuple[float, float, float]:
    """`evaluate` as Python calls it, on one-element arrays.

    It writes one result of each move into `out`, and returns the seat's `equity_at_deal`.
    """
    evaluate(views[0], params[0], moves[0], True)
    for move in range(moves[0].count):
        out[move] = expected(moves[0], move, result)
    return equity_at_deal(views[0], views[0].seat, moves[0].scale)
