"""A review's graphs: the course of a hand or a match, the error rate over time, and what each kind of error cost."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rummy_experiments._display.plots import COLOURS, GREY, label, name_rows, plain, titled
from rummy_experiments._family.narration import called
from rummy_experiments._review.judging import PER_CENT
from rummy_experiments._studies.findings import Findings

_MOST_HANDS_IN_A_COURSE = 30
_MOST_PLAYERS = 6
_MARKS = {"inaccuracy": ("o", 4), "mistake": ("s", 6), "blunder": ("X", 10)}


def review_figures(review: Findings) -> dict[str, Figure]:
    hands, figures = review.hands, {}
    is_one_game = hands["file"].nunique() == hands["unit"].nunique() == 1
    if len(review.moves) and is_one_game and hands["hand"].nunique() <= _MOST_HANDS_IN_A_COURSE:
        figures["moves"] = _course(review)
    if len(review.trend):
        figures["trend"] = _trend(review)
    return figures | {"kinds": kinds_figure(review)}


def _lost(unit: str) -> str:
    return "per cent of the match lost" if unit == PER_CENT else "points lost"


def _trend(review: Findings) -> Figure:
    """A panel for each of the players with the most hands, since their files and their units may differ."""
    players = review.players[review.players["player"].isin(review.trend["player"])].nlargest(3, "hands").sort_index()
    figure = titled(review.title, 11, 1 + 3 * len(players))
    panels = figure.subplots(len(players), squeeze=False)[:, 0]
    for axes, colour, player in zip(panels, COLOURS, players.itertuples(), strict=False):
        own = review.trend[review.trend["player"] == player.player]
        at = np.arange(len(own))
        axes.vlines(at, own["error_rate_low"], own["error_rate_high"], color=colour, alpha=0.35, linewidth=5)
        axes.plot(at, own["error_rate"], "o-", color=colour)
        plain(axes, f"{label(called(str(player.player)))}: {_lost(player.unit)} a move, with 95% intervals", "both")
        axes.set_xticks(at, [label(files, 14) for files in own["files"]], fontsize=8)
        axes.set_ylim(0, 2 * own["error_rate"].max() if own["error_rate"].max() > 0 else 1)
    return figure


def _course(review: Findings) -> Figure:
    figure, moves = titled(review.title, 11, 6.2), review.moves
    if in_match := (unit := review.players["unit"][0]) == PER_CENT:
        moves = moves.assign(value=moves["win_chance"], best_value=moves["best_win_chance"])
    expected, lost = figure.subplots(2, sharex=True, height_ratios=(3, 2))
    lengths = moves.groupby("hand")["move"].max() + 3
    starts = lengths.cumsum() - lengths
    moves, keys = moves.assign(at=moves["move"] + moves["hand"].map(starts)), []
    for number, player in enumerate(review.players["player"]):
        own, colour = moves[moves["player"] == player], COLOURS[number % len(COLOURS)]
        own = own.assign(lost=own["loss"].cumsum())
        for _, hand in own.groupby("hand"):
            expected.plot(hand["at"], hand["value"], color=colour, linewidth=1.4)
        errors = own[own["label"].isin(_MARKS)]
        expected.vlines(errors["at"], errors["value"], errors["best_value"], color=colour, linestyle=":")
        steps = [0, *own["at"], moves["at"].max()], [0, *own["lost"], own["loss"].sum()]
        lost.step(*steps, where="post", color=colour, linewidth=1.4)
        _mark_errors(expected, own, "value", colour)
        _mark_errors(lost, own, "lost", colour)
        keys.append(Line2D([], [], color=colour, label=label(called(player))))
    keys += [Line2D([], [], label=name, **_style(name, GREY)) for name in _MARKS]
    figure.legend(handles=keys, loc="outside lower center", ncols=min(len(keys), 7), frameon=False)
    what = "Each player's chance of winning the match" if in_match else "Points that each player could expect"
    plain(expected, f"{what}, from what they could see. A dotted line rises to the best move.")
    plain(lost, f"{_lost(unit).capitalize()} so far")
    expected.axhline(0.5 * in_match, color=GREY, linewidth=0.8)
    if in_match:
        expected.set_ylim(-0.02, 1.02)
        expected.yaxis.set_major_formatter(PercentFormatter(1))
    if len(starts) > 1:
        lost.set_xticks(starts, starts.index)
    else:
        lost.xaxis.set_major_locator(MaxNLocator(integer=True))
    lost.set_xlabel("hand" if len(starts) > 1 else "move")
    return figure


def _style(error: str, colour: str) -> dict[str, Any]:
    marker, size = _MARKS[error]
    return {"marker": marker, "markersize": size, "color": colour, "markeredgecolor": "white", "linestyle": ""}


def _mark_errors(axes: Axes, moves: pd.DataFrame, height: str, colour: str) -> None:
    for error in _MARKS:
        marked = moves[moves["label"] == error]
        axes.plot(marked["at"], marked[height], markeredgewidth=0.5, **_style(error, colour))


def kinds_figure(review: Findings) -> Figure:
    """A panel for each of the players with the most hands."""
    players = review.players.nlargest(_MOST_PLAYERS, "hands").sort_index()
    costs = review.kinds.pivot(index="kind", columns="player", values="loss_per_hand")
    costs = costs.reindex(columns=players["player"]).fillna(0)
    costs = costs.iloc[np.argsort(-costs.sum(axis=1).to_numpy(), kind="stable")]
    figure = titled(review.title, max(3 + 3.2 * len(players), 8), 1.9 + 0.36 * len(costs))
    panels = figure.subplots(1, len(players), sharex=True, sharey=True, squeeze=False)[0]
    for number, (axes, player) in enumerate(zip(panels, players.itertuples(), strict=True)):
        bars = axes.barh(range(len(costs)), costs[player.player], color=COLOURS[number], height=0.65)
        axes.bar_label(bars, [f"{cost:.2f}" if cost else "" for cost in costs[player.player]], padding=3, fontsize=9)
        plain(axes, f"{label(called(str(player.player)))}\n{player.loss_per_hand:.2f} in all")
        axes.set_xlabel(f"{_lost(player.unit)} a hand")
    panels[0].set_xlim(0, 1.2 * costs.to_numpy().max(initial=0.01))
    panels[0].invert_yaxis()
    name_rows(panels[0], list(costs.index))
    return figure
