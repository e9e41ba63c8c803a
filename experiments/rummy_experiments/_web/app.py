"""The server, put together."""

import mimetypes
from collections.abc import Collection, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from rummy_env._base.errors import RummyError, first_problem
from rummy_env._rules.game_file import is_game_file
from rummy_env._rules.options import may_be_unset, option_schemas
from rummy_experiments._play.judge import Judge
from rummy_experiments._web import games, replays
from rummy_experiments._web.allowed_agents import AllowedAgents
from rummy_experiments._web.games import OpenGames
from rummy_experiments._web.guards import guard
from rummy_experiments._web.offered_games import OfferedGames
from rummy_experiments._web.payloads import Json
from rummy_experiments._web.replay_store import ReplayStore

mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, and a browser then refuses the modules


def table_app(agents: Iterable[str], paths: Collection[Path], judge: Judge, host: str) -> FastAPI:
    allowed_agents, open_games = AllowedAgents(agents), OpenGames()
    game_files = [path for path in paths if is_game_file(str(path))]
    offered_games = OfferedGames(game_files)
    replay_store = ReplayStore([path for path in paths if path not in game_files], list(allowed_agents.own.values()))

    app = FastAPI(openapi_url=None)  # FastAPI's own pages load scripts from the internet
    app.middleware("http")(partial(guard, host))

    @app.exception_handler(RummyError)
    @app.exception_handler(RequestValidationError)
    def refuse(request: Request, error: Any) -> Response:
        return JSONResponse({"detail": str(error) if isinstance(error, RummyError) else first_problem(error)}, 400)

    @app.get("/api/lobby")
    def lobby() -> Json:
        held = {"open": open_games.listing(), "replays": replay_store.listing(), "empty": replay_store.empty}
        return {"games": offered_games.listing, "options": option_schemas(), **held}

    @app.post("/api/choices")
    def choices(asked: games.ChosenRules) -> Json:
        """What else can be chosen for a game."""
        played = asked.made(offered_games)
        options = {
            name: value for name, value in played.options.items() if name not in ("base", "players", "contracts")
        }
        return {
            "agents": allowed_agents.offered(played),
            "options": options,
            "optional": [name for name in options if may_be_unset(played, name)],
            "contracts": [str(contract) for contract in played.contracts],
        }

    app.include_router(games.routes(open_games, offered_games, allowed_agents, judge))
    app.include_router(replays.routes(replay_store, open_games, allowed_agents, judge))
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app
