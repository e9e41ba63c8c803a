"""Holding a contest again with changed entrants, in the folder that has its tables."""

import itertools
from collections.abc import Collection, Hashable, Sequence
from pathlib import Path
from typing import Any

from rummy_experiments._simulation.planning.schedule import Schedule, Table
from rummy_experiments._simulation.storing.bot_files import changed_files
from rummy_experiments._simulation.storing.folder import MANIFEST, REPLACED, tables_in
from rummy_experiments._simulation.storing.stored import stored_schedule

_MAY_CHANGE = {"agents", "bots", "anchor"}


def is_amendment(held: dict[str, Any], wanted: dict[str, Any]) -> bool:
    """Whether two manifests' runs differ only in their entrants.

    In a round robin or a gauntlet some may come and go, but one must stay. Elsewhere that would change everyone's
    tables, so the same names must play.
    """
    same = all(held.get(key) == wanted.get(key) for key in (held | wanted).keys() - _MAY_CHANGE)
    before, now = ([agent["name"] for agent in run.get("agents", ())] for run in (held, wanted))
    is_a_league = wanted.get("format") in ("round-robin", "gauntlet")
    return same and (bool({*before} & {*now}) if is_a_league else before == now)


def _identity(schedule: Schedule) -> Hashable:
    """What tells one table of a stage from another."""
    return schedule.seed, *((agent.name, agent.spec, agent.fingerprint) for agent in schedule.agents)


def table_numbers(stage: Path, tables: Sequence[Table]) -> list[int]:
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


def set_aside_others(folder: Path, current: Collection[str]) -> None:
    """Move the tables that no longer count to a subfolder. Nothing is deleted."""
    free = (path for number in itertools.count() if not (path := folder / REPLACED / f"{number:04}").exists())
    for table in tables_in(folder):
        if table.relative_to(folder).as_posix() not in current:
            (folder / REPLACED).mkdir(exist_ok=True)
            table.rename(next(free))
