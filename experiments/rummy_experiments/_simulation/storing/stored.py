"""Opening a table's folder."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from rummy_env._base.errors import first_problem
from rummy_experiments._simulation.planning.schedule import Schedule
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.storing.folder import FORFEITED_HAND, MANIFEST, ResultError, read_manifest
from rummy_experiments._simulation.storing.migration import OldResult, as_far_as_it_got, is_old
from rummy_experiments._simulation.storing.store import FolderStore


def stored_schedule(folder: Path, kind: type[Schedule] = Schedule) -> Any:
    manifest = read_manifest(folder)
    try:
        schedule = kind.model_validate(manifest.run)
    except ValidationError as error:
        raise ResultError(f"{folder / MANIFEST} is damaged: {first_problem(error)}") from None
    return as_far_as_it_got(schedule, folder) if is_old(manifest) else schedule


def stored_result(schedule: Schedule, folder: Path, whole: bool = True) -> Result:
    """The result in a table's folder. Unless `whole`, it has the hands as far as they go, which may be none."""
    result = (OldResult if is_old(read_manifest(folder)) else Result)(schedule, store := FolderStore(folder))
    for number in range(schedule.chunks):
        if number in store:
            result._add(store[number])
        elif not whole:
            break
        elif (record := folder / FORFEITED_HAND).exists():
            raise ResultError(f"the table in {folder} was forfeited, in the hand that {record} holds")
        else:
            raise ResultError(f"the run in {folder} is unfinished: give its command again to finish it")
    return result
