"""What there is to replay: records and result folders from the command line, and uploads."""

import hashlib
import json
import secrets
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path

import pandas as pd

from rummy_env._base.checks import whole_number
from rummy_env._game.record import HandRecord, Record
from rummy_env._game.replay import blaming
from rummy_experiments._play.narration import listed
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.storing.folder import ResultError, read_manifest, tables_in
from rummy_experiments._simulation.storing.migration import AgentsNeeded
from rummy_experiments._simulation.storing.stored import stored_result, stored_schedule
from rummy_experiments._web.allowed_agents import AllowedAgents
from rummy_experiments._web.guards import Refusal
from rummy_experiments._web.hand_finder import record_seats, result_seats

MAX_UPLOADS = 10


@dataclass(frozen=True)
class Hands:
    """Hands by number. Each is fetched only when asked for, and so are `seats`, the rows that the finder searches."""

    id: str
    title: str
    count: Callable[[], int]
    fetch: Callable[[int], HandRecord]
    seats: Callable[[], pd.DataFrame]

    @classmethod
    def of(cls, id: str, title: str, record: Record) -> "Hands":
        return cls(id, title, record.__len__, record.hands.__getitem__, cache(partial(record_seats, record)))

    @classmethod
    def checked(cls, id: str, title: str, record: Record) -> "Hands":
        """The hands of a user's file, which is refused unless all of it replays."""
        hands = cls.of(id, title, record)
        with blaming(title):
            hands.seats()
        return hands

    @lru_cache(maxsize=8)  # noqa: B019
    def __getitem__(self, number: int) -> HandRecord:
        """A hand whose every action and score have been checked."""
        hand = self.fetch(whole_number("hand", number, 0, self.count() - 1))
        Record((hand,)).replay()
        return hand


def _content_id(content: str) -> str:
    """An id that stays with the same hands wherever they are kept, so that a bookmark never opens others."""
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def _in_path(path: Path, allowed_agents: AllowedAgents) -> Iterator[Hands]:
    if not path.is_dir():
        record = Record.load(path)
        yield Hands.checked(_content_id(str(record)), path.name, record)
        return
    for table in tables_in(path):
        yield _of_table(table, Path(path.resolve().name, table.relative_to(path)), allowed_agents)


def _of_table(folder: Path, name: Path, allowed_agents: AllowedAgents) -> Hands:
    schedule = stored_schedule(folder)
    result: Callable[[], Result] = cache(partial(stored_result, schedule, folder, whole=False))

    def fetch(number: int) -> HandRecord:
        try:
            return result().record(number, allowed_agents.of_run(schedule.agents)).hands[0]
        except AgentsNeeded:
            advice = "to play it again, supply the run's agents with `rummy serve --agent`"
            raise ResultError(f"that hand has no stored record: {advice}") from None

    id = _content_id(json.dumps(read_manifest(folder).run, sort_keys=True))
    title = f"{name}: {schedule.game}, {listed(entrant.name for entrant in schedule.agents)}"
    return Hands(id, title, lambda: int(result().endings.sum()), fetch, cache(lambda: result_seats(result(), schedule)))


class ReplayStore:
    """What the command line named is kept for good. Of the uploads, only the newest are kept."""

    def __init__(self, paths: Iterable[Path], allowed_agents: AllowedAgents) -> None:
        self._named = [hands for path in paths for hands in _in_path(path, allowed_agents)]
        self._uploads: list[Hands] = []
        self._lock = threading.Lock()

    def __getitem__(self, id: str) -> Hands:
        by_place = {str(place): hands for place, hands in enumerate(self._named)}  # as older links name them
        if found := by_place.get(id) or next((each for each in self._named + self._uploads if each.id == id), None):
            return found
        raise Refusal(404, "that record is not here: it was dropped, or the server was restarted without it")

    def upload(self, title: str, record: Record) -> str:
        hands = Hands.checked(secrets.token_hex(8), title, record)
        with self._lock:
            self._uploads = [*self._uploads, hands][-MAX_UPLOADS:]
        return hands.id

    def listing(self) -> list[dict[str, str]]:
        return [{"id": hands.id, "title": hands.title} for hands in self._named + self._uploads]
