"""Opening a table's folder."""

from pathlib import Path

from rummy_experiments._simulation.planning.schedule import Schedule
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.storing.folder import FORFEITED_HAND, ResultError, read_manifest, stored_run
from rummy_experiments._simulation.storing.migration import OldResult, is_old
from rummy_experiments._simulation.storing.store import FolderStore


def stored_schedule(folder: Path) -> Schedule:
    return stored_run(folder, Schedule)


def stored_result(schedule: Schedule, folder: Path, whole: bool = True) -> Result:
    """The result in a table's folder. Unless `whole`, it has the hands as far as they go, which may be none."""
    store = FolderStore(folder)
    result = (OldResult if is_old(read_manifest(folder)) else Result)(schedule, store)
    for number in range(schedule.chunks):
        if number not in store:
            if whole and (record := folder / FORFEITED_HAND).exists():
                raise ResultError(f"the table in {folder} was forfeited, in the hand that {record} holds")
            if whole:
                result._stop_short()
            break
        result._add(store[number])
    return result
