"""A knock rule that a person can remember: add up a few counts, and knock if the sum is within a limit."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rummy_agents._core.knock_rules import KnockRule
from rummy_env._kernel.compiler.jit import kernel
from rummy_experiments._studies.knock.chances import CIRCUMSTANCES, COUNTS, FACTS, facts_of

MOST_TERMS = 5
_PRICE = 0.25  # what a term must earn, in standard errors of the total gain from knocking at once
_WEIGHTS = sorted(range(-10, 11), key=abs)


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
        said = [f"{added.removeprefix('plus ')} is {sign * self.limit} or {'less' if sign > 0 else 'more'}"]
        for verb, way in (("raise", -sign), ("lower", sign)):
            by = {words: way * self.weights.get(name, 0) for name, words in CIRCUMSTANCES.items()}
            if changes := [f"by {amount} {words}" for words, amount in by.items() if amount > 0]:
                said.append(f"{verb} that limit {', and '.join(changes)}")
        return "; ".join(said)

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


@kernel
def _best_limit(totals: np.ndarray, gains: np.ndarray, firsts: np.ndarray) -> tuple[float, int]:
    """What the best limit gains in all, and that limit. A hand is knocked at its first total within the limit."""
    least, most = totals.min(), totals.max()
    steps, lowest = np.zeros(most - least + 2), most + 1
    for row in range(len(totals)):
        lowest = most + 1 if firsts[row] else lowest
        if totals[row] < lowest:  # the limits from this total up to the hand's lowest so far knock here
            steps[totals[row] - least] += gains[row]
            steps[lowest - least] -= gains[row]
            lowest = totals[row]
    earned = steps.cumsum()[:-1]
    return earned.max(), least + earned.argmax()


def fit(chances: pd.DataFrame, unit: str) -> RuleOfThumb:
    """The rule that would have gained most. It starts from one count, and each step changes the weight that helps most.

    Args:
        chances: the chances to knock in some hands, in order. Each has some of the `FACTS`, the `gain` of knocking over
            waiting to the end, and whether it is its hand's `first`.
        unit: that count. Its weight stays 1 or -1, which keeps the others small.
    """
    facts = {name: chances[name].to_numpy(np.int64) for name in FACTS if name in chances}
    gains, firsts = chances["gain"].to_numpy(float, copy=True), chances["first"].to_numpy(bool, copy=True)
    price = _PRICE * float(np.linalg.norm(gains[firsts]))

    def with_best_limit(weights: dict[str, int]) -> tuple[float, RuleOfThumb]:
        weights = {name: weights[name] for name in facts if weights.get(name)}
        totals = np.asarray(sum(weight * facts[name] for name, weight in weights.items()))
        earned, limit = _best_limit(totals, gains, firsts)
        return earned - price * len(weights) if len(weights) <= MOST_TERMS else -np.inf, RuleOfThumb(weights, limit)

    def climbs() -> Iterator[tuple[float, RuleOfThumb]]:
        yield from ((0, RuleOfThumb({}, -1)), (gains[firsts].sum(), RuleOfThumb({}, 0)))
        for sign in (1, -1) if len(gains) else ():
            before, best = None, with_best_limit({unit: sign})
            while best != before:
                before = best
                changes = ({name: weight} for name in facts if name != unit for weight in _WEIGHTS)
                changed = [with_best_limit(before[1].weights | change) for change in changes]
                best = max([best, *changed], key=lambda found: found[0])
            yield best

    return max(climbs(), key=lambda found: found[0])[1]
