"""Knocking against waiting, by deadwood and turn."""

import pandas as pd

from rummy_experiments._studies.stopping.induction import means_of, solve_backward

CHART_COLUMNS = (
    *("turn", "least_deadwood", "most_deadwood", "positions"),
    *("knock_score", "wait_score", "gain", "gain_low", "gain_high"),
)


def solve(rows: pd.DataFrame, players: int, band: int) -> tuple[pd.DataFrame, dict[str, float]]:
    """The chart, with deadwood in bands of a given width; and the points a hand of three rules, the chart's among them.

    `rows` are those of `positions`, for deals numbered from 0. Their `cell` is the deadwood.
    """
    chart, at_once, never, by_the_chart = solve_backward(rows.assign(cell=(rows["cell"] - 1) // band), players)
    bands = chart.pop("cell")
    chart.insert(1, "least_deadwood", bands * band + 1)
    chart.insert(2, "most_deadwood", (bands + 1) * band)
    chart = chart.rename(columns={"stop_score": "knock_score", "play_score": "wait_score"})
    return chart, means_of(at_once=at_once, gin_only=never, by_the_chart=by_the_chart)
