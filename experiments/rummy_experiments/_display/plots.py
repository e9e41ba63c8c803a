"""Figures, drawn without pyplot, so that no window opens and no global state changes."""

import io
import os
import sys
import textwrap
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib import font_manager, get_cachedir
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rummy_env._base.files import atomic
from rummy_experiments._display.tables import interval_text

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
GREY = "#8A8F98"
_OFF_SCALE = 4  # how many times the width of the main group a row may lie from it, and still be drawn to scale
_BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}


@cache
def _family_with(character: str) -> str | None:
    """The name of a font that has a character, Matplotlib's usual one if possible."""
    usual = font_manager.findfont(font_manager.FontProperties())
    for font in sorted(font_manager.fontManager.ttflist, key=lambda font: (font.fname != usual, font.name)):
        if font.name.replace(" ", "").lstrip(".").startswith("LastResort"):  # it has a box for every character
            continue
        try:
            if font_manager.get_font(font.fname).get_char_index(ord(character)):
                return font.name
        except (OSError, RuntimeError):  # a font that was removed after Matplotlib listed it
            continue
    return None


@cache
def _say_once(note: str) -> None:
    print(note, file=sys.stderr)


class Chart(Figure):
    """The figure that every plot is drawn on. It finds fonts for labels in any script."""

    def draw(self, renderer: RendererBase) -> None:
        lacking: set[str] = set()
        for text in self.findobj(Text):
            families = {each: _family_with(each) for each in text.get_text() if not each.isascii()}
            text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *filter(None, families.values())])))
            lacking |= {character for character, family in families.items() if not family}
        if lacking:
            _say_once(
                "Some characters of the labels are drawn as boxes, since no installed font has them. Install one that "
                f"does, such as Noto Sans CJK, and delete the font list in {get_cachedir()}."
            )
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
            super().draw(renderer)

    def _repr_png_(self) -> bytes:
        """So that a notebook shows it even where pyplot has never been used."""
        self.savefig(picture := io.BytesIO(), format="png", dpi=90)
        return picture.getvalue()


def label(text: object, width: int = 26) -> str:
    """A user's text as a label: wrapped, and never read as mathematics."""
    return textwrap.fill(str(text), width, max_lines=3, placeholder="…").replace("$", r"\$")


def saved(figure: Figure, path: str | os.PathLike[str] | None) -> Figure:
    """The figure, written to any path given."""
    if path is not None:
        with atomic(path) as scratch:
            figure.savefig(scratch, format=Path(path).suffix[1:] or "png", dpi=130)
    return figure


def plain(axes: Axes, title: str, grid: Literal["x", "both"] = "x") -> None:
    axes.set_title(title, loc="left", fontsize=11)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis=grid, color="#E6E8EB")
    axes.set_axisbelow(True)
    axes.xaxis.set_major_locator(MaxNLocator(4))


def mark_rates(axis: Axis) -> None:
    """Mark a finished axis in per cent. Its margins may pass 0% or 100%, but its ticks do not."""
    low, high = axis.get_view_interval()
    ticks = axis.get_majorticklocs().round(12)
    axis.set_ticks(ticks[(max(low, 0) <= ticks) & (ticks <= min(high, 1))])
    axis.set_major_formatter(PercentFormatter(1))


def _off_scale(estimates: np.ndarray) -> np.ndarray:
    """For each (mean, low, high): -1 if it lies far below the closest majority of the rows, 1 if far above, else 0."""
    known = estimates[~np.isnan(estimates).any(axis=1)]
    known, majority = known[known[:, 0].argsort()], len(known) // 2 + 1
    groups = [known[first : first + majority] for first in range(len(known) - majority + 1)]
    main = min(groups, key=np.ptp, default=np.zeros(1))
    reach = _OFF_SCALE * np.ptp(main) or np.inf
    return (estimates[:, 0] > main.max() + reach).astype(int) - (estimates[:, 0] < main.min() - reach)


def intervals(axes: Axes, frame: pd.DataFrame, column: str, title: str, par: float | None = None) -> None:
    """A dot and its interval for each row, top down, with a line at `par`. A `_rate` column shows as per cent.

    A row that would flatten all the others is left off the scale, as an arrow at the edge with its figure.
    """
    is_rate, estimates = column.endswith("_rate"), frame[[column, f"{column}_low", f"{column}_high"]].to_numpy(float)
    for row, ((mean, low, high), side) in enumerate(zip(estimates, _off_scale(estimates), strict=True)):
        colour = COLOURS[row % len(COLOURS)]
        text = interval_text({column: mean, f"{column}_low": low, f"{column}_high": high}, column, brief=True)
        if side:
            place: dict[str, Any] = {"x": float(side > 0), "y": row, "transform": axes.get_yaxis_transform()}
            text, edge = (f"{text} ►", "right") if side > 0 else (f"◄ {text}", "left")
            axes.text(s=text, ha=edge, va="center", color=colour, fontsize=9, bbox=_BACKING, **place)
            continue
        axes.plot([low, high], [row, row], color=colour, marker="|", markersize=12, linewidth=2)
        axes.plot(mean, row, "o", color=colour, markersize=5)
        axes.annotate(text, (mean, row), (0, 10), textcoords="offset points", ha="center", fontsize=9, bbox=_BACKING)
    if par is not None:
        axes.axvline(par, color=GREY, linewidth=1, linestyle=":")
    axes.set_ylim(len(frame) - 0.5, -0.7)
    axes.set_yticks([])
    axes.margins(x=0.35)
    plain(axes, title)
    if is_rate:
        mark_rates(axes.xaxis)


def name_rows(axes: Axes, names: Sequence[Any]) -> None:
    axes.set_yticks(range(len(names)), [label(name) for name in names])


def summary_figure(title: str, summary: pd.DataFrame, endings: pd.Series, players: int, zero_sum: bool) -> Figure:
    panels = [
        ("mean_score", "Points a hand", 0 if zero_sum else None),
        ("adjusted_score", "Adjusted for luck", 0 if zero_sum else None),
        ("hand_win_rate", "Hands won", 1 / players),
        ("match_win_rate", "Matches won", 1 / players),
        ("mean_kitty", "Kitty share a hand", 0),
    ]
    panels = [panel for panel in panels if panel[0] in summary and summary[panel[0]].notna().any()]
    figure = Chart(figsize=(4.4 + 2.5 * len(panels), 2.0 + 0.55 * len(summary)), layout="constrained")
    *measures, last = figure.subplots(1, len(panels) + 1)
    if "adjusted_score" in summary:  # so that the two intervals can be compared by eye
        measures[1].sharex(measures[0])
    for axes, panel in zip(measures, panels, strict=True):
        intervals(axes, summary, *panel)
    name_rows(measures[0], summary["agent"].tolist())

    shares = endings[endings > 0] / endings.sum()
    bars = last.barh(shares.index, shares, color=GREY, height=0.6)
    last.bar_label(bars, [f"{share:.1%}" if share >= 0.001 else "<0.1%" for share in shares], padding=3, fontsize=9)
    last.invert_yaxis()
    last.margins(x=0.3)
    plain(last, "How hands ended")
    last.set_xticks([])
    last.spines["bottom"].set_visible(False)
    figure.suptitle(f"{title}, with 95% intervals", x=0.01, ha="left", fontweight="bold", wrap=True)
    return figure


def titled(title: str, width: float, height: float) -> Figure:
    figure = Chart(figsize=(width, height), layout="constrained")
    shortened = textwrap.shorten(title, 200, placeholder="…")
    figure.suptitle(label(shortened, int(width * 9.5)), x=0.01, ha="left", fontweight="bold")
    return figure
