"""What the agents' shared code asks of a family of games. `family_kernels` declares what compiled code asks."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from importlib import import_module
from typing import Any

import numpy as np

from rummy_agents._core.agent import Player
from rummy_agents._core.compiled_agent import CompiledAgent
from rummy_agents._core.policy import Policy
from rummy_env._rules.options import Rules
from rummy_env._rules.presets import FAMILIES


@dataclass(frozen=True)
class AgentFamily:
    """A family's part in the shipped agents, and in the training of value networks.

    Attributes:
        heuristics: its agents that play by written rules, by name.
        policy: makes a `Policy` from a function and other fields, adding any parameters that all its agents take.
        state: the kernel's state record, for searches.
        inputs: how many features it has for a situation, and for a position.
        microseconds: roughly, a value network's time for one seat's hand.
        master: the defaults of `master`'s `worlds` and `margin`.
        opponents: for some rules, whom a value network learns against by default, with their weights.
        option_ranges: what training draws for the family's own options, in the form of `rule_ranges.SHARED_RANGES`.
        preset_weights: how often training draws each preset, where that is not 1.
        other_options: draws any house rules for a preset that a range cannot describe.
        measures: numbers that describe those, named as in `option_ranges`.
        stakes: the `safe_lead` and `greatest_swing` of `match_equity.PACE`, where some rules give them.
        suits_version_2: whether, under some rules, version 2's network for the family is the stronger one.
        ruled_player: seats an agent whose `knock_rule` is plain Python, if the family has a knock.
    """

    heuristics: Mapping[str, Policy]
    policy: Callable[..., Policy]
    state: np.dtype
    inputs: tuple[int, int]
    microseconds: float
    master: Mapping[str, float]
    opponents: Callable[[Rules], Mapping[str, float]]
    option_ranges: Mapping[str, list[Any]]
    preset_weights: Mapping[str, float] = field(default_factory=dict)
    other_options: Callable[[Rules, np.random.Generator], dict[str, Any]] = lambda preset, rng: {}
    measures: Callable[[Rules], list[tuple[str, int]]] = lambda rules: []
    stakes: Callable[[Rules], dict[str, float]] = lambda rules: {}
    suits_version_2: Callable[[Rules], bool] = lambda rules: False
    ruled_player: Callable[..., Player] | None = None


@cache
def agent_family(name: str) -> AgentFamily:
    family: AgentFamily = import_module(f"rummy_agents._games.{name}.family").FAMILY
    return family


class FamilyAgent(CompiledAgent):
    """An agent of ours, whose policy in a family is found only when it is needed. It is None where it has none."""

    def __init__(self, policy_in: Callable[[str], Policy | None], params: Mapping[str, Any]) -> None:
        self._policy_in = policy_in
        super().__init__((), params)

    def _policies(self) -> Iterator[Policy]:
        return filter(None, map(self._policy_in, FAMILIES))

    def _policy(self, rules: Rules) -> Policy:
        return self._policy_in(rules.family) or super()._policy(rules)


def _heuristic_in(name: str, family: str) -> Policy | None:
    return agent_family(family).heuristics.get(name)


def heuristic(name: str, /, **params: Any) -> FamilyAgent:
    return FamilyAgent(partial(_heuristic_in, name), params)
