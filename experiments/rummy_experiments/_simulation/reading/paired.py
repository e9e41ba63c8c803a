"""Results of tables that share their deals, and so can be compared deal by deal."""

from collections.abc import Sequence
from contextlib import closing

import numpy as np

from rummy_experiments._simulation.planning.schedule import Table
from rummy_experiments._simulation.playing.played_hands import PlayedHands
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.reading.tally import MEASURES, sample_sums
from rummy_experiments._simulation.runner import Runner
from rummy_experiments._simulation.storing.store import Store
from rummy_experiments._stats.batch_means import BATCHES, Measured, batched

# The columns of a summary that can be compared: each one's measure, and the row of the sums that it is divided by.
_RATIOS = {"mean_score": ("score", 0), "hand_win_rate": ("win", 0), "match_win_rate": ("match_win", 1)}
COMPARABLE = tuple(_RATIOS)


class BatchedResult(Result):
    """A result that can be compared with others of the same seed."""

    def __init__(self, table: Table, store: Store) -> None:
        super().__init__(table.schedule, store)
        self._batch_sums = np.zeros((2 + len(MEASURES) * table.schedule.players, BATCHES))

    def _add(self, chunk: PlayedHands) -> None:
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
