"""What a hand's score is worth. In a race to a target that is not its points, but the change in the chance of winning.

The change is divided by what a point was worth when the hand was dealt, so that it still reads as points.
"""

import numpy as np

from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import OFF, ViewStruct

STEPS = 100  # from nothing to the target
_SPAN = 0.15  # of the target, over which the worth of a point is measured
_LEAST_SLOPE = 0.1  # chance of winning for a whole target of points


@kernel
def steps_of(view: ViewStruct, points: float) -> int:
    return min(int(points * STEPS / view.rules.target), STEPS)


@kernel
def is_race(view: ViewStruct) -> bool:
    return view.rules.is_match and view.rules.target != OFF


@kernel
def race_position(view: ViewStruct, seat: int) -> tuple[int, int]:
    """How far the seat has come, and the best of the others."""
    best = 0.0
    for other in range(view.rules.players):
        if other != seat:
            best = max(best, view.totals[other])
    return steps_of(view, view.totals[seat]), steps_of(view, best)


@kernel
def winning_chances(gains: np.ndarray) -> np.ndarray:
    """The chance of winning from each position, if each hand moves us (row 0) or them so many steps this often."""
    chances = np.zeros((STEPS + 1, STEPS + 1))
    chances[STEPS, :] = 1
    hands = gains[:, 1:].sum()
    for mine in range(STEPS - 1, -1, -1):
        for theirs in range(STEPS - 1, -1, -1):
            for gain in range(1, STEPS + 1):
                chances[mine, theirs] += gains[0, gain] / hands * chances[min(mine + gain, STEPS), theirs]
                chances[mine, theirs] += gains[1, gain] / hands * chances[mine, min(theirs + gain, STEPS)]
    return chances


@kernel
def worth(view: ViewStruct, seat: int, before: tuple[int, int], chances: np.ndarray) -> float:
    """The worth to a seat of the hand that has just ended, which began at the race position `before`.

    Outside a race it is the score less the table's mean, which differs from the score only in Kentucky.
    """
    if not is_race(view):
        return view.scores[seat] - view.scores.sum() / view.rules.players
    (mine, theirs), span = before, int(_SPAN * STEPS)
    slope = (chances[min(mine + span, STEPS), theirs] - chances[mine, min(theirs + span, STEPS)]) / (2 * _SPAN)
    after = view.match_wins[seat] if view.match_over else chances[race_position(view, seat)]
    return (after - chances[mine, theirs]) / max(slope, _LEAST_SLOPE) * view.rules.target
