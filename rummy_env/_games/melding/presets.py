"""The options of the games with a table, and the presets, which are only choices of them."""

from dataclasses import dataclass, fields
from functools import partial
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field

from rummy_env._games.melding.playable import check_playable
from rummy_env._rules.limits import MAX_CONTRACTS, MAX_HELD_MELDING, MAX_JOKERS
from rummy_env._rules.spec import ANY_WILDS, Contract, GameSpec, Options, Points, Whole, option

CardValue: TypeAlias = Annotated[Whole, Field(ge=1, le=50)]


@dataclass(frozen=True, kw_only=True)
class MeldingOptions(Options):
    packs: Annotated[Whole, Field(ge=1, le=3)] = option("Packs", "Packs of 52 cards.", 1)
    jokers: Annotated[Whole, Field(ge=0, le=MAX_JOKERS)] = option("Jokers", "Jokers in all. They are wild.", 0)
    wild_deuces: bool = option("Wild twos", "Twos are wild, as well as jokers.", False)
    upcard: bool = option("Up-card", "A card is turned up to start the discard pile.", True)
    ace: Literal["low", "high", "either"] = option("Ace", "The end of a run at which an ace may lie.", "either")
    repeat_suits: bool = option("Sets repeat suits", "A set may hold twins, and be of any length.", False)
    min_run: Annotated[Whole, Field(ge=3, le=5)] = option("Shortest run", "The fewest cards in a run.", 3)
    ace_value: CardValue = option("Ace's value", "What an ace counts.", 11)
    low_ace_value: CardValue | None = option(
        "Low ace's value", "If set, what an ace scores on the table at the low end of a run.", None
    )
    low_value: CardValue | None = option(
        "Low cards' value", "If set, what two to nine count in place of their number.", None
    )
    joker_penalty: Points = option("Joker penalty", "What a wild card counts.", 0)
    opening: Points = option("Opening", "The least that a player's first melds must total.", 0)
    contracts: Annotated[tuple[Contract, ...], Field(max_length=MAX_CONTRACTS)] = option(
        "Contracts",
        "The melds that open each hand of a match, after which there are no further melds. Each contract has the sizes "
        "of its sets and runs, and the wilds allowed (13 for any number), in all or per_meld. It may have its own "
        "hand_size. With whole_hand its melds may be longer, and must use every card held.",
        (),
    )
    runs_may_touch: bool = option(
        "Runs may touch", "Two runs of a contract may follow on from each other in one suit.", True
    )
    lay_off: Literal["any", "opened", "next-turn"] = option(
        "Laying off", "Whether a player may lay off at any time, once opened, or from the turn after opening.", "any"
    )
    take_discard: Literal["free", "to-meld", "never", "deep"] = option(
        "Taking the discard",
        "Whether the discard may be taken freely, only to meld it, or never. Deep also allows taking the pile down to "
        "a card that is then melded.",
        "free",
    )
    swaps: Literal["never", "keep", "replay"] = option(
        "Swaps", "Whether a wild card may be swapped off the table, to keep or to replay in that turn.", "never"
    )
    swap_from_sets: bool = option("Swaps from sets", "Swaps are allowed from sets, as well as from runs.", True)
    may_i_limit: Annotated[Whole, Field(ge=0)] = option(
        "Calls of May I", "The calls allowed to each player in a hand, for the discard and a card from the stock.", 0
    )
    table_call: bool = option(
        "Table call", "Another player may call Kentucky on a discard that fits the table, and lay it off.", False
    )
    last_discard: bool = option("Last discard", "Going out needs a discard.", True)
    empty_stock: Literal["ends", "take-or-pass"] = option(
        "Empty stock",
        "When the stock is gone for good, the hand ends, or each player takes from the pile until one passes.",
        "ends",
    )
    scoring: Literal["pay-winner", "tabled", "penalty"] = option(
        "Scoring",
        "Losers pay the winner what they hold; each scores cards tabled less cards held; or cards held are a penalty.",
        "pay-winner",
    )
    one_turn_bonus: Points = option(
        "One-turn bonus", "Added to each other player's count when a player melds and goes out in one turn.", 0
    )
    one_turn_doubles: bool = option("One turn doubles", "Going out in one turn doubles the others' counts.", False)
    tie_plays_on: bool = option("A tie plays on", "A match goes on past its target while the lead is shared.", False)


