"""The requests that step through a recorded hand, and that ask the judge or an agent about a moment in it."""

import io
from collections.abc import Sequence
from contextlib import closing
from typing import Annotated

from fastapi import APIRouter, Body, Query, Response

import rummy_agents
from rummy_agents._core.agent import Agent, Player
from rummy_agents._core.referee import timed
from rummy_agents._core.seating import blaming
from rummy_env._base.errors import RummyError, unknown
from rummy_env._game.record import HIDDEN
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_experiments._family.narration import Names
from rummy_experiments._play.judge import Judge
from rummy_experiments._play.sources import led_up_to, read_hands, size_of
from rummy_experiments._review.judging import Decision, verdict_on
from rummy_experiments._web import payloads
from rummy_experiments._web.allowed_agents import AllowedAgents
from rummy_experiments._web.games import OpenGames, download
from rummy_experiments._web.guards import UPLOADS
from rummy_experiments._web.match_review import match_review, with_labels
from rummy_experiments._web.payloads import Json
from rummy_experiments._web.replay_store import HandFilter, Hands, ReplayStore, agent_names, find_hands

_MAX_TITLE = 100


def _asked(player: Player, view: View) -> Action:
    answer = player.act(view)
    return Action(answer) if isinstance(answer, str) else view._setup.family.action(view, int(answer))


def _coming(action: str, view: View, known_seats: Sequence[int]) -> Json:
    """A hidden seat's move is told as it was recorded, as more words would rest on the stand-ins."""
    if view.seat in known_seats:
        return payloads.move(Action(action), view)
    text = action.removesuffix(HIDDEN).strip()
    return {"action": action, "label": text[0].upper() + text[1:]}


def _opinion(agent: Agent, view: View, judge: Judge) -> Json:
    """The agent's move among the judge's values. A user's agent that has values of its own gives those."""
    with closing(timed(agent, None).bind(view.rules, view.seat, seed=0)) as player:
        is_own = player.has_values and agent.version is None
        values = payloads.values(Judge(timed(agent, None)) if is_own else judge, view)
        chosen = blaming(agent, view.seat, _asked, player, view)
    return {"choice": payloads.move(chosen, view), "is_own": is_own, "values": values}


def routes(replay_store: ReplayStore, games: OpenGames, allowed_agents: AllowedAgents, judge: Judge) -> APIRouter:
    router = APIRouter(prefix=UPLOADS)

    def source(id: str) -> Hands:
        if id not in games:
            return replay_store[id]
        with games.held(id) as session:
            record = session.record()
            return Hands(session.title, lambda: record)

    def view_at(id: str, number: int, step: int, seat: int | None = None) -> View:
        """A seat's view, by default the mover's. One whose cards are hidden has none."""
        record = (hands := source(id))[number]
        if (game := led_up_to(hands.source, number, hands.agents).replay(moves=step)).is_over and seat is None:
            raise RummyError("the hand is over")
        if (view := game.view(seat)).seat not in record.hands[0].known_seats:
            raise RummyError("that player's cards are hidden")
        return view

    @router.post("")
    def upload(content: Annotated[bytes, Body()] = b"", name: str = "upload") -> Json:
        title = name[:_MAX_TITLE]
        return {"id": replay_store.upload(title, read_hands(io.BytesIO(content), title))}

    @router.get("/{id}/hands")
    def find(id: str, wanted: Annotated[HandFilter, Query()]) -> Json:
        return find_hands(source(id).seats, wanted)

    @router.get("/{id}/{number}")
    def look(id: str, number: int, step: int = 0, seat: int = 0, face_up: bool = False) -> Json:
        hands = source(id)
        [hand], game = hands[number].hands, hands[number].replay(moves=step)
        seat = hand.known_seats[0] if seat in {*range(game.rules.players)} - {*hand.known_seats} else seat
        shown = payloads.scene(game, seat, Names(agent_names(hand)), in_replay=True)
        for other in hand.known_seats if face_up else ():
            shown["seats"][other]["hand"] = payloads.sorted_hand(game.view(other))
        coming = hand.actions[step] if step < len(hand.actions) else None
        return shown | {
            "agents": agent_names(hand),
            "known_seats": hand.known_seats,
            "title": hands.title,
            "hands": size_of(hands.source),
            "steps": len(hand.actions),
            "coming": coming and _coming(coming, game.view(), hand.known_seats),
        }

    @router.get("/{id}/{number}/agents")
    def agents(id: str, number: int) -> list[dict[str, str]]:
        return allowed_agents.offered(source(id)[number].replay().rules)

    @router.get("/{id}/{number}/values")
    def values(id: str, number: int, step: int, agent: str | None = None) -> Json:
        view = view_at(id, number, step)
        return _opinion(allowed_agents[agent], view, judge) if agent else {"values": payloads.values(judge, view)}

    @router.get("/{id}/{number}/verdict")
    def verdict(id: str, number: int, step: int, action: str) -> Json:
        """On a move that could have been made."""
        ranked = judge.values(view := view_at(id, number, step))
        if action not in (by_action := {str(value.action): value for value in ranked}):
            raise RummyError(unknown("move", action, by_action))
        return with_labels(
            verdict_on(Decision(step, view, Action(action)), by_action[action], ranked[0])._asdict(), view
        )

    @router.get("/{id}/{number}/beliefs")
    def beliefs(id: str, number: int, step: int = 0, seat: int = 0) -> list[dict[str, float]]:
        return list(rummy_agents.beliefs(view_at(id, number, step, seat)))

    @router.get("/{id}/{number}/review")
    def reviewed(id: str, number: int) -> Json:
        return match_review(source(id), number, judge)

    @router.get("/{id}/{number}/record")
    def record(id: str, number: int) -> Response:
        return download(source(id)[number], f"hand-{number}")

    return router
