"""The studies' figures, drawn from their findings alone. Matplotlib is slow to load, so import this only to draw."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter, StrMethodFormatter

from rummy_experiments._display.plots import COLOURS, GREY, intervals, label, mark_rates, name_rows, plain, titled
from rummy_experiments._display.tables import HEADINGS
from rummy_experiments._simulation.reading.tally import COMPARABLE
from rummy_experiments._studies.findings import Findings
from rummy_experiments._studies.stopping import MOST_OUTS

_MOST_ROWS = 24  # the leaders; the tables have everyone
_MOST_POINTS = 2_000
_LOSING_TO_WINNING = LinearSegmentedColormap.from_list("", [COLOURS[1], "white", COLOURS[0]])
_NEVER_TO_ALWAYS = LinearSegmentedColormap.from_list("", ["white", COLOURS[0]])

_STYLES = list(itertools.product(("-", "--", ":", "-."), COLOURS))  # lines beyond these are only in the table

_MOST_TURNS = 15
_MOST_ACROSS = 2

_DROP_TURNS = (1, 2, 4)
_DROP_REACH = 40  # the gain, in points, that has the deepest colour


def _heat_map(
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


def tournament_figures(findings: Findings) -> dict[str, Figure]:
    ahead = f"{findings.unit.capitalize()} in which the row finished ahead of the column"
    figures = {
        "standings": _standings_figure(findings),
        "cross_table": _matrix_figure(findings, findings.cross_table, ahead, _LOSING_TO_WINNING),
    }
    if findings.repeats > 1:
        figures["places"] = _matrix_figure(findings, findings.places, "Chance of each place", _NEVER_TO_ALWAYS)
    return figures


def _standings_figure(findings: Findings) -> Figure:
    standings = findings.standings[:_MOST_ROWS]
    figure = titled(findings.title, 11, 1.7 + 0.55 * len(standings))
    rating, points, wins = figure.subplots(1, 3)
    intervals(rating, standings, "rating", "Rating, with 95% interval", 0)
    if "adjusted_score" in standings:
        intervals(points, standings, "adjusted_score", "Points a hand, adjusted for luck")
    else:
        intervals(points, standings, "mean_score", "Points a hand")
    won = "match_win_rate" if findings.unit == "matches" else "hand_win_rate"
    intervals(wins, standings, won, f"{findings.unit.capitalize()} won")
    name_rows(rating, standings["agent"].tolist())
    return figure


def _matrix_figure(findings: Findings, matrix: pd.DataFrame, title: str, colours: LinearSegmentedColormap) -> Figure:
    matrix = matrix.iloc[:_MOST_ROWS, :_MOST_ROWS]
    figure = titled(findings.title, 5.5 + 0.55 * len(matrix), 2.4 + 0.45 * len(matrix))
    axes = figure.subplots()
    _heat_map(axes, matrix, "{:.1%}".format, colours, 0, 1)
    axes.set_title(title, loc="left", fontsize=11)
    return figure


def _over_time(findings: Findings, title: str, unit: str, par: float) -> tuple[Figure, Axes]:
    figure = titled(findings.title, 9, 4.8)
    axes = figure.subplots()
    plain(axes, label(title, 90), grid="both")
    axes.axhline(par, color=GREY, linewidth=1)
    axes.set_xlabel(label(unit))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    return figure, axes


def looks_figure(findings: Findings) -> Figure:
    title = f"The first agent's lead over the second in {findings.measure}, at each look. Verdict: {findings.verdict}"
    figure, axes = _over_time(findings, title, findings.unit, 0)
    games, mean, low, high = findings.looks[["games", "difference", "difference_low", "difference_high"]].to_numpy().T
    axes.axhspan(-findings.margin, findings.margin, color=GREY, alpha=0.2, linewidth=0, label="counts as equal")
    axes.fill_between(games, low, high, color=COLOURS[0], alpha=0.2, linewidth=0, label="interval")
    axes.plot(games, mean, color=COLOURS[0], marker=".", label="lead")
    axes.plot([games[-1]] * 2, [low[-1], high[-1]], color=COLOURS[0], marker="_", markersize=12, linewidth=2)
    axes.set_xlim(0, games[-1] * 1.04)
    axes.legend(frameon=False)
    if findings.measure.endswith("won"):
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def money_figure(findings: Findings) -> Figure:
    start = findings.bankroll or 0
    figure, axes = _over_time(findings, "Each player's money; a ring marks joining, and a dot the end", "round", start)
    lines = []
    names = findings.standings["agent"][findings.standings["rounds"] > 0][:_MOST_ROWS]
    for name, (dash, colour) in zip(names, _STYLES, strict=False):
        money = findings.money[name].dropna()
        shown = money.iloc[np.unique(np.linspace(0, len(money) - 1, _MOST_POINTS).astype(int))]
        rounds, amounts = [money.index[0] - 1, *shown.index], [start, *shown]
        lines += axes.plot(rounds, amounts, dash, color=colour, linewidth=1.4)
        axes.plot(rounds[0], start, "o", color=colour, markerfacecolor="white")
        axes.plot(rounds[-1], amounts[-1], "o", color=colour)
    axes.legend(lines, [label(name) for name in names], frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def sweep_figure(title: str, summary: pd.DataFrame, varied: list[str]) -> Figure:
    """The first key across, and a line for each setting of the others."""
    across, *others = varied
    columns = [column for column in COMPARABLE if summary[column].notna().any()] + ["mean_turns"]
    lines = list(summary.groupby(others, sort=False))[: len(_STYLES)] if others else [((), summary)]
    figure = titled(f"{title}, with 95% intervals", 3.3 * len(columns) + 2 * bool(others), max(3.8, 0.25 * len(lines)))
    for axes, column in zip(figure.subplots(1, len(columns)), columns, strict=True):
        plain(axes, HEADINGS.get(column, "turns a hand").capitalize(), grid="both")
        for (_, line), (dash, colour) in zip(lines, _STYLES, strict=False):
            _sweep_line(axes, line, across, column, dash, colour)
        axes.set_xlabel(label(across))
        if column.endswith("_rate"):
            mark_rates(axes.yaxis)
    if others:
        names = [", ".join(f"{key}={value}" for key, value in zip(others, values, strict=True)) for values, _ in lines]
        figure.legend(axes.lines, map(label, names), frameon=False, loc="outside right center")
    return figure


def _sweep_line(axes: Axes, line: pd.DataFrame, across: str, column: str, dash: str, colour: str) -> None:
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


def knock_matrix_figure(title: str, matrix: pd.DataFrame, measure: str, players: int, clear: list[bool]) -> Figure:
    """`clear` says of each column whether its best reply can be told from the next."""
    figure = titled(title, 4 + 0.7 * len(matrix.columns), 2.6 + 0.45 * len(matrix))
    axes, cells, is_rate = figure.subplots(), matrix.to_numpy(float), measure.endswith("_rate")
    par = 1 / players if is_rate else 0
    reach = np.abs(cells - par).max() or 1
    _heat_map(axes, matrix, ("{:.1%}" if is_rate else "{:+z.2f}").format, _LOSING_TO_WINNING, par - reach, par + reach)
    for column, row in enumerate(cells.argmax(axis=0)):
        line = "-" if clear[column] else ":"
        axes.add_patch(Rectangle((column - 0.46, row - 0.44), 0.92, 0.88, fill=False, linewidth=1.2, linestyle=line))
    if len(matrix.columns) > len(matrix):
        axes.axvline(len(matrix) - 0.5, color="white", linewidth=4, zorder=0.5)
    axes.set_title(f"{HEADINGS[measure].capitalize()} by the row against the column", loc="left", fontsize=11)
    legend = "Best replies are boxed, with dots if the figures cannot tell one from the next."
    figure.supxlabel(legend, x=0.01, ha="left", fontsize=10)
    return figure


def knock_chart_figure(title: str, chart: pd.DataFrame, by_wins: bool, thumb: bool = False) -> Figure:
    """A panel for each opponent, all on one scale. Its line is the chart's own in short, or else the rule of thumb."""
    chart = chart[chart["turn"] <= max(_MOST_TURNS, chart["turn"].min())]
    by_outs, line = "gin_outs" in chart, "thumb_knocks" if thumb else "knocks"
    chart = chart.assign(row=chart["gin_outs" if by_outs else "least_deadwood"], line=chart.get(line, False))
    names = {cell.row: _row_name(cell) for cell in chart.sort_values("row", ascending=False).itertuples()}
    opponents = chart["opponent"].unique()
    across = min(len(opponents), _MOST_ACROSS)
    down, turns = math.ceil(len(opponents) / across), range(chart["turn"].min(), chart["turn"].max() + 1)
    figure = titled(title, max(8, across * (1.7 + 0.42 * len(turns))), 1.4 + down * (1 + 0.3 * max(7, len(names))))
    reach = float(chart["gain"].abs().quantile(0.8)) or 1
    for number, opponent in enumerate(opponents):
        axes = figure.add_subplot(down, across, number + 1)
        cells = chart[chart["opponent"] == opponent].sort_values(["row", "turn"], ascending=[False, True])
        grid = cells.pivot(index="row", columns="turn").reindex(index=list(names))
        gains_map(axes, grid["gain"].reindex(columns=turns).astype(float).rename(index=names), cells, reach)
        _part(axes, grid["line"].reindex(columns=turns).to_numpy(float))
        axes.set(xlabel="your turn", ylabel="outs to gin" if by_outs else "deadwood")
        axes.set_title(label(f"Against {opponent}", 60), loc="left", fontsize=11)
    gained = "Percentage points added to the chance of winning the match" if by_wins else "Points gained"
    outlined = (
        "The line is the rule of thumb, in an average position." if thumb else "The line is the chart as a short rule."
    )
    legend = f"{gained} by knocking now. Blue: knock. Orange: wait.\nA faint number has 0 in its 95% interval. "
    figure.supxlabel(legend + outlined * (chart["line"].nunique() > 1), x=0.01, ha="left", fontsize=10)
    return figure


