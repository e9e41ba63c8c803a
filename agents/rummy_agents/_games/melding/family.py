"""The games with a table, as the agents' shared code sees them."""

from functools import partial
from typing import Any

import numpy as np

from rummy_agents._core.family import AgentFamily
from rummy_agents._core.policy import Policy
from rummy_agents._games.melding.greedy import GREEDY
from rummy_agents._games.melding.planner import PLANNER
from rummy_env._games.melding.kernel.state import STATE
from rummy_env._rules.options import Rules

_MOST_MELDS, _MOST_CARDS, _MOST_WILDS = 4, 15, 4  # in a contract that training draws


def _any_contract(rng: np.random.Generator) -> dict[str, Any]:
    while True:
        is_run = rng.random(rng.integers(1, _MOST_MELDS + 1)) < 0.5
        sizes = 2 + np.minimum(rng.geometric(np.where(is_run, 0.35, 0.75)), 11)
        if sizes.sum() <= _MOST_CARDS:
            wilds = {"wilds": int(rng.integers(_MOST_WILDS + 1)), "per_meld": bool(rng.random() < 0.3)}
            return {"sets": sizes[~is_run].tolist(), "runs": sizes[is_run].tolist()} | wilds


def _any_contracts(preset: Rules, rng: np.random.Generator) -> dict[str, Any]:
    return {"contracts": [_any_contract(rng) for _ in range(4)]} if preset.contracts and rng.random() < 0.6 else {}


def _measures(rules: Rules) -> list[tuple[str, int]]:
    found = []
    for contract in rules.contracts:
        sizes = contract.sets + contract.runs
        found += [("contract_melds", len(sizes)), ("contract_cards", sum(sizes)), ("contract_wilds", contract.wilds)]
    return found


FAMILY = AgentFamily(
    heuristics={"greedy": GREEDY, "planner": PLANNER},
    policy=partial(Policy, games=("melding",)),
    state=STATE,
    microseconds=700,
    master={"worlds": 0, "margin": 0.04},
    opponents=lambda rules: {"greedy": 1, "planner": 5},
    option_ranges={
        "ace": ["low", "high", "either"],
        "one_turn_bonus": [0, 100],
        "opening": [0, 70],
        "joker_penalty": [0, 60],
        "take_discard": ["free", "to-meld", "never"],
        "wild_deuces": [False, True],
        "may_i_limit": [0, 5],
        "contract_melds": [1, _MOST_MELDS],
        "contract_cards": [3, _MOST_CARDS],
        "contract_wilds": [0, _MOST_WILDS],
    },
    preset_weights={"kalooki-40-standard": 0.4, "kentucky": 1.6},
    other_options=_any_contracts,
    measures=_measures,
)
