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

from rummy_agents._beliefs.joint import DEALER
from rummy_agents._beliefs.model import BELIEFS, believe
from rummy_agents._core.family_kernels import typical_score
from rummy_agents._core.function_pointers import POLICY_HANDLE, decide, refresh
from rummy_agents._core.nn.forward import NETWORK
from rummy_agents._search.worlds import draw_world
from rummy_agents._td.lockstep import move_in_step
from rummy_agents._td.match_equity import MATCH, PACE, PROBIT, chance_after_hand, read_match
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import MAX_PLAYERS, NOBODY, State, ViewStruct, integers
from rummy_env._kernel.play import copy_state
from rummy_env._kernel.rng import RNG, branch, random_bits, reseed

Work: TypeAlias = Any

# The parameters that come from a value network.
READER = {"is_sound": np.int64, "reads_hands": np.int64, "early_care": np.float64, "beliefs": NETWORK, "pace": PACE}
PARAMS = np.dtype(
    [*integers("samples base_code base_params base_memory_size"), ("margin", np.float64), *READER.items()], align=True
)

# A move that is set against the base's, with the sum of its gains so far and of their squares.
RIVAL = np.dtype([("action", np.int64), ("gains", np.float64), ("squares", np.float64)], align=True)

# Version 2 takes a race to a target for a random walk, with these figures from Gin Rummy between sound players.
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
        ("dealer", DEALER),
        ("match", MATCH),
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
    """Put the base in every seat, for the worlds of a new view."""
    work.dealer.has_begun = False
    for seat in range(view.rules.players):
        handle = work.handles[seat]
        handle.code, handle.params, handle.memory_size = params.base_code, params.base_params, params.base_memory_size
        handle.memory = _address_after(work) + seat * handle.memory_size


@kernel
def get_ready(view: ViewStruct, params: Any, work: Work) -> None:
    believe(view, params.beliefs, work.beliefs)
    read_match(view, view.seat, params, typical_score(view), work.match)
    seat_base(view, params, work)


@kernel
def enter_world(view: ViewStruct, params: Any, work: Work, key: int, number: int) -> None:
    """Draw one of a key's worlds. It fixes the base's random choices too, so moves differ by no needless luck."""
    reseed(work.rng, branch(key, number))
    draw_world(view, params, work, work.rng)
    work.players_key = random_bits(work.rng)


@kernel
def move_in_rollout(state: State, action: int) -> None:
    if not move_in_step(state, action):
        raise ValueError("the base of the search moved illegally")


@kernel
def roll_out(work: Work, action: int) -> ViewStruct:
    """The end of the hand, if the move is made in the present world and the base then plays every seat."""
    state, view = work.trial, work.trial.live_view
    copy_state(work.world, state)
    for seat in range(view.rules.players):
        refresh(work.handles[seat], branch(work.players_key, seat))
    while True:
        move_in_rollout(state, action)
        if view.mover == NOBODY:
            return view
        action = decide(work.handles[view.mover], view)


@kernel
def points(end: ViewStruct, seat: int) -> float:
    """A seat's score less the table's mean, which is zero where the losers pay the winner."""
    return end.scores[seat] - end.scores.sum() / end.rules.players


@kernel
def race_chance(end: ViewStruct, seat: int) -> float:
    """Version 2's guess at a seat's chance of reaching the match's target before the best of the others."""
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
    """Fill `out` with the points and the chance of winning the match, by the key's world and by legal move."""
    view, work = views[0], works[0]
    get_ready(view, params[0], work)
    for world in range(len(out)):
        enter_world(view, params[0], work, key, world)
        for move in range(view.legal_count):
            end = roll_out(work, view.legal[move])
            out[world, move, 0], out[world, move, 1] = (
                points(end, view.seat),
                chance_after_hand(end, work.match, view.seat),
            )
