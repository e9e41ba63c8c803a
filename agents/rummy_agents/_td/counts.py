"""The network's belief about its one opponent's *count*: the deadwood that a knock would find, after lay-offs.

Four of its outputs are the natural parameters of this distribution. They are taught the true count at every knock that
training weighs, so a knock's value need not be learned for each score and each bonus: the rules give it.
"""

import numpy as np

from rummy_agents._td.moves import COUNT_OUTPUTS, FIRST_COUNT_OUTPUT
from rummy_env._kernel.compiler.jit import kernel

COUNTS = np.array([*range(20), *range(21, 36, 2), 38, 42, 46, 50, 55, 61, 68, 78])  # each stands for those nearest it
_LOG_PRIOR = np.log(np.gradient(COUNTS) * (COUNTS + 1) ** 0.5) - COUNTS / 14


def _statistics() -> np.ndarray:
    """A row for each count. They give a bent gamma curve with a step at the usual knock limit, and are whitened."""
    prior = np.exp(_LOG_PRIOR) / np.exp(_LOG_PRIOR).sum()
    plain = np.column_stack([COUNTS, np.log1p(COUNTS), COUNTS**2, COUNTS <= 10])
    plain -= prior @ plain
    return np.linalg.solve(np.linalg.cholesky(plain.T * prior @ plain), plain.T).T.copy()


_STATISTICS = _statistics()


@kernel
def count_chances(outputs: np.ndarray, chances: np.ndarray) -> None:
    """Write the chance of each of the COUNTS, from one position's outputs."""
    highest, total = -np.inf, 0.0
    for at in range(len(COUNTS)):
        chances[at] = _LOG_PRIOR[at]
        for statistic in range(COUNT_OUTPUTS):
            chances[at] += _STATISTICS[at, statistic] * outputs[FIRST_COUNT_OUTPUT + statistic]
        highest = max(highest, chances[at])
    for at in range(len(COUNTS)):
        chances[at] = np.exp(np.float32(chances[at] - highest))
        total += chances[at]
    for at in range(len(COUNTS)):
        chances[at] /= total


def count_slopes(parameters: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The slope of the log-loss along the parameters of each example, whose true count is given."""
    logits = _LOG_PRIOR + parameters @ _STATISTICS.T
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    true = np.column_stack([np.interp(counts, COUNTS, statistic) for statistic in _STATISTICS.T])
    return odds / odds.sum(axis=1, keepdims=True) @ _STATISTICS - true
