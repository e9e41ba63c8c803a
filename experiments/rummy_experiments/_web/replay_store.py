"""What there is to replay: records and result folders from the command line, and uploads."""

import secrets
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path

from rummy_env._base.checks import whole_number
from rummy_env._game.record import HandRecord, Record
from rummy_env._game.replay import replayed
from rummy_experiments._play.narration import listed
from rummy_experiments._simulation.folder import tables_in
from rummy_experiments._simulation.result import Result, stored_result, stored_schedule
from rummy_experiments._web.allowed_agents import AllowedAgents
from rummy_experiments._web.guards import Refusal

MAX_UPLOADS = 10


@dataclass(frozen=True)
class Hands:
    """Hands by number. Each is fetched only when asked for."""

    title: str
    count: Callable[[], int]
    fetch: Callable[[int], HandRecord]

    @classmethod
    def of(cls, title: str, record: Record) -> "Hands":
        return cls(title, record.__len__, record.hands.__getitem__)

    @lru_cache(maxsize=8)  # noqa: B019
    def __getitem__(self, number: int) -> HandRecord:
        """A hand whose every action and score have been checked."""
        [(hand, _)] = replayed(Record((self.fetch(whole_number("hand", number, 0, self.count() - 1)),)))
        return hand


def _in_folder(folder: Path, allowed_agents: AllowedAgents) -> Iterator[Hands]:
    for table in tables_in(folder):
        yield _of_table(table, Path(folder.resolve().name, table.relative_to(folder)), allowed_agents)


def _of_table(folder: Path, name: Path, allowed_agents: AllowedAgents) -> Hands:
    schedule = stored_schedule(folder)
    result: Callable[[], Result] = cache(partial(stored_result, schedule, folder, whole=False))

    def fetch(number: int) -> HandRecord:
        return result().record(number, allowed_agents.of_run(schedule.agents)).hands[0]

    title = f"{name}: {schedule.game}, {listed(entrant.name for entrant in schedule.agents)}"
    return Hands(title, lambda: int(result().endings.sum()), fetch)


class ReplayStore:
    """What the command line named keeps its number for good. Of the uploads, only the newest are kept."""

    def __init__(self, paths: Iterable[Path], allowed_agents: AllowedAgents) -> None:
        found = [
            hands
            for path in paths
            for hands in (
                _in_folder(path, allowed_agents) if path.is_dir() else [Hands.of(path.name, Record.load(path))]
            )
        ]
        self._named = {str(number): hands for number, hands in enumerate(found)}
        self._uploads: dict[str, Hands] = {}
        self._lock = threading.Lock()

    def __getitem__(self, id: str) -> Hands:
        if hands := self._named.get(id) or self._uploads.get(id):
            return hands
        raise Refusal(404, "that record is not here: it was dropped, or the server was restarted")

    def add(self, hands: Hands) -> str:
        id = secrets.token_hex(8)
        with self._lock:
            self._uploads = dict([*self._uploads.items(), (id, hands)][-MAX_UPLOADS:])
        return id

    def listing(self) -> list[dict[str, str]]:
        return [{"id": id, "title": hands.title} for id, hands in (self._named | self._uploads).items()]
