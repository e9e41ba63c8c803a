"""Stopping against playing on, by turn and by kind of position.

What playing on is worth depends on when one would stop later, so the turns are solved from the last to the first, as
in Longstaff and Schwartz's method for American options. A rule learned from some hands would flatter playing on in
those same hands, so each half of the hands is played by the rule that the other half gave.
"""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from rummy_experiments._stats.intervals import Estimate, student, with_interval
from rummy_experiments._studies.stopping.positions import END

FEWEST_POSITIONS = 30  # a cell with fewer is in a study's `chart`, but is not drawn or spoken of
_COLUMNS = ["turn", "cell", "positions", "stop_score", "play_score", "gain", "gain_low", "gain_high"]


class Solution(NamedTuple):
    """The chart, and each deal's points under three rules.

    Attributes:
        chart: a row for each turn and cell, with its positions, the mean points of stopping and of playing on, and
            the gain from stopping.
    """

    chart: pd.DataFrame
    at_once: np.ndarray
    never: np.ndarray
    by_the_chart: np.ndarray


def means_of(**samples: np.ndarray) -> dict[str, float]:
    """The mean of each, with its interval."""
    return {key: end for name, each in samples.items() for key, end in with_interval(name, _estimate(each)).items()}


def _estimate(samples: np.ndarray) -> Estimate:
    error = samples.std(ddof=1) / math.sqrt(len(samples)) if len(samples) > 1 else math.nan
    return student(float(samples.mean()), float(error), len(samples))


def solve_backward(rows: pd.DataFrame, players: int) -> Solution:
    """`rows` are those of `positions`, for deals numbered from 0, with the kind of position in a column `cell`."""
    ends = rows[rows["turn"] == END].sort_values("deal")
    never, deals = ends["points"].to_numpy(), np.arange(len(ends))
    half = deals // players % 2  # each half meets every dealer
    at_once = never.copy()
    ruled = np.stack([never, never])  # each hand's points from here on, under the rule that each half gave
    chart = []
    for turn, stops in reversed(list(rows[rows["turn"] != END].groupby("turn"))):
        deal, points, cells = (stops[column].to_numpy() for column in ("deal", "points", "cell"))
        played_on = ruled[1 - half[deal], deal]
        for cell in np.unique(cells).tolist():
            now, later = points[cells == cell], played_on[cells == cell]
            chart.append((turn, cell, len(now), now.mean(), later.mean(), *_estimate(now - later)))
        for teacher in range(2):
            gains = np.bincount(cells, (points - ruled[teacher, deal]) * (half[deal] == teacher))
            ruled[teacher, deal] = np.where(gains[cells] > 0, points, ruled[teacher, deal])
        at_once[deal] = points
    return Solution(pd.DataFrame(sorted(chart), columns=_COLUMNS), at_once, never, ruled[1 - half, deals])
