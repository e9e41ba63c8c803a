"""`benchmark`: an agent's card on a suite, beside the published cards."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from pydantic import field_validator

from rummy_agents._registry.make import make
from rummy_env._base.errors import RummyError, unknown
from rummy_env._rules.options import Rules, rules
from rummy_experiments._benchmark.suites import SUITES
from rummy_experiments._options.models import BenchmarkOptions
from rummy_experiments._options.option import spelled_plainly
from rummy_experiments._play.judge import Judge
from rummy_experiments._review.judging import judged
from rummy_experiments._simulation.planning.schedule import Table, plan
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.runner import Runner, progress_bar
from rummy_experiments._simulation.storing.store import scratch_store
from rummy_experiments._stats.intervals import NOT_MEASURED, Estimate, Measured, with_interval
from rummy_experiments._studies.findings import Findings
from rummy_experiments._studies.study import Study

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PUBLISHED = Path(__file__).with_name("cards.csv")  # written by experiments/cards.py


def published(suite: str, size: str) -> pd.DataFrame:
    """The shipped agents' cards, the best first."""
    cards = pd.read_csv(PUBLISHED).query("suite == @suite and size == @size")
    return cards.drop(columns=["suite", "size"]).sort_values("mean_score", ascending=False)


class Card(Findings):
    """Has the tables `cards` and `opponents`, in which the agent's row is first, and the facts `suite`, `size`,
    `hands` and `judge`."""

    def _shown(self) -> dict[str, pd.DataFrame]:
        return {"Cards": self.cards, "Points a hand against each opponent": self.opponents}

    def latex(self) -> str:
        """The cards as a `tabular` for the booktabs package, after comments that say what was played."""
        from rummy_experiments._display.papers import latex

        comments = (f"% {' '.join(line.split())}\n" for line in (self.title, *self.notes))
        return "".join(comments) + latex(self._for_readers(self.tables)["cards"])

    def figures(self) -> dict[str, "Figure"]:
        from rummy_experiments._display.plots import COLOURS, GREY, name_rows, plain, titled

        figure, cards = titled(self.title, 8, 1.6 + 0.4 * len(self.cards)), self.cards
        axes, colours = figure.subplots(), [COLOURS[0] if own == "this run" else GREY for own in cards["source"]]
        axes.hlines(cards.index, cards["mean_score_low"], cards["mean_score_high"], colours)
        axes.scatter(cards["mean_score"], cards.index, color=colours)
        plain(axes, "Points a hand, with 95% intervals")
        axes.invert_yaxis()
        name_rows(axes, list(cards["agent"]))
        return {"cards": figure}


class Benchmark(BenchmarkOptions, Study):
    returns = Card

    @field_validator("suite")
    @classmethod
    def _a_suite(cls, name: str) -> str:
        if spelled_plainly(name) not in SUITES:
            raise RummyError(unknown("suite", name, SUITES))
        return spelled_plainly(name)

    @cached_property
    def played(self) -> Rules:
        return rules(SUITES[self.suite].preset, players=2)

    @property
    def size(self) -> str:
        return "quick" if self.quick else "full"

    @cached_property
    def tables(self) -> list[Table]:
        suite = SUITES[self.suite]
        options: dict[str, Any] = {"time_limit": self.time_limit, "on_illegal": self.on_illegal}
        opponents = [make(f"{name}:version={version}") for name, version in suite.opponents.items()]
        return [
            plan(self.played, [self.agent, opponent], hands=suite.hands[self.size], seed=suite.seed + number, **options)
            for number, opponent in enumerate(opponents)
        ]

    def check(self) -> None:
        self.check_agents("agent", self.agent)

    def play(self, runner: Runner) -> Card:
        suite = SUITES[self.suite]
        judge = Judge(suite.judge)
        stores = runner.stores(self.tables) if runner.folder else [scratch_store(it.schedule) for it in self.tables]
        results, hands = runner.results(self.tables, stores), suite.hands[self.size]
        scores = [result._measured(0, "mean_score") for result in results]
        wins = Measured.average([result._measured(0, "hand_win_rate") for result in results])
        own = {
            "agent": self.agent.name,
            **with_interval("mean_score", Measured.average(scores).estimate),
            **with_interval("hand_win_rate", wins.share(hands * len(results) / self.played.players)),
            **with_interval("error_rate", self._error_rate(results, judge, looked := min(hands, suite.judged))),
        }
        for name, result in zip(suite.opponents, results, strict=True):
            own |= with_interval(f"against_{name}", result._tally.mean("score", result._weights(0)))
        others = published(self.suite, self.size).assign(source="published")
        rows = pd.concat([pd.DataFrame([own | {"source": "this run"}]), others], ignore_index=True)
        against = [column for column in own if column.startswith("against_")]
        tables = {"cards": rows[[*own, "source"]].drop(columns=against), "opponents": rows[["agent", *against]]}
        title = f"{self.suite}{', quick' * self.quick}: {self.agent.name}, {hands * len(results):,} hands"
        notes = [
            f"Each agent plays {hands:,} hands of {self.played.name} against each of "
            f"{', '.join(table.agents[1].name for table in self.tables)}. Intervals are 95%.",
            f"The error rate is the points lost a move in the first {looked:,} hands against each, "
            f"as judged by {suite.judge}. It favours play that is like the judge's.",
        ]
        facts = {"suite": self.suite, "size": self.size, "hands": hands * len(results), "judge": suite.judge}
        return Card(title, tables, notes, facts)

    def _error_rate(self, results: list[Result], judge: Judge, hands: int) -> Estimate:
        """The agent's loss a move in the first hands of each table. A deal is one sample, from whichever seat."""
        losses, moves = np.zeros((2, len(results), hands // self.played.players))
        with progress_bar(len(results) * hands, "hands judged", self.progress) as advance:
            for table, result in enumerate(results):
                for number, (deal, seat) in enumerate(result.hands[["deal", "seat_0"]][:hands].to_numpy().tolist()):
                    verdicts, _ = judged(result.record(number).hands[0], judge, [seat])
                    losses[table, deal] += sum(verdict.loss for verdict in verdicts)
                    moves[table, deal] += len(verdicts)
                    advance(1)
        return Measured.ratio(losses.ravel(), moves.ravel()).positive if moves.any() else NOT_MEASURED


benchmark = Benchmark.function()
