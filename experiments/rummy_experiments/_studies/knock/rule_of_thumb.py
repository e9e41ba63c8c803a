"""A knock rule that a person can remember: add up a few counts, and knock if the sum is within a limit."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rummy_agents._core.knock_rules import KnockRule
from rummy_experiments._studies.knock.judgements import CONDITIONS, COUNTS, FACTS, facts_of

MOST_TERMS = 4
_PRICE = 0.002  # a term must earn this share of all that hangs on the choices
_WEIGHTS = sorted(range(-10, 11), key=abs)
_PASSES = 3


class RuleOfThumb(NamedTuple):
    """Knock if the facts, each times its weight, add up to `limit` or less."""

    weights: dict[str, int]
    limit: int

    def knocks(self, facts: pd.DataFrame) -> np.ndarray:
        return facts[list(self.weights)].to_numpy(float) @ np.array([*self.weights.values()], float) <= self.limit

    def in_words(self) -> str:
        """What follows `Knock if`."""
        if not self.weights:
            return "you may, whatever you hold" if self.limit >= 0 else "you have no deadwood"
        counts = {COUNTS[name]: weight for name, weight in self.weights.items() if name in COUNTS}
        sign = 1 if max(counts.values()) > 0 else -1
        terms = sorted(((noun, sign * weight) for noun, weight in counts.items()), key=lambda term: term[1] < 0)
        added = " ".join(f"{'plus' if weight > 0 else 'minus'} {_times(abs(weight))}{noun}" for noun, weight in terms)
        changes = [
            f"{'raise' if sign * weight < 0 else 'lower'} that limit by {abs(weight)} if {CONDITIONS[name]}"
            for name, weight in self.weights.items()
            if name in CONDITIONS
        ]
        limit = f"{sign * self.limit} or {'less' if sign > 0 else 'more'}"
        return "; ".join([f"{added.removeprefix('plus ')} is {limit}", *changes])

    def compiled(self) -> KnockRule:
        weights, limit = np.array([self.weights.get(name, 0) for name in FACTS]), self.limit

        def rule_of_thumb(view: Any, deadwood: int) -> bool:
            total = 0
            for at, fact in enumerate(facts_of(view)):
                total += weights[at] * fact
            return total <= limit or deadwood == 0

        return KnockRule(rule_of_thumb)


def _times(weight: int) -> str:
    return {1: "", 2: "twice "}.get(weight, f"{weight} times ")


def fit(facts: pd.DataFrame, gains: np.ndarray) -> RuleOfThumb:
    """The rule that collects most of the `gains` from knocking, so that a close call counts for little.

    Starting from each count alone, one weight at a time is replaced by the best for it.
    """
    kinds = facts.astype(int).assign(gain=gains).groupby(list(facts), as_index=False)["gain"].sum()
    columns, sums = {str(name): kinds[name].to_numpy() for name in facts}, kinds["gain"].to_numpy()
    price = _PRICE * np.abs(gains).sum()

    def with_best_limit(weights: dict[str, int]) -> tuple[float, RuleOfThumb]:
        unit = math.gcd(*weights.values())
        weights = {name: weights[name] // unit for name in columns if weights.get(name)}
        if len(weights) > MOST_TERMS or not weights.keys() & COUNTS:
            return max(sums.sum(), 0), RuleOfThumb({}, 0 if sums.sum() > 0 else -1)
        totals = np.sum([weight * columns[name] for name, weight in weights.items()], axis=0)
        earned = np.bincount(totals - totals.min(), sums).cumsum()
        return earned.max() - price * len(weights), RuleOfThumb(weights, int(earned.argmax() + totals.min()))

    def climbs() -> Iterator[tuple[float, RuleOfThumb]]:
        yield with_best_limit({})
        for start in ({name: sign} for name in columns if name in COUNTS and len(sums) for sign in (1, -1)):
            best = with_best_limit(start)
            for name in [*columns] * _PASSES:
                changed = (with_best_limit(best[1].weights | {name: weight}) for weight in _WEIGHTS)
                best = max(best, *changed, key=lambda found: found[0])
            yield best

    return max(climbs(), key=lambda found: found[0])[1]
