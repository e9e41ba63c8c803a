"""Frozen, validated rule options."""

from collections import Counter
from dataclasses import field
from functools import cache, cached_property
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BeforeValidator, ConfigDict, Field, ValidationError
from pydantic.dataclasses import dataclass

from rummy_env._base.errors import RulesError, first_problem, quoted, unknown
from rummy_env._rules.cards import CODES, JOKER_NAME
from rummy_env._rules.limits import (
    MAX_CONTRACT_MELDS,
    MAX_CONTRACTS,
    MAX_HELD_KNOCKING,
    MAX_HELD_MELDING,
    MAX_TURN_LIMIT,
)
from rummy_env._rules.presets import KNOCKING_GAMES, PLAYERS, PRESETS, packs_and_jokers, usual_hand_size

MAX_HELD = {"knocking": MAX_HELD_KNOCKING, "melding": MAX_HELD_MELDING}


def _not_a_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"needs a number, not {value}")
    return value


Whole: TypeAlias = Annotated[int, BeforeValidator(_not_a_flag)]
Points: TypeAlias = Annotated[Whole, Field(ge=0, le=100_000)]
Hands: TypeAlias = Annotated[Whole, Field(ge=1, le=10_000)]
MeldSizes: TypeAlias = tuple[Annotated[Whole, Field(ge=3, le=13)], ...]

_STRICT_KEYS = ConfigDict(extra="forbid", defer_build=True)


@dataclass(frozen=True, config=_STRICT_KEYS)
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


@dataclass(frozen=True, repr=False, config=_STRICT_KEYS)
class Rules:
    """A game's options. Make one with `rules()`. An option that the game lacks holds the value that turns it off."""

    name: str
    players: Whole
    hand_size: Annotated[Whole, Field(ge=3, le=15)]
    stake: Annotated[float, BeforeValidator(_not_a_flag), Field(gt=0, le=1e9)]
    turn_limit: Annotated[Whole, Field(ge=1, le=MAX_TURN_LIMIT)]
    rediscard: bool
    rounds: Hands = 1
    kitty_cutoff: Points | None = None

    knock_limit: Annotated[Whole, Field(ge=0, le=130)] | None = None
    oklahoma: bool = False
    upcard_offer: bool = False
    tie_undercuts: bool = False
    gin_bonus: Points = 0
    big_gin_bonus: Points | None = None
    knock_bonus: Points = 0
    undercut_bonus: Points = 0
    wall: Annotated[Whole, Field(ge=0)] = 0
    target: Annotated[Points, Field(ge=1)] = 1
    max_hands: Hands = 1
    box_bonus: Points = 0
    game_bonus: Points = 0

    ace: Literal["low", "high", "either"] = "either"
    one_turn_bonus: Points = 0
    reshuffles: Annotated[Whole, Field(ge=0, le=8)] = 0
    opening: Points = 0
    joker_penalty: Points = 0
    take_discard: Literal["free", "to-meld", "never"] = "free"

    contracts: Annotated[tuple[Contract, ...], Field(max_length=MAX_CONTRACTS)] = ()
    wild_deuces: bool = False
    may_i_limit: Annotated[Whole, Field(ge=0)] = 0

    # The options that the user named, which stay as they are when others change.
    chosen: frozenset[str] = field(default=frozenset(), compare=False)

    @property
    def game(self) -> str:
        """`gin`, `knock`, `traditional`, `kalooki` or `kentucky`."""
        return PRESETS[self.name][0]

    @property
    def family(self) -> str:
        """`knocking` or `melding`."""
        return "knocking" if self.game in KNOCKING_GAMES else "melding"

    @property
    def options(self) -> dict[str, Any]:
        """Every option that this game has, as plain data: `rules(r.name, **r.options) == r`."""
        options = {name: getattr(self, name) for name in PRESETS[self.name][1]}
        if self.contracts:
            options["contracts"] = [
                vars(contract) | {"sets": list(contract.sets), "runs": list(contract.runs)}
                for contract in self.contracts
            ]
        return options

    @cached_property
    def pack(self) -> tuple[str, ...]:
        """All the cards in play."""
        packs, jokers = packs_and_jokers(self.game, self.players)
        return tuple(card for card in CODES if card != JOKER_NAME) * packs + (JOKER_NAME,) * jokers

    def __repr__(self) -> str:
        usual = rules(self.name, players=self.players).options | {"players": rules(self.name).players}
        changes = [f", {name}={value!r}" for name, value in self.options.items() if value != usual[name]]
        return f"rules({self.name!r}{''.join(changes)})"


