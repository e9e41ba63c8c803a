"""The options and presets of Traditional Rummy, Kalooki and Kentucky Rummy."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from rummy_env._base.errors import RulesError
from rummy_env._rules.cards import JOKER_NAME
from rummy_env._rules.limits import MAX_CONTRACT_MELDS, MAX_CONTRACTS, MAX_HELD_MELDING
from rummy_env._rules.spec import Contract, GameSpec, Options, Points, Whole, option


@dataclass(frozen=True, kw_only=True)
class MeldingOptions(Options):
    ace: Literal["low", "high", "either"] = option(
        "Ace", "The end of a run at which an ace may lie.", "either", traditional="either", kalooki="either"
    )
    one_turn_bonus: Points = option(
        "One-turn bonus",
        "Paid by each loser to a player who melds and goes out in one turn.",
        0,
        traditional=25,
        kalooki=25,
    )
    opening: Points = option("Opening", "The least that a player's first melds must total.", 0)
    joker_penalty: Points = option("Joker penalty", "What a joker left in the hand counts.", 0)
    take_discard: Literal["free", "to-meld", "never"] = option(
        "Taking the discard", "Whether the discard may be taken freely, only to meld it, or never.", "free"
    )
    wild_deuces: bool = option("Wild twos", "Twos are wild, as well as jokers.", False, kentucky=False)
    may_i_limit: Annotated[Whole, Field(ge=0)] = option(
        "Calls of May I", "The calls allowed to each player in a hand.", 0, kentucky=3
    )
    contracts: Annotated[tuple[Contract, ...], Field(max_length=MAX_CONTRACTS)] = option(
        "Contracts", "The melds that open each hand of a match.", ()
    )


KERNEL_OPTIONS = MeldingOptions.numbers()

_TRADITIONAL = {"turn_limit": 250, "reshuffles": 1, "rounds": 10, "kitty_cutoff": 80}
_KALOOKI_51 = {**_TRADITIONAL, "kitty_cutoff": 100, "opening": 51, "joker_penalty": 25, "take_discard": "free"}
_KALOOKI_40 = {**_KALOOKI_51, "opening": 40, "take_discard": "never", "ace": "high"}
_KALOOKI_40_STANDARD = {**_KALOOKI_40, "take_discard": "to-meld"}
_KENTUCKY = {
    "players": 4,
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


def _check_opening(made: MeldingOptions, pack: tuple[str, ...]) -> None:
    elevens = sum(card[0] == "A" or card == JOKER_NAME for card in pack)
    most = 10 * made.hand_size + min(made.hand_size, elevens)  # a bound: aces and jokers at 11, and the rest at 10
    if made.opening > most:
        raise RulesError(f"no hand of {made.hand_size} could make opening={made.opening}: the most is {most}")


def _check_contracts(made: MeldingOptions, pack: tuple[str, ...]) -> None:
    if not made.contracts:
        raise RulesError("option contracts: needs at least one contract")
    packs, jokers = pack.count("AS"), pack.count(JOKER_NAME)
    most = made.hand_size + 2 * made.may_i_limit
    for number, contract in enumerate(made.contracts, start=1):
        sizes = contract.sets + contract.runs
        if not 1 <= len(sizes) <= MAX_CONTRACT_MELDS:
            raise RulesError(f"contract {number} has {len(sizes)} melds, and needs 1 to {MAX_CONTRACT_MELDS}")
        if sum(sizes) > most:
            raise RulesError(
                f"contract {number} needs {sum(sizes)} cards, and with hand_size={made.hand_size} and "
                f"may_i_limit={made.may_i_limit} no hand could lay more than {most}"
            )
        short = [max(0, size - 4 * packs) for size in contract.sets]
        short += [made.wild_deuces and size == 13 for size in contract.runs]
        wilds = jokers + 4 * packs * made.wild_deuces
        if (max(short) if contract.per_meld else sum(short)) > contract.wilds or sum(short) > wilds:
            raise RulesError(f"contract {number} ({contract}) cannot be made from this pack")


_game = partial(
    GameSpec,
    family="melding",
    options=MeldingOptions,
    moves={
        **dict.fromkeys(("lay-down", "may-i", "allow", "end-meld"), ""),
        **dict.fromkeys(("start-set", "start-run"), "CARD"),
        **dict.fromkeys(("layoff", "kentucky"), "CARD[=CARD] MELD"),
        **dict.fromkeys(("layoff-on", "swap-on"), "MELD"),
        "add": "CARD[=CARD]",
        "swap": "CARD MELD",
        "meld": "CARDS [/ CARDS…]",
    },
    max_held=MAX_HELD_MELDING,
    endings={"out": "{who} goes out", "one-turn": "{who} goes out in one turn"},
    heuristic="planner",
    usual_score=50.0,
    has_table=True,
)

GAMES = (
    _game(
        "traditional",
        players=(2, 6),
        hand_size=lambda players: 10,
        packs=lambda players: (2, 0),
        presets={"traditional": ("Traditional Rummy: meld, lay off and go out, with two packs", _TRADITIONAL)},
    ),
    _game(
        "kalooki",
        players=(2, 5),
        hand_size=lambda players: 13,
        packs=lambda players: (2, 2),
        check=_check_opening,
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
        packs=lambda players: (3, 6) if players == 6 else (2, 4),
        check=_check_contracts,
        has_upcard=False,
        presets={"kentucky": ("Kentucky Rummy: ten contracts, May I? and Kentucky calls", _KENTUCKY)},
    ),
)