KERNEL_OPTIONS = MeldingOptions.numbers()

_SHARED = {each.name for each in fields(Options)}
_PLAIN: dict[str, Any] = {
    **{each.name: each.default for each in fields(MeldingOptions) if each.name not in _SHARED},
    "packs": 2,
    "joker_penalty": 25,
    "reshuffles": 1,
    "rounds": lambda rules: len(rules.contracts) or 10,
    "target": None,
    "max_hands": 200,
}
_TRADITIONAL = {**_PLAIN, "turn_limit": 250, "one_turn_bonus": 25, "kitty_cutoff": 80}
_OPENING = {
    "turn_limit": 250,
    "lay_off": lambda rules: "opened" if rules.opening or rules.contracts else "any",
}
_KALOOKI_51 = {**_TRADITIONAL, **_OPENING, "kitty_cutoff": 100, "jokers": 2, "opening": 51, "swaps": "keep"}
_KALOOKI_40 = {**_KALOOKI_51, "opening": 40, "take_discard": "never", "ace": "high"}
_KALOOKI_40_STANDARD = {**_KALOOKI_40, "take_discard": "to-meld"}
_KENTUCKY = {
    **_PLAIN,
    "players": 4,
    "packs": lambda rules: 3 if rules.players == 6 else 2,
    "jokers": lambda rules: 6 if rules.players == 6 else 4,
    "upcard": False,
    "repeat_suits": True,
    "ace_value": 20,
    "low_value": 5,
    "joker_penalty": 50,
    "lay_off": "opened",
    "may_i_limit": 3,
    "table_call": True,
    "scoring": "tabled",
    "reshuffles": 0,
    "contracts": (
        {"sets": (3, 3)},
        {"sets": (3,), "runs": (4,)},
        {"runs": (4, 4), "wilds": 1, "per_meld": True},
        {"sets": (3, 3, 3)},
        {"sets": (3, 3), "runs": (5,), "wilds": 2},
        {"sets": (3,), "runs": (7,), "wilds": 1},
        {"runs": (4, 4, 4), "wilds": 1, "per_meld": True},
        {"sets": (3,), "runs": (10,), "wilds": 3},
        {"sets": (3, 3), "runs": (5,), "wilds": 2},
        {"runs": (5, 5, 5), "wilds": 2, "per_meld": True},
    ),
}
_BASIC = {
    **_PLAIN,
    "packs": 1,
    "ace": "low",
    "ace_value": 1,
    "last_discard": False,
    "one_turn_doubles": True,
    "reshuffles": 2,
    "target": 100,
}
_RUMMY_500 = {
    **_PLAIN,
    "packs": lambda rules: 2 if rules.players > 4 else 1,
    "jokers": lambda rules: 4 if rules.players > 4 else 2,
    "ace_value": 15,
    "low_ace_value": 1,
    "joker_penalty": 15,
    "take_discard": "deep",
    "last_discard": False,
    "empty_stock": "take-or-pass",
    "reshuffles": 0,
    "scoring": "tabled",
    "target": 500,
    "tie_plays_on": True,
}
_CONTRACT_RUMMY = {
    **_PLAIN,
    "players": 4,
    "jokers": lambda rules: rules.players - 1,
    "repeat_suits": True,
    "min_run": 4,
    "ace_value": 15,
    "joker_penalty": 15,
    "runs_may_touch": False,
    "lay_off": "next-turn",
    "swaps": "replay",
    "swap_from_sets": False,
    "may_i_limit": 3,
    "last_discard": False,
    "scoring": "penalty",
    "contracts": (
        {"sets": (3, 3), "wilds": ANY_WILDS},
        {"sets": (3,), "runs": (4,), "wilds": ANY_WILDS},
        {"runs": (4, 4), "wilds": ANY_WILDS},
        {"sets": (3, 3, 3), "wilds": ANY_WILDS, "hand_size": 12},
        {"sets": (3, 3), "runs": (4,), "wilds": ANY_WILDS, "hand_size": 12},
        {"sets": (3,), "runs": (4, 4), "wilds": ANY_WILDS, "hand_size": 12},
        {"runs": (4, 4, 4), "wilds": ANY_WILDS, "hand_size": 12, "whole_hand": True},
    ),
}
_ROMME = {
    **_PLAIN,
    **_OPENING,
    "jokers": 6,
    "joker_penalty": 20,
    "opening": 40,
    "swaps": "replay",
    "scoring": "penalty",
    "one_turn_doubles": True,
}

