"""The games with a table, as the agents' shared code sees them."""

from functools import partial
from typing import Any

import numpy as np

from rummy_agents._core.family import AgentFamily
from rummy_agents._core.policy import Policy
from rummy_agents._games.melding.feature_names import POSITION_BLOCKS, SITUATION_BLOCKS
from rummy_agents._games.melding.greedy import GREEDY
from rummy_agents._games.melding.planner import PLANNER
from rummy_agents._td.features.table import length_of
from rummy_env._games.melding.kernel.state import STATE
from rummy_env._rules.options import Rules
from rummy_env._rules.spec import ANY_WILDS

_MOST_MELDS, _MOST_CARDS, _MOST_WILDS = 4, 15, 4  # in a contract that training draws
_ALWAYS_MET = {"hand_size", "turn_limit", "rediscard", "rounds", "max_hands", "stake", "kitty_cutoff", "ace"}
_MET_BY_VERSION_2 = {
    "traditional": _ALWAYS_MET | {"reshuffles", "one_turn_bonus"},
    "kalooki": _ALWAYS_MET | {"reshuffles", "one_turn_bonus", "opening", "lay_off", "joker_penalty", "take_discard"},
    "kentucky": _ALWAYS_MET | {"contracts", "wild_deuces", "may_i_limit"},
}
_SELDOM: list[tuple[str, float, list[Any]]] = [  # each with the chance that it is set, and its values
    ("min_run", 0.12, [3, 4, 4, 5]),
    ("low_value", 0.15, [None, 5]),
    ("low_ace_value", 0.15, [None, 1, 5]),
]


def _any_contract(rng: np.random.Generator) -> dict[str, Any]:
    while True:
        is_run = rng.random(rng.integers(1, _MOST_MELDS + 1)) < 0.5
        sizes = 2 + np.minimum(rng.geometric(np.where(is_run, 0.35, 0.75)), 11)
        if sizes.sum() <= _MOST_CARDS:
            wilds = ANY_WILDS if rng.random() < 0.3 else int(rng.integers(_MOST_WILDS + 1))
            ways = {"wilds": wilds, "per_meld": bool(rng.random() < 0.3), "whole_hand": bool(rng.random() < 0.05)}
            return {"sets": sizes[~is_run].tolist(), "runs": sizes[is_run].tolist()} | ways


def _other_options(preset: Rules, rng: np.random.Generator) -> dict[str, Any]:
    """Contracts, and the options that are most often off."""
    options: dict[str, Any] = {}
    if rng.random() < (0.6 if preset.contracts else 0.08):
        options = {"contracts": [_any_contract(rng) for _ in range(4)], "opening": 0}
    for name, chance, values in _SELDOM:
        if rng.random() < chance:
            options[name] = values[rng.integers(len(values))]
    return options


def _measures(rules: Rules) -> list[tuple[str, int]]:
    found = []
    for contract in rules.contracts:
        sizes, wilds = contract.sets + contract.runs, min(contract.wilds, _MOST_WILDS)  # more are as good as any
        found += [("contract_melds", len(sizes)), ("contract_cards", sum(sizes)), ("contract_wilds", wilds)]
    return found


def _suits_version_2(played: Rules) -> bool:
    """Whether this is one of the games that it learned, with no change but to the options that it met."""
    is_newer = played.take_discard == "deep" or played.lay_off == "next-turn" or played.game not in _MET_BY_VERSION_2
    return not is_newer and played._house_rules.keys() <= _MET_BY_VERSION_2[played.game]


FAMILY = AgentFamily(
    heuristics={"greedy": GREEDY, "planner": PLANNER},
    policy=partial(Policy, games=("melding",)),
    state=STATE,
    inputs=(length_of(SITUATION_BLOCKS), length_of(POSITION_BLOCKS)),
    microseconds=700,
    master={"worlds": 0, "margin": 0.04},
    opponents=lambda rules: {"greedy": 1, "planner": 5},
    option_ranges={
        "packs": [1, 3],
        "jokers": [0, 8],
        "upcard": [False, True],
        "ace": ["low", "high", "either"],
        "ace_value": [1, 25],
        "repeat_suits": [False, True],
        "runs_may_touch": [False, True],
        "lay_off": ["any", "opened", "next-turn"],
        "swaps": ["never", "keep", "replay"],
        "swap_from_sets": [False, True],
        "table_call": [False, True],
        "last_discard": [False, True],
        "empty_stock": ["ends", "take-or-pass"],
        "scoring": ["pay-winner", "tabled", "penalty"],
        "one_turn_doubles": [False, True],
        "one_turn_bonus": [0, 100],
        "opening": [0, 70],
        "joker_penalty": [0, 60],
        "take_discard": ["free", "to-meld", "never", "deep"],
        "wild_deuces": [False, True],
        "may_i_limit": [0, 5],
        "contract_melds": [1, _MOST_MELDS],
        "contract_cards": [3, _MOST_CARDS],
        "contract_wilds": [0, _MOST_WILDS],
    },
    preset_weights={"kalooki-40-standard": 0.5, "basic": 2, "rummy-500": 3, "contract-rummy": 6, "romme": 2},
    other_options=_other_options,
    measures=_measures,
    suits_version_2=_suits_version_2,
)
