"""Playing a game with any kind of agent through the Python API, and reporting an agent's fault."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from time import perf_counter
from typing import Any

import numpy as np

from rummy_agents._core.agent import Agent, AgentError, Fault, IllegalMove, NoMove, Usage, one_line
from rummy_agents._core.function_pointers import stream_key
from rummy_env._base.errors import IllegalAction, quoted
from rummy_env._game.game import Game
from rummy_env._game.record import Record
from rummy_env._game.setup import Setup
from rummy_env._game.view import View
from rummy_env._kernel.rng import branch

PERSON = "person"  # in a record, the name of a seat that no agent played
RETRIES = 3  # under on_illegal="retry", before a random move is played


def named_record(game: Game, seated: Sequence[Agent | None]) -> Record:
    names = {"agents": tuple(agent.name if agent else PERSON for agent in seated)}
    return Record(tuple(hand.model_copy(update=names) for hand in game.record().hands))


def blamed(name: str, seat: int, error: BaseException) -> AgentError:
    """The error to raise for what an agent did in play, with the facts as its fields."""
    fault = error if isinstance(error, Fault) else Fault(f"raised {one_line(error)}")
    failure = AgentError(f"agent {name!r} in seat {seat} {fault}", name)
    failure.seat, failure.fault, failure.kind, failure.__cause__ = seat, str(fault), fault.kind, error
    return failure


def illegal_move(answer: Any, reason: object, view: View) -> IllegalMove:
    legal = ", ".join(view.legal_actions())
    if isinstance(answer, NoMove):
        return IllegalMove(f"moved illegally: {reason}. The legal moves were: {legal}")
    answer = answer.item() if isinstance(answer, np.generic) else answer
    return IllegalMove(f"moved illegally: {reason}. It answered {quoted(answer)}, and the legal moves were: {legal}")


def window(setup: Setup, state: np.ndarray) -> Game:
    """A `Game` over a state that a compiled loop shares. The loop, and not this game, deals each next hand."""
    game = Game._around(setup, state)
    game._deals_on = False
    return game


class Seat:
    """One agent's player in one seat of a game, with the random stream `key`. It raises what `blamed` makes."""

    def __init__(self, game: Game, number: int, agent: Agent, key: int) -> None:
        self._game, self._number, self._agent, self._key = game, number, agent, key
        self.usage = Usage()
        self._player = self._blaming(agent._seat, game.rules, number, key)
        self.close = self._player.close

    def _blaming(self, function: Callable[..., Any], *args: Any) -> Any:
        try:
            return function(*args)
        except (Exception, SystemExit) as error:
            raise blamed(self._agent.name, self._number, error) from error

    def new_hand(self, key: int) -> None:
        self._key = key
        self._blaming(self._player._new_hand, key)

    def move(self) -> None:
        self._blaming(self._move)

    def _move(self) -> None:
        """Ask for a move and play it, settling an illegal one as the agent's `_on_illegal` says."""
        game, player, usage, on_illegal = self._game, self._player, self.usage, self._agent._on_illegal
        seconds, retries = 0.0, RETRIES if on_illegal == "retry" else 0
        is_choice = on_illegal != "stop" and int(game._live["legal_count"]) > 1
        while True:
            start = perf_counter()
            action = player._act_in(game, self._number)
            seconds += perf_counter() - start
            usage.prompt_tokens, usage.completion_tokens = player._tokens
            try:
                if isinstance(action, NoMove):
                    raise IllegalAction(action)
                game.play(action)
                break
            except IllegalAction as error:
                usage.illegal += 1
                view = game.view(self._number)
                if on_illegal == "stop":
                    raise illegal_move(action, error, view) from error
                if not retries:
                    legal = view.legal_actions()
                    game.play(legal[branch(self._key, usage.moves) % len(legal)])
                    usage.random_moves += is_choice
                    break
                retries -= 1
                player._refused(str(error))
        usage.moves += 1
        usage.choices += is_choice
        usage.seconds += seconds
        usage.worst_seconds = max(usage.worst_seconds, seconds)

    def end(self, hand: int = -1) -> None:
        """Tell the player how one of the game's hands ended."""
        if self._player._hears_end:
            if not self._game._deals_on and self._game.is_over:  # a compiled loop may have made the last move
                self._game._note_outcome()
            played = self._game._hands[hand]
            self._blaming(self._player._end, played.outcome, self._number, played.last_view)


class Seats:
    """Agents seated at a game, with the random streams that compiled loops would give. A seat of None is left free.

    Raises:
        AgentError: if an agent raises or moves illegally, with the record so far.
    """

    def __init__(self, game: Game, seated: Sequence[Agent | None], key: int) -> None:
        self._game, self._seated, self._key = game, seated, key
        self._seats: dict[int, Seat] = {}
        self._hands = len(game._hands)
        self._ended = len(game.outcomes)  # the hands whose ending has been told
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

    @property
    def usage(self) -> list[Usage]:
        return [self._seats[seat].usage if agent else Usage() for seat, agent in enumerate(self._seated)]

    def move(self, mover: int | None) -> None:
        """Let the agent whose move it is make it, and tell every agent if a hand has ended.

        Call it with None after a move from a free seat.
        """
        hands = self._game._hands
        try:
            if mover is not None:
                if len(hands) > self._hands:
                    self._hands = len(hands)
                    for number, seat in self._seats.items():
                        seat.new_hand(self._stream(number))
                self._seats[mover].move()
            if self._ended < len(hands) and hands[self._ended].outcome:
                self._ended += 1
                for seat in self._seats.values():
                    seat.end(self._ended - 1)
        except AgentError as failure:
            failure.record = named_record(self._game, self._seated)
            raise

    def _stream(self, seat: int) -> int:
        state = self._game._state[0]
        return stream_key(self._key, state["match"], state["deal_number"], seat)


def play_out(game: Game, seated: Sequence[Agent], key: int) -> list[Usage]:
    """Play a game to its end, and return what each seat's moves cost. Raises what `Seats` does."""
    with closing(Seats(game, seated, key)) as seats:
        while (mover := game.seat) is not None:
            seats.move(mover)
    return seats.usage
