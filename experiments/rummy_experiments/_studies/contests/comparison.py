"""A sequential test between two agents.

After each chunk it takes an interval that holds at every look at once: Robbins's normal mixture (1970), with the
variance estimated. A verdict is wrong only if one of those intervals misses the truth, which has a chance of `alpha`.
"""

import math
import os
from contextlib import closing
from typing import TYPE_CHECKING, Annotated, Any

import pandas as pd
from pydantic import Field, model_validator

from rummy_agents._registry.make import AgentLike
from rummy_env._rules.options import GameLike
from rummy_experiments._display.tables import scores_in
from rummy_experiments._simulation.planning.schedule import OnIllegal, Table
from rummy_experiments._simulation.playing.python_play import heavy_loss
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.runner import Runner
from rummy_experiments._stats.intervals import Estimate, lead_text, with_interval, within
from rummy_experiments._studies.contests.contest import Contest, Measure
from rummy_experiments._studies.findings import Findings
from rummy_experiments._studies.study import Real, StudyError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_HANDS = 1_000_000
_TIGHTEST_AT = 500  # the mixture's prior, in deals: the interval is then near its narrowest from 1,000 to 100,000
_FIRST_LOOK = 50  # with fewer deals than this, the estimate of the variance is too poor
_LOOK_GROWTH = 1.02
_MAX_CHUNK_DEALS = 1_000
_POINTS_MARGIN, _WINS_MARGIN = 0.5, 0.02


def running_interval(mean: float, error: float, deals: int, alpha: float, swing: float) -> Estimate:
    """The interval for a mean over so many deals, given its usual standard error.

    The truth may differ from the mean through `swing`s too rare to have been seen, and would then have a greater
    variance. Each end allows for that, as Wilson's interval does, so agents who seldom differ do not pass as equal.
    The error rates hold for swings of up to twice `swing`, so give half the most by which one deal can part them.
    """
    weight = deals + _TIGHTEST_AT
    reach = weight * math.log(weight / (_TIGHTEST_AT * alpha**2)) / deals**2
    # The root of radius² = (variance + swing × radius) × reach.
    radius = swing * reach / 2 + math.sqrt((swing * reach / 2) ** 2 + error**2 * deals * reach)
    return Estimate(mean, mean - radius, mean + radius)


def verdict_of(interval: Estimate, margin: float) -> str:
    if interval.low > 0 or interval.high < 0:
        return "better" if interval.low > 0 else "worse"
    return "equal" if -margin < interval.low and interval.high < margin else "undecided"


class ComparisonFindings(Findings):
    """Has the tables `summary` and `looks`, and the facts `verdict`, `difference`, `low`, `high` and `games`."""

    def _shown(self) -> dict[str, pd.DataFrame]:
        return {"At the stop, with plain 95% intervals": scores_in(self.summary)}

    def figures(self) -> dict[str, "Figure"]:
        from rummy_experiments._studies.contests.figures import looks_figure

        return {"looks": looks_figure(self)}


