"""The registry of families, and with them of games and presets."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, NamedTuple

from rummy_env._rules.spec import GameSpec

FAMILIES = ("knocking", "melding", "indian")


class Preset(NamedTuple):
    game: str
    options: Mapping[str, Any]
    about: str


SPECS = [import_module(f"rummy_env._games.{family}.presets") for family in FAMILIES]
GAMES: dict[str, GameSpec] = {spec.name: spec for family in SPECS for spec in family.GAMES}
PRESETS = {
    name: Preset(game, options, about)
    for game, spec in GAMES.items()
    for name, (about, options) in spec.presets.items()
}
PLAYERS = {game: spec.players for game, spec in GAMES.items()}
