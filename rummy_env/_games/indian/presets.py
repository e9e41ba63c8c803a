"""The options and presets of Indian Rummy."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from rummy_env._base.errors import RulesError
from rummy_env._rules.limits import MAX_HELD_INDIAN
from rummy_env._rules.spec import GameSpec, Options, Points, option

SMALLEST_HAND = 10  # only nine wild cards are in play, so the solvers can count on a card that is not wild


@dataclass(frozen=True, kw_only=True)
class IndianOptions(Options):
    max_count: Points = option("Highest count", "The most that a loser's hand can count.", 0, indian=80)
    first_drop: Points = option("First drop", "Paid by a player who drops before drawing any card.", 0, indian=20)
    middle_drop: Points = option("Middle drop", "Paid by a player who drops later in the hand.", 0, indian=40)
    pool: Annotated[Points, Field(ge=1)] | None = option(
        "Pool", "A player whose penalties reach this is out of the match, and the last one left wins.", None
    )


KERNEL_OPTIONS = IndianOptions.numbers()

_INDIAN = {"reshuffles": 2, "rounds": 10}
_LARGE_POOL = 201
_POOL = {
    "reshuffles": 2,
    "pool": 101,
    "max_hands": 200,
    "first_drop": lambda rules: 25 if (rules.pool or 0) >= _LARGE_POOL else 20,
    "middle_drop": lambda rules: 50 if (rules.pool or 0) >= _LARGE_POOL else 40,
}


def _check(made: IndianOptions, pack: tuple[str, ...]) -> None:
    if made.base == "indian-pool" and made.pool is None:
        raise RulesError("option pool: needs a number; for no pool, play indian")
    if made.hand_size < SMALLEST_HAND:
        raise RulesError(f"option hand_size: {made.name} needs at least {SMALLEST_HAND} cards, not {made.hand_size}")


GAMES = (
    GameSpec(
        "indian",
        family="indian",
        options=IndianOptions,
        moves={"declare": "CARD", "drop": ""},
        players=(2, 6),
        presets={
            "indian": ("Indian Rummy: thirteen cards, a wild rank, and declare or drop", _INDIAN),
            "indian-pool": ("Pool Rummy: Indian Rummy in which a player is out at 101 points", _POOL),
        },
        hand_size=lambda players: 13,
        max_held=MAX_HELD_INDIAN,
        endings={"declare": "{who} declares", "drop": "{who} drops, and the last player left wins"},
        heuristic="planner",
        usual_score=30.0,
        check=_check,
        fixed={"packs": 2, "jokers": 2, "scoring": lambda rules: "penalty" if rules.pool else "pay-winner"},
        has_cut=True,
    ),
)
