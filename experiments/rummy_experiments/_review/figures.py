"""A review's graphs: the course of a hand or a match, and what each kind of error cost."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from rummy_experiments._display.plots import COLOURS, GREY, label, name_rows, plain, titled
from rummy_experiments._family.narration import called
from rummy_experiments._studies.findings import Findings

_MOST_HANDS_IN_A_COURSE = 30
_MOST_PLAYERS = 6
_MARKS = {"inaccuracy": ("o", 4), "mistake": ("s", 6), "blunder": ("X", 10)}


def review_figures(review: Findings) -> dict[str, Figure]:
    has_course = len(review.moves) and review.hands["hand"].nunique() <= _MOST_HANDS_IN_A_COURSE
    return ({"moves": _course(review)} if has_course else {}) | {"kinds": _kinds(review)}


def _course(review: Findings) -> Figure:
    figure, moves = titled(review.title, 11, 6.2), review.moves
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
    plain(expected, "Points that each player could expect from the hand. A dotted line rises to the best move.")
    plain(lost, "Points lost so far")
    expected.axhline(0, color=GREY, linewidth=0.8)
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


def _kinds(review: Findings) -> Figure:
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
        axes.set_xlabel("points lost a hand")
    panels[0].set_xlim(0, 1.2 * costs.to_numpy().max(initial=0.01))
    panels[0].invert_yaxis()
    name_rows(panels[0], list(costs.index))
    return figure
