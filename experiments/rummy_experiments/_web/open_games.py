"""The games that the server holds."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import HTTPException

from rummy_experiments._family.narration import by_name
from rummy_experiments._play.session import Session
from rummy_experiments._web.payloads import Json

MAX_OPEN_GAMES = 100
_NOT_OPEN = 404, "that game is not open: it was closed, or the server was restarted"


class OpenGames(dict[str, Session]):
    """At the limit, the oldest finished game makes room. One that is still being played is never dropped.

    The lock on the list is never held while waiting for a game, so a slow agent holds up only its own table.
    """

    _lock = threading.RLock()

    def add(self, session: Session) -> str:
        with self._lock:
            finished = [id for id, game in self.items() if game.is_over]
            if finished and len(self) >= MAX_OPEN_GAMES:
                self.close(finished[0])
            if len(self) < MAX_OPEN_GAMES:
                self[id := secrets.token_hex(8)] = session
                return id
        session.close()
        raise HTTPException(429, f"{MAX_OPEN_GAMES} games are open, which is the limit: close one first")

    @contextmanager
    def held(self, id: str, moment: int | None = None) -> Iterator[Session]:
        """A game, which no other request touches meanwhile. With `moment`, it must still be as the page last saw it."""
        if not (session := self.get(id)):
            raise HTTPException(*_NOT_OPEN)
        with session.lock:
            if id not in self:  # it was closed during the wait
                raise HTTPException(*_NOT_OPEN)
            if moment not in (None, session.moment):
                raise HTTPException(409, "the game has moved on since the page last saw it")
            yield session

    def close(self, id: str) -> None:
        """Drop a game at once. Its agents are released in the background, after any move that is under way."""
        with self._lock:
            if not (session := self.pop(id, None)):
                raise HTTPException(*_NOT_OPEN)
        threading.Thread(target=session.close, daemon=False).start()

    def listing(self) -> list[Json]:
        """Newest first."""
        return [
            {
                "id": id,
                "title": session.title,
                "over": session.is_over,
                "score": by_name(session.names, session.game.totals),
                "hand": len(session.game._hands),
                "changed_at": session.changed_at,
            }
            for id, session in reversed(self.copy().items())
        ]
