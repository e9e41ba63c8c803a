"""The games that the server holds, and the requests that deal and play them."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, Field

from rummy_agents._core.referee import timed
from rummy_agents._core.spec import typed_value
from rummy_env._base.errors import IllegalAction
from rummy_env._game.game import Game
from rummy_env._game.record import Record
from rummy_env._rules.cards import parse_cards
from rummy_env._rules.limits import MAX_HELD_MELDING
from rummy_env._rules.options import Rules
from rummy_env.render._rules_text import rules_text
from rummy_experiments._family.narration import by_name
from rummy_experiments._family.presenter import needs_card, presenter_of
from rummy_experiments._play.judge import Judge
from rummy_experiments._play.score_explanation import score_sheet
from rummy_experiments._play.session import Session
from rummy_experiments._simulation.planning.rule_flags import typed_rules
from rummy_experiments._web import payloads
from rummy_experiments._web.allowed_agents import AllowedAgents
from rummy_experiments._web.offered_games import OfferedGames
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


class ChosenRules(BaseModel, extra="forbid"):
    game: str
    players: int | None = None
    rules: list[str] = []  # each as key=value

    def made(self, offered_games: OfferedGames) -> Rules:
        return offered_games.made(self.game, typed_rules(self.rules, self.players))


class NewGame(ChosenRules):
    opponents: Annotated[list[str], Field(max_length=5)]
    match: bool = False
    contract: int | None = None
    seed: int | str | None = None  # as text too, since a number in JavaScript holds only 53 bits


class Selection(BaseModel, extra="forbid"):
    cards: Annotated[list[str], Field(max_length=MAX_HELD_MELDING)]
    aside: Annotated[list[list[str]], Field(max_length=MAX_HELD_MELDING // 3)] = []  # melds that wait for these


def download(record: Record, name: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}.jsonl"}
    return Response(str(record), media_type="application/x-ndjson", headers=headers)


def _shown(session: Session) -> Json:
    """The scene, with the question that is put to the person and its answers."""
    view, presenter = session.view, presenter_of(session.game.rules)
    moves, kinds = presenter.legal_moves(view), presenter.move_kinds(view.rules)
    return payloads.scene(session.game, session.seat, session.names) | {
        "question": presenter.question(view, session.names) if moves else None,
        "moves": [payloads.move(action, view) for action in moves],
        "move_kinds": {kind: asdict(presenter.kinds[kind]) | {"needs_card": needs_card(kind)} for kind in kinds},
        "fresh": session.picked_up,
        "owed": view.details.get("must_meld") if moves else None,
        "moment": session.moment,
        "over": session.is_over,
        "failure": session.failure and str(session.failure),
        "scores": session.game.hand_scores,
        "score_sheet": [{"name": name, "points": points} for name, points in score_sheet(session.game)],
        "seed": str(session.game.seed) if session.is_over else None,  # during play it would give every card away
    }


def routes(games: OpenGames, offered_games: OfferedGames, allowed_agents: AllowedAgents, judge: Judge) -> APIRouter:
    router = APIRouter(prefix="/api/games")
    router.delete("/{id}")(games.close)

    @router.post("")
    def deal(asked: NewGame) -> Json:
        seed = typed_value(asked.seed) if isinstance(asked.seed, str) else asked.seed
        rules, opponents = asked.made(offered_games), [timed(allowed_agents[name], None) for name in asked.opponents]
        session = Session(Game(rules, seed=seed, match=asked.match, contract=asked.contract), opponents)
        return {"id": games.add(session)}

    @router.get("/{id}")
    def look(id: str) -> Json:
        with games.held(id) as session:
            return _shown(session)

    @router.post("/{id}/move")
    def play(id: str, action: str, moment: int | None = None) -> Json:
        with games.held(id, moment) as session:
            session.play(action)
            return _shown(session)

    @router.post("/{id}/agent-move")
    def let_agent_move(id: str, moment: int | None = None) -> Json:
        """The page asks for each move in turn, and so sets the pace."""
        with games.held(id, moment) as session:
            session.let_agent_move()
            kinds = presenter_of(session.game.rules).kinds
            while session.agent_to_move and not kinds[session.view.history[-1].action.kind].is_news:
                session.let_agent_move()
            return _shown(session)

    @router.post("/{id}/next-hand")
    def deal_next(id: str, moment: int | None = None) -> Json:
        with games.held(id, moment) as session:
            session.deal_next()
            return _shown(session)

    @router.post("/{id}/melds")
    def melds(id: str, selection: Selection) -> list[Json]:
        with games.held(id) as session:
            view = session.view
        if view.mover != view.seat:
            raise IllegalAction("it is not your move")
        return presenter_of(view.rules).meld_choices(view, tuple(parse_cards(selection.cards)), selection.aside)

    @router.post("/{id}/hint")
    def hint(id: str) -> list[Json]:
        with games.held(id) as session:
            view = session.view
        return payloads.values(judge, view)

    @router.get("/{id}/rules")
    def rules(id: str) -> str:
        with games.held(id) as session:
            return rules_text(session.game.rules)

    @router.get("/{id}/record")
    def record(id: str) -> Response:
        with games.held(id) as session:
            return download(session.record(), session.game.rules.name)

    return router
