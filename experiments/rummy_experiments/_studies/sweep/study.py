"""A sweep's keys, and the playing of it."""

import itertools
import math
from functools import cached_property
from typing import Any, NamedTuple

from pydantic import JsonValue, TypeAdapter, ValidationInfo, field_validator

from rummy_agents._registry.make import make
from rummy_env._base.errors import RummyError
from rummy_env._rules.options import Rules
from rummy_env._rules.options import rules as make_rules
from rummy_experiments._options.models import SweepOptions
from rummy_experiments._simulation.planning.schedule import Table, check_size, plan, rules_for
from rummy_experiments._simulation.run import blaming
from rummy_experiments._simulation.runner import Runner
from rummy_experiments._studies.study import Study
from rummy_experiments._studies.sweep.findings import SweepFindings, findings_of
from rummy_experiments._studies.sweep.grid import MAX_POINTS, grid_of


class Point(NamedTuple):
    values: tuple[Any, ...]  # of the parameters, then of the options
    table: Table


def _settings(grid: dict[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]


class Sweep(SweepOptions, Study):
    returns = SweepFindings

    @field_validator("vary", "vary_rules")
    @classmethod
    def _a_grid(cls, given: Any, info: ValidationInfo) -> dict[str, Any]:
        grid = grid_of(given, str if info.field_name == "vary" else str.lower)
        return TypeAdapter(dict[str, list[JsonValue]]).validate_python(grid)

    def deciding(self) -> dict[str, Any]:
        """With the first agent at each setting, so that the manifest notices a change to a file that a value names."""
        return super().deciding() | {"entrants": [point.table.schedule.agents[0] for point in self.points]}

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
        if len(self.agents) < 2:
            raise RummyError(f"agents: a table needs at least two, not {len(self.agents)}")
        if not self.vary and not self.vary_rules:
            raise RummyError("vary: name a parameter of the first agent, or a rule option, and its values")
        if (points := math.prod(map(len, (*self.vary.values(), *self.vary_rules.values())))) > MAX_POINTS:
            raise RummyError(f"vary: this sweep has {points:,} settings, and the limit is {MAX_POINTS:,}")
        self.points  # noqa: B018

    def play(self, runner: Runner) -> SweepFindings:
        results = runner.tables([point.table for point in self.points])
        names = [agent.name for agent in self.agents]
        return findings_of(names, [*self.vary], [*self.vary_rules], [point.values for point in self.points], results)


sweep = Sweep.function()
