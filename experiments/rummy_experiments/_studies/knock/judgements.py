"""The champion's own judgements of whether to knock, each with the few facts that a person could go by."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rummy_agents._core.agent import Agent
from rummy_agents._core.function_pointers import PolicyHandles, decide
from rummy_agents._td.moves import ENDING, MOVES, best_move
from rummy_env._game.setup import Setup
from rummy_env._games.knocking.gin_outs import gin_outs
from rummy_env._games.knocking.kernel.deadwood import best_discards, worth_at_least
from rummy_env._kernel.cards import count
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import NOBODY, OFF, ViewStruct
from rummy_env._kernel.play import next_hand, start, step
from rummy_env._rules.options import Rules
from rummy_env.compiled._shared import own_turn
from rummy_experiments._workers.pool import Job

_LOW, _NEAR = 4, 15
COUNTS = {
    "turn": "your turn number",
    "deadwood": "your deadwood",
    "gin_outs": "your outs to gin",
    "low_discards": f"the number of cards under {_LOW + 1} in the discard pile",
    "taken": "the number of discards that others have taken",
}
CONDITIONS = {
    "low_deadwood": f"your deadwood is under {_LOW + 1}",
    "near_target": f"you are within {_NEAR} points of winning",
    "rival_near_target": f"an opponent is within {_NEAR} points of winning",
    "ahead": "you lead the match",
}
FACTS = (*COUNTS, *CONDITIONS)

_FIRST_MATCH = 2**31  # past any table's, so that a rule is not fitted to the deals on which it is measured
_HANDS_A_JOB = 500


def judges(agent: Agent, rules: Rules) -> bool:
    """Whether an agent puts a value on knocking and on waiting."""
    return (policy := agent._compiled(rules)) is not None and policy.memory == MOVES


@kernel
def facts_of(view: ViewStruct) -> tuple[int, ...]:
    """The `FACTS`, for a seat that could knock."""
    rules, left = view.rules, best_discards(view.hand, view.discardable)[1]
    mine, theirs, taken = view.totals[view.seat], -np.inf, 0
    for seat in range(rules.players):
        if seat != view.seat:
            theirs, taken = max(theirs, view.totals[seat]), taken + count(view.took[seat])
    near = rules.target - _NEAR if rules.is_match and rules.target != OFF else np.inf
    counts = own_turn(view), left, gin_outs(view), count(view.piled & ~worth_at_least(_LOW + 1)), taken
    return (*counts, int(left <= _LOW), int(mine >= near), int(theirs >= near), int(mine > theirs))


@kernel
def _knocks_lead(moves: Any) -> float:
    """How much more the best knock is worth than the best discard, among the moves just valued."""
    best = -np.inf
    for move in range(moves.count):
        if moves.heads[move] == ENDING:
            best = max(best, moves.values[move])
    return best - moves.values[best_move(moves, ENDING)]


@kernel
def _play_games(states: np.ndarray, handles: np.ndarray, memory: np.ndarray, games: tuple[int, int]) -> list[Any]:
    state, view = states[0], states[0].live_view
    rows = []
    for game in range(*games):
        start(state, _FIRST_MATCH + game, 0)
        while not view.match_over:
            if view.mover == NOBODY:
                next_hand(state)
            action = decide(handles[0], view)
            if view.knockable:
                rows.append((facts_of(view), _knocks_lead(memory[0])))
            step(state, action)
    return rows


class JudgementsJob(Job[pd.DataFrame]):
    """Seats one agent that `judges` in every seat. Each chance to knock short of gin gives the `FACTS` and a `gain`."""

    def __init__(self, setup: Setup, agent: Agent, seed: int, games: range) -> None:
        self._setup, self._agent, self._seed, self._games = setup, agent, seed, games

    @classmethod
    def covering(cls, setup: Setup, agent: Agent, seed: int, games: int) -> list["JudgementsJob"]:
        size = _HANDS_A_JOB // (10 if setup.match else 1)
        return [cls(setup, agent, seed, range(first, min(first + size, games))) for first in range(0, games, size)]

    @property
    def agents(self) -> Sequence[Agent]:
        return [self._agent]

    def warm_up(self) -> bool:
        self._play(range(0))
        return True

    def _play(self, games: range) -> list[Any]:
        policy = self._agent._compiled(self._setup.rules)
        assert policy is not None
        seated, states = PolicyHandles([policy]), self._setup.states(1, self._seed)
        return _play_games(states, seated.handles, seated.memories[0], (games.start, games.stop))

    def __call__(self) -> pd.DataFrame:
        rows = [(*facts, gain) for facts, gain in self._play(self._games)]
        return pd.DataFrame(rows, columns=[*FACTS, "gain"], dtype=float).query("deadwood > 0").reset_index(drop=True)
