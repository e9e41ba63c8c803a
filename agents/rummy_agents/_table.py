"""Agents of any kind playing a game through the Python API."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from rummy_agents._agent import Agent, AgentError, Fault, Player, one_line
from rummy_agents._slots import stream_key
from rummy_env._errors import IllegalAction
from rummy_env._game import Game
from rummy_env._record import Record


def named_record(game: Game, seated: Sequence[Agent]) -> Record:
    names = {"agents": tuple(agent.name for agent in seated)}
    return Record(tuple(hand.model_copy(update=names) for hand in game.record().hands))


def play_out(game: Game, seated: Sequence[Agent], key: int) -> None:
    """Play a game to its end, with the random streams that compiled drivers would give.

    Raises:
        AgentError: if an agent raises or moves illegally, with its name, its `seat` and the record so far.
    """

    @contextmanager
    def blaming(seat: int) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            fault = error if isinstance(error, Fault) else f"raised {one_line(error)}"
            name = seated[seat].name
            failure = AgentError(f"agent {name!r} in seat {seat} {fault}", name, named_record(game, seated))
            failure.seat = seat
            raise failure from error

    def stream(seat: int) -> int:
        return stream_key(key, game._state[0]["match"], game._state[0]["deal_number"], seat)

    with ExitStack() as stack:
        players: list[Player] = []
        for seat, agent in enumerate(seated):
            with blaming(seat):
                players.append(agent._seat(game.rules, seat, stream(seat)))
            stack.callback(players[-1].close)
        hands = len(game._hands)
        while (mover := game.seat) is not None:
            if len(game._hands) > hands:
                hands += 1
                for seat, player in enumerate(players):
                    player._new_hand(stream(seat))
            with blaming(mover):
                action = players[mover].act(game.view(mover))
                try:
                    game.play(action)
                except IllegalAction as error:
                    raise Fault(f"moved illegally: {error}") from error
