"""Seating one agent at a game, timing it, and blaming it for its faults."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any

import numpy as np

from rummy_agents._core.agent import Agent
from rummy_agents._core.faults import AgentError, Fault, IllegalMove, NoMove, one_line
from rummy_agents._core.usage import Usage
from rummy_env._base.errors import IllegalAction, quoted
from rummy_env._game.game import ActionLike, Game
from rummy_env._game.record import Record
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


def blaming(agent: Agent, seat: int, function: Callable[..., Any], *args: Any) -> Any:
    """What a function returns. Whatever goes wrong in it is the fault of the agent in that seat."""
    try:
        return function(*args)
    except (Exception, SystemExit) as error:
        raise blamed(agent.name, seat, error) from error


def _play(game: Game, action: ActionLike) -> None:
    if isinstance(action, NoMove):
        raise IllegalAction(action)
    game.play(action)


class Seat:
    """One agent's player in one seat of a game, with the random stream `key`. It raises what `blamed` makes."""

    def __init__(self, game: Game, number: int, agent: Agent, key: int) -> None:
        self._game, self.number, self._agent, self._key = game, number, agent, key
        self.usage, self._was_told = Usage(), False
        self._player = blaming(agent, number, agent._seat, game.rules, number, key)
        self.close = self._player.close

    def new_hand(self, key: int) -> None:
        self._key, self._was_told = key, False
        blaming(self._agent, self.number, self._player._new_hand, key)

    def move(self) -> ActionLike:
        """Make its move, and return what was played."""
        return blaming(self._agent, self.number, self._move)

    def _move(self) -> ActionLike:
        """Ask for a move and play it, settling an illegal one as the agent's `_on_illegal` says."""
        game, player, usage, on_illegal = self._game, self._player, self.usage, self._agent._on_illegal
        seconds, retries = 0.0, RETRIES if on_illegal == "retry" else 0
        is_choice = on_illegal != "stop" and int(game._live["legal_count"]) > 1
        while True:
            start = perf_counter()
            action = player._act_in(game, self.number)
            seconds += perf_counter() - start
            usage.prompt_tokens, usage.completion_tokens = player._tokens
            try:
                _play(game, action)
                break
            except IllegalAction as error:
                usage.illegal += 1
                view = game.view(self.number)
                if on_illegal == "stop":
                    raise illegal_move(action, error, view) from error
                if not retries:
                    legal = view.legal_actions()
                    game.play(action := legal[branch(self._key, usage.moves) % len(legal)])
                    usage.random_moves += is_choice
                    break
                retries -= 1
                player._refused(str(error))
        usage.add_move(seconds)
        usage.choices += is_choice
        return action

    def ask(self, view: View) -> ActionLike:
        """Its answer, which the caller must play. This is for speed, where any illegal move stops the game."""
        usage, start = self.usage, perf_counter()
        try:
            action = self._player.act(view)
        except (Exception, SystemExit) as error:
            raise blamed(self._agent.name, self.number, error) from error
        usage.add_move(perf_counter() - start)
        return action

    def play(self, action: ActionLike) -> None:
        """Play what `ask` returned."""
        blaming(self._agent, self.number, self._play, action)

    def _play(self, action: ActionLike) -> None:
        try:
            _play(self._game, action)
        except IllegalAction as error:
            raise illegal_move(action, error, self._game.view(self.number)) from error

    def end(self) -> None:
        """Tell the player, once, how the hand that is over ended."""
        if self._player._hears_end and not self._was_told:
            self._was_told = True
            self._game._note_outcome()  # a compiled loop may have made the last move
            played = self._game._hands[-1]
            blaming(self._agent, self.number, self._player._end, played.outcome, self.number, played.last_view)
