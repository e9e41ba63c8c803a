"""The knocking study's keys, and the playing of it."""

from contextlib import closing
from functools import cached_property
from itertools import islice
from typing import Any

import pandas as pd
from pydantic import field_validator

from rummy_agents._core.agent import Agent
from rummy_agents._registry.make import make
from rummy_env._base.errors import RummyError, quoted
from rummy_env._game.totals import checked_totals, totals_text
from rummy_experiments._options.models import KnockStudyOptions
from rummy_experiments._simulation.planning.schedule import Table, check_size, plan
from rummy_experiments._simulation.reading.tally import COMPARABLE
from rummy_experiments._simulation.run import blaming
from rummy_experiments._simulation.runner import Runner
from rummy_experiments._studies.knock.findings import KnockFindings
from rummy_experiments._studies.knock.matchups import Matchups
from rummy_experiments._studies.knock.rule_of_thumb import JudgementsJob, compiled, covered, fit, in_words, judges
from rummy_experiments._studies.knock.rules import (
    KNOCKING_PARAMETERS,
    Knocks,
    highest_knock,
    named_knocks,
    usual_knocks,
)
from rummy_experiments._studies.stopping import Waiting, means_of, solve_backward
from rummy_experiments._studies.study import Study

CHART_COLUMNS = (
    *("turn", "least_deadwood", "most_deadwood", "positions"),
    *("knock_score", "wait_score", "gain", "gain_low", "gain_high"),
)

MAX_PANEL = 20
USUAL_MATCHES = 1_000
_MOST_SINGLE_ROWS = 20  # a chart with more counts of deadwood than this has them in bands
_BAND = 5
_MOST_HANDS_FITTED = 20_000
_GAMES = {"gin": "Gin", "knock": "Knock Rummy"}


