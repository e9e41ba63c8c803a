"""Choosing a move: the base's, unless another clearly gains on it over the same worlds.

The other moves compete by successive halving (Karnin, Koren and Somekh, 2013): each round doubles the worlds and drops
the worse half of the rivals, so that only the last of them cost the whole budget.
"""

import math
from typing import Any

from rummy_agents._core.function_pointers import decide, refresh
from rummy_agents._search.rollouts import Work, enter_world, get_ready, points, race_chance, roll_out
from rummy_agents._td.match_equity import final_results
from rummy_agents._td.moves import UTILITY
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import OFF, ViewStruct
from rummy_env._kernel.rng import Rng, random_bits

FEWEST_WORLDS = 8  # on which a move is dropped
HOPELESS = 1.5  # standard errors behind the base's move
_ROUNDING = 1e-9


@kernel
def _worth(view: ViewStruct, params: Any, work: Work, action: int) -> float:
    end = roll_out(work, action)
    if params.is_sound:
        return final_results(end, work.match, view.seat)[UTILITY]
    return race_chance(end, view.seat) if view.rules.is_match and view.rules.target != OFF else points(end, view.seat)


@kernel
def _gain_at_least(rival: Any, worlds: int, errors: float) -> float:
    """A rival's mean gain, less so many standard errors."""
    mean = rival.gains / worlds
    return mean - errors * math.sqrt(max(rival.squares / worlds - mean * mean, 0.0) / max(worlds - 1, 1))


@kernel
def _list_rivals(view: ViewStruct, work: Work, favourite: int) -> int:
    rivals = 0
    for move in range(view.legal_count):
        if view.legal[move] != favourite:
            rival = work.rivals[rivals]
            rival.action, rival.gains, rival.squares = view.legal[move], 0.0, 0.0
            rivals += 1
    return rivals


@kernel
def _cut(work: Work, rivals: int, worlds: int, most: int) -> int:
    """Drop the worst rivals until at most so many are left, and then the hopeless. Return the number left."""
    while rivals > most:
        worst = 0
        for at in range(rivals):
            if work.rivals[at].gains <= work.rivals[worst].gains:
                worst = at
        rivals -= 1
        work.rivals[worst] = work.rivals[rivals]
    for at in range(rivals - 1, -1, -1):
        if _gain_at_least(work.rivals[at], worlds, -HOPELESS) < 0:
            rivals -= 1
            work.rivals[at] = work.rivals[rivals]
    return rivals


@kernel
def play(view: ViewStruct, params: Any, work: Work, rng: Rng) -> int:
    if view.legal_count == 1:
        return view.legal[0]
    get_ready(view, params, work)
    refresh(work.handles[view.seat], random_bits(rng))
    favourite, key = decide(work.handles[view.seat], view), random_bits(rng)
    rivals, worlds, halvings = _list_rivals(view, work, favourite), 0, 0
    while params.samples >> halvings + 1 >= FEWEST_WORLDS:
        halvings += 1
    for rounds_left in range(halvings, -1, -1):
        while worlds < params.samples >> rounds_left:
            enter_world(view, params, work, key, worlds)
            worlds += 1
            to_beat = _worth(view, params, work, favourite)
            for at in range(rivals):
                rival = work.rivals[at]
                gain = _worth(view, params, work, rival.action) - to_beat
                rival.gains += gain
                rival.squares += gain * gain
        rivals = _cut(work, rivals, worlds, 1 << min(rounds_left, 16))
        if not rivals:
            return favourite
    best = work.rivals[0]
    return best.action if _gain_at_least(best, worlds, params.margin) > _ROUNDING else favourite
