"""Frozen, validated rule options."""

from collections import Counter
from dataclasses import MISSING, field
from functools import cache, cached_property
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic.dataclasses import dataclass

from rummy_env._base.errors import RulesError, first_problem, quoted, unknown
from rummy_env._rules.cards import CODES, JOKER_NAME
from rummy_env._rules.limits import MAX_CONTRACTS, MAX_TURN_LIMIT
from rummy_env._rules.presets import GAMES, PRESETS
from rummy_env._rules.spec import GameSpec


def _option(label: str, help: str, off: Any = MISSING) -> Any:
    """A rule option. `off` is its value in the games that lack it."""
    return field(default=off, metadata={"title": label, "description": help})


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
    players: Whole = _option("Players", "Seats at the table.")
    hand_size: Annotated[Whole, Field(ge=3, le=15)] = _option("Hand size", "Cards dealt to each player.")
    stake: Annotated[float, BeforeValidator(_not_a_flag), Field(gt=0, le=1e9)] = _option(
        "Stake", "Money is points times the stake."
    )
    turn_limit: Annotated[Whole, Field(ge=1, le=MAX_TURN_LIMIT)] = _option(
        "Turn limit", "Turns for each player before the hand is cut off."
    )
    rediscard: bool = _option("Discard the card just taken", "A card taken from the pile may go back in the same turn.")
    rounds: Hands = _option("Hands in a match", "The highest total after this many hands wins.", 1)
    kitty_cutoff: Points | None = _option(
        "Kitty cut-off", "Losers who pay this much or more get no share of the kitty.", None
    )

    knock_limit: Annotated[Whole, Field(ge=0, le=130)] | None = _option(
        "Knock limit", "The most deadwood with which a player may knock.", None
    )
    oklahoma: bool = _option(
        "Oklahoma", "The first up-card's value is the knock limit, and an ace means gin only.", False
    )
    upcard_offer: bool = _option("Offer the up-card", "The first up-card is offered to each player in turn.", False)
    tie_undercuts: bool = _option("A tie undercuts", "An opponent who equals the knocker's deadwood wins.", False)
    gin_bonus: Points = _option("Gin bonus", "Paid by each opponent to a knocker with no deadwood.", 0)
    big_gin_bonus: Points | None = _option(
        "Big gin bonus", "If set, a drawn hand that melds whole wins this, with no discard.", None
    )
    knock_bonus: Points = _option("Knock bonus", "Paid by each player to a knocker who is lowest alone.", 0)
    undercut_bonus: Points = _option("Undercut bonus", "Paid by a knocker who is beaten.", 0)
    wall: Annotated[Whole, Field(ge=0)] = _option(
        "Wall", "The hand is void when only this many cards are left in the stock.", 0
    )
    target: Annotated[Points, Field(ge=1)] = _option("Target", "The points that win a match.", 1)
    max_hands: Hands = _option("Most hands in a match", "After this many hands, the highest total wins.", 1)
    box_bonus: Points = _option("Box bonus", "Added at the end of a match for each hand won.", 0)
    game_bonus: Points = _option("Game bonus", "Added to the total of the match's winner.", 0)

    ace: Literal["low", "high", "either"] = _option("Ace", "The end of a run at which an ace may lie.", "either")
    one_turn_bonus: Points = _option(
        "One-turn bonus", "Paid by each loser to a player who melds and goes out in one turn.", 0
    )
    reshuffles: Annotated[Whole, Field(ge=0, le=8)] = _option(
        "Reshuffles", "How often the discards are shuffled into a new stock.", 0
    )
    opening: Points = _option("Opening", "The least that a player's first melds must total.", 0)
    joker_penalty: Points = _option("Joker penalty", "What a joker left in the hand counts.", 0)
    take_discard: Literal["free", "to-meld", "never"] = _option(
        "Taking the discard", "Whether the discard may be taken freely, only to meld it, or never.", "free"
    )

    contracts: Annotated[tuple[Contract, ...], Field(max_length=MAX_CONTRACTS)] = _option(
        "Contracts", "The melds that open each hand of a match.", ()
    )
    wild_deuces: bool = _option("Wild twos", "Twos are wild, as well as jokers.", False)
    may_i_limit: Annotated[Whole, Field(ge=0)] = _option(
        "Calls of May I", "The calls allowed to each player in a hand.", 0
    )

    max_count: Points = _option("Highest count", "The most that a loser's hand can count.", 0)
    first_drop: Points = _option("First drop", "Paid by a player who drops before drawing any card.", 0)
    middle_drop: Points = _option("Middle drop", "Paid by a player who drops later in the hand.", 0)

    # The options that the user named, which stay as they are when others change.
    chosen: frozenset[str] = field(default=frozenset(), compare=False)

    @property
    def game(self) -> str:
        """The game of which these rules are a variant, such as `gin` or `kalooki`."""
        return PRESETS[self.name].game

    @property
    def spec(self) -> GameSpec:
        return GAMES[self.game]

    @property
    def family(self) -> str:
        """The family of games that share an engine, such as `knocking` or `melding`."""
        return self.spec.family

    @property
    def options(self) -> dict[str, Any]:
        """Every option that this game has, as plain data: `rules(r.name, **r.options) == r`."""
        options = {name: getattr(self, name) for name in PRESETS[self.name].options}
        if self.contracts:
            options["contracts"] = [
                vars(contract) | {"sets": list(contract.sets), "runs": list(contract.runs)}
                for contract in self.contracts
            ]
        return options

    @cached_property
    def pack(self) -> tuple[str, ...]:
        """All the cards in play."""
        packs, jokers = self.spec.packs(self.players)
        return tuple(card for card in CODES if card != JOKER_NAME) * packs + (JOKER_NAME,) * jokers

    @property
    def _house_rules(self) -> dict[str, Any]:
        """The options that differ from the preset's at this size of table."""
        usual = rules(self.name, players=self.players).options
        return {name: value for name, value in self.options.items() if value != usual[name]}

    def _title(self, *unsaid: str) -> str:
        """The preset and its house rules, for a heading, as in `gin (knock_limit=5)`."""
        said = {name: value for name, value in self._house_rules.items() if name not in unsaid}
        changes = [f"other {name}" if isinstance(value, list) else f"{name}={value}" for name, value in said.items()]
        return f"{self.name} ({', '.join(changes)})" if changes else self.name

    def describe(self) -> str:
        """These rules in plain words, and how to write each move."""
        from rummy_env.render._rules_text import description

        return description(self)

    def __repr__(self) -> str:
        seats = {"players": self.players} if self.players != rules(self.name).players else {}
        changes = [f", {name}={value!r}" for name, value in (seats | self._house_rules).items()]
        return f"rules({self.name!r}{''.join(changes)})"


