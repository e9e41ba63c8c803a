"""The chart of knocking against waiting. Its columns are turns, and its rows are outs to gin or bands of deadwood."""

import pandas as pd

from rummy_experiments._games.knocking.stopping import read_cell
from rummy_experiments._studies.knock.rule_of_thumb import RuleOfThumb, fit
from rummy_experiments._studies.stopping import END, MOST_OUTS, means_of, solve_backward


def solve(rows: pd.DataFrame, players: int, band: int | None) -> tuple[pd.DataFrame, dict[str, float]]:
    """The chart; and what knocking by it, at once and only with gin bring, with its paired leads over those two.

    Args:
        rows: those of `PositionsJob`, for deals numbered from 0.
        band: how many counts of deadwood share a row of the chart. With None, the rows are outs to gin.
    """
    outs, deadwood = read_cell(rows["cell"])
    cells = (deadwood - 1) // band if band else outs.clip(upper=MOST_OUTS)
    chart, at_once, never, charted = solve_backward(rows.assign(cell=cells), players)
    cells = chart.pop("cell")
    kinds = {"least_deadwood": cells * band + 1, "most_deadwood": (cells + 1) * band} if band else {"gin_outs": cells}
    chart = pd.DataFrame({"turn": chart.pop("turn"), **kinds}).join(chart)
    leads = {"lead_over_at_once": charted - at_once, "lead_over_gin_only": charted - never}
    worth = means_of(at_once=at_once, gin_only=never, by_the_chart=charted, **leads)
    return chart.rename(columns={"stop_score": "knock_score", "play_score": "wait_score"}), worth


def cell_facts(chart: pd.DataFrame) -> pd.DataFrame:
    """What each cell says of a position, under the names that a rule of thumb uses."""
    if "gin_outs" in chart:
        return chart[["turn", "gin_outs"]]
    return chart[["turn"]].assign(deadwood=(chart["least_deadwood"] + chart["most_deadwood"]) / 2)


def in_short(rows: pd.DataFrame, by_outs: bool) -> RuleOfThumb:
    """The best straight line through the chart of the same `rows`."""
    waiting, stops = rows[rows["turn"] == END].set_index("deal")["points"], rows[rows["turn"] != END]
    outs, deadwood = read_cell(stops["cell"])
    gains, firsts = stops["points"] - stops["deal"].map(waiting), ~stops["deal"].duplicated()
    chances = stops.assign(gain=gains, first=firsts)
    return fit(chances.assign(gin_outs=outs), "turn") if by_outs else fit(chances.assign(deadwood=deadwood), "deadwood")
