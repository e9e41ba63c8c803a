"""What the rules settle about a move that ends the hand, or the seat's part in it.

A family's `weigh_endings` writes each way in which such a move could turn out into a *scene*, a copy of the view. The
kernel's own match rules then say what follows. Only sound networks use this; the others guess.
"""

from typing import Any

from rummy_agents._td.match_equity import chance_after_hand, chance_from, chance_in_hand, hand_results
from rummy_agents._td.moves import (
    CHANCE,
    ENDING,
    HAND_WON,
    HEADS,
    MEASURES,
    NO_MOVE,
    POINTS,
    RESULTS,
    UTILITY,
    expected,
    has_mean,
    within_bounds,
)
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.layout import VOID, ViewStruct
from rummy_env._kernel.match import settle

# Priorities. No move is preferred to one with a higher priority, whatever the network thinks.
LOSES_MATCH, WINS_MATCH, FORCED = -1, 1, 2
_STEP = 0.01  # points between the best moves of two priorities, where the network had them the other way round


@kernel
def _ending_of(moves: Any, move: int) -> Any:
    if moves.ending_of[move] == NO_MOVE:
        moves.ending_of[move] = moves.ending_count
        moves.ending_count += 1
        ending = moves.endings[moves.ending_of[move]]
        ending.weight = ending.bounds = 0
    return moves.endings[moves.ending_of[move]]


@linked_kernel
def add_outcome(view: ViewStruct, moves: Any, move: int, scene: ViewStruct, weight: float) -> None:
    """Note that a move could end with the `scores` and `wins` in `scene`.

    Outcomes with a weight give the move's mean, in place of the network's estimate. Those of weight 0 are its bounds:
    if there are any, they must include the worst that can happen to the seat, and the best.
    """
    if moves.ending_of[move] == NO_MOVE and moves.ending_count == len(moves.endings):
        return
    ending, seat, after = _ending_of(moves, move), view.seat, scene.wins[view.seat]
    if view.rules.is_match:
        for each in range(view.rules.players):
            scene.totals[each], scene.hands_won[each] = view.totals[each], view.hands_won[each]
        scene.ending = VOID  # so that no kitty is shared
        settle(scene)
        after = chance_after_hand(scene, moves.match, seat)
    numbers = (*hand_results(scene, moves.match, seat, after), after, scene.wins[seat])
    for at in range(MEASURES):
        if weight:
            ending.sums[at] = weight * numbers[at] + (ending.sums[at] if ending.weight else 0.0)
        else:
            ending.least[at] = min(ending.least[at], numbers[at]) if ending.bounds else numbers[at]
            ending.most[at] = max(ending.most[at], numbers[at]) if ending.bounds else numbers[at]
    ending.weight += weight
    ending.bounds += not weight


@kernel
def is_last_turn(view: ViewStruct) -> bool:
    """Whether the hand is cut off after the mover's discard."""
    return view.turns + 1 >= view.rules.turn_limit * view.rules.players


@kernel
def add_void(view: ViewStruct, moves: Any, move: int, scene: ViewStruct) -> None:
    """Note that a move ends the hand with no score."""
    for seat in range(view.rules.players):
        scene.scores[seat] = scene.wins[seat] = 0.0
    add_outcome(view, moves, move, scene, 0.0)


@kernel
def value_alike(moves: Any, move: int, row: int) -> None:
    """Give a move of the head ENDING the network's estimates for another position, where the two must score alike."""
    for result in range(RESULTS):
        moves.outputs[moves.leads_to[move], HEADS * result + ENDING] = moves.outputs[row, HEADS * result + ENDING]


@kernel
def plays_on(moves: Any, move: int) -> bool:
    return moves.ending_of[move] == NO_MOVE and moves.heads[move] != ENDING


@kernel
def is_settled(moves: Any, move: int, measure: int) -> bool:
    """Whether a move's bounds meet, in one of the results or in its CHANCE."""
    if moves.ending_of[move] == NO_MOVE:
        return False
    ending = moves.endings[moves.ending_of[move]]
    return ending.bounds > 0 and ending.least[measure] == ending.most[measure]


@kernel
def _priority(view: ViewStruct, moves: Any, move: int) -> int:
    """Win the match if that is certain, and do not give it away. Neither applies once it is decided."""
    if not (view.rules.is_match and 0 < moves.match.chance < 1 and is_settled(moves, move, CHANCE)):
        return 0
    ending = moves.endings[moves.ending_of[move]]
    if ending.least[CHANCE] == 1:
        return WINS_MATCH
    return LOSES_MATCH if ending.most[CHANCE] == 0 and ending.most[HAND_WON] == 0 else 0


@kernel
def _value_in_match(view: ViewStruct, moves: Any, move: int) -> float:
    """No estimate is worth a sure win. In a hand played for points, a settled score has the worth of its certainty."""
    match, utility, points = moves.match, expected(moves, move, UTILITY), expected(moves, move, POINTS)
    if match.is_lone and is_settled(moves, move, UTILITY) and is_settled(moves, move, CHANCE):
        return utility + (expected(moves, move, CHANCE) - chance_in_hand(view, match, points)) / match.slope
    if match.is_lone or has_mean(moves, move):
        return utility
    gain = utility - (1 - match.care) * points
    return within_bounds(
        moves,
        move,
        UTILITY,
        utility - gain + (chance_from(match, gain, plays_on(moves, move)) - match.chance) / match.slope,
    )


@linked_kernel
def rank_moves(view: ViewStruct, moves: Any) -> None:
    """Value the moves by their outcomes, and lower those of each priority until they are under the next."""
    is_ranked = False
    for move in range(moves.count):
        moves.values[move] = (
            _value_in_match(view, moves, move) if view.rules.is_match else expected(moves, move, UTILITY)
        )
        moves.priority[move] = moves.priority[move] or _priority(view, moves, move)
        is_ranked |= moves.priority[move] != 0
    ceiling = 1e18
    for priority in range(FORCED, LOSES_MATCH - 1, -1) if is_ranked else range(0):
        best = -1e18
        for move in range(moves.count):
            best = max(best, moves.values[move]) if moves.priority[move] == priority else best
        for move in range(moves.count):
            if moves.priority[move] == priority:
                moves.values[move] -= max(best - ceiling, 0.0)
        if best > -1e18:
            ceiling = min(best, ceiling) - _STEP
