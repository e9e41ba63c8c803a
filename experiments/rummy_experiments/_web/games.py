"""The open games, and the requests that play them."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict, Field

from rummy_agents._core.spec import typed_value
from rummy_env._base.errors import IllegalAction
from rummy_env._game.game import Game
from rummy_env._game.record import Record
from rummy_env._rules.cards import parse_cards
from rummy_env._rules.options import Rules
from rummy_env.render._rules_text import rules_text
from rummy_experiments._play.legal_moves import Adviser
from rummy_experiments._play.narration import is_news, listed
from rummy_experiments._play.session import Session
from rummy_experiments._simulation.rule_flags import chosen_rules
from rummy_experiments._web import payloads
from rummy_experiments._web.allowed_agents import AllowedAgents
from rummy_experiments._web.guards import Refusal
from rummy_experiments._web.payloads import Json

MAX_OPEN_GAMES = 100


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class ChosenRules(Body):
    game: str
    players: int | None = None
    rules: list[str] = []  # each as key=value

    def made(self) -> Rules:
        return chosen_rules(self.game, self.players, self.rules)


class NewGame(ChosenRules):
    opponents: Annotated[list[str], Field(max_length=5)]
    match: bool = False
    contract: int | None = None
    seed: int | str | None = None  # as text too, since a number in JavaScript holds only 53 bits


class Change(Body):
    """With `moment`, a change is refused unless the game is still as the page last saw it."""

    moment: int | None = None


class Move(Change):
    action: str


class Selection(Body):
    cards: Annotated[list[str], Field(max_length=24)]
    aside: Annotated[list[list[str]], Field(max_length=8)] = []  # melds waiting to go down with these cards


class OpenGames:
    """At the limit, the oldest finished game makes room. One that is still being played is never dropped."""

    def __init__(self) -> None:
        self._games: dict[str, tuple[Session, threading.Lock]] = {}
        self._lock = threading.RLock()

    def __contains__(self, id: str) -> bool:
        return id in self._games

    def add(self, session: Session) -> str:
        with self._lock:
            if len(self._games) >= MAX_OPEN_GAMES:
                finished = next((id for id, (each, _) in self._games.items() if each.is_over), None)
                if finished is None:
                    session.close()
                    raise Refusal(429, f"{MAX_OPEN_GAMES} games are open, which is the limit: close one first")
                self.close(finished)
            self._games[id := secrets.token_hex(8)] = session, threading.Lock()
            return id

    @contextmanager
    def held(self, id: str, moment: int | None = None) -> Iterator[Session]:
        """A game, which no other request touches meanwhile."""
        try:
            session, lock = self._games[id]
        except KeyError:
            raise Refusal(404, "that game is not open: it was closed, or the server was restarted") from None
        with lock:
            if moment not in (None, session.moment):
                raise Refusal(409, "the game has moved on since the page last saw it")
            yield session

    def close(self, id: str) -> None:
        with self._lock, self.held(id) as session:
            del self._games[id]
            session.close()

    def close_all(self) -> None:
        for id in list(self._games):
            self.close(id)

    def listing(self) -> list[Json]:
        """Newest first."""
        with self._lock:
            games = [(id, session) for id, (session, _) in reversed(self._games.items())]
        return [{"id": id, "title": title(session), "over": session.is_over} for id, session in games]


def title(session: Session) -> str:
    others = (name for seat, name in enumerate(session.names) if seat != session.seat)
    return f"{session.game.rules.name} against {listed(others)}"


def download(record: Record, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}.jsonl"'}
    return Response(str(record), media_type="application/x-ndjson", headers=headers)


def _shown(id: str, session: Session) -> Json:
    view, names = session.view, session.names
    return {
        **payloads.scene(view, names),
        **payloads.choices(view, names),
        "id": id,
        "moment": session.moment,
        "over": session.is_over,
        "failure": session.failure and str(session.failure),
        "scores": session.game.hand_scores,
        "showdown": payloads.showdown(session.game, names),
    }


def routes(games: OpenGames, allowed_agents: AllowedAgents, adviser: Adviser) -> APIRouter:
    router = APIRouter(prefix="/api/games")

    @router.post("")
    def deal(asked: NewGame) -> Json:
        seed = typed_value(asked.seed) if isinstance(asked.seed, str) else asked.seed
        rules, opponents = asked.made(), [allowed_agents[name] for name in asked.opponents]
        session = Session(Game(rules, seed=seed, match=asked.match, contract=asked.contract), opponents)
        return look(games.add(session))

    @router.get("/{id}")
    def look(id: str) -> Json:
        with games.held(id) as session:
            return _shown(id, session)

    @router.delete("/{id}")
    def close(id: str) -> None:
        games.close(id)

    @router.post("/{id}/move")
    def play(id: str, move: Move) -> Json:
        with games.held(id, move.moment) as session:
            session.play(move.action)
            return _shown(id, session)

    @router.post("/{id}/agent-move")
    def let_agent_move(id: str, change: Change) -> Json:
        """The page asks for each move in turn, and so sets the pace."""
        with games.held(id, change.moment) as session:
            session.let_agent_move()
            while session.agent_to_move and not is_news((view := session.view).history[-1], view):
                session.let_agent_move()
            return _shown(id, session)

    @router.post("/{id}/next-hand")
    def deal_next(id: str, change: Change) -> Json:
        with games.held(id, change.moment) as session:
            session.deal_next()
            return _shown(id, session)

    @router.post("/{id}/melds")
    def melds(id: str, selection: Selection) -> list[Json]:
        """Each meld that the cards could be, and why it could not go down yet with those set aside."""
        with games.held(id) as session:
            view = session.view
        if view.rules.family != "melding" or view.mover != view.seat:
            raise IllegalAction("melds go on the table only in your own turn, in a game that has one")
        from rummy_experiments._play.manual_melds import meld_action, readings, refusal

        found = readings(view.rules, parse_cards(selection.cards))
        actions = [meld_action([*selection.aside, meld]) for meld in found]
        return [
            {"cards": meld, "action": action, "refusal": refusal(view, action)}
            for meld, action in zip(found, actions, strict=True)
        ]

    @router.post("/{id}/hint")
    def hint(id: str) -> list[Json]:
        with games.held(id) as session:
            view = session.view
        return [row | payloads.move(row["action"], view) for row in adviser.advice(view)]

    @router.get("/{id}/rules")
    def rules(id: str) -> str:
        with games.held(id) as session:
            return rules_text(session.game.rules)

    @router.get("/{id}/record")
    def record(id: str) -> Response:
        with games.held(id) as session:
            return download(session.record(), session.game.rules.name)

    return router
