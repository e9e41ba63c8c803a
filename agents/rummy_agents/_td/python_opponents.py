"""The learner's opponents that are not compiled, for whom the compiled loop pauses."""

from collections.abc import Sequence

import numpy as np

from rummy_agents._core.agent import Agent, AgentError, Player, agents_key, one_line
from rummy_env._game.game import Game
from rummy_env._game.setup import Setup
from rummy_env._kernel.rng import branch


class PythonOpponents:
    """They are seated afresh for each game."""

    def __init__(self, setup: Setup, pool: Sequence[Agent], state: np.ndarray, session: np.void) -> None:
        self._setup, self._pool, self._state, self._session = setup, pool, state, session
        self._players: dict[int, Player] = {}
        self._game_number = -1

    def move(self) -> None:
        if self._game_number != self._session["games"]:
            self.leave()
            self._game_number = int(self._session["games"])
        game = Game._around(self._setup, self._state)
        game._deals_on = False
        view = game.view()
        if view.seat not in self._players:
            agent = self._pool[self._session["opponents"][view.seat]]
            key = branch(branch(game.seed, self._game_number), view.seat)
            self._players[view.seat] = agent._seat(game.rules, view.seat, agents_key(key))
        game.play(self._players[view.seat].act(view))

    def blame(self, error: Exception) -> Exception:
        seat = self._state[0]["live_view"]["mover"]
        member = self._session["opponents"][seat]
        if seat == self._session["seat"] or member >= len(self._pool) or not self._session["games"]:
            return error
        name = self._pool[member].name
        return AgentError(f"agent {name!r} failed in training: {one_line(error)}", name)

    def leave(self) -> None:
        while self._players:
            self._players.popitem()[1].close()
