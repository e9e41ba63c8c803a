"""Playing by a value network: list the candidate moves, value the position that each leads to, and take the best."""

from typing import Any

from rummy_agents._beliefs.model import believe
from rummy_agents._core.family_kernels import (
    chosen_action,
    list_moves,
    list_variations,
    obvious_move,
    typical_score,
    weigh_endings,
)
from rummy_agents._core.nn.forward import forward
from rummy_agents._td.endings import rank_moves
from rummy_agents._td.match_equity import read_match
from rummy_agents._td.moves import NO_MOVE, UTILITY, begin_moves, best_move, expected
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.layout import ViewStruct
from rummy_env._kernel.rng import Rng


@kernel
def _value_moves(params: Any, moves: Any, first_position: int) -> None:
    network, positions = params.network, moves.features[first_position : moves.positions]
    forward(network, (0, network.depth), moves.situation[: params.situation], positions, moves.outputs[first_position:])
    for move in range(moves.count):
        moves.values[move] = expected(moves, move, UTILITY)


@kernel
def score_scale(view: ViewStruct, params: Any) -> float:
    """The points that one unit of the network's output stands for."""
    return params.unit or typical_score(view)


@linked_kernel
def evaluate(view: ViewStruct, params: Any, moves: Any, everything: bool) -> int:
    """List and value the moves, and return the place of the best. `params` has those of a `ValueNetwork`."""
    moves.numbers_contracts, moves.scale = params.numbers_contracts, score_scale(view, params)
    moves.is_sound, moves.situation_inputs = params.is_sound, params.situation
    read_match(view, view.seat, params, moves.scale, moves.match)
    believe(view, params.beliefs, moves.beliefs)
    begin_moves(moves)
    list_moves(view, moves, everything)
    _value_moves(params, moves, 0)
    if params.weighs_variations and not everything:
        valued = moves.positions
        list_variations(view, moves)
        if moves.positions > valued:
            _value_moves(params, moves, valued)
    if params.is_sound:
        weigh_endings(view, moves)
        rank_moves(view, moves)
    return best_move(moves, NO_MOVE)


@kernel
def play(view: ViewStruct, params: Any, memory: Any, rng: Rng) -> int:
    action = view.legal[0] if view.legal_count == 1 else obvious_move(view, params.is_sound)
    return chosen_action(view, params, memory, evaluate(view, params, memory, False)) if action == NO_MOVE else action
