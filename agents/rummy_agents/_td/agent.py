"""Value networks as agents: any weights file from `rummy train --algo td`, and version 1 of `champion`."""

import numpy as np

from rummy_agents._core.agent import Agent, AgentError, Player
from rummy_agents._core.function_pointers import CompiledPolicy
from rummy_agents._core.weights import Weights
from rummy_agents._td.network import network_from
from rummy_agents._td.player import MICROSECONDS, ValuePlayer, network_policy
from rummy_agents._td.shipped import shipped, specialist, warn_if_beyond
from rummy_env._rules.options import Rules


class _ByValue(Agent):
    def _network(self, rules: Rules) -> np.ndarray:
        """The network for these rules, or a refusal."""
        raise NotImplementedError

    def _check(self, rules: Rules) -> None:
        self._network(rules)

    def _compiled(self, rules: Rules) -> CompiledPolicy:
        return network_policy(self._network(rules), rules)

    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        return ValuePlayer(self._compiled(rules), rules, key)

    def _microseconds(self, rules: Rules) -> float:
        return MICROSECONDS[rules.family]


class ValueAgent(_ByValue):
    """Plays the preset that it was trained on, at that table size, with any other options.

    A network that was trained with `other_rules` plays its whole family.
    """

    def __init__(self, weights: Weights) -> None:
        self._own, self._weights, self._rules = network_from(weights), weights, weights.rules

    def _network(self, rules: Rules) -> np.ndarray:
        if "rule_ranges" in self._weights.about.recipe and rules.family == self._rules.family:
            warn_if_beyond(self._weights, rules, self._weights.source)
        elif (rules.name, rules.players) != (self._rules.name, self._rules.players):
            games = (f"{each.name} with {each.players} players" for each in (self._rules, rules))
            raise AgentError(f"{self._weights.source} is for {', not '.join(games)}")
        return self._own


class FirstChampion(_ByValue):
    """Version 1 of `champion`."""

    def _fingerprint_for(self, rules: Rules) -> str:
        return found.weights.digest() if (found := shipped(1, rules.name)) else ""

    def _network(self, rules: Rules) -> np.ndarray:
        if found := specialist(1, rules):
            return found.network
        raise AgentError(f"version 1 of champion has no weights for {rules!r}; the latest version plays any rules")