class Comparison(Contest):
    kind = "compare"

    alpha: Annotated[Real, Field(ge=1e-9, le=0.5)] = 0.05
    margin: Annotated[Real, Field(ge=0)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _limited(cls, keys: dict[str, Any]) -> dict[str, Any]:
        return keys if "matches" in keys else {"hands": MOST_HANDS} | keys

    def check(self) -> None:
        if len(self.agents) != 2:
            raise StudyError(f"agents: a comparison needs two, not {len(self.agents)}")
        if not self.by_points and (self.margin or 0) >= 1:
            raise StudyError(f"margin: a difference in wins is a share, such as 0.02, not {self.margin:g}")
        super().check()

    def _table(self) -> Table:
        """Its chunks are short, and end with a cycle of contracts."""
        table = self.table_of(self.entrants, self.seed, self.on_illegal)
        cycle = table.schedule.samples_an_order
        deals = math.ceil(min(table.schedule.chunk_samples, _MAX_CHUNK_DEALS) / cycle) * cycle
        return table.changed(chunk_samples=deals)

    def play(self, runner: Runner) -> ComparisonFindings:
        table = self._table()
        margin, swing = (_POINTS_MARGIN, heavy_loss(self.played)) if self.by_points else (_WINS_MARGIN, 0.5)
        margin = margin if self.margin is None else self.margin
        column = "score" if self.by_points else "match_win" if self.matches else "win"
        [store] = runner.stores([table])
        result, looks, due = Result(table.schedule, store), [], _FIRST_LOOK
        tally, weights = result._tally, result._weights(0) - result._weights(1)
        adjusted = result._adjusted if self.by_points else None
        with closing(runner.chunks([table], [store])) as chunks:
            for _, chunk in chunks:
                result._add(chunk)
                if tally.samples < min(due, table.schedule.samples):
                    continue
                due = math.ceil(tally.samples * _LOOK_GROWTH)
                mean, error = adjusted.ratio(weights) if adjusted else tally._ratio(column, weights)
                trusted = error if tally.samples >= _FIRST_LOOK else math.nan
                interval = running_interval(mean, trusted, tally.samples, self.alpha, swing)
                interval = interval if self.by_points else within(interval, -1, 1)
                looks.append({"games": tally.samples * tally.players} | with_interval("difference", interval))
                if (verdict := verdict_of(interval, margin)) != "undecided":
                    break
        runner.cut_short(table, store, tally.samples)

        games, unit = looks[-1]["games"], self.game_unit
        facts = {"verdict": verdict, "difference": interval.mean, "low": interval.low, "high": interval.high}
        facts |= {"games": games, "unit": unit, "measure": self.measured, "margin": margin, "alpha": self.alpha}
        game = f"{self.played._title()}, {self.played.players} players"
        title = f"{game}: {' against '.join(self.names)}, {games:,} {unit}"
        tables = {"summary": result.summary, "looks": pd.DataFrame(looks)}
        return ComparisonFindings(title, tables, self._notes(verdict, interval, margin), facts)

    def _notes(self, verdict: str, interval: Estimate, margin: float) -> list[str]:
        (first, second), form = self.names, ".3f" if self.by_points else ".2%"
        answer = {
            "better": f"{first} is better than {second} on {self.measured}.",
            "worse": f"{first} is worse than {second} on {self.measured}.",
            "equal": f"{first} and {second} are equal on {self.measured}, to within {margin:{form}}.",
            "undecided": f"No answer yet on {self.measured}: allow more {self.game_unit}, or a wider margin.",
        }[verdict]
        unit = "points a hand" if self.by_points else f"of {self.game_unit} won"
        return [
            answer,
            f"{lead_text(first, second, interval, unit, form)}.",
            f"That interval allows for the early stop. The chance of a wrong verdict is at most {self.alpha * 100:g}%.",
        ]


def compare(
    game: GameLike,
    first: AgentLike,
    second: AgentLike,
    *,
    hands: int | None = None,
    matches: int | None = None,
    measure: Measure | None = None,
    luck: bool = False,
    margin: float | None = None,
    alpha: float = 0.05,
    time_limit: float | None = None,
    on_illegal: OnIllegal | None = None,
    players: int | None = None,
    seed: int | None = 0,
    workers: int | None = None,
    cluster: str | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
    verify: bool = True,
) -> ComparisonFindings:
    """Play until the `verdict` on the first agent is known: `better`, `worse` or `equal`; or else `undecided`.

    Args:
        hands, matches: the most to play; by default, a million hands.
        measure: by default, points for hands and wins for matches.
        luck: whether to take the luck out of the points, so that a verdict on points comes sooner.
        margin: agents are equal if they differ by less; by default, 0.5 points a hand or 0.02 in the share of wins.
        alpha: the greatest chance of a wrong verdict.
        time_limit: the seconds that a user's agent has for a move; by default, 10 for a program or a bot's file.

    The other arguments are those of `simulate`.
    """
    terms = {"measure": measure, "luck": luck, "margin": margin, "alpha": alpha, "time_limit": time_limit}
    study = Comparison.of(
        game=game,
        agents=[first, second],
        hands=hands,
        matches=matches,
        players=players,
        seed=seed,
        on_illegal=on_illegal,
        **terms,
    )
    return study.run(out=out, workers=workers, cluster=cluster, progress=progress, verify=verify)
