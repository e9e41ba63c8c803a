"""The hand of a result folder that a command names."""

from pathlib import Path

from rummy_env import Record, RummyError
from rummy_experiments._simulation.storing.folder import tables_in
from rummy_experiments._simulation.storing.stored import stored_result, stored_schedule


def hand_in(folder: Path, hand: int | None, agents: list[str] | None = None) -> Record:
    if (table := tables_in(folder)[0]) != folder:
        raise RummyError(f"{folder} is a study: name one of its tables, such as {table}")
    if hand is None:
        raise RummyError(f"{folder} is a folder: choose one of its hands with --hand N")
    return stored_result(stored_schedule(folder), folder).record(hand, agents)
