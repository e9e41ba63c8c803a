"""One person's game against agents, a move at a time."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence

from rummy_agents._core.agent import Agent, AgentError, agents_key
from rummy_agents._core.driver import GameDriver
from rummy_agents._core.seating import PERSON, named_record
from rummy_env._base.errors import IllegalAction, RecordError, RummyError
from rummy_env._game.game import Game
from rummy_env._game.record import Record
from rummy_env._game.view import View
from rummy_experiments._family.narration import Names, listed
from rummy_experiments._play.parse_move import parse_move


class Session:
    """A game that waits between the hands of a match. One opponent fills all the other seats."""

    seat = 0  # the person's

    def __init__(self, game: Game, opponents: Sequence[Agent]) -> None:
        others = game.rules.players - 1
        if len(opponents) not in (1, others):
            raise RummyError(f"a table of {others + 1} needs 1 opponent or {others}, not {len(opponents)}")
        for agent in opponents:
            agent._check(game.rules)
        self.game = game
        self._seated = seated = [None, *(opponents[place % len(opponents)] for place in range(others))]
        self.names = Names([agent.name if agent else PERSON for agent in seated])
        self.title = f"{game.rules.name} against {listed(self.names[1:])}"
        self.lock = threading.Lock()  # for a server to hold, as long as an agent thinks
        self.moment = 0  # counts every change
        self.changed_at = time.time()
        self.failure: AgentError | None = None  # which ends the game
        self._held = self.view.hand  # by the person, before their latest move
        self._driver = GameDriver(game, seated, agents_key(game.seed))

    @property
    def view(self) -> View:
        return self.game.view(self.seat)

    @property
    def picked_up(self) -> list[str]:
        """The card that the person drew in this turn, or those that they have been given since their latest move."""
        view = self.view
        return [view.drawn] if view.drawn else list((Counter(view.hand) - Counter(self._held)).elements())

    @property
    def agent_to_move(self) -> bool:
        return self.game.seat not in (None, self.seat) and not self.failure

    @property
    def is_over(self) -> bool:
        """Whether there is no hand to come."""
        return bool(self.failure or self.game._live["match_over"])

    def play(self, typed: str) -> None:
        """Make the person's move, given in any of the ways that `parse_move` reads."""
        if (view := self.view).mover != self.seat:
            raise IllegalAction("the hand is over" if view.mover is None else "it is not your move")
        self.game.play(parse_move(typed, view))
        self._held = view.hand
        self._drive(self._driver.end_hand)

    def let_agent_move(self) -> None:
        if not self.agent_to_move:
            raise RummyError("no agent is to move")
        self._drive(self._driver.step, self._driver.end_hand)

    def _drive(self, *steps: Callable[[], None]) -> None:
        try:
            for step in steps:
                step()
        except AgentError as failure:
            self.failure = failure
        self.moment, self.changed_at = self.moment + 1, time.time()

    def deal_next(self) -> None:
        if self.is_over or not self.game.is_over:
            raise RummyError("the game is over" if self.is_over else "this hand is not over yet")
        self._drive(self._driver.next_hand)
        self._held = self.view.hand

    def record(self) -> Record:
        """The hands so far. One that is still in play is left out, as its record would show every card."""
        hands = named_record(self.game, self._seated).hands[: len(self.game.outcomes) + bool(self.failure)]
        if not hands:
            raise RecordError("no hand has been finished yet")
        return Record(hands)

    def close(self) -> None:
        with self.lock:
            self._driver.close()
