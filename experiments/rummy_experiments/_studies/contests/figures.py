"""The events' figures, drawn from their findings alone."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from rummy_experiments._display.charts import LOSING_TO_WINNING, heat_map, titled
from rummy_experiments._display.plots import COLOURS, GREY, intervals, label, name_rows, plain
from rummy_experiments._studies.findings import Findings

_MOST_ROWS = 24  # the leaders; the tables have everyone
_MOST_POINTS = 2_000
_DASHES = ("-", "--", ":", "-.")
_NEVER_TO_ALWAYS = LinearSegmentedColormap.from_list("", ["white", COLOURS[0]])


def tournament_figures(findings: Findings) -> dict[str, Figure]:
    ahead = f"{findings.unit.capitalize()} in which the row finished ahead of the column"
    figures = {
        "standings": _standings_figure(findings),
        "cross_table": _matrix_figure(findings, findings.cross_table, ahead, LOSING_TO_WINNING),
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
    heat_map(axes, matrix, "{:.1%}".format, colours, 0, 1)
    axes.set_title(title, loc="left", fontsize=11)
    return figure


def _over_time(findings: Findings, title: str, unit: str, par: float) -> tuple[Figure, Axes]:
    figure = titled(findings.title, 9, 4.8)
    axes = figure.subplots()
    plain(axes, label(title, 90))
    axes.grid(axis="y", color="#E6E8EB")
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
    for number, name in enumerate(names):
        money = findings.money[name].dropna()
        shown = money.iloc[np.unique(np.linspace(0, len(money) - 1, _MOST_POINTS).astype(int))]
        rounds, amounts = [money.index[0] - 1, *shown.index], [start, *shown]
        dash, colour = divmod(number, len(COLOURS))
        lines += axes.plot(rounds, amounts, _DASHES[dash], color=COLOURS[colour], linewidth=1.4)
        axes.plot(rounds[0], start, "o", color=COLOURS[colour], markerfacecolor="white")
        axes.plot(rounds[-1], amounts[-1], "o", color=COLOURS[colour])
    axes.legend(lines, [label(name) for name in names], frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return figure