GameLike: TypeAlias = str | Rules


def games() -> tuple[str, ...]:
    """The names of the presets."""
    return tuple(PRESETS)


def rules(game: GameLike, /, **options: Any) -> Rules:
    """The rules of a preset, or other rules, with some options changed.

    Raises:
        RulesError: for an unknown game, an option that it does not have, or values that cannot be played.
    """
    if options.get("players", 0) is None:
        del options["players"]
    if isinstance(game, Rules):
        if "_checked" not in vars(game):  # the kernel would take its sizes on trust
            raise RulesError("make rules with rules(game, option=value), not with Rules() or dataclasses.replace")
        kept = {name: getattr(game, name) for name in game.chosen}
        return _make(game.name, kept | options) if options else game
    name = game.strip().lower().replace("_", "-") if isinstance(game, str) else game
    if not isinstance(name, str) or name not in PRESETS:
        raise RulesError(unknown("game", game, PRESETS))
    return _make(name, options) if options else _preset(name)


@cache
def _preset(name: str) -> Rules:
    return _make(name, {})


def _make(name: str, options: dict[str, Any]) -> Rules:
    game, defaults, _ = PRESETS[name]
    for option in options.keys() - defaults.keys():
        if any(option in others for _, others, _ in PRESETS.values()):
            raise RulesError(f"{name} has no option {option!r}; its options are {', '.join(defaults)}")
        raise RulesError(unknown("option", option, defaults))
    options = {key: value.lower() if isinstance(value, str) else value for key, value in options.items()}
    values: dict[str, Any] = defaults | options | {"name": name, "chosen": frozenset(options)}
    try:
        if values["hand_size"] is None:
            values["hand_size"] = 3  # for now: the usual size depends on `players`, which is yet to be validated
            values["hand_size"] = usual_hand_size(game, Rules(**values).players)
        made = Rules(**values)
    except ValidationError as error:
        raise RulesError(f"option {first_problem(error)}") from None
    _check_table(made)
    if game == "kentucky":
        _check_contracts(made)
    vars(made)["_checked"] = True
    return made


def _check_table(made: Rules) -> None:
    fewest, most = PLAYERS[made.game]
    if not fewest <= made.players <= most:
        raise RulesError(f"{made.name} is for {fewest} to {most} players, not {quoted(made.players)}")
    needed = made.players * made.hand_size + 2 + made.wall
    if needed > len(made.pack):
        wall = f" above a wall of {made.wall}" if made.wall else ""
        raise RulesError(
            f"{made.players} hands of {made.hand_size} (hand_size), an up-card and a card to draw{wall} "
            f"need {needed} cards, and the pack has {len(made.pack)}"
        )
    held = made.hand_size + 1 + 2 * made.may_i_limit
    if held > MAX_HELD[made.family]:
        cause = f"hand_size={made.hand_size}" + f" and may_i_limit={made.may_i_limit}" * bool(made.may_i_limit)
        raise RulesError(f"with {cause} a hand could hold {held} cards, and the limit is {MAX_HELD[made.family]}")
    if made.game == "gin" and made.knock_limit is None:
        raise RulesError("option knock_limit: needs a number; for no limit, play knock")
    if made.opening > (most_points := _greatest_opening(made)):
        raise RulesError(f"no hand of {made.hand_size} could make opening={made.opening}: the most is {most_points}")


def _greatest_opening(made: Rules) -> int:
    """A bound: all the aces and jokers at 11, and the other cards at 10."""
    elevens = sum(card[0] == "A" or card == JOKER_NAME for card in made.pack)
    return 10 * made.hand_size + min(made.hand_size, elevens)


def _check_contracts(made: Rules) -> None:
    if not made.contracts:
        raise RulesError("option contracts: needs at least one contract")
    packs, jokers = packs_and_jokers(made.game, made.players)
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
