"""The knocking study's matrix and chart."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from rummy_experiments._display.charts import LOSING_TO_WINNING, heat_map, titled
from rummy_experiments._display.plots import label
from rummy_experiments._display.tables import HEADINGS

_MOST_TURNS = 15
_MOST_ACROSS = 2


def matrix_figure(title: str, matrix: pd.DataFrame, measure: str, players: int) -> Figure:
    figure = titled(title, 4 + 0.7 * len(matrix.columns), 2.6 + 0.45 * len(matrix))
    axes, cells, is_rate = figure.subplots(), matrix.to_numpy(float), measure.endswith("_rate")
    par = 1 / players if is_rate else 0
    reach = np.abs(cells - par).max() or 1
    heat_map(axes, matrix, ("{:.1%}" if is_rate else "{:+z.2f}").format, LOSING_TO_WINNING, par - reach, par + reach)
    for column, row in enumerate(cells.argmax(axis=0)):
        axes.add_patch(Rectangle((column - 0.46, row - 0.44), 0.92, 0.88, fill=False, linewidth=1.2))
    if len(matrix.columns) > len(matrix):
        axes.axvline(len(matrix) - 0.5, color="white", linewidth=4, zorder=0.5)
    heading = f"{HEADINGS[measure].capitalize()} by the row against the column; best replies are boxed"
    axes.set_title(heading, loc="left", fontsize=11)
    return figure


def chart_figure(title: str, chart: pd.DataFrame, by_wins: bool) -> Figure:
    """A panel for each opponent, all on one scale."""
    chart = chart[chart["turn"] <= _MOST_TURNS]
    opponents, bands = chart["opponent"].unique(), chart["least_deadwood"].nunique()
    across = min(len(opponents), _MOST_ACROSS)
    down, turns = math.ceil(len(opponents) / across), max(8, chart["turn"].nunique())
    figure = titled(title, max(8, across * (1.7 + 0.42 * turns)), 1.2 + down * (1 + 0.27 * max(6, bands)))
    reach = float(chart["gain"].abs().quantile(0.95)) or 1
    for number, opponent in enumerate(opponents):
        axes = figure.add_subplot(down, across, number + 1)
        _chart_panel(axes, chart[chart["opponent"] == opponent], chart, reach)
        axes.set_title(label(f"Against {opponent}", 60), loc="left", fontsize=11)
    gained = "Percentage points added to the chance of winning the match" if by_wins else "Points gained"
    legend = f"{gained} by knocking now.\nBlue: knock. Orange: wait. A faint number has 0 in its 95% interval."
    figure.supxlabel(legend, x=0.01, ha="left", fontsize=10)
    return figure


def _chart_panel(axes: Axes, cells: pd.DataFrame, chart: pd.DataFrame, reach: float) -> None:
    bands = sorted(set(zip(chart["least_deadwood"], chart["most_deadwood"], strict=True)), reverse=True)
    cells = cells.sort_values(["least_deadwood", "turn"], ascending=[False, True])
    gains = cells.pivot(index="least_deadwood", columns="turn", values="gain")
    gains = gains.reindex(index=[least for least, _ in bands], columns=range(1, chart["turn"].max() + 1))
    gains.index = [f"{least}–{most}" if most > least else least for least, most in bands]
    heat_map(axes, gains, "{:+z.0f}".format, LOSING_TO_WINNING, -reach, reach)
    for text, is_unclear in zip(axes.texts, cells["gain_low"] * cells["gain_high"] <= 0, strict=True):
        text.set_alpha(0.45 if is_unclear else 1)
    axes.set(xlabel="the player's turn", ylabel="deadwood")