def _row_name(cell: Any) -> str:
    if hasattr(cell, "gin_outs"):
        return f"{cell.row}{'+' * (cell.row == MOST_OUTS)}"
    return f"{cell.row}–{cell.most_deadwood}" if cell.most_deadwood > cell.row else str(cell.row)


def _part(axes: Axes, knocks: np.ndarray) -> None:
    """A line between the cells of a heat map that hold 1 and those that hold 0."""
    style: dict[str, Any] = {"color": "black", "linewidth": 2, "capstyle": "projecting"}
    rows, columns = np.nonzero(np.abs(np.diff(knocks, axis=0)) == 1)
    axes.hlines(rows + 0.5, columns - 0.5, columns + 0.5, **style)
    rows, columns = np.nonzero(np.abs(np.diff(knocks, axis=1)) == 1)
    axes.vlines(columns + 0.5, rows - 0.5, rows + 0.5, **style)
    axes.set(xlim=(-0.5, knocks.shape[1] - 0.5), ylim=(len(knocks) - 0.5, -0.5))


def gains_map(axes: Axes, gains: pd.DataFrame, cells: pd.DataFrame, reach: float) -> None:
    """What stopping gains, faint where that is unclear. `cells` has the intervals, row by row of `gains`."""
    _heat_map(axes, gains, "{:+z.0f}".format, _LOSING_TO_WINNING, -reach, reach)
    for text, is_unclear in zip(axes.texts, cells["gain_low"] * cells["gain_high"] <= 0, strict=True):
        text.set_alpha(0.45 if is_unclear else 1)


