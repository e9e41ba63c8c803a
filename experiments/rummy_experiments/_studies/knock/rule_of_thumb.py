"""A knock rule that a person can remember: knock if any of a few lines holds, each of one or two conditions."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from rummy_agents._core.knock_rules import KnockRule
from rummy_experiments._studies.knock.judgements import FACTS, facts_of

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
