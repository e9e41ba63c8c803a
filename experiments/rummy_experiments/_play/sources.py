"""The hands of a record, a typed game or a run, by number: for replaying, advising and reviewing."""

import io
import re
from collections import deque
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rummy_env._base.checks import whole_number
from rummy_env._base.errors import RecordError, RummyError
from rummy_env._game.record import HandRecord, Record
from rummy_env._game.replay import replayed
from rummy_experiments._play.transcript import MAX_BYTES, is_transcript, read_transcript

if TYPE_CHECKING:
    from rummy_experiments._simulation.planning.schedule import AgentsLike
    from rummy_experiments._simulation.reading.result import Result


def read_hands(stream: Any, name: str, folder: Path | None = None) -> Record:
    """The hands of a record or of a typed game, from a stream of bytes. `folder` is as for `read_transcript`."""
    file = io.BufferedReader(stream, MAX_BYTES)
    if not is_transcript(file.peek().decode(errors="replace")):
        return Record._from_file(file, name)
    if len(start := file.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise RecordError(f"{name} is too long: a typed game is limited to {MAX_BYTES >> 20} MB")
    try:
        return read_transcript(start.decode("utf-8-sig"), name, folder)
    except UnicodeDecodeError:
        raise RecordError(f"{name} is not UTF-8 text: save it as that") from None


def loaded(path: Path) -> Record:
    try:
        with path.open("rb") as file:
            return read_hands(file, str(path), path.parent)
    except OSError as error:
        raise RecordError(f"cannot read {path}: {error.strerror}") from None


def opened(path: Path) -> "Record | Result":
    """A record, a typed game, or a table's folder as far as it goes."""
    if not path.is_dir():
        return loaded(path)
    from rummy_experiments._simulation.storing.folder import FORFEITED_HAND, tables_in
    from rummy_experiments._simulation.storing.stored import stored_result, stored_schedule

    if (tables := tables_in(path)) and tables != [path]:
        raise RummyError(f"{path} is a study: name one of its tables, such as {tables[0]}")
    if tables and size_of(result := stored_result(stored_schedule(path), path, whole=False)):
        return result
    if (forfeit := path / FORFEITED_HAND).is_file() and forfeit.stat().st_size:
        return Record.load(forfeit)
    raise RummyError(f"{path} holds no hands")


def opened_all(path: Path) -> "dict[str, Record | Result]":
    """By name: a file, each table of a run that has hands, or each record and typed game of any other folder."""
    from rummy_experiments._simulation.storing.folder import MANIFEST, tables_in
    from rummy_experiments._simulation.storing.store import FolderStore

    if not path.is_dir():
        found = [path]
    elif (path / MANIFEST).exists():
        found = [table for table in tables_in(path) if table == path or 0 in FolderStore(table)]
    else:
        files = (file for file in path.iterdir() if file.suffix.lower() in (".jsonl", ".txt") and file.name[0] != ".")
        found = sorted(files, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(20), file.stem.lower()))
    if not found:
        raise RummyError(f"{path} holds no hands: no run that has played any, and no .jsonl or .txt file")
    return {str(each): opened(each) for each in found}


def match_around(number: int, count: int, hand_at: Callable[[int], HandRecord]) -> range:
    """The numbers of the neighbouring hands that are of the same match as one of `count` hands."""

    def goes_on(earlier: int) -> bool:
        before, after = hand_at(earlier).match, hand_at(earlier + 1).match
        return bool(before and after and before.hand + 1 == after.hand)

    first = last = number
    while first and goes_on(first - 1):
        first -= 1
    while last + 1 < count and goes_on(last):
        last += 1
    return range(first, last + 1)


def led_up_to(source: "Record | Result", number: int, agents: "AgentsLike | None" = None) -> Record:
    """A hand, after those of its match that lead up to it. The judge reads from them how the opponents play."""

    @cache
    def hand_at(at: int) -> HandRecord:
        return source.hands[at] if isinstance(source, Record) else source.record(at, agents).hands[0]

    return Record(tuple(map(hand_at, match_around(number, number + 1, hand_at))))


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
