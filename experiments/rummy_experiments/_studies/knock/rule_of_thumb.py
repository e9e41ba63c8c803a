"""A knock rule that a person can remember: knock if any of a few lines holds, each of one or two conditions.

It is fitted to the champion's own judgements of whether to knock, each with the few facts that a person could go by.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from rummy_agents._core.agent import Agent
from rummy_agents._core.function_pointers import PolicyHandles, decide
from rummy_agents._core.knock_rules import KnockRule
from rummy_agents._td.moves import ENDING, MOVES, best_move
from rummy_env._game.setup import Setup
from rummy_env._games.knocking.kernel.deadwood import best_discards
from rummy_env._games.knocking.kernel.hidden import unseen_cards
from rummy_env._games.knocking.measures import outs_of
from rummy_env._kernel.cards import each, highest_ranked, including, without
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import NOBODY, ViewStruct
from rummy_env._kernel.play import next_hand, start, step
from rummy_env._rules.options import Rules
from rummy_experiments._workers.pool import Job

FACTS = ("turn", "deadwood", "outs", "gin_outs", "score", "their_score", "lead")
_FIRST_MATCH = 2**31  # past any table's, so that a rule is not fitted to the deals on which it is measured
_HANDS_A_JOB = 500

MOST_LINES = 3
_PRICE = 0.001  # a condition must earn this share of all that hangs on the choices
_QUANTILES = np.linspace(0, 1, 41)
_PASSES = 4
_WORDS = {
    "turn": ("it is your turn {} or earlier", "it is your turn {} or later"),
    "deadwood": ("your deadwood is {} or less", "your deadwood is {} or more"),
    "outs": ("at most {} unseen cards would meld", "at least {} unseen cards would meld"),
    "gin_outs": ("at most {} unseen cards would give you gin", "at least {} unseen cards would give you gin"),
    "score": ("your score is {} or less", "your score is {} or more"),
    "their_score": ("no opponent's score is over {}", "an opponent's score is {} or more"),
    "lead": ("your lead is {} or less", "your lead is {} or more"),
}


def judges(agent: Agent, rules: Rules) -> bool:
    """Whether an agent puts a value on knocking and on waiting."""
    return (policy := agent._compiled(rules)) is not None and policy.memory == MOVES


@kernel
def facts_of(view: ViewStruct) -> tuple[int, int, int, int, int, int, int]:
    """The `FACTS`, after the discard that leaves least.

    Outs are the unseen cards that would lower the deadwood by melding, and gin outs are those that would leave none.
    """
    best, left = best_discards(view.hand, view.discardable)
    hand, outs, gin_outs = without(view.hand, highest_ranked(best)), 0, 0
    for card in each(outs_of(hand) & unseen_cards(view)):
        after = best_discards(including(hand, card), hand)[1]
        outs, gin_outs = outs + (after < left), gin_outs + (after == 0)
    mine, theirs = int(view.totals[view.seat]), -(2**40)
    for seat in range(view.rules.players):
        if seat != view.seat:
            theirs = max(theirs, int(view.totals[seat]))
    return view.turns // view.rules.players + 1, left, outs, gin_outs, mine, theirs, mine - theirs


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


class Condition(NamedTuple):
    fact: str
    at_least: bool
    bound: int

    def holds(self, facts: pd.DataFrame) -> np.ndarray:
        values = facts[self.fact].to_numpy()
        return values >= self.bound if self.at_least else values <= self.bound

    def __str__(self) -> str:
        words = _WORDS[self.fact][self.at_least].format(self.bound)
        return words.replace("at most 0 unseen cards", "no unseen card").replace(" 1 unseen cards", " 1 unseen card")


Line: TypeAlias = tuple[Condition, ...]


def _conditions(facts: pd.DataFrame) -> list[Condition]:
    """Those worth trying. A fact with a wide range is cut only at round numbers."""
    found = []
    for name, values in facts.items():
        unit = 5 if values.max() - values.min() > 30 and name not in ("turn", "outs") else 1
        bounds = np.unique((values.quantile(_QUANTILES) / unit).round().astype(int) * unit).tolist()
        found += [Condition(str(name), at_least, bound) for bound in bounds for at_least in (False, True)]
    return found


def covered(lines: Sequence[Line], facts: pd.DataFrame) -> np.ndarray:
    """The positions in which the rule knocks."""
    everywhere = np.ones(len(facts), bool)
    return np.any([~everywhere, *(np.all([everywhere, *(it.holds(facts) for it in line)], 0) for line in lines)], 0)


def fit(facts: pd.DataFrame, gains: np.ndarray) -> list[Line]:
    """The lines that collect most of the `gains` from knocking, so that a close call counts for little.

    Each line in turn is replaced by the best one for the positions that the others leave.
    """
    conditions = _conditions(facts) if len(facts) else []
    choices: list[Line] = [(), *((condition,) for condition in conditions)]
    holds = np.array([covered([choice], facts) for choice in choices], np.float32)
    prices = np.sign(np.arange(len(choices))) * _PRICE * np.abs(gains).sum()
    lines: dict[int, Line] = {}
    for place in [*range(MOST_LINES)] * _PASSES:
        lines.pop(place, None)
        left = np.where(covered([*lines.values()], facts), 0, gains).astype(np.float32)
        earned = (holds * left) @ holds.T - prices - prices[:, None]
        first, second = np.unravel_index(earned.argmax(), earned.shape)
        if earned[first, second] > 0:
            lines[place] = choices[first] + choices[second]
    return sorted(lines.values(), key=lambda line: -covered([line], facts).sum())


def in_words(line: Line) -> str:
    return " and ".join(map(str, line)) or "you may, whatever you hold"


def compiled(lines: Sequence[Line]) -> KnockRule:
    ranges = np.tile([-math.inf, math.inf], (len(lines), len(FACTS), 1))
    for number, line in enumerate(lines):
        for fact, at_least, bound in line:
            ranges[number, FACTS.index(fact), int(not at_least)] = bound

    def rule_of_thumb(view: Any, deadwood: int) -> bool:
        facts = facts_of(view)
        for line in range(len(ranges)):
            met = 0
            for at, value in enumerate(facts):
                met += ranges[line, at, 0] <= value <= ranges[line, at, 1]
            if met == len(facts):
                return True
        return deadwood == 0

    return KnockRule(rule_of_thumb)
