"""Knocking against waiting, by deadwood and turn.

What waiting is worth depends on when one would knock later, so the turns are solved from the last to the first, as
in Longstaff and Schwartz's method for American options. A rule learned from some hands would flatter waiting on those
same hands, so each half of the hands is played by the rule that the other half gave.
"""

import math

import numpy as np
import pandas as pd

from rummy_experiments._stats.intervals import Estimate, student, with_interval
from rummy_experiments._studies.knock.positions import END

CHART_COLUMNS = (
    *("turn", "least_deadwood", "most_deadwood", "positions"),
    *("knock_score", "wait_score", "gain", "gain_low", "gain_high"),
)


def _estimate(samples: np.ndarray) -> Estimate:
    error = samples.std(ddof=1) / math.sqrt(len(samples)) if len(samples) > 1 else math.nan
    return student(float(samples.mean()), float(error), len(samples))


def solve(rows: pd.DataFrame, players: int, band: int) -> tuple[pd.DataFrame, dict[str, float]]:
    """The chart, with deadwood in bands of a given width; and the points a hand of three rules, the chart's among them.

    `rows` are those of `positions`, for deals numbered from 0.
    """
    ends = rows[rows["turn"] == END].sort_values("deal")
    patient, deals = ends["points"].to_numpy(), np.arange(len(ends))
    half = deals // players % 2  # each half meets every dealer
    eager = patient.copy()
    ruled = np.stack([patient, patient])  # each hand's points from here on, under the rule that each half gave
    cells = []
    for turn, knocks in reversed(list(rows[rows["turn"] != END].groupby("turn"))):
        deal, points = knocks["deal"].to_numpy(), knocks["points"].to_numpy()
        bands, waited = (knocks["deadwood"].to_numpy() - 1) // band, ruled[1 - half[deal], deal]
        for number in np.unique(bands).tolist():
            now, later = points[bands == number], waited[bands == number]
            place = (turn, number * band + 1, (number + 1) * band)
            cells.append((*place, len(now), now.mean(), later.mean(), *_estimate(now - later)))
        for teacher in range(2):
            gains = np.bincount(bands, (points - ruled[teacher, deal]) * (half[deal] == teacher))
            ruled[teacher, deal] = np.where(gains[bands] > 0, points, ruled[teacher, deal])
        eager[deal] = points
    scores = {"at_once": eager, "gin_only": patient, "by_the_chart": ruled[1 - half, deals]}
    worth = {key: end for name, each in scores.items() for key, end in with_interval(name, _estimate(each)).items()}
    return pd.DataFrame(sorted(cells), columns=list(CHART_COLUMNS)), worth
