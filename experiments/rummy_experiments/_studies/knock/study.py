"""The knocking study's keys, and the playing of it."""

from contextlib import closing
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import field_validator

from rummy_agents._core.agent import Agent
from rummy_agents._registry.make import make
from rummy_env._base.errors import RummyError, quoted
from rummy_env._game.totals import checked_totals, totals_text
from rummy_env._rules.options import Rules
from rummy_experiments._options.models import KnockStudyOptions
from rummy_experiments._simulation.planning.schedule import Table, check_size, plan
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.reading.tally import COMPARABLE
from rummy_experiments._simulation.run import blaming
from rummy_experiments._simulation.runner import Runner
from rummy_experiments._studies.knock.chances import FACTS, ChancesJob, judges
from rummy_experiments._studies.knock.chart import cell_facts, in_short, solve
from rummy_experiments._studies.knock.findings import KnockFindings
from rummy_experiments._studies.knock.matchups import Matchups
from rummy_experiments._studies.knock.rule_of_thumb import RuleOfThumb, fit
from rummy_experiments._studies.knock.rules import (
    KNOCKING_PARAMETERS,
    THUMB,
    Knocks,
    highest_knock,
    name_among,
    named_knocks,
    usual_knocks,
)
from rummy_experiments._studies.knock.sentences import Sentences
from rummy_experiments._studies.stopping import Waiting
from rummy_experiments._studies.study import Study

_CHART_COLUMNS = ["opponent", "turn", "positions", "knock_score", "wait_score", "gain", "gain_low", "gain_high"]

MAX_PANEL = 20
USUAL_MATCHES = 1_000
_MOST_SINGLE_ROWS = 20  # a chart with more counts of deadwood than this has them in bands
_BAND = 5
_MOST_HANDS_FITTED = 150_000
_GAMES = {"gin": "Gin", "knock": "Knock Rummy"}


class Fitted(NamedTuple):
    """A rule of thumb, the chances to knock that it was fitted to, its agent, and that agent's table with the base."""

    rule: RuleOfThumb
    chances: pd.DataFrame
    agent: Agent
    duel: Result

    def tables(self) -> dict[str, pd.DataFrame]:
        agreement = pd.Series(self.rule.knocks(self.chances) == self.chances["would_knock"]).mean()
        scores = self.duel.summary[:1].filter(regex=f"^({'|'.join(COMPARABLE)}|hands|matches)")
        words = pd.DataFrame({"knock_if": [self.rule.in_words()]})
        return {"rule_of_thumb": words, "thumb_scores": scores.assign(agreement_rate=agreement)}

    def knocks_in(self, chart: pd.DataFrame) -> np.ndarray:
        """Whether the rule knocks in each cell, with the facts that the chart lacks at their mean for the turn."""
        usual = self.chances[list(FACTS)].groupby("turn").mean()
        usual = usual.reindex(range(1, self.duel.rules.turn_limit + 1)).bfill().ffill()
        return self.rule.knocks(usual.reindex(chart["turn"]).set_index(chart.index).assign(**cell_facts(chart)))


