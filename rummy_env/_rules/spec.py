"""What a family declares about its games, with nothing compiled: their rule options, presets and facts."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from functools import cached_property
from typing import Annotated, Any, TypeAlias

import pydantic.dataclasses
from pydantic import BeforeValidator, ConfigDict, Field

from rummy_env._rules.limits import MAX_TURN_LIMIT

_USUAL = {"stake": 1.0, "turn_limit": 100, "rediscard": False}

ANY_WILDS = 13  # as a contract's `wilds`: no limit


def option(label: str, help: str, off: Any = MISSING, *, says: str = "", **defaults: Any) -> Any:
    """Declare a rule option.

    Args:
        label, help: what the web table shows.
        off: its value in the games that lack it.
        says: its sentence in the rules, whenever it is not `off`, with `{}` for its value.
        defaults: the games that have it, each with its default there. A preset also has any option that it sets.
            A default that follows from other options is a function of the rules.
    """
    return field(default=off, metadata={"title": label, "description": help, "says": says, "defaults": defaults})


def _not_a_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"needs a number, not {value}")
    return value


Whole: TypeAlias = Annotated[int, BeforeValidator(_not_a_flag)]
Points: TypeAlias = Annotated[Whole, Field(ge=0, le=100_000)]
Hands: TypeAlias = Annotated[Whole, Field(ge=1, le=10_000)]
HandSize: TypeAlias = Annotated[Whole, Field(ge=3, le=15)]
MeldSizes: TypeAlias = tuple[Annotated[Whole, Field(ge=3, le=13)], ...]

STRICT_KEYS = ConfigDict(extra="forbid", defer_build=True)


@pydantic.dataclasses.dataclass(frozen=True, config=STRICT_KEYS)
class Contract:
    """The melds that a player must lay first in one hand of a match.

    Attributes:
        sets, runs: the size of each.
        wilds: the wild cards allowed, in all or `per_meld`; 13 means any number.
        hand_size: the cards dealt for this hand, if not the game's usual number.
        whole_hand: the melds may be longer and must use every card held, which ends the hand with no discard.
    """

    sets: MeldSizes = ()
    runs: MeldSizes = ()
    wilds: Annotated[Whole, Field(ge=0, le=ANY_WILDS)] = 0
    per_meld: bool = False
    hand_size: HandSize | None = None
    whole_hand: bool = False

    def _as_data(self) -> dict[str, Any]:
        rare = {name: value for name in ("hand_size", "whole_hand") if (value := getattr(self, name))}
        return {"sets": list(self.sets), "runs": list(self.runs), "wilds": self.wilds, "per_meld": self.per_meld} | rare

    def __str__(self) -> str:
        numbers = ("", "a", "two", "three", "four", "five")
        melds = [
            f"{numbers[many]} {kind}{'s' * (many > 1)} of {size}{' or more' * self.whole_hand}"
            for kind, sizes in (("set", self.sets), ("run", self.runs))
            for size, many in Counter(sizes).items()
        ]
        wilds = f"{self.wilds} wild{'s' * (self.wilds > 1)} in {'each meld' if self.per_meld else 'all'}"
        limit = {0: "no wilds", ANY_WILDS: "any number of wilds"}.get(self.wilds, f"at most {wilds}")
        return f"{' and '.join(melds)}{' using every card held' * self.whole_hand}, with {limit}"


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options that are not one family's own. Each family adds its own in a subclass."""

    name: str
    base: str  # the preset, which is also the name unless the game has been given its own
    players: Whole = option("Players", "Seats at the table.")
    hand_size: HandSize = option("Hand size", "Cards dealt to each player.")
    stake: Annotated[float, BeforeValidator(_not_a_flag), Field(gt=0, le=1e9)] = option(
        "Stake", "Money is points times the stake."
    )
    turn_limit: Annotated[Whole, Field(ge=1, le=MAX_TURN_LIMIT)] = option(
        "Turn limit", "Turns for each player before the hand is cut off."
    )
    rediscard: bool = option("Discard the card just taken", "A card taken from the pile may go back in the same turn.")
    rounds: Hands = option("Hands in a match", "With no target, the highest total after this many hands wins.", 1)
    target: Annotated[Points, Field(ge=1)] | None = option(
        "Target", "The match ends after the hand in which a total reaches this.", None, gin=100
    )
    max_hands: Hands = option(
        "Most hands in a match", "A match that is not decided by then goes to the highest total.", 1, gin=200
    )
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
        max_held: the most cards that a hand may hold in mid-turn.
        endings: the ways in which a player ends a hand, each with its sentence.
        heuristic: the strongest agent for it that needs no weights.
        usual_score: roughly what a hand is won by. Learners scale their rewards by it.
        check: raises RulesError for options that cannot be played together with this pack.
        fixed: its values for options that it lacks, where those are not the ones that turn them off.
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
    max_held: int
    endings: Mapping[str, str]
    heuristic: str
    usual_score: float
    check: Callable[[Any, tuple[str, ...]], None] = lambda options, pack: None
    fixed: Mapping[str, Any] = field(default_factory=dict)
    has_table: bool = False
    has_cut: bool = False
    ace_may_be_high: bool = True

    @cached_property
    def usual_options(self) -> dict[str, dict[str, Any]]:
        """For each preset, the default of every option that it has."""
        declared = {each.name: each.metadata.get("defaults", {}) for each in fields(self.options)}
        own = {name: defaults[self.name] for name, defaults in declared.items() if self.name in defaults}
        usual = {"players": 2, "hand_size": lambda rules: self.hand_size(rules.players), **_USUAL, **own}
        return {name: {**usual, **changes} for name, (_, changes) in self.presets.items()}

    def has(self, option: str) -> bool:
        """Whether the game has a rule option."""
        return any(option in options for options in self.usual_options.values())
