"""The dropping study's chart."""

import pandas as pd
from matplotlib.figure import Figure

from rummy_experiments._display.charts import LOSING_TO_WINNING, heat_map, titled

_TURNS = (1, 2, 4)
_REACH = 40  # the gain, in points, that has the deepest colour


def chart_figure(title: str, chart: pd.DataFrame, first_drop: int, middle_drop: int) -> Figure:
    """A panel for each of some turns. `chart` is in order of the kind of hand, and then of the cards to replace."""
    turns = [turn for turn in _TURNS if (chart["turn"] == turn).any()] or [chart["turn"].min()]
    chart = chart[chart["turn"].isin(turns)]
    hands, distances = chart["hand"].unique(), sorted(set(chart["to_replace"]))
    figure = titled(title, max(9, 2.4 + len(turns) * (0.8 + 0.4 * len(distances))), 2.2 + 0.42 * len(hands))
    for axes, turn in zip(figure.subplots(1, len(turns), sharey=True, squeeze=False)[0], turns, strict=True):
        cells = chart[chart["turn"] == turn]
        gains = cells.pivot(index="hand", columns="to_replace", values="gain").reindex(index=hands, columns=distances)
        heat_map(axes, gains, "{:+z.0f}".format, LOSING_TO_WINNING, -_REACH, _REACH)
        for text, is_clear in zip(axes.texts, cells["gain_low"] * cells["gain_high"] > 0, strict=True):
            text.set_alpha(1 if is_clear else 0.45)
        axes.set_title(f"Turn {turn}: a drop costs {first_drop if turn == 1 else middle_drop}", loc="left", fontsize=11)
        axes.set_xlabel("cards to replace")
    legend = "Points gained by dropping now. Blue: drop. Orange: play on. A faint number has 0 in its 95% interval."
    figure.supxlabel(legend, x=0.01, ha="left", fontsize=10)
    return figure