def _is_same(one: Agent, other: Agent, rules: Rules) -> bool:
    """Whether two agents were made alike, whatever their labels."""
    made = {(agent.spec, agent._fingerprint_for(rules)) for agent in (one, other)}
    return one.spec is not None and len(made) == 1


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
        try:
            with blaming("knocks"):
                return {name: make(self.base, **knock)._labelled(name) for name, knock in self.rules_tried.items()}
        except RummyError as error:
            error.args = (f"{error}{' (a limit takes a label as in mine=knock=5)' * ('unknown par' in str(error))}",)
            raise

    @property
    def names(self) -> list[str]:
        """Those of the rules, with any rule of thumb."""
        return [*self.contenders, *[THUMB] * (self.judges and self.thumb_games != 0)]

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
        with blaming("reference"):
            self.reference = name_among(self.names, self.reference or self.names[0])
        names = [*self.names, *(agent.name for agent in self.panel)]
        for name in sorted({name for name in names if names.count(name) > 1}):
            raise RummyError(f"panel: two opponents are called {quoted(name)}; label one, as in other=...")

    def play(self, runner: Runner) -> KnockFindings:
        fitted = self._fit(runner) if self.judges and self.thumb_games != 0 else None
        matchups, players = self._cross(runner, fitted), self.played.players
        pairs = matchups.pairs()
        no_mix = pd.DataFrame(columns=["knock", "play_rate", "support_rate"])
        tables = {
            "summary": matchups.summary(pairs),
            "leads": matchups.leads(str(self.reference)),
            "matrix": matchups.matrix(),
            "pairs": pairs,
            "best_replies": matchups.best_replies(),
            "equilibrium": matchups.equilibrium(self.seed) if players == 2 else no_mix,
            **self._chart(runner, fitted),
            **(fitted.tables() if fitted else {}),
        }
        unit = "hands" if self.hands else "matches"
        score = f", at a score of {totals_text(self.totals)}" if self.totals else ""
        facts = {
            "measure": matchups.measure,
            "players": players,
            "game": self.played.game,
            "base": self.base.name,
            "chart_measure": "wins" if self.charts_wins else "points",
            "chart_title": f"{self._subject}{score}: {self.chart_hands:,} hands a chart",
        }
        findings = KnockFindings(f"{self._subject}: {pairs[unit].iloc[0]:,} {unit} a table", tables, facts=facts)
        findings.notes = list(Sentences(findings, matchups, self.rules_tried, self.played, self.totals))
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

    def _fit(self, runner: Runner) -> Fitted:
        """Fit a rule to the base's games with itself, and then play it against the base on other deals."""
        own = self._plan([self.base, self.base], self.thumb_games).schedule
        games = min(2 * own.games, _MOST_HANDS_FITTED // (10 if own.match else 1))
        jobs = ChancesJob.covering(own.setup, (self.waiter, self.base), self.seed, games)
        with closing(runner.frames(jobs, "chances")) as frames:
            chances = pd.concat(frames, ignore_index=True)
        rule = fit(chances, "turn" if self.played.game == "gin" else "deadwood")
        agent = make(self.base, knock_rule=rule.compiled())._labelled(THUMB)
        [duel] = runner.tables([self._plan([agent, self.base], self.thumb_games)], "rule_of_thumb")
        return Fitted(rule, chances, agent, duel)

    def _cross(self, runner: Runner, fitted: Fitted | None) -> Matchups:
        """Each rule sits against copies of each opponent. With two seats, one table serves both ways round.

        One of the panel who is the base under one of the rules stands for that rule as an opponent.
        """
        rules, is_duel = self.contenders | ({THUMB: fitted.agent} if fitted else {}), self.played.players == 2
        agents = rules | {agent.name: agent for agent in self.panel}
        twins = {a: b.name for a in rules for b in self.panel if _is_same(rules[a], b, self.played)}
        opponents = [name for name in agents if name not in twins.values()]
        meetings = [(a, b) for number, a in enumerate(rules) for b in opponents[number * is_duel :]]
        bases = [name for name in opponents if _is_same(agents[name], self.base, self.played)]
        played = {(THUMB, name): fitted.duel for name in bases} if fitted else {}
        meetings = [(a, b) for a, b in meetings if (a, b) not in played and not (is_duel and (b, a) in played)]
        tables = [self._plan([agents[a], agents[b]]) for a, b in meetings]
        results = played | dict(zip(meetings, runner.tables(tables), strict=True))
        places = {(b, a): (result, 1) for (a, b), result in results.items() if is_duel}
        places |= {meeting: (result, 0) for meeting, result in results.items()}
        places |= {(a, twins[b]): place for (a, b), place in places.items() if b in twins}
        wins = "hand_win_rate" if self.hands else "match_win_rate"
        by_points = self.measure == "points" if self.measure else bool(self.hands)
        columns = list(dict.fromkeys(twins.get(name, name) for name in opponents))
        return Matchups(list(rules), columns, places, "mean_score" if by_points else wins)

    def _chart(self, runner: Runner, fitted: Fitted | None) -> dict[str, pd.DataFrame]:
        """Knocking against waiting, with each of the panel as the opponent."""
        opponents, rules = self.panel if self.chart_hands else (), self.played
        score = self.totals or (0.0,) * rules.players * self.charts_wins, self.charts_wins
        jobs = [Waiting(rules, (self.waiter, agent), self.seed, *score).jobs(self.chart_hands) for agent in opponents]
        by_outs = self.chart_by == "outs" if self.chart_by else rules.game == "gin"
        band = None if by_outs else 1 if highest_knock(rules) <= _MOST_SINGLE_ROWS else _BAND
        charts, scores = {}, []
        with closing(runner.frames([job for own in jobs for job in own], "positions")) as frames:
            for agent, own in zip(opponents, jobs, strict=True):
                rows = pd.concat(islice(frames, len(own)), ignore_index=True)
                chart, worth = solve(rows, rules.players, band)
                if self.charts_wins:  # in per cent
                    worth = {name: np.clip(figure, -100 * ("lead" in name), 100) for name, figure in worth.items()}
                line = in_short(rows, by_outs)
                charts[agent.name] = chart.assign(knocks=line.knocks(cell_facts(chart)))
                if fitted and not self.totals:
                    charts[agent.name]["thumb_knocks"] = fitted.knocks_in(chart)
                scores.append({"opponent": agent.name, **worth, "knock_if": line.in_words()})
        if not charts:
            return {"chart": pd.DataFrame(columns=_CHART_COLUMNS), "chart_scores": pd.DataFrame({"opponent": []})}
        chart = pd.concat(charts, names=["opponent"]).reset_index("opponent").reset_index(drop=True)
        return {"chart": chart, "chart_scores": pd.DataFrame(scores)}


knock_study = KnockStudy.function()
