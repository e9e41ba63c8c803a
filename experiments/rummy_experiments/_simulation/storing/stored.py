"""Opening a table's folder."""

from pathlib import Path

from pydantic import ValidationError

from rummy_env._base.errors import first_problem
from rummy_experiments._simulation.planning.schedule import Schedule
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.storing.folder import FORFEITED_HAND, ResultError, read_manifest
from rummy_experiments._simulation.storing.store import FolderStore


def stored_schedule(folder: Path) -> Schedule:
    try:
        return Schedule.model_validate(read_manifest(folder).run)
    except ValidationError as error:
        raise ResultError(f"the manifest in {folder} is damaged: {first_problem(error)}") from None


def stored_result(schedule: Schedule, folder: Path, whole: bool = True) -> Result:
    """The result whose chunks are in a folder: all of them or, unless `whole`, as far as they go."""
    result = Result(schedule, store := FolderStore(folder))
    for number in range(schedule.chunks):
        if number not in store:
            if number and not whole:
                break
            if (record := folder / FORFEITED_HAND).exists():
                raise ResultError(f"the table in {folder} was forfeited, in the hand that {record} holds")
            raise ResultError(f"the run in {folder} is unfinished: give its command again to finish it")
        result._add(store[number])
    return result
