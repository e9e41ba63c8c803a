"""The requests that deal and play a game."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict, Field

from rummy_agents._core.spec import typed_value
from rummy_env._base.errors import IllegalAction
from rummy_env._game.game import Game
from rummy_env._game.record import Record
from rummy_env._rules.cards import parse_cards
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Meld
from rummy_env.render._rules_text import rules_text
from rummy_experiments._play.families import presenter_of
from rummy_experiments._play.legal_moves import Adviser
from rummy_experiments._play.narration import is_news
from rummy_experiments._play.score_explanation import score_sheet
from rummy_experiments._play.session import Session
from rummy_experiments._simulation.planning.rule_flags import chosen_rules
from rummy_experiments._web import payloads
from rummy_experiments._web.allowed_agents import AllowedAgents
from rummy_experiments._web.open_games import OpenGames
from rummy_experiments._web.payloads import Json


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
        "score_sheet": [{"name": name, "points": points} for name, points in score_sheet(session.game)],
        "seed": str(session.game.seed) if session.is_over else None,  # during play it would give every card away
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
        """Each meld that the cards could be, why it could not go down yet with those set aside, and if it may wait."""
        with games.held(id) as session:
            view = session.view
        if not view.rules.spec.has_table or view.mover != view.seat:
            raise IllegalAction("melds go on the table only in your own turn, in a game that has one")
        from rummy_experiments._play.contract_melds import why_not_toward
        from rummy_experiments._play.manual_melds import meld_action, readings, refusal

        def reading(meld: Meld) -> Json:
            action, opened = meld_action([*selection.aside, meld]), presenter_of(view.rules).has_opened(view)
            misfit = why_not_toward(view.rules, view.contract, action.melds) if view.contract and not opened else None
            reason = misfit or refusal(view, action)
            return {"cards": meld, "action": action, "refusal": reason, "can_wait": not opened and not misfit}

        return [reading(meld) for meld in readings(view.rules, parse_cards(selection.cards))]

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
