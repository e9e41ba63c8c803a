"""A game's rules: a preset with some options changed, validated and frozen."""

import os
import unicodedata
from dataclasses import field
from functools import cache, cached_property
from typing import Any, TypeAlias

from pydantic import TypeAdapter, ValidationError
from pydantic.dataclasses import dataclass

from rummy_env._base.errors import RulesError, first_problem, quoted, unknown
from rummy_env._rules.cards import JOKER_NAME, RANK_LETTERS, SUIT_LETTERS
from rummy_env._rules.game_file import MAX_NAME, as_name, is_game_file, read_game_file
from rummy_env._rules.presets import PRESETS, SPECS, AllOptions
from rummy_env._rules.spec import STRICT_KEYS, GameSpec


@dataclass(frozen=True, repr=False, config=STRICT_KEYS)
class Rules(AllOptions):
    """A game's options. Make one with `rules()`. An option that the game lacks holds the value that turns it off."""

    # The options that the user named, which stay as they are when others change.
    chosen: frozenset[str] = field(default=frozenset(), compare=False)

    @property
    def game(self) -> str:
        """The game of which these rules are a variant, such as `gin` or `kalooki`."""
        return PRESETS[self.base].game

    @property
    def spec(self) -> GameSpec:
        return SPECS[self.base]

    @cached_property
    def family(self) -> str:
        """The family of games that share an engine, such as `knocking` or `melding`."""
        return self.spec.family

    @property
    def options(self) -> dict[str, Any]:
        """Every option that this game has, as plain data: `rules(r.name, **r.options) == r`.

        A game with a name of its own also has `base` among them.
        """
        options = {name: getattr(self, name) for name in PRESETS[self.base].options}
        if "contracts" in options:
            options["contracts"] = [contract._as_data() for contract in self.contracts]
        return ({} if self.name == self.base else {"base": self.base}) | options

    @cached_property
    def _needing_no_check(self) -> frozenset[str]:
        """The cards of which any hand without twins can be arranged as it stands."""
        return frozenset(() if self.spec.has_cut else self.pack)

    @cached_property
    def pack(self) -> tuple[str, ...]:
        """All the cards in play."""
        one_pack = tuple(rank + suit for suit in SUIT_LETTERS[: self.suits] for rank in RANK_LETTERS[: self.ranks])
        return one_pack * self.packs + (JOKER_NAME,) * self.jokers

    @property
    def _has_kitty(self) -> bool:
        return self.spec.has("kitty_cutoff") and self.scoring == "pay-winner"

    @property
    def _hand_sizes(self) -> list[int]:
        """The cards dealt to each player, by contract."""
        return [contract.hand_size or self.hand_size for contract in self.contracts] or [self.hand_size]

    @property
    def _house_rules(self) -> dict[str, Any]:
        """The options, but for `players`, that differ from what the preset would have."""
        usual = rules(self.base).options
        usual |= {name: it(self) for name, it in PRESETS[self.base].options.items() if callable(it)}
        return {name: it for name, it in self.options.items() if name not in ("base", "players") and it != usual[name]}

    def _title(self, *unsaid: str) -> str:
        """For a heading: the game's own name, or the preset and its house rules, as in `gin (knock_limit=5)`."""
        said = {name: value for name, value in self._house_rules.items() if name not in unsaid}
        changes = [f"other {name}" if isinstance(value, list) else f"{name}={value}" for name, value in said.items()]
        return f"{self.name} ({', '.join(changes)})" if changes and self.name == self.base else self.name

    def describe(self) -> str:
        """These rules in plain words, and how to write each move."""
        from rummy_env.render._rules_text import description

        return description(self)

    def __repr__(self) -> str:
        base = {"base": self.base} if self.base != self.name else {}
        seats = {"players": self.players} if self.players != rules(self.base).players else {}
        changes = [f", {name}={value!r}" for name, value in (base | seats | self._house_rules).items()]
        return f"rules({self.name!r}{''.join(changes)})"


GameLike: TypeAlias = str | os.PathLike[str] | Rules


def games() -> tuple[str, ...]:
    """The names of the presets."""
    return tuple(PRESETS)


@cache
def option_schemas() -> dict[str, dict[str, Any]]:
    """Each option's JSON Schema: its type and limits, its label as `title` and its help as `description`."""
    schemas = TypeAdapter(Rules).json_schema()["properties"]
    return {name: schema for name, schema in schemas.items() if "description" in schema}


def may_be_unset(played: Rules, option: str) -> bool:
    """Whether None is a value that an option can have in this game."""
    try:
        return getattr(rules(played, **{option: None}), option) is None
    except RulesError:
        return False


