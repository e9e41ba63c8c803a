"""Luck correction in a simulation: the columns that it adds to the hands, and the adjusted scores made from them."""

import numpy as np

from rummy_env._kernel.compiler.jit import kernel
from rummy_experiments._luck.meter import TERMS, Meter, dealt_luck, is_zero_sum, make_meter
from rummy_experiments._simulation.planning.schedule import Schedule
from rummy_experiments._stats.control_variates import ControlledScores

STYLE = "style"
_COLUMNS = ("luck", *(f"{STYLE}{term}" for term in range(1, TERMS)))  # a column for each term, as `luck_0` is named


@kernel
def _measure_all(ends: np.ndarray, matches: np.ndarray, deals: np.ndarray, meter: Meter, terms: np.ndarray) -> None:
    for row in range(len(ends)):
        found = dealt_luck(ends[row], matches[row], deals[row], meter)
        for seat in range(terms.shape[1]):
            for term in range(TERMS):
                terms[row, seat, term] = found[seat, term]


def luck_columns(schedule: Schedule, hands: dict[str, np.ndarray], ends: np.ndarray) -> dict[str, np.ndarray]:
    """Each place's luck in some hands, from their rows and the view at the end of each."""
    rules, terms = schedule.setup.rules, np.empty((len(ends), schedule.players, TERMS), np.float32)
    _measure_all(ends, hands["match"], hands["deal"], make_meter(rules, schedule.seed), terms)
    if is_zero_sum(rules):
        terms[..., 0] -= terms[..., 0].mean(axis=1, keepdims=True)
    return {
        f"{name}_{place}": terms[np.arange(len(ends)), hands[f"seat_{place}"], term]
        for term, name in enumerate(_COLUMNS)
        for place in range(schedule.players)
    }


class AdjustedScores(ControlledScores):
    """A table's scores less their luck. How far each term counts is fitted to the agents at the table."""

    def __init__(self, schedule: Schedule, first_batch: int = 0) -> None:
        super().__init__(schedule.players, TERMS, is_zero_sum(schedule.setup.rules), first_batch)
        self._sample = "match" if schedule.match else "deal"

    def add_hands(self, hands: dict[str, np.ndarray]) -> None:
        starts = np.flatnonzero(np.diff(hands[self._sample], prepend=-1))
        columns = [[hands[f"{name}_{place}"] for name in ("score", *_COLUMNS)] for place in range(self._places)]
        sums = np.add.reduceat(np.array(columns, float), starts, axis=2)
        self.add(np.diff(starts, append=len(hands["deal"])), sums[:, 0], sums[:, 1:])
