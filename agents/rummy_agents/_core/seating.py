"""Agents of any kind playing a game through the Python API, and the error that blames one for a fault."""

from collections.abc import Sequence
from contextlib import ExitStack, closing

import numpy as np

from rummy_agents._core.agent import Agent, AgentError, Fault, IllegalMove, one_line
from rummy_agents._core.function_pointers import stream_key
from rummy_env._base.errors import IllegalAction
from rummy_env._game.game import Game
from rummy_env._game.record import Record
from rummy_env._game.setup import Setup

PERSON = "person"  # in a record, the name of a seat that no agent played


def named_record(game: Game, seated: Sequence[Agent | None]) -> Record:
    names = {"agents": tuple(agent.name if agent else PERSON for agent in seated)}
    return Record(tuple(hand.model_copy(update=names) for hand in game.record().hands))


def blamed(name: str, seat: int, error: BaseException) -> AgentError:
    """The error to raise for what an agent did in play, with the facts as its fields."""
    fault = error if isinstance(error, Fault) else Fault(f"raised {one_line(error)}")
    failure = AgentError(f"agent {name!r} in seat {seat} {fault}", name)
    failure.seat, failure.fault, failure.kind, failure.__cause__ = seat, str(fault), fault.kind, error
    return failure


def window(setup: Setup, state: np.ndarray) -> Game:
    """A game through which Python agents move in a state that a compiled loop also plays, and deals on."""
    game = Game._around(setup, state)
    game._deals_on = False
    return game


class Seat:
    """One agent's player in one seat of a game, with the random stream `key`. It raises what `blamed` makes."""

    def __init__(self, game: Game, number: int, agent: Agent, key: int) -> None:
        self._game, self._number, self._agent = game, number, agent
        try:
            self._player = agent._seat(game.rules, number, key)
        except (Exception, SystemExit) as error:
            raise blamed(agent.name, number, error) from error
        self.new_hand, self.close = self._player._new_hand, self._player.close

    def move(self) -> None:
        try:
            action = self._player.act(self._game.view(self._number))
            try:
                self._game.play(action)
            except IllegalAction as error:
                raise IllegalMove(f"moved illegally: {error}") from error
        except (Exception, SystemExit) as error:
            raise blamed(self._agent.name, self._number, error) from error


class Seats:
    """Agents seated at a game, with the random streams that compiled loops would give. A seat of None is left free.

    Raises:
        AgentError: if an agent raises or moves illegally, with the record so far.
    """

    def __init__(self, game: Game, seated: Sequence[Agent | None], key: int) -> None:
        self._game, self._seated, self._key = game, seated, key
        self._seats: dict[int, Seat] = {}
        self._hands = len(game._hands)
        with ExitStack() as stack:
            try:
                for number, agent in enumerate(seated):
                    if agent:
                        self._seats[number] = Seat(game, number, agent, self._stream(number))
                        stack.callback(self._seats[number].close)
            except AgentError as failure:
                failure.record = named_record(game, seated)
                raise
            self.close = stack.pop_all().close

    def move(self, mover: int) -> None:
        """Let the agent whose move it is make it."""
        if len(self._game._hands) > self._hands:
            self._hands = len(self._game._hands)
            for number, seat in self._seats.items():
                seat.new_hand(self._stream(number))
        try:
            self._seats[mover].move()
        except AgentError as failure:
            failure.record = named_record(self._game, self._seated)
            raise

    def _stream(self, seat: int) -> int:
        state = self._game._state[0]
        return stream_key(self._key, state["match"], state["deal_number"], seat)


def play_out(game: Game, seated: Sequence[Agent], key: int) -> None:
    """Play a game to its end. Raises what `Seats` does."""
    with closing(Seats(game, seated, key)) as seats:
        while (mover := game.seat) is not None:
            seats.move(mover)