def solve(rows: pd.DataFrame, players: int, band: int) -> tuple[pd.DataFrame, dict[str, float]]:
    """The chart, with deadwood in bands of a given width; and the points a hand of three rules, the chart's among them.

    `rows` are those of `PositionsJob`, for deals numbered from 0. Their `cell` is the deadwood.
    """
    chart, at_once, never, by_the_chart = solve_backward(rows.assign(cell=(rows["cell"] - 1) // band), players)
    bands = chart.pop("cell")
    chart.insert(1, "least_deadwood", bands * band + 1)
    chart.insert(2, "most_deadwood", (bands + 1) * band)
    chart = chart.rename(columns={"stop_score": "knock_score", "play_score": "wait_score"})
    return chart, means_of(at_once=at_once, gin_only=never, by_the_chart=by_the_chart)


class KnockStudy(KnockStudyOptions, Study):
    returns = KnockFindings

    @field_validator("knocks")
    @classmethod
    def _named(cls, knocks: Any) -> Knocks | None:
        return None if knocks is None else named_knocks(knocks)

    @cached_property
    def judges(self) -> bool:
        return judges(self.base, self.played)

    @cached_property
    def rules_tried(self) -> Knocks:
        return self.knocks or usual_knocks(self.played, self.judges)

    @property
    def charts_wins(self) -> bool:
        return self.chart_measure == "wins" if self.chart_measure else self.totals is not None

    @cached_property
    def contenders(self) -> dict[str, Agent]:
        """The base agent under each knock rule."""
        with blaming("knocks"):
            return {name: make(self.base, **knock)._labelled(name) for name, knock in self.rules_tried.items()}

    @cached_property
    def waiter(self) -> Agent:
        with blaming("base"):
            return make(self.base, knock=0)

    def deciding(self) -> dict[str, Any]:
        return super().deciding() | {"knocks": list(self.contenders.values())}

    def check(self) -> None:
        if self.played.family != "knocking":
            raise RummyError(f"game: nobody knocks in {self.played.name}; the study is for Gin and Knock Rummy")
        if self.hands:
            with blaming("hands"):
                check_size(self.hands, self.matches)
        for name in sorted(self.base._remake.keywords.keys() & KNOCKING_PARAMETERS):
            raise RummyError(f"base: it only plays the cards, so set {name} in a knock rule instead")
        self.check_agents("base", self.waiter)
        if self.thumb_games and not self.judges:
            raise RummyError("thumb_games: a rule of thumb is fitted to the champion's values, so it must be the base")
        if self.totals is not None:
            with blaming("totals"):
                self.totals = checked_totals(self.totals, self.played)
        self.check_agents("knocks", *self.contenders.values())
        if len(self.panel) > MAX_PANEL:
            raise RummyError(f"panel: it is limited to {MAX_PANEL} agents, not {len(self.panel):,}")
        self.check_agents("panel", *self.panel)
        names = [*self.contenders, *(agent.name for agent in self.panel)]
        for name in sorted({name for name in names if names.count(name) > 1}):
            raise RummyError(f"panel: two opponents are called {quoted(name)}; label one, as in other=...")

    def play(self, runner: Runner) -> KnockFindings:
        matchups, players = self._cross(runner), self.played.players
        pairs = matchups.pairs()
        no_mix = pd.DataFrame(columns=["knock", "play_rate", "support_rate"])
        tables = {
            "summary": matchups.summary(pairs),
            "matrix": matchups.matrix(),
            "pairs": pairs,
            "best_replies": matchups.best_replies(),
            "equilibrium": matchups.equilibrium(self.seed) if players == 2 else no_mix,
            **self._chart(runner),
            **self._rule_of_thumb(runner),
        }
        unit = "hands" if self.hands else "matches"
        score = f", at a score of {totals_text(self.totals)}" if self.totals else ""
        facts = {
            "measure": matchups.measure,
            "players": players,
            "game": self.played.game,
            "chart_measure": "wins" if self.charts_wins else "points",
            "chart_title": f"{self._subject}{score}: {self.chart_hands:,} hands against each opponent",
        }
        findings = KnockFindings(f"{self._subject}: {pairs[unit].iloc[0]:,} {unit} a table", tables, facts=facts)
        findings.notes = findings._sentences(self.base.name, self.totals, self.rules_tried, self.played)
        return findings

    @property
    def _subject(self) -> str:
        rules = self.played
        variant = f" under {rules._title()}" if rules._title() != rules.game else ""
        return f"When to knock in {_GAMES[rules.game]}{variant}, {rules.players} players, {self.base.name}'s card play"

    def _plan(self, agents: list[Agent], games: int | None = None) -> Table:
        if self.hands:
            return plan(self.played, agents, hands=games or self.hands, seed=self.seed)
        return plan(self.played, agents, matches=games or self.matches or USUAL_MATCHES, seed=self.seed)

    def _cross(self, runner: Runner) -> Matchups:
        """Each rule sits against copies of each opponent. With two seats, one table serves both ways round."""
        knocks, is_duel = list(self.contenders), self.played.players == 2
        opponents = self.contenders | {agent.name: agent for agent in self.panel}
        meetings = [(a, b) for number, a in enumerate(knocks) for b in list(opponents)[number * is_duel :]]
        tables = [self._plan([opponents[a], opponents[b]]) for a, b in meetings]
        results = dict(zip(meetings, runner.tables(tables), strict=True))
        played = {(b, a): (result, 1) for (a, b), result in results.items() if is_duel}
        played |= {meeting: (result, 0) for meeting, result in results.items()}
        wins = "hand_win_rate" if self.hands else "match_win_rate"
        by_points = self.measure == "points" if self.measure else bool(self.hands)
        return Matchups(knocks, list(opponents), played, "mean_score" if by_points else wins)

    def _chart(self, runner: Runner) -> dict[str, pd.DataFrame]:
        """Knocking against waiting, with each of the panel as the opponent."""
        opponents, rules = self.panel if self.chart_hands else (), self.played
        score = self.totals or (0.0,) * rules.players * self.charts_wins, self.charts_wins
        jobs = [Waiting(rules, (self.waiter, agent), self.seed, *score).jobs(self.chart_hands) for agent in opponents]
        band = 1 if highest_knock(rules) <= _MOST_SINGLE_ROWS else _BAND
        cells: list[tuple[Any, ...]] = []
        scores = []
        with closing(runner.frames([job for own in jobs for job in own], "positions")) as frames:
            for agent, own in zip(opponents, jobs, strict=True):
                chart, worth = solve(pd.concat(islice(frames, len(own))), rules.players, band)
                cells += [(agent.name, *cell) for cell in chart.itertuples(index=False)]
                worth = pd.Series(worth).clip(0, 100).to_dict() if self.charts_wins else worth  # in per cent
                scores.append({"opponent": agent.name, **worth})
        return {
            "chart": pd.DataFrame(cells, columns=["opponent", *CHART_COLUMNS]),
            "chart_scores": pd.DataFrame(scores or {"opponent": []}),
        }

    def _rule_of_thumb(self, runner: Runner) -> dict[str, pd.DataFrame]:
        """Fit a rule to the base's own knocks, and then play it against the base on other deals."""
        if self.thumb_games == 0 or not self.judges:
            return {}
        own = self._plan([self.base, self.base], self.thumb_games).schedule
        games = min(own.games, _MOST_HANDS_FITTED // (10 if own.match else 1))
        jobs = JudgementsJob.covering(own.setup, self.base, self.seed, games)
        with closing(runner.frames(jobs, "judgements")) as frames:
            judged = pd.concat(frames, ignore_index=True)
        unused = ["lead"] if self.played.spec.has("target") else ["gin_outs", "score", "their_score"]
        facts, gains = judged.drop(columns=["gain", *unused]), judged["gain"].to_numpy()
        lines = fit(facts, gains)
        follower = make(self.base, knock_rule=compiled(lines))._labelled("rule of thumb")
        [result] = runner.tables([self._plan([follower, self.base], self.thumb_games)], "rule_of_thumb")
        agreement = pd.Series(covered(lines, facts) == (gains > 0)).mean()
        scores = result.summary[:1].filter(regex=f"^({'|'.join(COMPARABLE)}|hands|matches)")
        return {
            "rule_of_thumb": pd.DataFrame({"knock_if": list(map(in_words, lines))}, dtype=str),
            "thumb_scores": scores.assign(agreement_rate=agreement),
        }


knock_study = KnockStudy.function()