def drop_chart_figure(title: str, chart: pd.DataFrame, first_drop: int, middle_drop: int) -> Figure:
    """A panel for each of some turns. `chart` is in order of the kind of hand, and then of the cards to replace."""
    turns = [turn for turn in _DROP_TURNS if (chart["turn"] == turn).any()] or [chart["turn"].min()]
    chart = chart[chart["turn"].isin(turns)]
    hands, distances = chart["hand"].unique(), sorted(set(chart["to_replace"]))
    figure = titled(title, max(9, 2.4 + len(turns) * (0.8 + 0.4 * len(distances))), 2.2 + 0.42 * len(hands))
    for axes, turn in zip(figure.subplots(1, len(turns), sharey=True, squeeze=False)[0], turns, strict=True):
        cells = chart[chart["turn"] == turn]
        gains = cells.pivot(index="hand", columns="to_replace", values="gain").reindex(index=hands, columns=distances)
        gains_map(axes, gains, cells, _DROP_REACH)
        axes.set_title(f"Turn {turn}: a drop costs {first_drop if turn == 1 else middle_drop}", loc="left", fontsize=11)
        axes.set_xlabel("cards to replace")
    legend = "Points gained by dropping now. Blue: drop. Orange: play on. A faint number has 0 in its 95% interval."
    figure.supxlabel(legend, x=0.01, ha="left", fontsize=10)
    return figure
