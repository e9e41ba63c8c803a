"""A value network as a compiled policy, and the player that also tells what it thinks of each move."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from rummy_agents._core.agent import AgentError
from rummy_agents._core.function_pointers import CompiledPolicy
from rummy_agents._core.knock_rules import heuristic
from rummy_agents._core.policy import CompiledPlayer, Policy
from rummy_agents._td.moves import EQUITY_GAIN, MOVES, POINTS, UTILITY
from rummy_agents._td.network import version_of
from rummy_agents._td.policy import evaluate_everything, play
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_env._rules.options import Rules

MICROSECONDS = {"knocking": 150, "melding": 700, "indian": 500}  # roughly, for one seat's hand


class ValuePlayer(CompiledPlayer):
    has_values = True

    def values(self, view: View) -> dict[Action, float]:
        """The points that the seat expects from this hand after each move, among players as good as itself."""
        return self._expected(view, POINTS if self._version > 1 else UTILITY)[0]

    def win_chances(self, view: View) -> dict[Action, float]:
        """The seat's chance of winning the match after each move. A lone hand's winner wins its match."""
        if self._version == 1:
            raise AgentError("this network gives no chance of winning the match: only version 2 networks do")
        gains, (chance, slope, _) = self._expected(view, EQUITY_GAIN)
        return {action: min(max(chance + slope * gain, 0.0), 1.0) for action, gain in gains.items()}

    def _utilities(self, view: View) -> dict[Action, float]:
        return self._expected(view, UTILITY)[0]

    @property
    def _version(self) -> int:
        return int(self._handles.policies[0].params["version"][0])

    def _expected(self, view: View, result: int) -> tuple[dict[Action, float], tuple[float, float, float]]:
        """One result for each legal move, if the rest of the turn is played as the network would; and the equity."""
        self._ready(view)
        memory, params = self._handles.memories[0], self._handles.policies[0].params
        moves, results = memory[0], np.empty(len(memory[0]["values"]))
        equity = evaluate_everything(view._records, params, memory, result, results)
        best_last = np.argsort(moves["values"][: moves["count"]], kind="stable")
        found = dict(zip(moves["actions"][best_last].tolist(), results[best_last].tolist(), strict=True))
        return {action: found[action.id] for action in view.legal_actions() if action.id in found}, equity


def value_policy(
    family: str,
    network_for: Callable[[Rules], np.ndarray],
    prepared_for: Callable[[Rules], dict[str, Any]] = lambda rules: {},
    **more: Any,
) -> Policy:
    """A family's policy. In the games with a knock, it takes a heuristic's knocking parameters.

    Args:
        network_for: gives the network for some rules, and must keep it for as long as the policy plays.
        prepared_for: gives any further numbers that the code reads from its parameters.
        more: any other fields of the `Policy`.
    """

    def prepare(rules: Rules, params: dict[str, Any]) -> dict[str, Any]:
        network, judges = network_for(rules), params.get("knock") is None and not params.get("knock_rule")
        own = {"judges": judges, "version": version_of(network), "network": network.ctypes.data}
        return params | own | prepared_for(rules)

    fields: dict[str, Any] = {"prepare": prepare, "memory": MOVES, "player": ValuePlayer}
    fields |= {"microseconds": MICROSECONDS[family], **more}
    function = fields.pop("function", play)
    return heuristic(function, **fields) if family == "knocking" else Policy(function, (family,), **fields)


def network_policy(network: np.ndarray, rules: Rules) -> CompiledPolicy:
    return replace(value_policy(rules.family, lambda _: network)._compiled(rules, {}), keeps=(network,))
