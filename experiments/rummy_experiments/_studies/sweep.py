"""Sweeps: one table, played at each value of some parameters and rule options."""

import itertools
import json
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import JsonValue, TypeAdapter, ValidationInfo, field_validator

from rummy_agents._core.spec import typed_value
from rummy_agents._registry.make import make
from rummy_env._base.errors import RummyError, quoted
from rummy_env._rules.options import Rules
from rummy_env._rules.options import rules as make_rules
from rummy_experiments._display.tables import HEADINGS, in_units_of, interval_text
from rummy_experiments._options.models import SweepOptions
from rummy_experiments._simulation.planning.rule_flags import key_values
from rummy_experiments._simulation.planning.schedule import Table, check_size, plan, rules_for
from rummy_experiments._simulation.run import blaming
from rummy_experiments._simulation.runner import Runner
from rummy_experiments._stats.intervals import Measured, never_exact, with_interval, within
from rummy_experiments._studies.findings import Figures, Findings
from rummy_experiments._studies.study import Study

MAX_POINTS = 2_000
_NUMBER = r"\s*([+-]?\d{0,18}\.?\d{1,18})\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?:\.\.{_NUMBER})?")

_NOT_SHOWN = ["mean_kitty", "mean_kitty_low", "mean_kitty_high", "mean_money", "hands", "matches", "void"]


def _stepped(text: str, ends: re.Match[str]) -> Iterable[float]:
    """`FIRST..LAST..STEP`, both ends included. Decimal, so that three steps of 0.1 make 0.3."""
    written = ends[1], ends[2], ends[3] or "1"
    first, last, step = map(Decimal, written)
    if step <= 0 or last < first:
        raise RummyError(f"{quoted(text)} must count upward, as FIRST..LAST or FIRST..LAST..STEP")
    kind = float if "." in "".join(written) else int
    return (kind(first + number * step) for number in range(int((last - first) / step) + 1))


def _typed_values(text: str) -> Iterable[Any]:
    if text.lstrip().startswith("["):
        try:
            yield from json.loads(text)
        except (ValueError, RecursionError) as error:
            raise RummyError(f"{quoted(text)} is not valid JSON: {error}") from None
        return
    for part in filter(str.strip, text.split(",")):
        yield from _stepped(part, ends) if (ends := _RANGE.fullmatch(part)) else [part]


def _values(key: str, given: Any, cased: Callable[[str], str]) -> list[Any]:
    if isinstance(given, Mapping) or not isinstance(given, Iterable):
        raise RummyError(f"{key} needs a list of values, not {quoted(given)}")
    values: list[Any] = []
    for value in islice(_typed_values(given) if isinstance(given, str) else given, MAX_POINTS + 1):
        value = value.item() if isinstance(value, np.generic) else value
        value = typed_value(cased(value)) if isinstance(value, str) else value
        if value in values:
            raise RummyError(f"{key} has the value {quoted(value)} twice")
        values.append(value)
    if not 1 <= len(values) <= MAX_POINTS:
        raise RummyError(f"{key} needs from 1 to {MAX_POINTS:,} values")
    return values


def grid_of(given: Any, cased: Callable[[str], str]) -> dict[str, list[Any]]:
    """Each key's values, from a dict, or from texts of the form `key=values`. `cased` sets the letter case."""
    grid: dict[str, list[Any]] = {}
    for written, values in key_values(given, "a key and its values, as in knock=0,5 or knock=0..9"):
        if (key := cased(written).strip().replace("-", "_")) in grid:
            raise RummyError(f"{key} is given twice")
        grid[key] = _values(key, values, cased)
    return grid


class SweepFindings(Findings):
    """`summary` has the first agent's row at each setting, and `every_agent` has everyone's."""

    def figures(self) -> Figures:
        from rummy_experiments._studies.figures import sweep_figure

        return {"sweep": sweep_figure(self.title, self.summary, self.varied)}

    def _shown(self) -> dict[str, pd.DataFrame]:
        idle = [
            name
            for name in ("truncated", "capped", "illegal_moves")
            if name in self.summary and not self.summary[name].any()
        ]
        shown = in_units_of(self.measure, self.summary, "gain").drop(columns=_NOT_SHOWN + idle)
        return {f"{self.every_agent['agent'][0]} at each setting, and its gain over the first": shown}


def _column(values: Sequence[Any]) -> list[Any]:
    """Numbers as they are, and any other values as the text that is typed for them."""
    if all(isinstance(value, int | float) and not isinstance(value, bool) for value in values):
        return list(values)
    return [value if isinstance(value, str) else "none" if value is None else json.dumps(value) for value in values]


def _notes(summary: pd.DataFrame, varied: list[str], agent: str, measure: str, measured: list[Measured]) -> list[str]:
    rows = summary.to_dict("records")

    def setting(row: dict[Any, Any]) -> str:
        return ", ".join(f"{key}={row[key]}" for key in varied)

    best, *others = sorted(range(len(rows)), key=lambda at: -rows[at][measure])
    figures = [f"{interval_text(row, measure, brief=True)} {HEADINGS[measure]} at {setting(row)}" for row in rows]
    answer = f"{agent} has {figures[best]}."
    if others and (measured[best] - measured[others[0]]).estimate.low > 0:
        answer = f"{agent} does best at {setting(rows[best])}. It has {figures[best]}, and {figures[others[0]]}."
    elif others:
        answer = f"{agent} has {figures[best]}, which the figures cannot tell from {figures[others[0]]}."
    return [
        answer,
        f"The gain is in {HEADINGS[measure]}, over {setting(rows[0])} on the same deals. Intervals are 95%.",
    ]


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
            self.check_agents("vary", agent, rules=rules)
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
        names, options = [agent.name for agent in self.agents], list(self.vary_rules)
        taken = {*options, *results[0].summary.columns, "gain", "mean_turns"}
        varied = [f"agent_{name}" if name in taken else name for name in self.vary] + options
        by_key = zip(*(point.values for point in self.points), strict=True)
        keys = pd.DataFrame(dict(zip(varied, map(_column, by_key), strict=True)))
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
        notes = _notes(summary, varied, names[0], measure, [result._measured(0, measure) for result in results])
        return SweepFindings(title, tables, notes, {"varied": varied, "measure": measure})


sweep = Sweep.function()
