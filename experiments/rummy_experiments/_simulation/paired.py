"""Comparing tables that share their deals.

Such tables are not independent. Each sum is therefore kept for each of a fixed number of batches of deals, and
intervals come from the spread between the batches.
"""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from rummy_experiments._simulation.chunks import Chunk
from rummy_experiments._simulation.result import Result
from rummy_experiments._simulation.runner import Runner
from rummy_experiments._simulation.schedule import Table
from rummy_experiments._simulation.store import Store
from rummy_experiments._simulation.tally import MEASURES, Estimate, sample_sums, student

BATCHES = 101  # a prime, so that each batch meets every order of seats and every contract

# The columns of a summary that can be compared: each one's measure, and the row of the sums that it is divided by.
_RATIOS = {"mean_score": ("score", 0), "hand_win_rate": ("win", 0), "match_win_rate": ("match_win", 1)}
COMPARABLE = tuple(_RATIOS)


def batched(columns: np.ndarray, first: int) -> np.ndarray:
    """Sum a column for each of some deals, numbered from `first`, into their batches."""
    start, deals = first % BATCHES, columns.shape[1]
    padded = np.zeros((len(columns), math.ceil((start + deals) / BATCHES) * BATCHES))
    padded[:, start : start + deals] = columns
    return padded.reshape(len(columns), -1, BATCHES).sum(axis=1)


@dataclass(frozen=True)
class Measured:
    """A mean and each batch's part in its error. Differences and averages of these keep the pairing of the deals."""

    mean: float
    errors: np.ndarray
    batches: int

    @classmethod
    def ratio(cls, amounts: np.ndarray, counts: np.ndarray) -> "Measured":
        """A ratio of sums over batches, by the delta method."""
        batches, mean = int(np.count_nonzero(counts)), float(amounts.sum() / counts.sum())
        scale = math.sqrt(batches / (batches - 1)) if batches > 1 else math.nan
        return cls(mean, (amounts - mean * counts) * scale / counts.sum(), batches)

    @classmethod
    def average(cls, terms: Sequence["Measured"]) -> "Measured":
        errors = np.mean([term.errors for term in terms], axis=0)
        return cls(sum(term.mean for term in terms) / len(terms), errors, min(term.batches for term in terms))

    def __sub__(self, other: "Measured") -> "Measured":
        return Measured(self.mean - other.mean, self.errors - other.errors, min(self.batches, other.batches))

    @property
    def estimate(self) -> Estimate:
        return student(self.mean, math.sqrt(np.square(self.errors).sum()), self.batches)


class BatchedResult(Result):
    """A result that can be compared with others of the same seed."""

    def __init__(self, table: Table, store: Store) -> None:
        super().__init__(table.schedule, store, table.agents)
        self._batch_sums = np.zeros((2 + len(MEASURES) * table.schedule.players, BATCHES))

    def _add(self, chunk: Chunk) -> None:
        first = self._tally.samples
        super()._add(chunk)
        self._batch_sums += batched(sample_sums(chunk, self._schedule.players, self._schedule.match), first)

    def measured(self, agent: int, column: str) -> Measured:
        """One of an agent's `COMPARABLE` figures."""
        measure, per = _RATIOS[column]
        by_place = self._batch_sums[2:].reshape(len(MEASURES), -1, BATCHES)[MEASURES.index(measure)]
        return Measured.ratio(np.einsum("p,pb->b", self._weights(agent), by_place), self._batch_sums[per])


def play_batched(runner: Runner, tables: Sequence[Table]) -> list[BatchedResult]:
    stores = runner.stores(tables)
    results = [BatchedResult(table, store) for table, store in zip(tables, stores, strict=True)]
    with closing(runner.chunks(tables, stores)) as chunks:
        for place, chunk in chunks:
            results[place]._add(chunk)
    return results
