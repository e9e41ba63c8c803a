"""The driver for tables with a Python bot, which is owed one game at a time: its globals and its prints need that."""

from collections.abc import Callable
from contextlib import ExitStack

import numpy as np

from rummy_agents._core.agent import Agent
from rummy_agents._core.driver import NO_ID, Driver, for_deal
from rummy_agents._core.faults import AgentError
from rummy_agents._core.play_loop import ILLEGAL_MOVE, play_hand
from rummy_agents._core.seating import Seat, named_record
from rummy_agents._core.usage import Usage
from rummy_env._game.game import ActionLike, Game
from rummy_env._game.view import View
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import MAX_PLAYERS, NOBODY, allows
from rummy_env._kernel.play import show, step
from rummy_env._rules.actions import Action

_REFUSED, _POLICY_AT_FAULT = -2, -3
_SEATS = np.arange(MAX_PLAYERS)


@kernel
def _go_on(states: np.ndarray, handles: np.ndarray, last: np.ndarray, action: int, views: np.ndarray) -> int:
    """In the row that `last` names: make a move if one is given, let the policies reply, and show the next mover.

    Returns:
        That seat, NOBODY at the end of the hand, or which of the moves was illegal.
    """
    state = states[last[0]]
    if action != NO_ID:
        if not allows(state.live_view, action):
            return _REFUSED
        step(state, action)
    stopped, last[1] = play_hand(state, handles[last[0]], _SEATS)
    if stopped == ILLEGAL_MOVE:
        return _POLICY_AT_FAULT
    if state.live_view.mover != NOBODY:
        show(state, state.live_view.mover, views[0])
    return state.live_view.mover


def _replayed(game: Game, hands: list[View]) -> Game:
    for view in hands:
        game._deals_on = view is not hands[-1]
        for event in view.history:
            game.play(event.action)
    return game


class SerialDriver(Driver):
    """Plays each row to its end in turn, with one call of the kernel for each answer from Python.

    Any illegal move stops it. An AgentError has the record so far.
    """

    def _player(self, agent: Agent, row: int, seat: int) -> None:  # type: ignore[override]
        """Nobody sits down until the row is played."""

    def play(self, row: int, on_hand: Callable[[np.ndarray], object], at_start: Callable[[], Game]) -> dict[int, Usage]:
        """Play a row's game, and return what the moves cost of each seat that is not compiled.

        Args:
            on_hand: is called at the end of each hand, with the row in an array.
            at_start: makes the game as it was dealt, from which a record is made.
        """
        rules, rows, seating = self._setup.rules, np.array([row]), self.seatings[row].tolist()
        seats, finished = dict[int, Seat](), list[View]()
        with ExitStack() as stack:
            try:
                for number, agent in enumerate(seating):
                    if not self.policies[agent]:
                        player = for_deal(self._agents[agent], number, rules, self.states[row], self._processes)
                        seats[number] = self._players[row, number] = self._new_seat(player, row, number)
                        stack.callback(seats[number].close)
                while True:
                    self._play_hand(row, seats)
                    on_hand(rows)
                    if self._setup.match:
                        finished.append(self._view(row))
                    if len(self.deal_on(rows)):
                        return {number: seat.usage for number, seat in seats.items()}
            except AgentError as failure:
                hands = {view.hand_number: view for view in (*finished, self._view(row))}
                game = _replayed(at_start(), list(hands.values()))
                failure.record = named_record(game, [self._agents[agent] for agent in seating])
                raise
            finally:
                self._players[row] = None

    def _view(self, row: int) -> View:
        return View._of(self._setup, self.states[row : row + 1], 0)

    def _play_hand(self, row: int, seats: dict[int, Seat]) -> None:
        setup, states, handles, last = self._setup, self.states, self._handles, self._last
        ids, last[0], action, asked = setup.family.ids, row, NO_ID, NOBODY
        answer: ActionLike = action
        while True:
            records = View._room(setup)
            try:
                mover = _go_on(states, handles, last, action, records)
                if mover == _POLICY_AT_FAULT:
                    raise self._illegal()
            except Exception as error:
                raise self._blamed(error) from error
            if mover == NOBODY:
                return
            if mover == _REFUSED:
                action = NO_ID
            else:
                answer, asked = seats[mover].ask(View(setup, records)), mover
                action = ids.get(answer, NO_ID) if type(answer) in (str, Action) else NO_ID
            if action == NO_ID:
                seats[asked].play(answer)
