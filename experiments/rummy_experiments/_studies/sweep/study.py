"""A sweep's keys, and the playing of it."""

import itertools
import math
import os
from functools import cached_property
from typing import Annotated, Any, NamedTuple, TypeAlias

from pydantic import BeforeValidator, Field, JsonValue, computed_field

from rummy_agents._registry.make import make
from rummy_env._rules.options import GameLike, Rules
from rummy_env._rules.options import rules as make_rules
from rummy_experiments._simulation.planning.schedule import AgentsLike, Entrant, Table, check_size, plan, rules_for
from rummy_experiments._simulation.reading.paired import play_batched
from rummy_experiments._simulation.runner import Runner
from rummy_experiments._studies.study import Agents, Count, Study, StudyError, blaming
from rummy_experiments._studies.sweep.findings import SweepFindings, findings_of
from rummy_experiments._studies.sweep.grid import MAX_POINTS, GridLike, grid_of

Grid: TypeAlias = dict[str, list[JsonValue]]


class Point(NamedTuple):
    values: tuple[Any, ...]  # of the parameters, then of the options
    table: Table


def _settings(grid: dict[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]


class Sweep(Study):
    kind = "sweep"

    agents: Annotated[Agents, Field(min_length=2)]
    vary: Annotated[Grid, BeforeValidator(lambda given: grid_of(given, str))] = Field(default_factory=dict)
    vary_rules: Annotated[Grid, BeforeValidator(lambda given: grid_of(given, str.lower))] = Field(default_factory=dict)
    hands: Count | None = None
    matches: Count | None = None

    @computed_field
    def entrants(self) -> list[Entrant]:
        """For the manifest, which must notice a change to a file that a value names."""
        return [point.table.schedule.agents[0] for point in self.points]

    @cached_property
    def points(self) -> list[Point]:
        """A table for each setting. The last key changes fastest."""
        first, *others = self.agents
        with blaming("vary"):
            agents = [(setting, make(first, **setting)) for setting in _settings(self.vary)]
        with blaming("vary_rules"):
            games = [(setting, make_rules(self.played, **setting)) for setting in _settings(self.vary_rules)]
        with blaming("agents"):
            games = [(setting, self._seated(rules)) for setting, rules in games]
        points = []
        for (parameters, agent), (options, rules) in itertools.product(agents, games):
            with blaming("vary"):
                agent._check(rules)
                agent._compiled(rules)
            table = plan(rules, [agent, *others], hands=self.hands, matches=self.matches, seed=self.seed)
            points.append(Point((*parameters.values(), *options.values()), table))
        return points

    def _seated(self, rules: Rules) -> Rules:
        """The rules for this many agents, who must be able to play them."""
        rules = rules_for(rules, len(self.agents), None)
        for agent in self.agents:
            agent._check(rules)
        for agent in self.agents[1:]:
            agent._compiled(rules)
        return rules

    def check(self) -> None:
        with blaming("hands"):
            check_size(self.hands, self.matches)
        if not self.vary and not self.vary_rules:
            raise StudyError("vary: name a parameter of the first agent, or a rule option, and its values")
        if (points := math.prod(map(len, (*self.vary.values(), *self.vary_rules.values())))) > MAX_POINTS:
            raise StudyError(f"vary: this sweep has {points:,} settings, and the limit is {MAX_POINTS:,}")
        self.points  # noqa: B018

    def play(self, runner: Runner) -> SweepFindings:
        results = play_batched(runner, [point.table for point in self.points])
        names = [agent.name for agent in self.agents]
        return findings_of(names, [*self.vary], [*self.vary_rules], [point.values for point in self.points], results)


def sweep(
    game: GameLike,
    agents: AgentsLike,
    *,
    vary: GridLike | None = None,
    vary_rules: GridLike | None = None,
    hands: int | None = None,
    matches: int | None = None,
    players: int | None = None,
    seed: int | None = 0,
    workers: int | None = None,
    cluster: str | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
    verify: bool = True,
) -> SweepFindings:
    """Play one table at every combination of some values, over the same deals.

    Args:
        vary: values for parameters of the first agent, as in `{"knock": range(10)}`.
        vary_rules: values for rule options, as in `{"undercut_bonus": [10, 25]}`.
        hands, matches: how many to play at each setting. Give one of the two.

    The other arguments are those of `simulate`.
    """
    size = {"hands": hands, "matches": matches}
    study = Sweep.of(game=game, players=players, seed=seed, agents=agents, vary=vary, vary_rules=vary_rules, **size)
    return study.run(out=out, workers=workers, cluster=cluster, progress=progress, verify=verify)
