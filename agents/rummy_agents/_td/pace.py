"""The numbers that fit match equity to a game. `experiments/fit_equity.py` measures them on the champion's matches."""

import json
from functools import cache

import numpy as np

from rummy_agents._core.family import agent_family
from rummy_agents._core.weights import SHIPPED
from rummy_agents._td.match_equity import PACE, usual_pace
from rummy_env._rules.options import Rules

FITTED = SHIPPED / "match-equity.json"


@cache
def _fitted() -> dict[str, dict[str, dict[str, float]]]:
    """By preset and number of players."""
    found: dict[str, dict[str, dict[str, float]]] = json.loads(FITTED.read_text(encoding="utf-8"))
    return found


def pace_of(rules: Rules, is_sound: bool = True) -> np.ndarray:
    """A `PACE` record. House rules have their preset's, and versions 1 and 2 take every game for Gin."""
    numbers = dict(zip(PACE.names or (), vars(usual_pace)["py_func"](rules.players), strict=True))
    if is_sound:
        numbers |= _fitted().get(rules.base, {}).get(str(rules.players), {}) | agent_family(rules.family).stakes(rules)
    return np.array(tuple(numbers.values()), PACE)
