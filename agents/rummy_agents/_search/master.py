"""`master`: the champion, with a short search."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from rummy_agents._core.family import agent_family
from rummy_agents._core.function_pointers import CompiledPolicy
from rummy_agents._core.policy import Policy
from rummy_agents._search.lookahead import MOST_RIVALS, play, work_struct
from rummy_agents._search.residuals import KINDS_OF_CARD
from rummy_agents._td.agent import ValueAgent, ValuePlayer, value_policy
from rummy_agents._td.appraisal import Appraisal
from rummy_agents._td.champion import champion, champion_for
from rummy_agents._td.moves import NO_MOVE
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_env._rules.options import Rules

_LIMITS = {"samples": (1, KINDS_OF_CARD), "worlds": (0, 100_000), "moves": (1, MOST_RIVALS), "margin": (0, 10)}
_COST, _COST_A_WORLD = 40, 2  # in moves of the champion
_NOISE = 2.5  # how much less sure the gap between two searched moves is for resting on sampled worlds
_STEP = 0.1  # points, the least gap that is shown


class MasterPlayer(ValuePlayer):
    """Its values are the champion's, as its search corrects them."""

    @property
    def _moves(self) -> np.ndarray:
        return self._handles.memories[0]["moves"]

    def _appraisals(self, view: View) -> dict[Action, Appraisal]:
        """A move that was not searched keeps its gap to the champion's choice, unless the rules help to value it.

        The network has learned little of the moves that it never weighs in play, so none of those comes first.
        """
        changes, moves = self._changes(view), self._moves[0]
        weighed, usual = moves["actions"][: moves["count"]].tolist(), next(iter(changes.values()), 0.0)
        found = super()._appraisals(view)
        endings = moves["actions"][: moves["count"]][moves["ending_of"][: moves["count"]] != NO_MOVE].tolist()
        for action, move in found.items():
            found[action] = _changed(move, changes.get(action.id, usual * (action.id not in endings)), moves["match"])
        if self._handles.policies[0].params["worlds"][0]:
            found |= {it: move._replace(error=_NOISE * move.error) for it, move in found.items() if it.id in changes}
        best = max((move.utility for action, move in found.items() if action.id in weighed), default=np.inf)
        return {
            action: move
            if action.id in weighed
            else _changed(move, min(best - _STEP - move.utility, 0), moves["match"])
            for action, move in found.items()
        }

    def _changes(self, view: View) -> dict[int | None, float]:
        """What the search adds to each rival's utility, by id, the champion's choice first. The worlds never vary."""
        work, rng = self._handles.memories[0][0], self._handles.handles["rng"]["state"]
        self._ready(view)
        work["moves"]["count"] = 0
        work["behind"], stream, rng[:] = np.nan, rng.copy(), 0
        self.act(view)
        rng[:] = stream
        values, actions, best = work["moves"]["values"], work["moves"]["actions"], work["rivals"][0]["value"]
        searched = sorted(np.flatnonzero(np.isfinite(work["behind"])), key=lambda move: -values[move])
        return {int(actions[move]): float(best - work["behind"][move] - values[move]) for move in searched}


def _changed(move: Appraisal, change: float, match: Any) -> Appraisal:
    """A chance moves with the utility, but never more than halfway to 0 or 1. In a match, points need not."""
    if move.exact or move.certain:
        return move
    chance = move.win_chance + change * float(match["slope"] * (1 if match["is_lone"] else match["care"]))
    return move._replace(
        points=move.points + change * bool(match["is_lone"]),
        win_chance=min(max(chance, move.win_chance / 2), (1 + move.win_chance) / 2),
        utility=move.utility + change,
    )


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
        player=MasterPlayer,
        microseconds=(_COST + _COST_A_WORLD * own.master["worlds"]) * own.microseconds,
    )


def master(version: int, /, **params: Any) -> ValueAgent:
    """On top of that version of the champion."""
    return ValueAgent(partial(champion_for, version=version), params, partial(_policy, version))