GameLike: TypeAlias = str | Rules


def games() -> tuple[str, ...]:
    """The names of the presets."""
    return tuple(PRESETS)


@cache
def option_schemas() -> dict[str, dict[str, Any]]:
    """Each option's JSON Schema: its type and limits, its label as `title` and its help as `description`."""
    schemas = TypeAdapter(Rules).json_schema()["properties"]
    return {name: schema for name, schema in schemas.items() if "description" in schema}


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
        return _make(game.name, {name: getattr(game, name) for name in game.chosen} | options) if options else game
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
        if any(spec.has(option) for spec in GAMES.values()):
            raise RulesError(f"{name} has no option {option!r}; its options are {', '.join(defaults)}")
        raise RulesError(unknown("option", option, defaults))
    options = {key: value.lower() if isinstance(value, str) else value for key, value in options.items()}
    values: dict[str, Any] = {**defaults, **options, "name": name, "chosen": frozenset(options)}
    try:
        if values["hand_size"] is None:
            values["hand_size"] = 3  # for now: the usual size depends on `players`, which is yet to be validated
            values["hand_size"] = GAMES[game].hand_size(Rules(**values).players)
        made = Rules(**values)
    except ValidationError as error:
        raise RulesError(f"option {first_problem(error)}") from None
    _check_table(made)
    made.spec.check(made)
    vars(made)["_checked"] = True
    return made


def _check_table(made: Rules) -> None:
    fewest, most = made.spec.players
    if not fewest <= made.players <= most:
        raise RulesError(f"{made.name} is for {fewest} to {most} players, not {quoted(made.players)}")
    needed = made.players * made.hand_size + 2 + made.spec.has_cut + made.wall
    if needed > len(made.pack):
        wall = f" above a wall of {made.wall}" if made.wall else ""
        raise RulesError(
            f"{made.players} hands of {made.hand_size} (hand_size), an up-card and a card to draw{wall} "
            f"need {needed} cards, and the pack has {len(made.pack)}"
        )
    held = made.hand_size + 1 + 2 * made.may_i_limit
    if held > made.spec.max_held:
        cause = f"hand_size={made.hand_size}" + f" and may_i_limit={made.may_i_limit}" * bool(made.may_i_limit)
        raise RulesError(f"with {cause} a hand could hold {held} cards, and the limit is {made.spec.max_held}")
