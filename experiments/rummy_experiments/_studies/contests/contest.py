"""What tournaments, comparisons and stakes share: their entrants, their seeds, and where their tables are kept.

A contest may be held again with changed entrants, in the folder that has its tables.
"""

import hashlib
import itertools
from collections.abc import Collection, Hashable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import PrivateAttr, field_validator

from rummy_agents._core.agent import Agent
from rummy_agents._core.process import checked_time_limit
from rummy_agents._core.referee import timed
from rummy_env._base.checks import checked_seed
from rummy_env._base.errors import RummyError
from rummy_experiments._options.models import AUTO, ContestOptions, OnIllegal, RankingOptions
from rummy_experiments._simulation.planning.schedule import Schedule, Table, check_size, plan
from rummy_experiments._simulation.run import blaming
from rummy_experiments._simulation.runner import Runner
from rummy_experiments._simulation.storing.folder import (
    MANIFEST,
    REPLACED,
    described,
    holds,
    read_manifest,
    tables_in,
    write_manifest,
)
from rummy_experiments._simulation.storing.staleness import changed_files
from rummy_experiments._simulation.storing.store import Store
from rummy_experiments._simulation.storing.stored import stored_schedule
from rummy_experiments._studies.contests.entries import Entries, is_a_users
from rummy_experiments._studies.findings import INDEX, Findings
from rummy_experiments._studies.study import Study

_MAY_CHANGE = {"agents", "bots", "anchor"}

_FAULTS = r"^(raised \w+|moved illegally|exited with status \d+|did not answer within its time limit)"


def _identity(schedule: Schedule) -> Hashable:
    """What tells one table of a stage from another."""
    return schedule.seed, *((agent.name, agent.spec, agent.fingerprint) for agent in schedule.agents)


def _table_numbers(stage: Path, tables: Sequence[Table]) -> list[int]:
    """The subfolder of a stage for each table: the one that holds it, played with today's files, or a free one."""
    held = {int(path.parent.name): stored_schedule(path.parent) for path in stage.glob(f"[0-9]*[0-9]/{MANIFEST}")}
    agents = {_identity(table.schedule): table.agents for table in tables}
    numbers = {
        key: number
        for number, schedule in held.items()
        if (key := _identity(schedule)) in agents and not changed_files(stage / f"{number:04}", agents[key])
    }
    free = (number for number in itertools.count() if not (stage / f"{number:04}" / MANIFEST).exists())
    return [numbers[key] if (key := _identity(table.schedule)) in numbers else next(free) for table in tables]


def _set_aside_others(folder: Path, current: Collection[str]) -> None:
    """Move the tables that no longer count to a subfolder. Nothing is deleted."""
    free = (path for number in itertools.count() if not (path := folder / REPLACED / f"{number:04}").exists())
    for table in tables_in(folder):
        if table.relative_to(folder).as_posix() not in current:
            (folder / REPLACED).mkdir(exist_ok=True)
            table.rename(next(free))


