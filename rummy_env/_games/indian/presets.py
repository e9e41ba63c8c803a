"""Indian Rummy."""

from typing import TYPE_CHECKING

from rummy_env._base.errors import RulesError
from rummy_env._rules.limits import MAX_HELD_INDIAN
from rummy_env._rules.spec import SHARED_OPTIONS, GameSpec

if TYPE_CHECKING:
    from rummy_env._rules.options import Rules

SMALLEST_HAND = 10  # only nine wild cards are in play, so the solvers can count on a card that is not wild

_INDIAN = {**SHARED_OPTIONS, "max_count": 80, "first_drop": 20, "middle_drop": 40, "reshuffles": 2, "rounds": 10}


def _check_hand_size(made: "Rules") -> None:
    if made.hand_size < SMALLEST_HAND:
        raise RulesError(f"option hand_size: {made.name} needs at least {SMALLEST_HAND} cards, not {made.hand_size}")


ACTION_FORMS = {"declare": "CARD", "drop": ""}

GAMES = (
    GameSpec(
        "indian",
        family="indian",
        players=(2, 6),
        presets={"indian": ("Indian Rummy: thirteen cards, a wild rank, and declare or drop", _INDIAN)},
        hand_size=lambda players: 13,
        packs=lambda players: (2, 2),
        max_held=MAX_HELD_INDIAN,
        endings={"declare": "{who} declares", "drop": "{who} drops, and the last player left wins"},
        heuristic="planner",
        usual_score=30.0,
        check=_check_hand_size,
        has_cut=True,
    ),
)
