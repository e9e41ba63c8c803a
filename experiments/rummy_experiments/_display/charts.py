"""Parts of figures that several kinds of study draw."""

import textwrap
from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from rummy_experiments._display.figure import Chart
from rummy_experiments._display.plots import COLOURS, label, name_rows

LOSING_TO_WINNING = LinearSegmentedColormap.from_list("", [COLOURS[1], "white", COLOURS[0]])


def titled(title: str, width: float, height: float) -> Figure:
    figure = Chart(figsize=(width, height), layout="constrained")
    shortened = textwrap.shorten(title, 200, placeholder="…")
    figure.suptitle(label(shortened, int(width * 9.5)), x=0.01, ha="left", fontweight="bold")
    return figure


def heat_map(
    axes: Axes, matrix: pd.DataFrame, text: Callable[[float], str], colours: Colormap, low: float, high: float
) -> None:
    """A matrix as coloured cells, each with its number, beside a colour bar.

    The texts are added row by row, and NaN has none.
    """
    cells = matrix.to_numpy(float)
    colours = colours.with_extremes(bad="#F0F1F3")
    image = axes.imshow(cells, cmap=colours, vmin=low, vmax=high, aspect="auto", alpha=0.75, interpolation="none")
    marks = FuncFormatter(lambda number, _: text(number))
    bar = axes.figure.colorbar(image, axes.inset_axes((1.02, 0, 0.025, 1)), ticks=MaxNLocator(4), format=marks)
    bar.ax.tick_params(labelsize=9)
    bar.ax.spines[:].set_visible(False)
    for row, column in np.argwhere(~np.isnan(cells)):
        axes.text(column, row, text(cells[row, column]), ha="center", va="center", fontsize=9)
    name_rows(axes, list(matrix.index))
    names = [label(name) for name in matrix.columns]
    if max(map(len, names)) > 8:
        axes.set_xticks(range(len(names)), names, rotation=30, ha="right", rotation_mode="anchor")
    else:
        axes.set_xticks(range(len(names)), names)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
