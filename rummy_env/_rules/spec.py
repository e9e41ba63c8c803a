"""What a family declares about its games, with nothing compiled: their rule options, presets and facts."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from functools import cached_property
from typing import Annotated, Any, TypeAlias

import pydantic.dataclasses
from pydantic import BeforeValidator, ConfigDict, Field

from rummy_env._rules.limits import MAX_TURN_LIMIT

_USUAL = {"players": 2, "hand_size": None, "stake": 1.0, "turn_limit": 100, "rediscard": False}


def option(label: str, help: str, off: Any = MISSING, *, says: str = "", **defaults: Any) -> Any:
    """Declare a rule option.

    Args:
        label, help: what the web table shows.
        off: its value in the games that lack it.
        says: its sentence in the rules, whenever it is not `off`, with `{}` for its value.
        defaults: the games that have it, each with its default there. A preset also has any option that it sets.
    """
    return field(default=off, metadata={"title": label, "description": help, "says": says, "defaults": defaults})


def _not_a_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"needs a number, not {value}")
    return value


Whole: TypeAlias = Annotated[int, BeforeValidator(_not_a_flag)]
Points: TypeAlias = Annotated[Whole, Field(ge=0, le=100_000)]
Hands: TypeAlias = Annotated[Whole, Field(ge=1, le=10_000)]
MeldSizes: TypeAlias = tuple[Annotated[Whole, Field(ge=3, le=13)], ...]

STRICT_KEYS = ConfigDict(extra="forbid", defer_build=True)


@pydantic.dataclasses.dataclass(frozen=True, config=STRICT_KEYS)
class Contract:
    """One Kentucky hand: the sizes of its sets and runs, and the wilds allowed, in all or `per_meld`."""

    sets: MeldSizes = ()
    runs: MeldSizes = ()
    wilds: Annotated[Whole, Field(ge=0, le=13)] = 0
    per_meld: bool = False

    def __str__(self) -> str:
        numbers = ("", "a", "two", "three", "four", "five")
        melds = [
            f"{numbers[many]} {kind}{'s' * (many > 1)} of {size}"
            for kind, sizes in (("set", self.sets), ("run", self.runs))
            for size, many in Counter(sizes).items()
        ]
        wilds = f"{self.wilds} wild{'s' * (self.wilds > 1)} in {'each meld' if self.per_meld else 'all'}"
        return f"{' and '.join(melds)}, with {f'at most {wilds}' if self.wilds else 'no wilds'}"


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options that are not one family's own. Each family adds its own in a subclass."""

    name: str
    players: Whole = option("Players", "Seats at the table.")
    hand_size: Annotated[Whole, Field(ge=3, le=15)] = option("Hand size", "Cards dealt to each player.")
    stake: Annotated[float, BeforeValidator(_not_a_flag), Field(gt=0, le=1e9)] = option(
        "Stake", "Money is points times the stake."
    )
    turn_limit: Annotated[Whole, Field(ge=1, le=MAX_TURN_LIMIT)] = option(
        "Turn limit", "Turns for each player before the hand is cut off."
    )
    rediscard: bool = option("Discard the card just taken", "A card taken from the pile may go back in the same turn.")
    rounds: Hands = option("Hands in a match", "The highest total after this many hands wins.", 1)
    kitty_cutoff: Points | None = option(
        "Kitty cut-off", "Losers who pay this much or more get no share of the kitty.", None
    )
    reshuffles: Annotated[Whole, Field(ge=0, le=8)] = option(
        "Reshuffles", "How often the discards are shuffled into a new stock.", 0
    )

    @classmethod
    def numbers(cls) -> list[tuple[Any, ...]]:
        """The options that compiled code can read, with their types. A choice of words is read as its index."""
        plain = [each for each in fields(cls) if isinstance(each.default, int | float | str | None)]
        return [(each.name, float if isinstance(each.default, float) else int) for each in plain]


@dataclass(frozen=True, eq=False)
class GameSpec:
    """One game. Code asks this for a fact, in place of comparing the names of games.

    Attributes:
        family: the name of the folders that play it.
        options: the family's rule options.
        moves: the family's own kinds of move, each with what follows its name.
        players: the smallest and the largest table.
        presets: for each name, a line about it and the options that it sets.
        hand_size: the usual deal, by the number of players.
        packs: the packs and the jokers, by the number of players.
        max_held: the most cards that a hand may hold in mid-turn.
        endings: the ways in which a player ends a hand, each with its sentence.
        heuristic: the strongest agent for it that needs no weights.
        usual_score: roughly what a hand is won by. Learners scale their rewards by it.
        check: raises RulesError for options that cannot be played together with this pack.
        has_table: whether melds are laid down during play.
        has_cut: whether a card is shown and set aside after the up-card, to name the wild rank.
    """

    name: str
    family: str
    options: type[Options]
    moves: Mapping[str, str]
    players: tuple[int, int]
    presets: Mapping[str, tuple[str, Mapping[str, Any]]]
    hand_size: Callable[[int], int]
    packs: Callable[[int], tuple[int, int]]
    max_held: int
    endings: Mapping[str, str]
    heuristic: str
    usual_score: float
    check: Callable[[Any, tuple[str, ...]], None] = lambda options, pack: None
    has_table: bool = False
    has_upcard: bool = True
    has_cut: bool = False
    ace_may_be_high: bool = True

    @cached_property
    def usual_options(self) -> dict[str, dict[str, Any]]:
        """For each preset, the default of every option that it has."""
        declared = {each.name: each.metadata.get("defaults", {}) for each in fields(self.options)}
        own = {name: defaults[self.name] for name, defaults in declared.items() if self.name in defaults}
        return {name: {**_USUAL, **own, **changes} for name, (_, changes) in self.presets.items()}

    def has(self, option: str) -> bool:
        """Whether the game has a rule option."""
        return any(option in options for options in self.usual_options.values())
