"""The games that the server holds."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from rummy_experiments._play.narration import by_name, listed
from rummy_experiments._play.session import Session
from rummy_experiments._web.guards import Refusal
from rummy_experiments._web.payloads import Json

MAX_OPEN_GAMES = 100


def title(session: Session) -> str:
    others = (name for seat, name in enumerate(session.names) if seat != session.seat)
    return f"{session.game.rules.name} against {listed(others)}"


def _not_open() -> Refusal:
    return Refusal(404, "that game is not open: it was closed, or the server was restarted")


@dataclass(frozen=True)
class _OpenGame:
    session: Session
    lock: threading.Lock = field(default_factory=threading.Lock)  # held for as long as an agent thinks

    def close(self) -> None:
        with self.lock:
            self.session.close()


class OpenGames:
    """At the limit, the oldest finished game makes room. One that is still being played is never dropped.

    The lock on the list is never held while waiting for a game, so a slow agent holds up only its own table.
    """

    def __init__(self) -> None:
        self._games: dict[str, _OpenGame] = {}
        self._lock = threading.RLock()

    def __contains__(self, id: str) -> bool:
        return id in self._games

    def add(self, session: Session) -> str:
        with self._lock:
            finished = [id for id, game in self._games.items() if game.session.is_over]
            if finished and len(self._games) >= MAX_OPEN_GAMES:
                self.close(finished[0])
            if len(self._games) < MAX_OPEN_GAMES:
                self._games[id := secrets.token_hex(8)] = _OpenGame(session)
                return id
        session.close()
        raise Refusal(429, f"{MAX_OPEN_GAMES} games are open, which is the limit: close one first")

    @contextmanager
    def held(self, id: str, moment: int | None = None) -> Iterator[Session]:
        """A game, which no other request touches meanwhile."""
        if not (game := self._games.get(id)):
            raise _not_open()
        with game.lock:
            if id not in self._games:  # it was closed during the wait
                raise _not_open()
            if moment not in (None, game.session.moment):
                raise Refusal(409, "the game has moved on since the page last saw it")
            yield game.session

    def close(self, id: str) -> None:
        """Drop a game at once. Its agents are released in the background, after any move that is under way."""
        with self._lock:
            if not (game := self._games.pop(id, None)):
                raise _not_open()
        threading.Thread(target=game.close, daemon=False).start()

    def close_all(self) -> None:
        for id in list(self._games):
            self.close(id)

    def listing(self) -> list[Json]:
        """Newest first."""
        with self._lock:
            sessions = {id: game.session for id, game in reversed(self._games.items())}
        return [
            {
                "id": id,
                "title": title(session),
                "over": session.is_over,
                "score": by_name(session.names, session.game.totals),
                "hand": session.hand_number + 1,
                "changed_at": session.changed_at,
            }
            for id, session in sessions.items()
        ]
