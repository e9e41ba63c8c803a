"""Agents of any kind playing a game through the Python API."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager

from rummy_agents._core.agent import Agent, AgentError, Fault, Player, one_line
from rummy_agents._core.function_pointers import stream_key
from rummy_env._base.errors import IllegalAction
from rummy_env._game.game import Game
from rummy_env._game.record import Record

PERSON = "person"  # in a record, the name of a seat that no agent played


def named_record(game: Game, seated: Sequence[Agent | None]) -> Record:
    names = {"agents": tuple(agent.name if agent else PERSON for agent in seated)}
    return Record(tuple(hand.model_copy(update=names) for hand in game.record().hands))


class Seats:
    """Agents seated at a game, with the random streams that compiled drivers would give. A seat of None is left free.

    Raises:
        AgentError: if an agent raises or moves illegally, with its name, its `seat` and the record so far.
    """

    def __init__(self, game: Game, seated: Sequence[Agent | None], key: int) -> None:
        self._game, self._seated, self._key = game, seated, key
        self._players: dict[int, Player] = {}
        self._hands = len(game._hands)
        with ExitStack() as stack:
            for seat, agent in enumerate(seated):
                if agent:
                    with self._blaming(seat):
                        self._players[seat] = agent._seat(game.rules, seat, self._stream(seat))
                    stack.callback(self._players[seat].close)
            self.close = stack.pop_all().close

    def move(self, mover: int) -> None:
        """Let the agent whose move it is make it."""
        game = self._game
        if len(game._hands) > self._hands:
            self._hands = len(game._hands)
            for seat, player in self._players.items():
                player._new_hand(self._stream(seat))
        with self._blaming(mover):
            action = self._players[mover].act(game.view(mover))
            try:
                game.play(action)
            except IllegalAction as error:
                raise Fault(f"moved illegally: {error}") from error

    def _stream(self, seat: int) -> int:
        state = self._game._state[0]
        return stream_key(self._key, state["match"], state["deal_number"], seat)

    @contextmanager
    def _blaming(self, seat: int) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            fault = error if isinstance(error, Fault) else f"raised {one_line(error)}"
            name = getattr(self._seated[seat], "name", PERSON)
            failure = AgentError(f"agent {name!r} in seat {seat} {fault}", name, named_record(self._game, self._seated))
            failure.seat = seat
            raise failure from error


def play_out(game: Game, seated: Sequence[Agent], key: int) -> None:
    """Play a game to its end. Raises what `Seats` does."""
    with closing(Seats(game, seated, key)) as seats:
        while (mover := game.seat) is not None:
            seats.move(mover)
