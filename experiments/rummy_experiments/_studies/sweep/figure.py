"""A sweep's figure: the first key across, and a line for each setting of the others."""

import itertools

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from rummy_experiments._display.charts import titled
from rummy_experiments._display.plots import COLOURS, label, mark_rates, plain
from rummy_experiments._display.tables import HEADINGS
from rummy_experiments._simulation.reading.tally import COMPARABLE

_STYLES = list(itertools.product(("-", "--", ":", "-."), COLOURS))  # lines beyond these are only in the table


def sweep_figure(title: str, summary: pd.DataFrame, varied: list[str]) -> Figure:
    across, *others = varied
    columns = [column for column in COMPARABLE if summary[column].notna().any()] + ["mean_turns"]
    lines = list(summary.groupby(others, sort=False))[: len(_STYLES)] if others else [((), summary)]
    figure = titled(f"{title}, with 95% intervals", 3.3 * len(columns) + 2 * bool(others), max(3.8, 0.25 * len(lines)))
    for axes, column in zip(figure.subplots(1, len(columns)), columns, strict=True):
        plain(axes, HEADINGS.get(column, "turns a hand").capitalize())
        for (_, line), (dash, colour) in zip(lines, _STYLES, strict=False):
            _draw(axes, line, across, column, dash, colour)
        axes.grid(axis="y", color="#E6E8EB")
        axes.set_xlabel(label(across))
        if column.endswith("_rate"):
            mark_rates(axes.yaxis)
    if others:
        names = [", ".join(f"{key}={value}" for key, value in zip(others, values, strict=True)) for values, _ in lines]
        figure.legend(axes.lines, map(label, names), frameon=False, loc="outside right center")
    return figure


def _draw(axes: Axes, line: pd.DataFrame, across: str, column: str, dash: str, colour: str) -> None:
    if pd.api.types.is_numeric_dtype(line[across]):
        line = line.sort_values(across)
        places = line[across].tolist()
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=pd.api.types.is_integer_dtype(line[across])))
    else:
        places = list(range(len(line)))
        axes.set_xticks(places, [label(value, 12) for value in line[across]])
        axes.margins(x=0.15)
    axes.plot(places, line[column], linestyle=dash, color=colour, marker="o", markersize=4)
    if f"{column}_low" in line:
        axes.vlines(places, line[f"{column}_low"], line[f"{column}_high"], color=colour, linewidth=1.2)
