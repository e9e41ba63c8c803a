"""A sequential test between two agents.

After each chunk it takes an interval that holds at every look at once: Robbins's normal mixture (1970), with the
variance estimated. A verdict is wrong only if one of those intervals misses the truth, which has a chance of `alpha`.
"""

import math
from contextlib import closing

import pandas as pd

from rummy_env._base.errors import RummyError
from rummy_experiments._display.tables import scores_in
from rummy_experiments._options.models import CompareOptions
from rummy_experiments._simulation.planning.schedule import Table
from rummy_experiments._simulation.playing.python_play import heavy_loss
from rummy_experiments._simulation.runner import Runner
from rummy_experiments._stats.intervals import Estimate, lead_text, with_interval, within
from rummy_experiments._studies.contests.contest import RankingContest
from rummy_experiments._studies.findings import Figures, Findings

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

    def figures(self) -> Figures:
        from rummy_experiments._studies.figures import looks_figure

        return {"looks": looks_figure(self)}


class Comparison(CompareOptions, RankingContest):
    returns = ComparisonFindings

    def check(self) -> None:
        self.hands = self.hands or (None if self.matches else MOST_HANDS)
        if len(self.entries.entered) != 2:
            raise RummyError(f"agents: a comparison needs two, not {len(self.entries.entered)}")
        if not self.by_points and (self.margin or 0) >= 1:
            raise RummyError(f"margin: a difference in wins is a share, such as 0.02, not {self.margin:g}")
        super().check()

    def _table(self) -> Table:
        """Its chunks are short, and end with a cycle of contracts."""
        table = self.table_of(self.entrants, self.seed, self.on_illegal)
        cycle = table.schedule.samples_an_order
        deals = math.ceil(min(table.schedule.chunk_samples, _MAX_CHUNK_DEALS) / cycle) * cycle
        return table.changed(chunk_samples=deals)

    def hold(self, runner: Runner) -> ComparisonFindings:
        table = self._table()
        margin, swing = (_POINTS_MARGIN, heavy_loss(self.played)) if self.by_points else (_WINS_MARGIN, 0.5)
        margin = margin if self.margin is None else self.margin
        column = "score" if self.by_points else "match_win" if self.matches else "win"
        [store] = self.stores(runner, [table], "tables").values()
        looks, due = [], _FIRST_LOOK
        with closing(runner.chunks([table], [store])) as chunks:
            for result, _ in chunks:
                tally, weights = result._tally, result._weights(0) - result._weights(1)
                adjusted = result._adjusted if self.by_points else None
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

        games, unit = looks[-1]["games"], self.unit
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
            "undecided": f"No answer yet on {self.measured}: allow more {self.unit}, or a wider margin.",
        }[verdict]
        unit = "points a hand" if self.by_points else f"of {self.unit} won"
        return [
            answer,
            f"{lead_text(first, second, interval, unit, form)}.",
            f"That interval allows for the early stop. The chance of a wrong verdict is at most {self.alpha * 100:g}%.",
        ]


compare = Comparison.function()
