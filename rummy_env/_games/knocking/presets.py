"""Gin and Knock Rummy."""

from functools import partial
from typing import TYPE_CHECKING

from rummy_env._base.errors import RulesError
from rummy_env._rules.limits import MAX_HELD_KNOCKING
from rummy_env._rules.spec import SHARED_OPTIONS, GameSpec

if TYPE_CHECKING:
    from rummy_env._rules.options import Rules

_GIN = {
    **SHARED_OPTIONS,
    "knock_limit": 9,
    "oklahoma": False,
    "upcard_offer": False,
    "tie_undercuts": False,
    "gin_bonus": 25,
    "big_gin_bonus": None,
    "undercut_bonus": 25,
    "wall": 2,
    "target": 100,
    "max_hands": 200,
    "box_bonus": 0,
    "game_bonus": 0,
    "kitty_cutoff": None,
}
_GIN_STANDARD = {**_GIN, "knock_limit": 10, "tie_undercuts": True, "upcard_offer": True}

_KNOCK = {**SHARED_OPTIONS, "knock_bonus": 25, "gin_bonus": 25, "undercut_bonus": 10, "rounds": 10}


def _check_knock_limit(made: "Rules") -> None:
    if made.knock_limit is None:
        raise RulesError("option knock_limit: needs a number; for no limit, play knock")


_game = partial(
    GameSpec,
    family="knocking",
    hand_size=lambda players: 10 if players == 2 else 7,
    packs=lambda players: (1, 0),
    max_held=MAX_HELD_KNOCKING,
    endings={"knock": "{who} knocks and wins", "gin": "{who} goes gin", "undercut": "{who} knocks and is undercut"},
    heuristic="expert",
    usual_score=25.0,
    ace_may_be_high=False,
)

ACTION_FORMS = {"knock": "CARD", "big-gin": ""}

GAMES = (
    _game(
        "gin",
        players=(2, 4),
        check=_check_knock_limit,
        presets={
            "gin": ("Gin Rummy: knock with under 10 deadwood", _GIN),
            "gin-standard": ("Gin by the common rules, as in the EAAI-21 challenge", _GIN_STANDARD),
            "gin-oklahoma": ("Gin in which the first up-card sets the knock limit", _GIN_STANDARD | {"oklahoma": True}),
        },
    ),
    _game(
        "knock",
        players=(2, 5),
        presets={
            "knock": ("Knock Rummy: knock at any time, and the lowest deadwood wins", _KNOCK),
            "knock-standard": ("Knock Rummy with a bonus only for no deadwood", _KNOCK | {"knock_bonus": 0}),
        },
    ),
)
