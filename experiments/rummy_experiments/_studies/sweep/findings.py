"""What a sweep found, as tables, sentences and a figure."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from rummy_experiments._display.tables import HEADINGS, in_units_of, interval_text
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._stats.intervals import never_exact, with_interval, within
from rummy_experiments._studies.findings import Findings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NOT_SHOWN = ["mean_kitty", "mean_kitty_low", "mean_kitty_high", "mean_money", "hands", "matches", "void"]


class SweepFindings(Findings):
    """`summary` has the first agent's row at each setting, and `every_agent` has everyone's."""

    def figures(self) -> dict[str, "Figure"]:
        from rummy_experiments._studies.sweep.figure import sweep_figure

        return {"sweep": sweep_figure(self.title, self.summary, self.varied)}

    def _shown(self) -> dict[str, pd.DataFrame]:
        idle = [
            name
            for name in ("truncated", "capped", "illegal_moves")
            if name in self.summary and not self.summary[name].any()
        ]
        shown = in_units_of(self.measure, self.summary, "gain").drop(columns=_NOT_SHOWN + idle)
        return {f"{self.every_agent['agent'][0]} at each setting": shown}


def _column(values: Sequence[Any]) -> list[Any]:
    """Numbers as they are, and any other values as the text that is typed for them."""
    if all(isinstance(value, int | float) and not isinstance(value, bool) for value in values):
        return list(values)
    return [value if isinstance(value, str) else "none" if value is None else json.dumps(value) for value in values]


def _notes(summary: pd.DataFrame, varied: list[str], agent: str, measure: str) -> list[str]:
    rows = summary.to_dict("records")

    def setting(row: dict[Any, Any]) -> str:
        return ", ".join(f"{key}={row[key]}" for key in varied)

    best, worst = max(rows, key=lambda row: row[measure]), min(rows, key=lambda row: row[measure])
    return [
        f"{agent} does best at {setting(best)}, with {interval_text(best, measure)} {HEADINGS[measure]}, "
        f"and worst at {setting(worst)}, with {interval_text(worst, measure)}.",
        f"The gain is in {HEADINGS[measure]}, over {setting(rows[0])} on the same deals. Intervals are 95%.",
    ]


def findings_of(
    names: list[str],
    parameters: list[str],
    options: list[str],
    settings: Sequence[tuple[Any, ...]],
    results: Sequence[Result],
) -> SweepFindings:
    taken = {*options, *results[0].summary.columns, "gain", "mean_turns"}
    varied = [f"agent_{name}" if name in taken else name for name in parameters] + options
    keys = pd.DataFrame(dict(zip(varied, map(_column, zip(*settings, strict=True)), strict=True)))
    schedule = results[0]._schedule
    measure, unit = ("match_win_rate", "matches") if schedule.match else ("mean_score", "hands")

    rows = []
    for result in results:
        gain = (result._measured(0, measure) - results[0]._measured(0, measure)).estimate
        if result is not results[0]:
            gain = never_exact(gain, schedule.samples, 1 if schedule.match else result.rules.spec.usual_score)
        gain = within(gain, -1, 1) if schedule.match else gain
        turns = result._tally.turns / result._tally.hands
        rows.append(result._summary_row(0) | {"mean_turns": turns} | with_interval("gain", gain))
    summary = keys.join(pd.DataFrame(rows).drop(columns="agent"))
    everyone = [result.summary.assign(agent=names).set_axis([at] * len(names)) for at, result in enumerate(results)]
    tables = {"summary": summary, "every_agent": keys.join(pd.concat(everyone)).reset_index(drop=True)}

    game = schedule.setup.rules._title(*options)
    title = f"{names[0]} against {', '.join(names[1:])} in {game}: {schedule.games:,} {unit} at each setting"
    return SweepFindings(
        title, tables, _notes(summary, varied, names[0], measure), {"varied": varied, "measure": measure}
    )