_game = partial(
    GameSpec,
    family="melding",
    options=MeldingOptions,
    moves={
        **dict.fromkeys(("lay-down", "may-i", "allow", "end-meld"), ""),
        **dict.fromkeys(("start-set", "start-run"), "CARD"),
        **dict.fromkeys(("layoff", "kentucky"), "CARD[=CARD] MELD"),
        **dict.fromkeys(("layoff-on", "swap-on"), "MELD"),
        "take": "[CARD]",
        "add": "CARD[=CARD]",
        "swap": "CARD MELD",
        "meld": "CARDS [/ CARDS…]",
    },
    max_held=MAX_HELD_MELDING,
    endings={"out": "{who} goes out", "one-turn": "{who} goes out in one turn"},
    heuristic="planner",
    usual_score=50.0,
    check=check_playable,
    has_table=True,
)

GAMES = (
    _game(
        "traditional",
        players=(2, 6),
        hand_size=lambda players: 10,
        presets={"traditional": ("Traditional Rummy: meld, lay off and go out, with two packs", _TRADITIONAL)},
    ),
    _game(
        "kalooki",
        players=(2, 5),
        hand_size=lambda players: 13,
        presets={
            "kalooki-51": ("Kalooki: jokers, and first melds worth 51", _KALOOKI_51),
            "kalooki-40": ("Kalooki: open with 40, aces high, and never take the discard", _KALOOKI_40),
            "kalooki-40-standard": ("Kalooki 40 in which the discard may be taken to meld it", _KALOOKI_40_STANDARD),
        },
    ),
    _game(
        "kentucky",
        players=(3, 6),
        hand_size=lambda players: 11,
        presets={"kentucky": ("Kentucky Rummy: ten contracts, May I? and Kentucky calls", _KENTUCKY)},
    ),
    _game(
        "basic",
        players=(2, 6),
        hand_size=lambda players: 10 if players == 2 else 7 if players <= 4 else 6,
        usual_score=25.0,
        presets={"basic": ("Basic Rummy: one pack, meld and go out, to 100", _BASIC)},
    ),
    _game(
        "rummy-500",
        players=(2, 6),
        hand_size=lambda players: 13 if players == 2 else 7,
        presets={"rummy-500": ("500 Rummy: take deep from the pile, and score what you meld", _RUMMY_500)},
    ),
    _game(
        "contract-rummy",
        players=(3, 5),
        hand_size=lambda players: 10,
        presets={"contract-rummy": ("Contract Rummy: seven contracts, May I? and penalty points", _CONTRACT_RUMMY)},
    ),
    _game(
        "romme",
        players=(2, 6),
        hand_size=lambda players: 13,
        presets={"romme": ("Rommé: six jokers, first melds worth 40, and penalty points", _ROMME)},
    ),
)
