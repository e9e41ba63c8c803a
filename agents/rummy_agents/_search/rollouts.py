"""Playing a move out in a sampled world.

The search's memory is a work record, followed by a memory for the base in each seat. Compiled code knows the type of
the record alone, so one compile serves every base.
"""

import math
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from rummy_agents._beliefs.model import BELIEFS, believe
from rummy_agents._core.family_kernels import draws_out_of_turn
from rummy_agents._core.function_pointers import POLICY_HANDLE, decide, refresh
from rummy_agents._core.nn.forward import NETWORK
from rummy_agents._core.play_loop import make_move
from rummy_agents._search.worlds import copy_world, draw_world
from rummy_agents._td.match_equity import PROBIT
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import MAX_PLAYERS, NOBODY, TAKE, State, ViewStruct, integers
from rummy_env._kernel.rng import RNG, branch, random_bits, reseed

Work: TypeAlias = Any

PARAMS = np.dtype(
    [*integers("samples base_code base_params base_memory_size"), ("margin", np.float64), ("beliefs", NETWORK)],
    align=True,
)

# A move that is set against the base's, with the sum of its gains so far and of their squares.
RIVAL = np.dtype([("action", np.int64), ("gains", np.float64), ("squares", np.float64)], align=True)

# A race to a target is taken for a random walk, with these figures from Gin Rummy between sound players.
_SPREAD_A_HAND = 28
_POINTS_A_HAND = 24


@cache
def work_record(state: np.dtype) -> np.dtype:
    fields = [
        ("handles", POLICY_HANDLE, (MAX_PLAYERS,)),
        ("rng", RNG),
        ("players_key", np.int64),
        ("rivals", RIVAL, state["live_view"]["legal"].shape),
        ("order", np.int8, state["pack"].shape),
        ("beliefs", BELIEFS),
        ("world", state),
        ("trial", state),
    ]
    return np.dtype(fields, align=True)


def memory_record(state: np.dtype, players: int, base_memory_size: int) -> np.dtype:
    return np.dtype([("work", work_record(state)), ("bases", np.uint8, (players, base_memory_size))])


@intrinsic
def _address_after(typing_context: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.add(builder.ptrtoint(args[0], cgutils.intp_t), cgutils.intp_t(record.size))

    return types.int64(record), emit


@kernel
def seat_base(view: ViewStruct, params: Any, work: Work) -> None:
    """Put the base in every seat."""
    for seat in range(view.rules.players):
        handle = work.handles[seat]
        handle.code, handle.params, handle.memory_size = params.base_code, params.base_params, params.base_memory_size
        handle.memory = _address_after(work) + seat * handle.memory_size


@kernel
def get_ready(view: ViewStruct, params: Any, work: Work) -> None:
    believe(view, params.beliefs, work.beliefs)
    seat_base(view, params, work)


@kernel
def enter_world(view: ViewStruct, work: Work, key: int, number: int) -> None:
    """Draw one of a key's worlds. It fixes the base's random choices too, so moves differ by no needless luck."""
    reseed(work.rng, branch(key, number))
    draw_world(view, work, work.rng)
    work.players_key = random_bits(work.rng)


@kernel
def _keep_draws_in_step(state: State, action: int) -> None:
    """Reorder the stock so that each turn draws the same card, whoever took a discard before it.

    Nobody has seen the stock, so no odds change, but one move's rollout stays far more like another's.
    """
    view = state.live_view
    top, bottom = view.rules.pack_size - view.stock_size, view.rules.pack_size - 1
    if action == TAKE:
        for place in range(top, bottom):
            state.pack[place], state.pack[place + 1] = state.pack[place + 1], state.pack[place]
    elif draws_out_of_turn(view, action):
        for place in range(bottom, top, -1):
            state.pack[place], state.pack[place - 1] = state.pack[place - 1], state.pack[place]


@kernel
def move_in_rollout(state: State, action: int) -> None:
    _keep_draws_in_step(state, action)
    if not make_move(state, action):
        raise ValueError("the base of the search moved illegally")


@kernel
def roll_out(work: Work, action: int) -> ViewStruct:
    """The end of the hand, if the move is made in the present world and the base then plays every seat."""
    state, view = work.trial, work.trial.live_view
    copy_world(work.world, state)
    for seat in range(view.rules.players):
        refresh(work.handles[seat], branch(work.players_key, seat))
    while True:
        move_in_rollout(state, action)
        if view.mover == NOBODY:
            return view
        action = decide(work.handles[view.mover], view)


@kernel
def points(end: ViewStruct, seat: int) -> float:
    """A seat's score less the table's mean, which is zero except in Kentucky."""
    return end.scores[seat] - end.scores.sum() / end.rules.players


@kernel
def race_chance(end: ViewStruct, seat: int) -> float:
    """Roughly, a seat's chance of reaching the match's target before the best of the others."""
    if end.match_over:
        return end.match_wins[seat]
    best = 0.0
    for other in range(end.rules.players):
        if other != seat:
            best = max(best, end.totals[other])
    hands_left = 1 + (2 * end.rules.target - end.totals[seat] - best) / _POINTS_A_HAND
    return 1 / (1 + math.exp(PROBIT * (best - end.totals[seat]) / (_SPREAD_A_HAND * math.sqrt(hands_left))))


@kernel
def try_every_move(views: np.ndarray, params: np.ndarray, works: np.ndarray, key: int, out: np.ndarray) -> None:
    """Fill `out` with points: a row for each of the key's worlds, and a column for each legal move."""
    view, work = views[0], works[0]
    get_ready(view, params[0], work)
    for world in range(len(out)):
        enter_world(view, work, key, world)
        for move in range(view.legal_count):
            out[world, move] = points(roll_out(work, view.legal[move]), view.seat)
