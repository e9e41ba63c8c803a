"""In Indian Rummy, to stop is to drop. A cell says how the hand stands, with any discard that it may take."""

from typing import Any

from rummy_env._games.indian.kernel.distance import distance
from rummy_env._games.indian.kernel.melds import has_pure_run, wilds_in
from rummy_env._games.indian.kernel.scoring import drop_cost
from rummy_env._games.indian.kernel.state import DRAWING, DROP
from rummy_env._games.indian.kernel.turn import may_take
from rummy_env._games.indian.measures import is_out
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import DRAW, TAKE, State, ViewStruct, top_of_pile
from rummy_env._kernel.multisets import load, plus

MOST_WILDS = 3  # hands with more share its cells


def read_cell(cell: Any) -> dict[str, Any]:
    """What a cell, or a column of them, says. Its decimal digits are 1, the pure run, the wilds and the distance."""
    return {"pure_run": cell // 100 % 10 == 1, "wilds": cell // 10 % 10, "to_replace": cell % 10}


@kernel
def is_time_to_choose(view: ViewStruct) -> bool:
    return view.phase == DRAWING


@kernel
def worth(view: ViewStruct, by_chance: bool) -> float:
    return view.scores[0]


@kernel
def try_stopping(state: State, spare: State, by_chance: bool) -> tuple[int, float]:
    view = state.live_view
    hand = plus(load(view.hand), top_of_pile(view)) if may_take(view) else load(view.hand)
    wilds = min(wilds_in(view.wild_cards, hand), MOST_WILDS)
    to_replace = min(distance(view.wild_cards, hand, view.rules.hand_size), 9)
    return 1000 + 100 * has_pure_run(hand) + 10 * wilds + to_replace, -float(drop_cost(view, view.seat))


@kernel
def playing_on(view: ViewStruct, action: int) -> int:
    """In place of a drop, take the discard if it brings the hand closer to valid, and otherwise draw."""
    if action != DROP or view.phase != DRAWING:
        return action
    return TAKE if may_take(view) and is_out(view, top_of_pile(view)) else DRAW
