"""The hands of a record or of a run, by number: for replaying, advising and reviewing."""

from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rummy_env._base.checks import whole_number
from rummy_env._base.errors import RummyError
from rummy_env._game.record import HandRecord, Record
from rummy_env._game.replay import replayed

if TYPE_CHECKING:
    from rummy_experiments._simulation.planning.schedule import AgentsLike
    from rummy_experiments._simulation.reading.result import Result


def opened(path: Path) -> "Record | Result":
    """A record file, or a table's folder as far as it goes."""
    if not path.is_dir():
        return Record.load(path)
    from rummy_experiments._simulation.storing.folder import FORFEITED_HAND, tables_in
    from rummy_experiments._simulation.storing.stored import stored_result, stored_schedule

    if (tables := tables_in(path)) and tables != [path]:
        raise RummyError(f"{path} is a study: name one of its tables, such as {tables[0]}")
    if tables and size_of(result := stored_result(stored_schedule(path), path, whole=False)):
        return result
    if (forfeit := path / FORFEITED_HAND).is_file() and forfeit.stat().st_size:
        return Record.load(forfeit)
    raise RummyError(f"{path} holds no hands")


def size_of(source: "Record | Result") -> int:
    return len(source) if isinstance(source, Record) else source._tally.hands


def chosen_numbers(source: "Record | Result", hand: int | None) -> range:
    """The number of one hand, or with None, those of all."""
    if not size_of(source):
        raise RummyError("the record holds no hands")
    if hand is None:
        return range(size_of(source))
    return range(first := whole_number("hand", hand, 0, size_of(source) - 1), first + 1)


def named_hands(path: Path, hand: int | None, agents: "AgentsLike | None" = None) -> Record:
    """The hand that a command names or, if it names none, the whole of a record."""
    source = opened(path)
    if hand is None and not isinstance(source, Record):
        raise RummyError(f"{path} is a folder: choose one of its hands with --hand N")
    return Record(tuple(checked_hands(source, chosen_numbers(source, hand), agents)))


def checked_hands(source: "Record | Result", numbers: range, agents: "AgentsLike | None") -> Iterator[HandRecord]:
    """Hands whose every action and score have been checked. Only a folder of an earlier release can need `agents`."""
    if not isinstance(source, Record):
        yield from (source.record(number, agents).hands[0] for number in numbers)
        return
    if agents:
        raise RummyError("a record replays without its agents, so give none")
    if numbers.start:
        source.replay(numbers.start)  # checks the hands of its match that lead up to it
    deque(replayed(source, numbers.start, numbers.stop), maxlen=0)
    yield from source.hands[numbers.start : numbers.stop]
