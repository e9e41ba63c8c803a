"""The rules that a network for a whole family meets in training: drawing them, and telling what lies beyond them."""

from contextlib import suppress
from typing import Any

import numpy as np

from rummy_env._base.errors import RulesError
from rummy_env._rules.options import Rules, rules
from rummy_env._rules.presets import PRESETS

# A list of two numbers is a range, both ends included, and any other list is of choices. An option that is missing
# here, such as the stake, has no bearing on play.
_RANGES: dict[str, list[Any]] = {
    "hand_size": [5, 15],
    "turn_limit": [10, 500],
    "rediscard": [False, True],
    "rounds": [1, 30],
    "knock_limit": [0, 25],
    "oklahoma": [False, True],
    "upcard_offer": [False, True],
    "tie_undercuts": [False, True],
    "gin_bonus": [0, 60],
    "big_gin_bonus": [0, 75],
    "knock_bonus": [0, 50],
    "undercut_bonus": [0, 60],
    "wall": [0, 10],
    "target": [25, 500],
    "ace": ["low", "high", "either"],
    "one_turn_bonus": [0, 100],
    "reshuffles": [0, 4],
    "opening": [0, 70],
    "joker_penalty": [0, 60],
    "take_discard": ["free", "to-meld", "never"],
    "wild_deuces": [False, True],
    "may_i_limit": [0, 5],
    "max_count": [40, 130],
    "first_drop": [5, 50],
    "middle_drop": [10, 90],
    "contract_melds": [1, 4],
    "contract_cards": [3, 15],
    "contract_wilds": [0, 4],
}
_PRESET_WEIGHTS = {
    "gin": 2.0,
    "gin-standard": 0.5,
    "knock": 1.5,
    "knock-standard": 0.5,
    "kalooki-40-standard": 0.4,
    "kentucky": 1.6,
}
_OTHER_TABLE_SIZES, _HOUSE_RULES, _EACH_OPTION = 0.35, 0.25, 0.3  # how often each is drawn


def _is_range(choices: list[Any]) -> bool:
    return type(choices[0]) is int


def _any_value(option: str, rng: np.random.Generator) -> Any:
    choices = _RANGES[option]
    return int(rng.integers(choices[0], choices[1] + 1)) if _is_range(choices) else choices[rng.integers(len(choices))]


def _any_contract(rng: np.random.Generator) -> dict[str, Any]:
    while True:
        is_run = rng.random(_any_value("contract_melds", rng)) < 0.5
        sizes = 2 + np.minimum(rng.geometric(np.where(is_run, 0.35, 0.75)), 11)
        if sizes.sum() <= _RANGES["contract_cards"][1]:
            wilds = {"wilds": _any_value("contract_wilds", rng), "per_meld": bool(rng.random() < 0.3)}
            return {"sets": sizes[~is_run].tolist(), "runs": sizes[is_run].tolist()} | wilds


def _presets(family: str) -> list[str]:
    return [name for name in PRESETS if rules(name).family == family]


def any_rules(family: str, rng: np.random.Generator) -> Rules:
    """One of a family's presets: most often as it stands, but also for another table size, or with house rules."""
    names = _presets(family)
    weights = np.array([_PRESET_WEIGHTS.get(name, 1.0) for name in names])
    preset = rules(names[rng.choice(len(names), p=weights / weights.sum())])
    fewest, most = preset.spec.players
    players = int(rng.integers(fewest, most + 1)) if rng.random() < _OTHER_TABLE_SIZES else preset.players
    if rng.random() >= _HOUSE_RULES:
        return rules(preset, players=players)
    while True:
        changed = [option for option in preset.options if rng.random() < _EACH_OPTION]
        options = {option: _any_value(option, rng) for option in changed if option in _RANGES}
        if preset.contracts and rng.random() < 0.6:
            options["contracts"] = [_any_contract(rng) for _ in range(4)]
        with suppress(RulesError):  # values that cannot be played together
            return rules(preset, players=players, **options)


def _values(played: Rules) -> list[tuple[str, Any]]:
    """The rules' options, with each contract as three numbers."""
    found = list(played.options.items())
    for contract in played.contracts:
        sizes = contract.sets + contract.runs
        found += [("contract_melds", len(sizes)), ("contract_cards", sum(sizes)), ("contract_wilds", contract.wilds)]
    return found


def ranges_of(family: str) -> dict[str, list[Any]]:
    """The ranges from which `any_rules` draws, for a weights file's metadata."""
    return {name: _RANGES[name] for preset in _presets(family) for name, _ in _values(rules(preset)) if name in _RANGES}


def beyond(ranges: dict[str, list[Any]], played: Rules) -> list[str]:
    """A phrase for each option whose value is outside the ranges."""
    phrases = {
        name: f"{name}={value} (it met {ranges[name][0]} to {ranges[name][1]})"
        for name, value in _values(played)
        if name in ranges and type(value) is int and not ranges[name][0] <= value <= ranges[name][1]
    }
    return list(phrases.values())
