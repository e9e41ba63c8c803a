"""Value networks as agents, and the player that also tells what it thinks of each move."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rummy_agents._core.compiled_agent import CompiledPlayer
from rummy_agents._core.family import FamilyAgent, agent_family
from rummy_agents._core.faults import AgentError
from rummy_agents._core.policy import Policy
from rummy_agents._core.weights import Weights
from rummy_agents._td.appraisal import Appraisal, appraise
from rummy_agents._td.endings import FORCED
from rummy_agents._td.moves import MOVES
from rummy_agents._td.network import ValueNetwork
from rummy_agents._td.policy import play
from rummy_agents._td.rule_ranges import warn_if_beyond
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_env._rules.options import Rules

_SHARE_BEHIND, _POINTS_BEHIND = 0.999, 0.1  # how near a guess may come to a forced move's chance, and to its points


class ValuePlayer(CompiledPlayer):
    has_values = True

    def values(self, view: View) -> dict[Action, float]:
        """The points that the seat expects from this hand after each move, among players as good as itself."""
        return {action: move.points for action, move in self._appraisals(view).items()}

    def win_chances(self, view: View) -> dict[Action, float]:
        """The seat's chance of winning the match after each move. A lone hand's winner wins its match."""
        if not self._gives_every_result:
            raise AgentError("this network gives no chance of winning the match: version 1 networks do not")
        return {action: move.win_chance for action, move in self._appraisals(view).items()}

    @property
    def _gives_every_result(self) -> bool:
        return bool(self._handles.policies[0].params["gives_every_result"][0])

    @property
    def _moves(self) -> np.ndarray:
        """Its list of moves, as a one-element array."""
        return self._handles.memories[0]

    def _appraisals(self, view: View) -> dict[Action, Appraisal]:
        """All that it thinks of each legal move. That depends on the view alone."""
        self._ready(view)
        memory, params = self._moves, self._handles.policies[0].params
        moves, rows = memory[0], np.empty((len(memory[0]["values"]), len(Appraisal._fields)))
        appraise(view._records, params, memory, rows)
        best_last = np.argsort(moves["values"][: moves["count"]], kind="stable")
        found = {
            action: Appraisal(points, chance, utility, error, bool(exact), bool(certain))
            for action, (points, chance, utility, error, exact, certain) in zip(
                moves["actions"][best_last].tolist(), rows[best_last].tolist(), strict=True
            )
        }
        if forced := {*moves["actions"][best_last][moves["priority"][best_last] == FORCED].tolist()}:
            found |= _lowered(found, forced, view._is_match)
        return {action: found[action.id] for action in view.legal_actions() if action.id in found}


def _lowered(found: Mapping[int, Appraisal], forced: set[int], in_match: bool) -> dict[int, Appraisal]:
    """The rivals of a forced move, such as gin, with their chances or, in a lone hand, their points put under its own.

    The network never plays on from such a hand, so it has not learned what that is worth.
    """
    lead = max((found[action] for action in forced), key=lambda move: move.utility)
    rivals = {action: move for action, move in found.items() if action not in forced and not move.exact}
    if not in_match:
        excess = max([0.0, *(move.points + _POINTS_BEHIND - lead.points for move in rivals.values())])
        return {action: move._replace(points=move.points - excess) for action, move in rivals.items()}
    rivals = {action: move for action, move in rivals.items() if not (move.certain or lead.certain)}
    share = min([1.0, *(_SHARE_BEHIND * lead.win_chance / move.win_chance for move in rivals.values())])
    return {action: move._replace(win_chance=share * move.win_chance) for action, move in rivals.items()}


def value_policy(params_for: Callable[[Rules], dict[str, Any]], family: str, play: Any = play, **more: Any) -> Policy:
    """A family's policy for a value network.

    Args:
        params_for: gives the `params` of the network for some rules, and keeps it for as long as the policy plays.
        more: any other fields of the `Policy`.
    """
    own = agent_family(family)
    fields = {"memory": MOVES, "player": ValuePlayer, "microseconds": own.microseconds} | more
    return own.policy(play, prepare=lambda rules, params: params | params_for(rules), **fields)


class Trained(NamedTuple):
    """A weights file, and its network."""

    weights: Weights
    network: ValueNetwork


class ValueAgent(FamilyAgent):
    """Plays by weights files. Each version of `champion`, `master` and every file from `--algo td` is one of these.

    Args:
        choose: gives the file for some rules, or refuses them.
        policy: as `value_policy`.
    """

    def __init__(
        self,
        choose: Callable[[Rules], Trained],
        params: Mapping[str, Any],
        policy: Callable[..., Policy] = value_policy,
    ) -> None:
        self._choose = choose
        super().__init__(partial(policy, lambda rules: choose(rules).network.params(rules)), params)

    def _check(self, rules: Rules) -> None:
        super()._check(rules)
        warn_if_beyond(self._choose(rules).weights, rules)

    def _fingerprint_for(self, rules: Rules) -> str:
        digest = self._choose(rules).weights.digest()
        return self._fingerprint.removeprefix(digest) + digest  # the agent of a lone file has it already


def from_weights(weights: Weights, /, **params: Any) -> ValueAgent:
    """Plays the preset that it was trained on, at that table size, with any other options.

    A network that was trained with `other_rules` plays its whole family.
    """
    trained, own = Trained(weights, ValueNetwork.of(weights)), weights.rules

    def choose(rules: Rules) -> Trained:
        plays_family = "rule_ranges" in weights.about.recipe and rules.family == own.family
        if not plays_family and (rules.base, rules.players) != (own.base, own.players):
            games = (f"{each.name} with {each.players} players" for each in (own, rules))
            raise AgentError(f"{weights.source} is for {', not '.join(games)}")
        return trained

    return ValueAgent(choose, params)
