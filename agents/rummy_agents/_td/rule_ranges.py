"""The rules that a network for a whole family meets in training: drawing them, and telling what lies beyond them."""

import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from rummy_agents._core.family import agent_family
from rummy_agents._core.weights import SHIPPED, Weights
from rummy_env._base.errors import RulesError
from rummy_env._rules.options import Rules, rules
from rummy_env._rules.presets import PRESETS

# A list of two numbers is a range, both ends included, and any other list is of choices. An option that is missing both
# here and in its family's `option_ranges`, such as the stake, has no bearing on play.
SHARED_RANGES: dict[str, list[Any]] = {
    "hand_size": [5, 15],
    "turn_limit": [10, 500],
    "rediscard": [False, True],
    "rounds": [1, 30],
    "target": [25, 500],
    "reshuffles": [0, 4],
}
_OTHER_TABLE_SIZES, _HOUSE_RULES, _EACH_OPTION = 0.35, 0.25, 0.3  # how often each is drawn


def _presets(family: str) -> list[Rules]:
    return [preset for preset in map(rules, PRESETS) if preset.family == family]


def ranges_of(family: str) -> dict[str, list[Any]]:
    """The ranges from which `any_rules` draws."""
    shared = {name: SHARED_RANGES[name] for it in _presets(family) for name in it.options if name in SHARED_RANGES}
    return shared | dict(agent_family(family).option_ranges)


def _any_of(choices: list[Any], rng: np.random.Generator) -> Any:
    is_range = type(choices[0]) is int
    return int(rng.integers(choices[0], choices[1] + 1)) if is_range else choices[rng.integers(len(choices))]


def any_rules(family: str, rng: np.random.Generator) -> Rules:
    """One of a family's presets: most often as it stands, but also for another table size, or with house rules."""
    presets, ranges, own = _presets(family), ranges_of(family), agent_family(family)
    weights = np.array([own.preset_weights.get(preset.name, 1.0) for preset in presets])
    preset = presets[rng.choice(len(presets), p=weights / weights.sum())]
    fewest, most = preset.spec.players
    players = int(rng.integers(fewest, most + 1)) if rng.random() < _OTHER_TABLE_SIZES else preset.players
    if rng.random() >= _HOUSE_RULES:
        return rules(preset, players=players)
    while True:
        changed = [option for option in preset.options if rng.random() < _EACH_OPTION]
        options = {option: _any_of(ranges[option], rng) for option in changed if option in ranges}
        with suppress(RulesError):  # values that cannot be played together
            return rules(preset, players=players, **options | own.other_options(preset, rng))


def warn_if_beyond(weights: Weights, played: Rules) -> None:
    """Warn if a network for a whole family has never met one of these options' values."""
    ranges = weights.about.recipe.get("rule_ranges", {})
    phrases = {
        name: f"{name}={value} (it met {ranges[name][0]} to {ranges[name][1]})"
        for name, value in [*played.options.items(), *agent_family(played.family).measures(played)]
        if name in ranges and type(value) is int and not ranges[name][0] <= value <= ranges[name][1]
    }
    if phrases:
        agent = "champion" if Path(weights.source).parent == SHIPPED else weights.source
        _warn_once(f"{agent} plays, but perhaps less well, since it was not trained on {', '.join(phrases.values())}")


@cache
def _warn_once(message: str) -> None:
    warnings.warn(message, stacklevel=1)
