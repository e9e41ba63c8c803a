"""The registry of families, and with them of games and presets. No other shared code names a family."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from rummy_env._games.indian import presets as indian
from rummy_env._games.knocking import presets as knocking
from rummy_env._games.melding import presets as melding

SPECS = {preset: spec for spec in (*knocking.GAMES, *melding.GAMES, *indian.GAMES) for preset in spec.presets}
GAMES = {spec.name: spec for spec in SPECS.values()}  # the specs of one game differ only in presets and table sizes


class AllOptions(indian.IndianOptions, melding.MeldingOptions, knocking.KnockingOptions):
    """Every family's rule options."""


class Preset(NamedTuple):
    game: str
    options: Mapping[str, Any]
    about: str


FAMILIES = tuple(dict.fromkeys(spec.family for spec in GAMES.values()))
PRESETS = {name: Preset(spec.name, spec.usual_options[name], spec.presets[name][0]) for name, spec in SPECS.items()}
