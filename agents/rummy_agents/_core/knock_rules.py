"""The rule by which a heuristic knocks. It is separate from the card play, so that studies can vary it alone."""

from collections.abc import Callable
from typing import Any

from rummy_agents._core.agent import Agent, Player
from rummy_agents._core.family import FamilyAgent, agent_family
from rummy_agents._core.faults import AgentError
from rummy_env._base.errors import quoted
from rummy_env._game.view import View
from rummy_env._kernel.compiler.jit import users_kernel
from rummy_env._rules.options import Rules


class KnockRule:
    """A compiled `rule(view, deadwood) -> bool`."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.__name__ = function, function.__name__
        self._dispatcher = users_kernel(function)

    def __call__(self, view: Any, deadwood: int) -> bool:
        return bool(self.function(view, deadwood))

    def __reduce__(self) -> tuple[type, tuple[Any]]:
        return KnockRule, (self.function,)


def knock_rule(function: Callable[..., Any]) -> KnockRule:
    """Compile `function(view, deadwood) -> bool`, to be a heuristic's `knock_rule` at the engine's speed.

    It reads the view through `rummy_env.compiled`, and is asked whenever the heuristic could knock short of gin. It is
    asked about gin too only if big gin is in play.
    """
    return KnockRule(function)


class PythonRuled(Agent):
    """An agent of ours whose knock rule is plain Python, so that it is no longer compiled as a whole."""

    def __init__(self, base: FamilyAgent, rule: Callable[[View, int], bool]) -> None:
        self._base, self._rule = base, rule

    def _check(self, rules: Rules) -> None:
        self._base._labelled(self.name)._check(rules)

    def _fingerprint_for(self, rules: Rules) -> str:
        return self._fingerprint + self._base._labelled(self.name)._fingerprint_for(rules)

    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        player = agent_family(rules.family).ruled_player
        assert player is not None
        return player(self._base, rules, key, self._rule)


def ruled(agent: Agent) -> Agent:
    """The agent, in a form that can follow its `knock_rule`."""
    if not isinstance(agent, FamilyAgent) or isinstance(rule := agent._params.get("knock_rule"), KnockRule | None):
        return agent
    if not callable(rule):
        raise AgentError(f"knock_rule must be a function of (view, deadwood), not {quoted(rule)}")
    return PythonRuled(agent, rule)
