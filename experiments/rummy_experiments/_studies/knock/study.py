"""The knocking study's keys, and the playing of it."""

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from functools import cached_property
from itertools import islice
from typing import Annotated, Any, Literal, TypeAlias

import pandas as pd
from pydantic import BeforeValidator, Field, field_serializer

from rummy_agents._core.agent import Agent
from rummy_agents._registry.make import AgentLike, make
from rummy_env._base.errors import quoted
from rummy_env._game.totals import TotalsLike, checked_totals, totals_text
from rummy_env._rules.options import GameLike
from rummy_experiments._simulation.planning.schedule import MAX_GAMES, AgentsLike, Entrant, Table, check_size, plan
from rummy_experiments._simulation.reading.paired import COMPARABLE, play_batched
from rummy_experiments._simulation.runner import Runner
from rummy_experiments._studies.knock.chart import CHART_COLUMNS, solve
from rummy_experiments._studies.knock.findings import KnockFindings
from rummy_experiments._studies.knock.judgements import JudgementsJob, judges
from rummy_experiments._studies.knock.matchups import Matchups
from rummy_experiments._studies.knock.rule_of_thumb import compiled, covered, fit, in_words
from rummy_experiments._studies.knock.rules import (
    KNOCKING_PARAMETERS,
    KnockLike,
    Knocks,
    highest_knock,
    named_knocks,
    usual_knocks,
)
from rummy_experiments._studies.stopping.positions import Waiting
from rummy_experiments._studies.study import Agents, AnAgent, Count, Spelling, Study, StudyError, Totals, Whole, blaming

MAX_PANEL = 20
MAX_CHART_HANDS = 2_000_000
USUAL_MATCHES = 1_000
_MOST_SINGLE_ROWS = 20  # a chart with more counts of deadwood than this has them in bands
_BAND = 5
_MOST_HANDS_FITTED = 20_000
_GAMES = {"gin": "Gin", "knock": "Knock Rummy"}

Measure: TypeAlias = Literal["points", "wins"]


class KnockStudy(Study):
    kind = "knock-study"

    base: AnAgent = Field(default_factory=lambda: make("champion"))
    knocks: Annotated[Knocks, BeforeValidator(named_knocks)] | None = None
    panel: Annotated[Agents, Field(max_length=MAX_PANEL)] = Field(
        default_factory=lambda: (make("simple"), make("expert"), make("champion"))
    )
    hands: Count | None = None
    matches: Count | None = None
    measure: Annotated[Measure, Spelling] | None = None
    chart_hands: Annotated[Whole, Field(ge=0, le=MAX_CHART_HANDS)] = 40_000
    totals: Totals | None = None
    chart_measure: Annotated[Measure, Spelling] | None = None
    thumb_games: Annotated[Whole, Field(ge=0, le=MAX_GAMES)] | None = None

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
        return {name: make(self.base, **parameters)._labelled(name) for name, parameters in self.rules_tried.items()}

    @cached_property
    def waiter(self) -> Agent:
        return make(self.base, knock=0)

    @field_serializer("knocks")
    def _as_entrants(self, knocks: Knocks | None) -> list[Entrant]:
        return [Entrant.of(agent, self.played) for agent in self.contenders.values()]

    def check(self) -> None:
        if self.played.family != "knocking":
            raise StudyError(f"game: nobody knocks in {self.game}; the study is for Gin and Knock Rummy")
        if self.hands:
            with blaming("hands"):
                check_size(self.hands, self.matches)
        for name in sorted(self.base._remake.keywords.keys() & KNOCKING_PARAMETERS):
            raise StudyError(f"base: it only plays the cards, so set {name} in a knock rule instead")
        with blaming("base"):
            self.check_agents("base", self.waiter)
        if self.thumb_games and not self.judges:
            raise StudyError("thumb_games: a rule of thumb is fitted to the champion's values, so it must be the base")
        if self.totals is not None:
            with blaming("totals"):
                checked_totals(self.totals, self.played)
        with blaming("knocks"):
            self.check_agents("knocks", *self.contenders.values())
        self.check_agents("panel", *self.panel)
        names = [*self.contenders, *(agent.name for agent in self.panel)]
        for name in sorted({name for name in names if names.count(name) > 1}):
            raise StudyError(f"panel: two opponents are called {quoted(name)}; label one, as in other=...")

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
        results = dict(zip(meetings, play_batched(runner, tables), strict=True))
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


def knock_study(
    game: GameLike,
    *,
    base: AgentLike | None = None,
    knocks: Iterable[KnockLike] | Mapping[str, KnockLike] | None = None,
    panel: AgentsLike | None = None,
    hands: int | None = None,
    matches: int | None = None,
    measure: Measure | None = None,
    chart_hands: int | None = None,
    totals: TotalsLike | None = None,
    chart_measure: Measure | None = None,
    thumb_games: int | None = None,
    players: int | None = None,
    seed: int | None = 0,
    workers: int | None = None,
    cluster: str | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
    verify: bool = True,
) -> KnockFindings:
    """Cross knock rules with one another and with a panel of opponents, and chart knocking against waiting.

    Args:
        base: the agent that plays the cards under every rule; by default, `champion`.
        knocks: a list of rules, or a dict from names to them. A rule is a limit, parameters such as
            `"knock=0,early=3"`, a function of `(view, deadwood)`, or `"own"` for the base's own judgement. By default,
            a spread that suits the game.
        panel: more opponents, of any kind; by default, `simple`, `expert` and `champion`. Each gets a chart.
        hands, matches: how many each table plays; by default, 1,000 matches.
        measure: what decides best replies and the equilibrium; by default, points for hands and wins for matches.
        chart_hands: the hands behind each opponent's chart; by default, 40,000. With 0 there is no chart.
        totals: the match's score for the chart, the knocker's first.
        chart_measure: whether the chart is in points or in the chance of winning the match; with `totals`, wins.
        thumb_games: the matches, or hands, that test a rule of thumb fitted to the champion; by default, as many as
            at a table. With 0, or another base, none is fitted.

    The other arguments are those of `simulate`.
    """
    sizes = {"hands": hands, "matches": matches, "chart_hands": chart_hands, "thumb_games": thumb_games}
    terms = {"measure": measure, "chart_measure": chart_measure, "totals": totals}
    study = KnockStudy.of(
        game=game, players=players, seed=seed, base=base, knocks=knocks, panel=panel, **terms, **sizes
    )
    return study.run(out=out, workers=workers, cluster=cluster, progress=progress, verify=verify)
