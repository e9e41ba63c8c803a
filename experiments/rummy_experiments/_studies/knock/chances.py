"""Chances to knock in the champion's games with itself, each with the few facts that a person could go by.

Seat 0 plays each hand out, to learn what waiting brings. The match then goes on from the knock that it would have made.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rummy_agents._core.agent import Agent
from rummy_agents._core.function_pointers import PolicyHandles, decide
from rummy_agents._td.moves import ENDING, MOVES, NO_MOVE, best_move
from rummy_env._game.setup import Setup
from rummy_env._games.knocking.gin_outs import gin_outs
from rummy_env._games.knocking.kernel.deadwood import best_discards, worth_at_least
from rummy_env._games.knocking.kernel.state import knock
from rummy_env._kernel.cards import count, highest_ranked
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import NOBODY, OFF, ViewStruct
from rummy_env._kernel.play import next_hand, start, step
from rummy_env._rules.options import Rules
from rummy_env.compiled._shared import own_turn
from rummy_experiments._games.knocking.stopping import try_stopping, worth
from rummy_experiments._workers.pool import Job

_LOW_CARD, _LOW_DEADWOOD, _NEAR = 3, 4, 15
# A rule of thumb adds up the first kind of fact, and moves its limit for the second.
COUNTS = {"turn": "your turn number", "deadwood": "your deadwood", "gin_outs": "your outs to gin"}
CIRCUMSTANCES = {
    "low_discards": "for each ace, two or three in the discard pile",
    "taken": "for each discard that an opponent has taken",
    "low_deadwood": f"if your deadwood is {_LOW_DEADWOOD} or less",
    "near_target": f"if you are within {_NEAR} points of winning",
    "rival_near_target": f"if an opponent is within {_NEAR} points of winning",
    "ahead": "if you lead the match",
}
FACTS = (*COUNTS, *CIRCUMSTANCES)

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
    counts = own_turn(view), left, gin_outs(view), count(view.piled & ~worth_at_least(_LOW_CARD + 1)), taken
    return (*counts, int(left <= _LOW_DEADWOOD), int(mine >= near), int(theirs >= near), int(mine > theirs))


@kernel
def _knocks_lead(moves: Any) -> float:
    """How much more the best knock is worth than the best discard, among the moves just valued."""
    best = -np.inf
    for move in range(moves.count):
        if moves.heads[move] == ENDING:
            best = max(best, moves.values[move])
    return best - moves.values[best_move(moves, ENDING)]


@kernel
def _play_hand(states: np.ndarray, handles: np.ndarray, moves: Any) -> tuple[list[Any], float]:
    """Seat 0's chances, with what each knock is worth and whether it would have made it; and the worth of waiting."""
    state, view, own_knock = states[0], states[0].live_view, NO_MOVE
    chances = []
    by_chance = view.rules.is_match != 0
    while view.mover != NOBODY:
        action = decide(handles[view.mover], view)
        cell, now = try_stopping(state, states[1], by_chance) if view.mover == 0 else (0, 0.0)
        if cell:
            would_knock = _knocks_lead(moves) > 0
            chances.append((facts_of(view), now, would_knock))
            if would_knock and own_knock == NO_MOVE:
                states[2], own_knock = state, knock(highest_ranked(best_discards(view.hand, view.discardable)[0]))
        step(state, action)
    waiting = worth(view, by_chance)
    if own_knock != NO_MOVE:
        states[0] = states[2]
        step(state, own_knock)
    return chances, waiting


@kernel
def _play_games(states: np.ndarray, handles: np.ndarray, memory: np.ndarray, games: tuple[int, int]) -> list[Any]:
    state, view = states[0], states[0].live_view
    rows = []
    for game in range(*games):
        start(state, _FIRST_MATCH + game, 0)
        while not view.match_over:
            if view.mover == NOBODY:
                next_hand(state)
            chances, waiting = _play_hand(states, handles, memory[0])
            for number, (facts, now, would_knock) in enumerate(chances):
                rows.append((facts, now - waiting, number == 0, would_knock))
    return rows


class ChancesJob(Job[pd.DataFrame]):
    """Seats a base that `judges`, which waits for gin in seat 0. Each chance to knock short of gin gives a row.

    A row has the `FACTS`; the `gain` of knocking over waiting to the end, in the chance of winning any match or else
    in points; whether it is its hand's `first`; and whether the base `would_knock`.
    """

    def __init__(self, setup: Setup, agents: tuple[Agent, Agent], seed: int, games: range) -> None:
        self._setup, self._agents, self._seed, self._games = setup, agents, seed, games

    @classmethod
    def covering(cls, setup: Setup, agents: tuple[Agent, Agent], seed: int, games: int) -> list["ChancesJob"]:
        size = _HANDS_A_JOB // (10 if setup.match else 1)
        return [cls(setup, agents, seed, range(first, min(first + size, games))) for first in range(0, games, size)]

    @property
    def agents(self) -> Sequence[Agent]:
        return self._agents

    def warm_up(self) -> bool:
        self._play(range(0))
        return True

    def _play(self, games: range) -> list[Any]:
        waiter, base = (agent._compiled(self._setup.rules) for agent in self._agents)
        assert waiter is not None and base is not None
        seated = PolicyHandles([waiter, *[base] * (self._setup.rules.players - 1)])
        states = self._setup.states(3, self._seed)  # the game, a spare, and the game where seat 0 would have knocked
        return _play_games(states, seated.handles, seated.memories[0], (games.start, games.stop))

    def __call__(self) -> pd.DataFrame:
        rows = [(*facts, *more) for facts, *more in self._play(self._games)]
        kinds = dict.fromkeys(FACTS, int) | {"gain": float, "first": bool, "would_knock": bool}
        return pd.DataFrame(rows, columns=list(kinds)).astype(kinds)
