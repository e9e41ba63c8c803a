"""Each game as data. A preset lists every option that its game has, at its default."""

from typing import Any

_ALL_GAMES = {"players": 2, "hand_size": None, "stake": 1.0, "turn_limit": 100, "rediscard": False}

_GIN = {
    **_ALL_GAMES,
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

_KNOCK = {**_ALL_GAMES, "knock_bonus": 25, "gin_bonus": 25, "undercut_bonus": 10, "rounds": 10}

_TRADITIONAL = {
    **_ALL_GAMES,
    "turn_limit": 250,
    "ace": "either",
    "one_turn_bonus": 25,
    "reshuffles": 1,
    "rounds": 10,
    "kitty_cutoff": 80,
}
_KALOOKI_51 = {**_TRADITIONAL, "kitty_cutoff": 100, "opening": 51, "joker_penalty": 25, "take_discard": "free"}
_KALOOKI_40 = {**_KALOOKI_51, "opening": 40, "take_discard": "never", "ace": "high"}

_KENTUCKY = {
    **_ALL_GAMES,
    "players": 4,
    "wild_deuces": False,
    "may_i_limit": 3,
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

# name: (game, options, one line about it)
PRESETS: dict[str, tuple[str, dict[str, Any], str]] = {
    "gin": ("gin", _GIN, "Gin Rummy: knock with under 10 deadwood"),
    "gin-standard": ("gin", _GIN_STANDARD, "Gin by the common rules, as in the EAAI-21 challenge"),
    "gin-oklahoma": ("gin", {**_GIN_STANDARD, "oklahoma": True}, "Gin in which the first up-card sets the knock limit"),
    "knock": ("knock", _KNOCK, "Knock Rummy: knock at any time, and the lowest deadwood wins"),
    "knock-standard": ("knock", {**_KNOCK, "knock_bonus": 0}, "Knock Rummy with a bonus only for no deadwood"),
    "traditional": ("traditional", _TRADITIONAL, "Traditional Rummy: meld, lay off and go out, with two packs"),
    "kalooki-51": ("kalooki", _KALOOKI_51, "Kalooki: jokers, and first melds worth 51"),
    "kalooki-40": ("kalooki", _KALOOKI_40, "Kalooki: open with 40, aces high, and never take the discard"),
    "kalooki-40-standard": (
        "kalooki",
        {**_KALOOKI_40, "take_discard": "to-meld"},
        "Kalooki 40 in which the discard may be taken to meld it",
    ),
    "kentucky": ("kentucky", _KENTUCKY, "Kentucky Rummy: ten contracts, May I? and Kentucky calls"),
}

PLAYERS = {"gin": (2, 4), "knock": (2, 5), "traditional": (2, 6), "kalooki": (2, 5), "kentucky": (3, 6)}
KNOCKING_GAMES = ("gin", "knock")


def usual_hand_size(game: str, players: int) -> int:
    if game in KNOCKING_GAMES:
        return 10 if players == 2 else 7
    return {"traditional": 10, "kalooki": 13, "kentucky": 11}[game]


def packs_and_jokers(game: str, players: int) -> tuple[int, int]:
    if game == "kentucky":
        return (3, 6) if players == 6 else (2, 4)
    return {"gin": (1, 0), "knock": (1, 0), "traditional": (2, 0), "kalooki": (2, 2)}[game]
