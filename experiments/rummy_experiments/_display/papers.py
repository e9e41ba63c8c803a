"""Tables as LaTeX, and figures as vector files, whole or a panel at a time."""

import copy
import io
import re

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from rummy_env._base.checks import whole_number
from rummy_experiments._display.plots import label
from rummy_experiments._display.tables import readable

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[*"}  # at the start of a row, they would belong to the line break before it
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$", "\n": " "}
)
_MINUS_SIGN = re.compile(r"(?<![^ (])-(?=\d)")
_LEAST_PANEL_INCHES = (5.5, 3.5)


def latex(frame: pd.DataFrame) -> str:
    """A `tabular` for the booktabs package, with each figure and its interval in one cell."""
    headings, rows = readable(frame)
    head, *body = ([_MINUS_SIGN.sub("$-$", cell.translate(_LATEX)) for cell in row] for row in (headings, *rows))
    return pd.DataFrame(body, columns=head).to_latex(index=False, column_format="l".ljust(len(head), "r"))


def one_panel(figure: Figure, number: int) -> Figure:
    """A copy of the figure with only one of its panels, counted from 1, and what that panel shared with the first."""
    figure = copy.deepcopy(figure)
    first, kept = figure.axes[0], figure.axes[whole_number("panel", number, 1, len(figure.axes)) - 1]
    if kept.get_ylim() == first.get_ylim() and not kept.get_yticklabels():
        kept.set_yticks(first.get_yticks(), [name.get_text() for name in first.get_yticklabels()])
    if first.get_legend():
        kept.legend(frameon=False)
    grid = kept.get_gridspec()
    assert grid is not None
    for axes in figure.axes:
        if axes is not kept:
            axes.remove()
    kept.set_subplotspec(figure.add_gridspec()[0])
    width, height = figure.get_size_inches() / (grid.ncols, grid.nrows) + (grid.ncols > 1, grid.nrows > 1)
    figure.set_size_inches(max(width, _LEAST_PANEL_INCHES[0]), max(height, _LEAST_PANEL_INCHES[1]))
    for text in figure.texts:  # the title and any caption, which were wrapped to the whole figure's width
        text.set(text=label(text.get_text().replace(r"\$", "$"), 1000), wrap=True, fontsize=10)
    return figure


def vector_bytes(figure: Figure, form: str) -> bytes:
    """The figure as `pdf` or `svg`: the same bytes every time, and with the TrueType fonts that publishers ask for."""
    undated = {"CreationDate" if form == "pdf" else "Date": None}
    with mpl.rc_context({"svg.hashsalt": "rummy", "pdf.fonttype": 42}):
        figure.savefig(file := io.BytesIO(), format=form, metadata=undated)
    return file.getvalue()
