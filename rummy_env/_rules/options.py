"""A game's rules: a preset with some options changed, validated and frozen."""

from dataclasses import field
from functools import cache, cached_property
from typing import Any, TypeAlias

from pydantic import TypeAdapter, ValidationError
from pydantic.dataclasses import dataclass

from rummy_env._base.errors import RulesError, first_problem, quoted, unknown
from rummy_env._rules.cards import CODES, JOKER_NAME
from rummy_env._rules.presets import GAMES, PRESETS, AllOptions
from rummy_env._rules.spec import STRICT_KEYS, GameSpec


@dataclass(frozen=True, repr=False, config=STRICT_KEYS)
class Rules(AllOptions):
    """A game's options. Make one with `rules()`. An option that the game lacks holds the value that turns it off."""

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
    made.spec.check(made, made.pack)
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
