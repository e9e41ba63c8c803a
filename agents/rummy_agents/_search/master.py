"""`master`: the champion, with a short search."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from rummy_agents._core.family import agent_family
from rummy_agents._core.function_pointers import CompiledPolicy
from rummy_agents._core.policy import Policy
from rummy_agents._search.lookahead import MOST_RIVALS, play, work_struct
from rummy_agents._search.residuals import KINDS_OF_CARD
from rummy_agents._td.agent import ValueAgent, value_policy
from rummy_agents._td.champion import champion, champion_for
from rummy_env._rules.options import Rules

_LIMITS = {"samples": (1, KINDS_OF_CARD), "worlds": (0, 100_000), "moves": (1, MOST_RIVALS), "margin": (0, 10)}
_COST, _COST_A_WORLD = 40, 2  # in moves of the champion


@cache
def _base(version: int, rules: Rules) -> CompiledPolicy:
    """The champion, for the other seats. It is kept, as the master's parameters hold its addresses."""
    return champion(version)._compiled(rules)


def _policy(version: int, params_for: Callable[[Rules], dict[str, Any]], family: str) -> Policy:
    def with_base(rules: Rules) -> dict[str, Any]:
        """The champion remembers nothing between moves, so it has no memory to clear."""
        base = _base(version, rules)
        return params_for(rules) | {
            "base_code": base.code,
            "base_params": base.params.ctypes.data,
            "base_memory_size": 0,
        }

    own = agent_family(family)
    return value_policy(
        with_base,
        family,
        play,
        params={"samples": KINDS_OF_CARD, "moves": 3, "trust": 0.8, **own.master},
        limits=_LIMITS | {"trust": (0, 1)},
        memory=work_struct(own.state),
        player=None,
        microseconds=(_COST + _COST_A_WORLD * own.master["worlds"]) * own.microseconds,
    )


def master(version: int, /, **params: Any) -> ValueAgent:
    """On top of that version of the champion."""
    return ValueAgent(partial(champion_for, version=version), params, partial(_policy, version))
