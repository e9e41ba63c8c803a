"""The agent and the player that run a compiled policy."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from rummy_agents._core.agent import Agent, Player
from rummy_agents._core.faults import AgentError
from rummy_agents._core.function_pointers import CompiledPolicy, PolicyHandles, decide_first
from rummy_agents._core.policy import Policy
from rummy_env._base.errors import unknown
from rummy_env._game.game import ActionLike, Game
from rummy_env._game.view import View
from rummy_env._rules.options import Rules
from rummy_env._rules.options import rules as make_rules
from rummy_env._rules.presets import PRESETS


class CompiledAgent(Agent):
    """Policies under one name, at most one for any game."""

    def __init__(self, policies: Iterable[Policy], params: Mapping[str, Any]) -> None:
        self._sources = tuple(policies)
        self._params = dict(params)
        for name, value in params.items():
            taker = next((each for each in self._policies() if name in each.params), None)
            if taker is None:
                raise AgentError(
                    unknown("parameter", name, {key: 0 for each in self._policies() for key in each.params})
                )
            self._params[name] = taker._checked(name, value)

    def _policies(self) -> Iterator[Policy]:
        return iter(self._sources)

    def _policy(self, rules: Rules) -> Policy:
        for found in self._policies():
            if found._plays(rules):
                return found
        games = [game for game in PRESETS if any(each._plays(make_rules(game)) for each in self._policies())]
        raise AgentError(f"{self.name} cannot play {rules.name}: it plays only {', '.join(games)}")

    def _check(self, rules: Rules) -> None:
        for name in self._params.keys() - self._policy(rules).params.keys():
            raise AgentError(f"{self.name} has no parameter {name} in {rules.name}")

    def _compiled(self, rules: Rules) -> CompiledPolicy:
        return self._policy(rules)._compiled(rules, self._params)

    def _microseconds(self, rules: Rules) -> float:
        return self._policy(rules).microseconds or (50 if rules.spec.has_table else 2)

    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        return (self._policy(rules).player or CompiledPlayer)(self._compiled(rules), rules, key)


class CompiledPlayer(Player):
    def __init__(self, compiled: CompiledPolicy, rules: Rules, key: int) -> None:
        self._handles = PolicyHandles([compiled])
        self._rules = rules
        self._moment = (0, -1)
        self._new_hand(key)

    def _new_hand(self, key: int) -> None:
        self._handles.handles["rng"]["state"] = key

    def _ready(self, view: View) -> None:
        """Check the view, which compiled code would take on trust, and forget any earlier hand."""
        if not isinstance(view, View) or (view.rules is not self._rules and view.rules != self._rules):
            raise AgentError(f"this player is bound to {self._rules!r}, and needs a view of that game")
        if view.mover != view.seat:
            raise AgentError(f"seat {view.seat} is not to move")
        self._forget_earlier_hands(view._record)

    def _forget_earlier_hands(self, view: Any) -> None:
        hand, events = int(view["hand_number"]), int(view["log_size"])
        if hand != self._moment[0] or events < self._moment[1]:
            self._handles.memories[0].view(np.uint8)[:] = 0
        self._moment = hand, events

    def act(self, view: View) -> ActionLike:
        if isinstance(view, View) and view.mover is None and view.legal_actions():
            return view.legal_actions()[0]  # an environment's one step, in a hand that ended before this seat moved
        self._ready(view)
        id, setup = decide_first(self._handles.handles, view._records), view._setup
        if id in view._record["legal"][: view._record["legal_count"]]:
            return setup.family.action(view, id)
        return setup.family.unlisted_action(id) or id

    def _act_in(self, game: Game, seat: int) -> ActionLike:
        """The policy reads the game's own view, as in the compiled loop, which saves making a `View`."""
        if type(self).act is not CompiledPlayer.act:
            return super()._act_in(game, seat)
        self._forget_earlier_hands(game._live)
        id = decide_first(self._handles.handles, game._state["live_view"])
        return id if id < game._setup.action_count else game._setup.family.unlisted_action(id) or id