class Contest(ContestOptions, Study):
    """A study with named entrants, who are held to a time limit and may forfeit. `hold` plays it."""

    _tables_held: set[str] = PrivateAttr(default_factory=set)  # the subfolders of those that count

    @field_validator("agents")
    @classmethod
    def _agents(cls, agents: Any) -> Any:
        """They stay as given, since `entries` withdraws a bot that cannot be made."""
        return agents

    @cached_property
    def entries(self) -> Entries:
        return Entries(self.played, self.agents, getattr(self, "bots", None))

    @cached_property
    def entrants(self) -> list[Agent]:
        """Those who play, under the contest's time limit."""
        return [timed(agent, self.time_limit, self.on_illegal) for agent in self.entries.agents]

    @property
    def names(self) -> list[str]:
        return [agent.name for agent in self.entries.agents]

    @property
    def on_illegal_at_a_table(self) -> OnIllegal | None:
        """For contests in which a forfeit costs the whole table, and so is not scored hand by hand."""
        return None if self.on_illegal == "forfeit" else self.on_illegal

    def deciding(self) -> dict[str, Any]:
        return super().deciding() | {"agents": self.entries.agents}

    def check(self) -> None:
        if self.time_limit is not None:
            checked_time_limit(self.time_limit)
        if len(self.names) < 2:
            for error in self.entries.withdrawn.values():
                raise RummyError(f"agents: too few of them can play. The first error is: {error}")
            raise RummyError(f"agents: a contest needs at least two, not {len(self.names)}")

    def run(self) -> Findings:
        if self.seed == AUTO:
            self.seed = self._own_seed()
        return super().run()

    def _own_seed(self) -> int:
        """A user's bot could work out every deal from a seed that it can guess."""
        if not (self.out and (self.out.expanduser() / MANIFEST).exists()):
            return checked_seed(None) if self.entries.is_open_to_users else 0
        held = read_manifest(self.out.expanduser()).run
        entered = [agent["name"] for agent in held.get("agents", ())]
        is_joining = any(is_a_users(agent) and agent.name not in entered for agent in self.entries.agents)
        if held.get("seed") == 0 and is_joining:
            raise RummyError(
                f"the run in {self.out} has the seed 0, from which a new entrant could work out every deal: "
                "choose a new folder, or give that seed if you trust the bots"
            )
        return checked_seed(held.get("seed"))

    def seed_for(self, *part: int) -> int:
        """The seed of one part of the contest. The first part has the contest's own, and so the deals of `simulate`."""
        digest = hashlib.blake2b(repr((self.seed, *part)).encode(), digest_size=8).digest()
        return int.from_bytes(digest) >> 1 if any(part) else self.seed

    def amends(self, held: dict[str, Any], wanted: dict[str, Any]) -> bool:
        """Whether two manifests' runs differ only in their entrants.

        In a round robin or a gauntlet some may come and go, but one must stay. Elsewhere that would change everyone's
        tables, so the same names must play.
        """
        same = all(held.get(key) == wanted.get(key) for key in (held | wanted).keys() - _MAY_CHANGE)
        before, now = ([agent["name"] for agent in run.get("agents", ())] for run in (held, wanted))
        is_a_league = wanted.get("format") in ("round-robin", "gauntlet")
        return same and (bool({*before} & {*now}) if is_a_league else before == now)

    def stores(self, runner: Runner, tables: Sequence[Table], stage: str) -> dict[str, Store]:
        """Each table's store, by its subfolder. One that the folder holds, with the same entrants, keeps its place."""
        numbers = _table_numbers(runner.folder / stage, tables) if runner.folder else range(len(tables))
        folders = [f"{stage}/{number:04}" for number in numbers]
        self._tables_held.update(folders)
        return dict(zip(folders, runner.stores(tables, stage, numbers), strict=True))

    def hold(self, runner: Runner) -> Findings:
        raise NotImplementedError

    def play(self, runner: Runner) -> Findings:
        findings = self.hold(runner)
        findings.notes += self.entries.notes()
        if runner.folder:  # only now, so that an amendment that is interrupted leaves the old results
            if not holds(runner.folder, self, self.played):
                (runner.folder / INDEX).unlink(missing_ok=True)
                write_manifest(runner.folder, self.kind, described(self, self.played))
            _set_aside_others(runner.folder, self._tables_held)
        return findings

    def fault_tables(self, forfeits: Sequence[dict[str, Any]], *keys: str) -> dict[str, pd.DataFrame]:
        """`forfeits`, in which `keys` say where each came about, and `withdrawn`."""
        return {
            "forfeits": pd.DataFrame(forfeits, columns=["agent", *keys, "reason", "record"]),
            "withdrawn": pd.DataFrame(list(self.entries.withdrawn.items()), columns=["agent", "error"]),
        }


class RankingContest(RankingOptions, Contest):
    """A contest that asks who is better, over hands or over matches."""

    @property
    def unit(self) -> str:
        return "matches" if self.matches else "hands"

    @property
    def by_points(self) -> bool:
        return self.measure == "points" if self.measure else not self.matches

    @property
    def measured(self) -> str:
        return f"{'luck-adjusted ' * self.luck}points a hand" if self.by_points else f"{self.unit} won"

    def table_of(self, agents: Sequence[Agent], seed: int, on_illegal: OnIllegal | None) -> Table:
        size: dict[str, Any] = {"hands": self.hands, "matches": self.matches}
        return plan(self.played, agents, seed=seed, luck=self.luck, on_illegal=on_illegal, **size)

    def check(self) -> None:
        with blaming("hands"):
            check_size(self.hands, self.matches)
        super().check()


class ContestFindings(Findings):
    """Has the tables `forfeits` and `withdrawn`, among its own."""

    def _shown_faults(self) -> dict[str, pd.DataFrame]:
        faults = {"Withdrawn": self.withdrawn, "Forfeits": self.forfeits.filter(regex="^(?!record)")}
        return {heading: frame for heading, frame in faults.items() if len(frame)}

    def _published(self) -> Findings:
        """A forfeit's record is a whole deal, and any other words of its reason may be the bot's, and name cards."""
        forfeits = self.forfeits.drop(columns="record")
        forfeits["reason"] = forfeits["reason"].astype(str).str.extract(_FAULTS, expand=False).fillna("gave no move")
        return type(self)(self.title, self.tables | {"forfeits": forfeits}, self.notes, self.facts)
