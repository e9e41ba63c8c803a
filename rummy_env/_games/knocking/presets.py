"""The options and presets of Gin and Knock Rummy."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from pydantic import Field

from rummy_env._base.errors import RulesError
from rummy_env._rules.limits import MAX_HELD_KNOCKING
from rummy_env._rules.spec import GameSpec, Options, Points, Whole, option


@dataclass(frozen=True, kw_only=True)
class KnockingOptions(Options):
    ranks: Annotated[Whole, Field(ge=3, le=13)] = option("Ranks", "Ranks in the pack, from the ace up.", 13, gin=13)
    suits: Annotated[Whole, Field(ge=1, le=4)] = option("Suits", "Suits in the pack, in the order C D H S.", 4, gin=4)
    knock_limit: Annotated[Whole, Field(ge=0, le=130)] | None = option(
        "Knock limit", "The most deadwood with which a player may knock.", None, gin=9
    )
    oklahoma: bool = option(
        "Oklahoma", "The first up-card's value is the knock limit, and an ace means gin only.", False, gin=False
    )
    upcard_offer: bool = option(
        "Offer the up-card",
        "The first up-card is offered to each player in turn.",
        False,
        gin=False,
        says="The first up-card is offered to each player in turn. If all pass, the starter draws from the stock.",
    )
    tie_undercuts: bool = option(
        "A tie undercuts", "An opponent who equals the knocker's deadwood wins.", False, gin=False
    )
    knock_bonus: Points = option("Knock bonus", "Paid by each player to a knocker who is lowest alone.", 0, knock=25)
    gin_bonus: Points = option("Gin bonus", "Paid by each opponent to a knocker with no deadwood.", 0, gin=25, knock=25)
    big_gin_bonus: Points | None = option(
        "Big gin bonus", "If set, a drawn hand that melds whole wins this, with no discard.", None, gin=None
    )
    undercut_bonus: Points = option("Undercut bonus", "Paid by a knocker who is beaten.", 0, gin=25, knock=10)
    wall: Annotated[Whole, Field(ge=0)] = option(
        "Wall", "The hand is void when only this many cards are left in the stock.", 0, gin=2
    )
    box_bonus: Points = option("Box bonus", "Added at the end of a match for each hand won.", 0, gin=0)
    game_bonus: Points = option("Game bonus", "Added to the total of the match's winner.", 0, gin=0)
    spades_double: bool = option(
        "Spades double", "A hand whose first up-card is a spade scores double, bonuses included.", False, gin=False
    )
    shutout_doubles: bool = option(
        "A shutout doubles", "The game bonus is doubled if the other players won no hand.", False, gin=False
    )


KERNEL_OPTIONS = KnockingOptions.numbers()

_GIN = {"kitty_cutoff": None}
_GIN_STANDARD = {**_GIN, "knock_limit": 10, "tie_undercuts": True, "upcard_offer": True}
_GIN_TINY = {
    **_GIN,
    "ranks": 4,
    "suits": 3,
    "hand_size": 3,
    "knock_limit": 5,
    "gin_bonus": 5,
    "undercut_bonus": 5,
    "wall": 1,
    "turn_limit": 2,
    "target": 25,
}
_KNOCK = {"rounds": 10}


def _check_gin(made: KnockingOptions, pack: tuple[str, ...]) -> None:
    if made.knock_limit is None:
        raise RulesError("option knock_limit: needs a number; for no limit, play knock")
    if made.target is None:
        raise RulesError("option target: a match of Gin needs a number")


_game = partial(
    GameSpec,
    family="knocking",
    options=KnockingOptions,
    moves={"knock": "CARD", "big-gin": ""},
    hand_size=lambda players: 10 if players == 2 else 7,
    max_held=MAX_HELD_KNOCKING,
    endings={"knock": "{who} knocks and wins", "gin": "{who} goes gin", "undercut": "{who} knocks and is undercut"},
    heuristic="expert",
    usual_score=25.0,
    ace_may_be_high=False,
)

GAMES = (
    _game(
        "gin",
        players=(2, 4),
        check=_check_gin,
        presets={
            "gin": ("Gin Rummy: knock with under 10 deadwood", _GIN),
            "gin-standard": ("Gin by the common rules, as in the EAAI-21 challenge", _GIN_STANDARD),
            "gin-oklahoma": ("Gin in which the first up-card sets the knock limit", _GIN_STANDARD | {"oklahoma": True}),
        },
    ),
    _game(
        "gin",
        players=(2, 3),
        check=_check_gin,
        presets={"gin-tiny": ("Gin with so few cards that a best response can be found exactly", _GIN_TINY)},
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
