"""What the rules settle in Indian Rummy: the cost of a drop, and the least and the most that a declaration wins."""

from typing import Any

from rummy_agents._td.endings import FORCED, add_outcome, add_void, is_last_turn, value_alike
from rummy_agents._td.moves import CERTAIN, ENDING, NO_MOVE, PLAYING_ON
from rummy_env._games.indian.kernel.scoring import LEAST_PAID, capped_count, drop_cost
from rummy_env._games.indian.kernel.state import VIEW
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import scratch
from rummy_env._kernel.layout import PAY_WINNER, ViewStruct
from rummy_env._kernel.multisets import load, size_of
from rummy_env._kernel.play import copy_view

_USUAL_COUNTS = (10, 25, 60)  # of a third of the losers each


@kernel
def _score(scene: ViewStruct, winner: int, count: int, is_declared: bool) -> None:
    """Score the hand as if each loser who is still in had this count, but for any whose cards are all known."""
    won = 0
    for seat in range(scene.rules.players):
        is_known = is_declared and size_of(load(scene.known[seat])) == scene.sizes[seat] > 0
        held = capped_count(scene, load(scene.known[seat])) if is_known else min(count, scene.rules.max_count)
        owed = max(held // (2 if is_declared and not scene.has_drawn[seat] else 1), LEAST_PAID)
        owed = 0 if seat == winner else drop_cost(scene, seat) if scene.dropped[seat] else owed
        scene.scores[seat], scene.wins[seat], won = -owed, seat == winner, won + owed
    scene.scores[winner] = won if scene.rules.scoring == PAY_WINNER else 0


@kernel
def _weigh_drop(view: ViewStruct, moves: Any, move: int, scene: ViewStruct) -> None:
    """Any of those who play on may win. If there is only one, every outcome is the same."""
    rules = view.rules
    dearest = max(rules.max_count, rules.first_drop, rules.middle_drop)
    scene.dropped[view.seat] = 1
    for winner in range(rules.players):
        if not scene.dropped[winner]:
            _weigh_extremes(view, moves, move, scene, winner, dearest)
            for count in _USUAL_COUNTS:
                _score(scene, winner, count, False)
                add_outcome(view, moves, move, scene, 1.0)
    scene.dropped[view.seat] = 0


@kernel
def _weigh_extremes(view: ViewStruct, moves: Any, move: int, scene: ViewStruct, winner: int, dearest: int) -> None:
    """Bounds that hold whatever the others pay: the winner's gain is set apart from their losses."""
    for gain, loss in ((0, dearest), (dearest, 0)):
        _score(scene, winner, 0, False)
        for seat in range(view.rules.players):
            if not scene.dropped[seat] and seat != winner:
                scene.scores[winner] += (gain + scene.scores[seat]) * (view.rules.scoring == PAY_WINNER)
                scene.scores[seat] = -loss
        add_outcome(view, moves, move, scene, 0.0)


@linked_kernel
def weigh_endings(view: ViewStruct, moves: Any) -> None:
    """A hand that can be declared is declared, since the others' counts only fall."""
    scene, first = scratch(VIEW), NO_MOVE
    is_void = is_last_turn(view) or (view.stock_size == 0 and view.reshuffles == view.rules.reshuffles)
    copy_view(view, scene)
    for move in range(moves.count):
        if moves.heads[move] == CERTAIN:
            _weigh_drop(view, moves, move, scene)
        elif is_void and moves.heads[move] == PLAYING_ON:
            add_void(view, moves, move, scene)
        elif moves.heads[move] == ENDING:
            first = move if first == NO_MOVE else first
            value_alike(moves, move, moves.leads_to[first])
            moves.priority[move] = FORCED
            for count in (0, view.rules.max_count):
                _score(scene, view.seat, count, True)
                add_outcome(view, moves, move, scene, 0.0)
