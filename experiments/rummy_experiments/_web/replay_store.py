"""What there is to replay: records and result folders from the command line, and uploads."""

import hashlib
import json
import secrets
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path

import pandas as pd
from fastapi import HTTPException

from rummy_agents._core.agent import Agent
from rummy_env._game.record import Record
from rummy_env._game.replay import blaming
from rummy_experiments._family.narration import listed
from rummy_experiments._play.sources import checked_hands, chosen_numbers, opened
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.storing.folder import FAILED_HAND, FORFEITED_HAND, read_manifest, tables_in
from rummy_experiments._simulation.storing.store import FolderStore
from rummy_experiments._simulation.storing.stored import stored_schedule
from rummy_experiments._web.hand_finder import record_seats, result_seats

MAX_UPLOADS = 10


@dataclass(eq=False)
class Hands:
    """A record or a table, which is opened only when it is first asked for."""

    title: str
    open: Callable[[], Record | Result]
    agents: Sequence[Agent] = ()

    @classmethod
    def checked(cls, title: str, record: Record) -> "Hands":
        """The hands of a user's file, which is refused unless all of it replays."""
        hands = cls(title, lambda: record)
        with blaming(title):
            hands.seats = record_seats(record)
        return hands

    @cached_property
    def source(self) -> Record | Result:
        return self.open()

    @cached_property
    def seats(self) -> pd.DataFrame:
        """The rows that the finder searches."""
        return record_seats(self.source) if isinstance(self.source, Record) else result_seats(self.source)

    @lru_cache(maxsize=8)  # noqa: B019
    def __getitem__(self, number: int) -> Record:
        return Record((*checked_hands(self.source, chosen_numbers(self.source, number), self.agents),))


def _content_id(content: object) -> str:
    """An id that stays with the same hands wherever they are kept, so that a bookmark never opens others."""
    return hashlib.sha256(str(content).encode()).hexdigest()[:16]


def _in_file(file: Path, title: str) -> tuple[str, Hands]:
    return _content_id(record := Record.load(file)), Hands.checked(title, record)


def _in_folder(folder: Path, agents: Sequence[Agent]) -> Iterator[tuple[str, Hands]]:
    """Each table that has hands, and each hand that an agent's fault cut short."""
    for place in dict.fromkeys([folder, *(tables := tables_in(folder))]):
        name = Path(folder.resolve().name, place.relative_to(folder))
        if place in tables and 0 in FolderStore(place):
            schedule, id = stored_schedule(place), _content_id(json.dumps(read_manifest(place).run, sort_keys=True))
            title = f"{name}: {schedule.game}, {listed(entrant.name for entrant in schedule.agents)}"
            yield id, Hands(title, partial(opened, place), agents)
        for file, what in {place / FORFEITED_HAND: "was forfeited", place / FAILED_HAND: "stopped the run"}.items():
            if file.is_file() and file.stat().st_size:
                yield _in_file(file, f"{name}: the hand that {what}")


class ReplayStore:
    """What the command line named is kept for good. Of the uploads, only the newest are kept.

    Attributes:
        empty: the names of the folders that hold no hands.
    """

    def __init__(self, paths: Iterable[Path], agents: Sequence[Agent]) -> None:
        found = {path: [*_in_folder(path, agents)] if path.is_dir() else [_in_file(path, path.name)] for path in paths}
        self._named = [entry for entries in found.values() for entry in entries]
        self._uploads: deque[tuple[str, Hands]] = deque(maxlen=MAX_UPLOADS)
        self.empty = [path.resolve().name for path, entries in found.items() if not entries]

    def __getitem__(self, id: str) -> Hands:
        if found := dict([*self._named, *self._uploads]).get(id):
            return found
        raise HTTPException(404, "that record is not here: it was dropped, or the server was restarted without it")

    def upload(self, title: str, record: Record) -> str:
        self._uploads.append((id := secrets.token_hex(8), Hands.checked(title, record)))
        return id

    def listing(self) -> list[dict[str, str]]:
        return [{"id": id, "title": hands.title} for id, hands in [*self._named, *self._uploads]]
