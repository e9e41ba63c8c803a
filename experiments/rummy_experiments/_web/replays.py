"""The requests that step through a recorded hand, and that ask an agent about a moment in it."""

import io
import json
import math
from contextlib import closing
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

import rummy_agents
from rummy_agents._core.agent import Agent, AgentError, one_line
from rummy_env._base.checks import whole_number
from rummy_env._base.errors import RummyError
from rummy_env._game.game import Game
from rummy_env._game.record import HandRecord, Record
from rummy_env._game.replay import begin, steps
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_experiments._play.legal_moves import Adviser
from rummy_experiments._play.narration import Names, label
from rummy_experiments._review.labels import LABELS, scale_text
from rummy_experiments._review.review import review
from rummy_experiments._web import payloads
from rummy_experiments._web.allowed_agents import AllowedAgents
from rummy_experiments._web.games import Body, download
from rummy_experiments._web.guards import UPLOADS
from rummy_experiments._web.hand_finder import HandFilter, agent_names, find_hands
from rummy_experiments._web.open_games import OpenGames, title
from rummy_experiments._web.payloads import Json
from rummy_experiments._web.replay_store import Hands, ReplayStore

_MAX_TITLE = 100


class Asked(Body):
    step: int
    agent: str


def _after(hand: HandRecord, step: int) -> Game:
    return next(islice(steps(begin(hand), hand), whole_number("step", step, 0, len(hand.actions)), None))


def _opinion(agent: Agent, view: View, samples: int) -> Json:
    """The agent's move, and its own values if it has any. A compiled agent without them plays each move out."""
    agent._check(view.rules)
    try:
        with closing(agent.bind(view.rules, view.seat, seed=0)) as player:
            values = player.values(view) if player.has_values else {}
            chosen = player.act(view)
        chosen = Action(chosen) if isinstance(chosen, str) else view._setup.family.action(view, int(chosen))
    except Exception as error:
        raise AgentError(f"agent {agent.name!r} raised {one_line(error)}") from error
    finite = sorted((move for move in values if math.isfinite(values[move])), key=lambda move: -values[move])
    rows: list[Json] = [{"action": move, "points": values[move]} for move in finite]
    played_out = not rows and agent._compiled(view.rules) is not None
    if played_out:
        rows = Adviser(agent, samples).advice(view)
    return {
        "choice": payloads.move(chosen, view),
        "played_out": played_out,
        "values": [row | payloads.move(row["action"], view) for row in rows],
    }


def routes(replay_store: ReplayStore, games: OpenGames, allowed_agents: AllowedAgents, samples: int) -> APIRouter:
    router = APIRouter(prefix=UPLOADS)

    def source(id: str) -> Hands:
        if id not in games:
            return replay_store[id]
        with games.held(id) as session:
            return Hands.of(id, title(session), session.record())

    def store_upload(name: str, content: bytes) -> str:
        return replay_store.upload(name, Record._from_file(io.BytesIO(content), name))

    @router.post("")
    async def upload(request: Request, name: str = "upload") -> Json:
        return {"id": await run_in_threadpool(store_upload, name[:_MAX_TITLE], await request.body())}

    @router.get("/{id}/hands")
    def find(id: str, wanted: Annotated[HandFilter, Query()]) -> Json:
        return find_hands(source(id).seats(), wanted)

    @router.get("/{id}/{number}")
    def look(id: str, number: int, step: int = 0, seat: int = 0, face_up: bool = False) -> Json:
        hands = source(id)
        hand = hands[number]
        game = _after(hand, step)
        names = Names(agent_names(hand))
        shown = payloads.scene(game.view(seat), names, in_replay=True)
        for other, place in enumerate(shown["seats"] if face_up else ()):
            place["hand"] = payloads.sorted_hand(game.view(other))
        coming = Action(hand.actions[step]) if step < len(hand.actions) else None
        return shown | {
            "id": hands.id,
            "agents": agent_names(hand),
            "title": hands.title,
            "hands": hands.count(),
            "steps": len(hand.actions),
            "coming": coming and {"action": coming, "label": label(coming, game.view())},
            "showdown": payloads.showdown(game, names),
        }

    @router.get("/{id}/{number}/agents")
    def agents(id: str, number: int) -> list[dict[str, str]]:
        return allowed_agents.offered(begin(source(id)[number]).rules)

    @router.post("/{id}/{number}/values")
    def values(id: str, number: int, asked: Asked) -> Json:
        game = _after(source(id)[number], asked.step)
        if game.is_over:
            raise RummyError("the hand is over")
        return _opinion(allowed_agents[asked.agent], game.view(), samples)

    @router.get("/{id}/{number}/beliefs")
    def beliefs(id: str, number: int, step: int = 0, seat: int = 0) -> list[dict[str, float]]:
        return list(rummy_agents.beliefs(_after(source(id)[number], step).view(seat)))

    @router.get("/{id}/{number}/review")
    def reviewed(id: str, number: int) -> Json:
        hand = source(id)[number]
        found = review(Record((hand,)), progress=False)
        tables = {"players": found.players, "errors": found.moves[found.moves["label"] != LABELS[0]]}
        rows = {name: json.loads(table.to_json(orient="records")) for name, table in tables.items()}
        return rows | {"names": list(Names(agent_names(hand))), "scale": scale_text(begin(hand).rules)}

    @router.get("/{id}/{number}/record")
    def record(id: str, number: int) -> Response:
        return download(Record((source(id)[number],)), f"hand-{number}")

    return router
