"""Comparing two moves in training, by playing both on against the same hidden hands and the same stock.

Play rests on the differences between moves, which are small beside the luck of a hand. Much of that luck is the same
after both moves. If the seat then makes one move with both of its hands, the others reply alike, and nearly all is.
So the two games go on in step for as long as they can, and each pair of positions is taught its difference by TD(0).
"""

import math
from typing import Any

import numpy as np

from rummy_agents._core.family_kernels import obvious_move
from rummy_agents._core.function_pointers import decide, refresh
from rummy_agents._core.play_loop import CALLER
from rummy_agents._td.examples import ROOM, set_target, write_example
from rummy_agents._td.lockstep import move_in_step
from rummy_agents._td.match_equity import final_results
from rummy_agents._td.moves import CERTAIN, ENDING, NO_MOVE, best_move, expected
from rummy_agents._td.policy import evaluate
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.layout import NOBODY, TAKE, State
from rummy_env._kernel.play import copy_state
from rummy_env._kernel.rng import random_bits, uniform

_MOST_STEPS = 6
_NOISE, _REACH = (
    0.04,
    0.25,
)  # in typical scores: in the choice of a rival, and how much worse than the best a move may be
_ALIKE = 1.0  # the most by which the two situations may differ, summed over the features
# How many lone examples a comparison counts for: of two moves, and of one move with two hands. They are about two and
# eight times less noisy, and count for more than that since play rests on them alone.
_RIVALS_WEIGHT, _IN_STEP_WEIGHT = 20.0, 30.0


@kernel
def _is_learned(moves: Any, move: int) -> bool:
    """Whether the network alone values a move that is made as it stands: not a take for a knock, which comes later."""
    is_planned = moves.heads[move] == ENDING and (moves.provisional[move] or moves.priority[move] != 0)
    return moves.heads[move] != CERTAIN and not is_planned


@kernel
def _rival_of(session: Any, best: int) -> int:
    """Another action that is nearly as good, by its best way to finish the turn."""
    moves, rival, most = session.moves, NO_MOVE, -math.inf
    for move in range(moves.count):
        if moves.actions[move] != moves.actions[best] and _is_learned(moves, move):
            noisy = moves.values[move] - _NOISE * moves.scale * math.log(-math.log(uniform(session.rng) + 1e-18))
            if noisy > most and moves.values[move] > moves.values[best] - _REACH * moves.scale:
                rival, most = move, noisy
    for move in range(moves.count if rival != NO_MOVE else 0):
        if moves.actions[move] == moves.actions[rival] and moves.values[move] > moves.values[rival]:
            rival = move
    return rival if rival != NO_MOVE and _is_learned(moves, rival) else NO_MOVE


@kernel
def _shared_move(params: Any, one: Any, other: Any) -> tuple[int, int]:
    """The best move that is nearly the best in two lists, by its place in each, if their situations are alike."""
    found, apart = (NO_MOVE, NO_MOVE), 0.0
    most = one.values[best_move(one, NO_MOVE)] + other.values[best_move(other, NO_MOVE)] - _REACH * one.scale
    for feature in range(params.situation):
        apart += abs(one.situation[feature] - other.situation[feature])
    for here in range(one.count if apart < _ALIKE else 0):
        for there in range(other.count if _is_learned(one, here) else 0):
            is_same = one.actions[here] == other.actions[there] and one.heads[here] == other.heads[there]
            if is_same and one.values[here] + other.values[there] > most:
                found, most = (here, there), one.values[here] + other.values[there]
    return found


@kernel
def _reply(state: State, params: Any, session: Any, handles: np.ndarray, replies: Any, key: int) -> int:
    view = state.live_view
    if session.seating[view.mover] != CALLER:
        refresh(handles[session.seating[view.mover]], key)
        session.asked = view.mover
        action, session.asked = decide(handles[session.seating[view.mover]], view), NOBODY
        return action
    action = view.legal[0] if view.legal_count == 1 else obvious_move(view, True)
    return replies.actions[evaluate(view, params, replies, False)] if action == NO_MOVE else action


@linked_kernel
def _play_on(state: State, params: Any, session: Any, handles: np.ndarray, action: int, side: int, key: int) -> bool:
    """Play to the seat's next decision, and set this side's targets from it. Say whether every move was legal."""
    view, replies, seat = state.live_view, session.replies[side], state.live_view.seat
    while move_in_step(state, action):
        if view.mover == NOBODY:
            results = final_results(view, session.matches[seat], seat)
        elif view.mover == seat:
            best = evaluate(view, params, replies, False)
            results = expected(replies, best, 0), expected(replies, best, 1), expected(replies, best, 2)
        else:
            action = _reply(state, params, session, handles, replies, key)
            continue
        for result, points in enumerate(results):
            set_target(session, session.pairs[2 * session.comparisons + side], result, points)
        return True
    return False


@kernel
def compare(state: State, spares: np.ndarray, params: Any, session: Any, handles: np.ndarray, best: int) -> None:
    """Compare the best of the session's moves with a rival. `handles` are not those that play the game itself."""
    chosen = best, _rival_of(session, best) if _is_learned(session.moves, best) else NO_MOVE
    for step in range(_MOST_STEPS):
        if chosen[1] == NO_MOVE or 2 * session.comparisons == ROOM:
            return
        key, action = random_bits(session.rng), NO_MOVE
        for side in range(2):
            moves, example = (
                session.replies[side] if step else session.moves,
                session.pairs[2 * session.comparisons + side],
            )
            if not step:
                copy_state(state, spares[side])
            write_example(params, session, moves, chosen[side], chosen[side], example)
            action = moves.actions[chosen[side]]
            example.weight *= _IN_STEP_WEIGHT if step else _RIVALS_WEIGHT
            if not _play_on(spares[side], params, session, handles, action, side, key):
                return  # the game itself will blame an agent that moves illegally
        session.comparisons += not step or action != TAKE  # the position after a take is the next one too
        if spares[0].live_view.mover == NOBODY or spares[1].live_view.mover == NOBODY:
            return
        chosen = _shared_move(params, session.replies[0], session.replies[1])
