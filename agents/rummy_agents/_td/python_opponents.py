"""The learner's opponents that are not compiled, for whom the compiled loop pauses."""

from collections.abc import Sequence

import numpy as np

from rummy_agents._core.agent import Agent, agents_key
from rummy_agents._core.play_loop import CALLER
from rummy_agents._core.seating import Seat, blamed
from rummy_env._game.game import Game
from rummy_env._game.setup import Setup
from rummy_env._kernel.layout import NOBODY
from rummy_env._kernel.rng import branch


class PythonOpponents:
    """They are seated afresh for each game."""

    def __init__(self, setup: Setup, pool: Sequence[object], state: np.ndarray, session: np.void) -> None:
        self._setup, self._pool, self._state, self._session = setup, pool, state, session
        self._seats: dict[int, Seat] = {}
        self._game_number = -1

    def move(self) -> None:
        if self._game_number != self._session["games"]:
            self.leave()
            self._game_number = int(self._session["games"])
        seat = int(self._state[0]["live_view"]["mover"])
        if seat not in self._seats:
            game, agent = Game._around(self._setup, self._state), self._agent_in(seat)
            game._deals_on = False
            assert agent is not None
            self._seats[seat] = Seat(game, seat, agent, agents_key(branch(branch(game.seed, self._game_number), seat)))
        self._seats[seat].move()

    def blame(self, error: Exception) -> Exception:
        """An error from the compiled loop, as the fault of the opponent that was to move, if one was."""
        seat = int(self._state[0]["live_view"]["mover"])
        agent = self._agent_in(seat) if self._session["games"] and seat != NOBODY else None
        return error if agent is None or getattr(error, "fault", None) else blamed(agent.name, seat, error)

    def _agent_in(self, seat: int) -> Agent | None:
        """None for the learner, and for the league's other networks."""
        index = self._session["seating"][seat]
        member = None if index == CALLER else self._pool[index // self._setup.rules.players]
        return member if isinstance(member, Agent) else None

    def leave(self) -> None:
        while self._seats:
            self._seats.popitem()[1].close()
