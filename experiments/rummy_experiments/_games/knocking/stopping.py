"""In Gin and Knock Rummy, to stop is to knock short of gin. A position's cell has its outs and its deadwood."""

from typing import Any

from rummy_agents._games.knocking.candidates import typical_score
from rummy_agents._td.match_equity import usual_chance
from rummy_env._games.knocking.gin_outs import gin_outs
from rummy_env._games.knocking.kernel.deadwood import best_discards
from rummy_env._games.knocking.kernel.state import knock
from rummy_env._kernel.cards import highest_ranked
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import State, ViewStruct
from rummy_env._kernel.play import copy_view, step

_PER_OUT = 256  # more than any deadwood


def read_cell(cell: Any) -> tuple[Any, Any]:
    """The outs to gin, and the deadwood that a knock would show, of a cell or a column of them."""
    return divmod(cell, _PER_OUT)


@kernel
def is_time_to_choose(view: ViewStruct) -> bool:
    return view.discardable != 0


@kernel
def worth(view: ViewStruct, by_chance: bool) -> float:
    if not by_chance:
        return view.scores[0]
    return 100 * usual_chance(view, 0, typical_score(view))


@kernel
def try_stopping(state: State, spare: State, by_chance: bool) -> tuple[int, float]:
    view = state.live_view
    if not view.knockable:
        return 0, 0.0
    best, left = best_discards(view.hand, view.discardable)
    copy_view(view, spare.live_view)
    for seat in range(view.rules.players):
        spare.hands[seat] = state.hands[seat]
    step(spare, knock(highest_ranked(best)))
    return left + _PER_OUT * gin_outs(view) if left else 0, worth(spare.live_view, by_chance)


@kernel
def playing_on(view: ViewStruct, action: int) -> int:
    """The study seats an agent that knocks only with gin, so its move stands."""
    return action