def rules(game: GameLike, /, **options: Any) -> Rules:
    """The rules of a preset, of a game's `.toml` file, or other rules, with some options changed.

    With `base=PRESET` among the options, `game` is the name of a new game that starts from that preset.

    Raises:
        RulesError: for an unknown game, an option that it does not have, or values that cannot be played.
    """
    if options.get("players", 0) is None:
        del options["players"]
    if isinstance(game, Rules):
        if "_checked" not in vars(game):  # the kernel would take its sizes on trust
            raise RulesError("make rules with rules(game, option=value), not with Rules() or dataclasses.replace")
        if not options:
            return game
        chosen = {name: getattr(game, name) for name in game.chosen}
        return named_rules(game.name, {"base": game.base} | chosen | options)
    if not is_game_file(game):
        return named_rules(game, options)
    try:
        written = named_rules(*read_game_file(game))
    except RulesError as error:
        raise RulesError(f"{os.fspath(game)}: {error}") from None
    return rules(written, **options)


def named_rules(name: object, options: dict[str, Any]) -> Rules:
    """As `rules`, but it never opens a file. It is for a name and options that come from a record or a request."""
    if "base" not in options:
        preset = _preset_named(name, "game")
        return _make(preset, preset, options) if options else _preset(preset)
    base = _preset_named(options["base"], "base")
    if not isinstance(name, str) or not (name := unicodedata.normalize("NFC", name).strip()) or name != as_name(name):
        raise RulesError(f"a game's name is 1 to {MAX_NAME} letters, digits, spaces and hyphens, not {quoted(name)}")
    if _plainly(name) in PRESETS.keys() - {base}:
        raise RulesError(f"{name} is a preset, so a game that is based on {base} needs another name")
    changes = {option: value for option, value in options.items() if option != "base"}
    return _make(base if _plainly(name) == base else name, base, changes)


def _plainly(word: str) -> str:
    return unicodedata.normalize("NFKC", word).strip().lower().replace("_", "-").replace(" ", "-").replace("é", "e")


def _preset_named(name: object, what: str) -> str:
    if not isinstance(name, str) or _plainly(name) not in PRESETS:
        raise RulesError(unknown(what, name, PRESETS))
    return _plainly(name)


@cache
def _preset(name: str) -> Rules:
    return _make(name, name, {})


def _make(name: str, base: str, options: dict[str, Any]) -> Rules:
    defaults = PRESETS[base].options
    for option in options.keys() - defaults.keys():
        if any(spec.has(option) for spec in SPECS.values()):
            raise RulesError(f"{base} has no option {option!r}; its options are {', '.join(defaults)}")
        raise RulesError(unknown("option", option, defaults))
    options = {key: _plainly(value) if isinstance(value, str) else value for key, value in options.items()}
    if options.get("hand_size", 0) is None:
        del options["hand_size"]
    values = {**SPECS[base].fixed, **defaults, **options, "name": name, "base": base, "chosen": frozenset(options)}
    following = {key: values.pop(key) for key in list(values) if key not in options and callable(values[key])}
    try:
        draft = Rules(**{"hand_size": 3, **values})  # from which the defaults that follow other options are worked out
        _check_players(draft)
        made = Rules(**values, **{key: default(draft) for key, default in following.items()})
    except ValidationError as error:
        raise RulesError(f"option {first_problem(error)}") from None
    _check_deal(made)
    made.spec.check(made, made.pack)
    vars(made)["_checked"] = True
    return made


def _check_players(made: Rules) -> None:
    fewest, most = made.spec.players
    if not fewest <= made.players <= most:
        raise RulesError(f"{made.name} is for {fewest} to {most} players, not {quoted(made.players)}")


def _check_deal(made: Rules) -> None:
    hand_size = max(made._hand_sizes)
    needed = made.players * hand_size + 2 + made.spec.has_cut + made.wall
    if needed > len(made.pack):
        wall = f" above a wall of {made.wall}" if made.wall else ""
        raise RulesError(
            f"{made.players} hands of {hand_size} (hand_size), an up-card and a card to draw{wall} "
            f"need {needed} cards, and the pack has {len(made.pack)}"
        )
    held = hand_size + 1 + 2 * made.may_i_limit
    if held > made.spec.max_held:
        cause = f"hand_size={hand_size}" + f" and may_i_limit={made.may_i_limit}" * bool(made.may_i_limit)
        raise RulesError(f"with {cause} a hand could hold {held} cards, and the limit is {made.spec.max_held}")
