"""The requests that step through a recorded hand, and that ask an agent about a moment in it."""

import io
import json
import math
from contextlib import closing
from typing import Annotated

from fastapi import APIRouter, Body, Query, Response

import rummy_agents
from rummy_agents._core.agent import Agent, Player
from rummy_agents._core.referee import timed
from rummy_agents._core.seating import blaming
from rummy_env._base.errors import RummyError
from rummy_env._game.record import Record
from rummy_env._game.replay import begin, steps
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_experiments._family.narration import Names
from rummy_experiments._family.presenter import presenter_of
from rummy_experiments._play.advice import Adviser
from rummy_experiments._play.sources import size_of
from rummy_experiments._review.judging import LABELS, scale_text
from rummy_experiments._review.review import review
from rummy_experiments._web import payloads
from rummy_experiments._web.allowed_agents import AllowedAgents
from rummy_experiments._web.games import OpenGames, download
from rummy_experiments._web.guards import UPLOADS
from rummy_experiments._web.payloads import Json
from rummy_experiments._web.replay_store import HandFilter, Hands, ReplayStore, agent_names, find_hands

_MAX_TITLE = 100


def _asked(player: Player, view: View) -> Action:
    answer = player.act(view)
    return Action(answer) if isinstance(answer, str) else view._setup.family.action(view, int(answer))


def _opinion(agent: Agent, view: View, samples: int) -> Json:
    """The agent's move, and its own values if it has any. A compiled agent without them plays each move out."""
    with closing(timed(agent, None).bind(view.rules, view.seat, seed=0)) as player:
        values = blaming(agent, view.seat, player.values, view) if player.has_values else {}
        chosen = blaming(agent, view.seat, _asked, player, view)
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
            record = session.record()
            return Hands(session.title, lambda: record)

    @router.post("")
    def upload(content: Annotated[bytes, Body()] = b"", name: str = "upload") -> Json:
        title = name[:_MAX_TITLE]
        return {"id": replay_store.upload(title, Record._from_file(io.BytesIO(content), title))}

    @router.get("/{id}/hands")
    def find(id: str, wanted: Annotated[HandFilter, Query()]) -> Json:
        return find_hands(source(id).seats, wanted)

    @router.get("/{id}/{number}")
    def look(id: str, number: int, step: int = 0, seat: int = 0, face_up: bool = False) -> Json:
        hands = source(id)
        [hand], game = hands[number].hands, hands[number].replay(moves=step)
        shown = payloads.scene(game, seat, Names(agent_names(hand)), in_replay=True)
        for other, place in enumerate(shown["seats"] if face_up else ()):
            place["hand"] = payloads.sorted_hand(game.view(other))
        coming = Action(hand.actions[step]) if step < len(hand.actions) else None
        return shown | {
            "agents": agent_names(hand),
            "title": hands.title,
            "hands": size_of(hands.source),
            "steps": len(hand.actions),
            "coming": coming and payloads.move(coming, game.view()),
        }

    @router.get("/{id}/{number}/agents")
    def agents(id: str, number: int) -> list[dict[str, str]]:
        return allowed_agents.offered(source(id)[number].replay().rules)

    @router.get("/{id}/{number}/values")
    def values(id: str, number: int, step: int, agent: str) -> Json:
        game = source(id)[number].replay(moves=step)
        if game.is_over:
            raise RummyError("the hand is over")
        return _opinion(allowed_agents[agent], game.view(), samples)

    @router.get("/{id}/{number}/beliefs")
    def beliefs(id: str, number: int, step: int = 0, seat: int = 0) -> list[dict[str, float]]:
        return list(rummy_agents.beliefs(source(id)[number].replay(moves=step).view(seat)))

    @router.get("/{id}/{number}/review")
    def reviewed(id: str, number: int) -> Json:
        record = source(id)[number]
        [hand], found = record.hands, review(record, progress=False)
        views = [game.view(game.seat or 0) for game in steps(begin(hand), hand)]
        label = presenter_of(views[0].rules).label
        errors = [
            row | {name: label(Action(row[name]), views[row["move"]]) for name in ("action", "best")}
            for row in found.moves[found.moves["label"] != LABELS[0]].to_dict("records")
        ]
        players, scale = json.loads(found.players.to_json(orient="records")), scale_text(views[0].rules)
        return {"players": players, "errors": errors, "names": Names(agent_names(hand)), "scale": scale}

    @router.get("/{id}/{number}/record")
    def record(id: str, number: int) -> Response:
        return download(source(id)[number], f"hand-{number}")

    return router
