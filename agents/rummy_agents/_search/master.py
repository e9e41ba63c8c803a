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

_CHAMPION = 2  # the version that it is built on
_LIMITS = {"samples": (1, KINDS_OF_CARD), "worlds": (0, 100_000), "moves": (1, MOST_RIVALS), "margin": (0, 10)}
_COST, _COST_A_WORLD = 40, 2  # in moves of the champion


@cache
def _base(rules: Rules) -> CompiledPolicy:
    """The champion, for the other seats. It is kept, as the master's parameters hold its addresses."""
    return champion(_CHAMPION)._compiled(rules)


def _policy(params_for: Callable[[Rules], dict[str, Any]], family: str) -> Policy:
    def with_base(rules: Rules) -> dict[str, Any]:
        """The champion remembers nothing between moves, so it has no memory to clear."""
        base = {"base_code": _base(rules).code, "base_params": _base(rules).params.ctypes.data, "base_memory_size": 0}
        return params_for(rules) | base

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


def master(**params: Any) -> ValueAgent:
    return ValueAgent(partial(champion_for, version=_CHAMPION), params, _policy)
