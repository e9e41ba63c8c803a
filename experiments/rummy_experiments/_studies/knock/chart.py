"""Knocking against waiting, by deadwood and turn."""

import pandas as pd

from rummy_experiments._stats.intervals import with_interval
from rummy_experiments._studies.stopping.induction import estimate, solve_backward

CHART_COLUMNS = (
    *("turn", "least_deadwood", "most_deadwood", "positions"),
    *("knock_score", "wait_score", "gain", "gain_low", "gain_high"),
)


def solve(rows: pd.DataFrame, players: int, band: int) -> tuple[pd.DataFrame, dict[str, float]]:
    """The chart, with deadwood in bands of a given width; and the points a hand of three rules, the chart's among them.

    `rows` are those of `positions`, for deals numbered from 0.
    """
    solved = solve_backward(rows.assign(cell=(rows["deadwood"] - 1) // band), players)
    cells = [(turn, cell * band + 1, (cell + 1) * band, *figures) for turn, cell, *figures in solved.chart]
    scores = {"at_once": solved.at_once, "gin_only": solved.never, "by_the_chart": solved.by_the_chart}
    worth = {key: end for name, each in scores.items() for key, end in with_interval(name, estimate(each)).items()}
    return pd.DataFrame(cells, columns=list(CHART_COLUMNS)), worth
