"""The options and presets of Indian Rummy."""

from dataclasses import dataclass

from rummy_env._base.errors import RulesError
from rummy_env._rules.limits import MAX_HELD_INDIAN
from rummy_env._rules.spec import GameSpec, Options, Points, option

SMALLEST_HAND = 10  # only nine wild cards are in play, so the solvers can count on a card that is not wild


@dataclass(frozen=True, kw_only=True)
class IndianOptions(Options):
    max_count: Points = option("Highest count", "The most that a loser's hand can count.", 0, indian=80)
    first_drop: Points = option("First drop", "Paid by a player who drops before drawing any card.", 0, indian=20)
    middle_drop: Points = option("Middle drop", "Paid by a player who drops later in the hand.", 0, indian=40)


KERNEL_OPTIONS = IndianOptions.numbers()

_INDIAN = {"reshuffles": 2, "rounds": 10}


def _check_hand_size(made: IndianOptions, pack: tuple[str, ...]) -> None:
    if made.hand_size < SMALLEST_HAND:
        raise RulesError(f"option hand_size: {made.name} needs at least {SMALLEST_HAND} cards, not {made.hand_size}")


GAMES = (
    GameSpec(
        "indian",
        family="indian",
        options=IndianOptions,
        moves={"declare": "CARD", "drop": ""},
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
