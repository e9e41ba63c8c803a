"""Many games of compiled and batched agents played side by side, so that a network is asked for many moves at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from rummy_agents._core.agent import Agent, IllegalMove, agents_key
from rummy_agents._core.batch_agent import BatchAgent
from rummy_agents._core.function_pointers import POLICY_HANDLE, CompiledPolicy, PolicyHandles, decide
from rummy_agents._core.play_loop import make_move
from rummy_agents._core.seating import blamed
from rummy_agents._envs.loop import play_on, refresh_handles
from rummy_env._game.setup import Setup
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import NOBODY
from rummy_env._kernel.play import start
from rummy_env._rules.options import Rules
from rummy_env.envs._encode import drive


@kernel
def _start(states: np.ndarray, deals: np.ndarray) -> None:
    for row in range(len(states)):
        start(states[row], deals[row, 0], deals[row, 1])


@kernel
def _move(states: np.ndarray, rows: np.ndarray, handles: np.ndarray, actions: np.ndarray, last: np.ndarray) -> bool:
    """Make one compiled agent's next move in each row, and note it in `actions`. It reports a fault as `play_on` does.

    `handles[row, seat]` is the agent's policy.
    """
    for at, row in enumerate(rows):
        view = states[row].live_view
        last[0] = row
        actions[at] = last[1] = decide(handles[row, view.mover], view)
        if not make_move(states[row], actions[at]):
            return False
    return True


def plays_in_lockstep(agents: Sequence[Agent], rules: Rules) -> bool:
    return all(isinstance(agent, BatchAgent) or agent._compiled(rules) for agent in agents)


class Lockstep:
    """Games that go just as each would alone through `Seats`, with the same deals and random streams.

    If an agent raises or moves illegally, the error has no record. To get one, play the game `faulty` again alone.

    Args:
        seatings: for each game and seat, an index into `agents`.
        deals: for each game, the number of its match and of its first deal.

    Attributes:
        rows: the games that are still in play.
    """

    def __init__(
        self, setup: Setup, seed: int, agents: Sequence[Agent], seatings: np.ndarray, deals: np.ndarray
    ) -> None:
        self._setup, self._agents, self._key = setup, agents, agents_key(seed)
        self.states, self.seatings, self.rows = setup.states(len(deals), seed), seatings, np.arange(len(deals))
        self._views = self.states["live_view"]
        self._movers = self._views["mover"]
        self._last = np.zeros(2, np.int64)  # the game in which an agent was last asked, and its answer
        self._handles = np.zeros((len(agents), *seatings.shape), POLICY_HANDLE)
        self._policies = [agent._compiled(setup.rules) for agent in agents]  # kept, since the handles point into them
        self._memories = [self._link(number, policy) for number, policy in enumerate(self._policies) if policy]
        _start(self.states, deals)
        refresh_handles(self.states, self.rows, seatings, self._handles, self._key)

    def _link(self, number: int, policy: CompiledPolicy) -> np.ndarray:
        """Give each of an agent's seats a handle, and return the memories that they point to."""
        seated = self.seatings == number
        memories = np.zeros((seated.sum(), policy.memory.itemsize), np.uint8)
        self._handles[number][seated] = PolicyHandles([policy]).handles[0]
        self._handles[number]["memory"][seated] = memories.ctypes.data + np.arange(len(memories)) * memories.shape[1]
        return memories

    @property
    def faulty(self) -> int:
        return int(self._last[0])

    def play_compiled(self) -> None:
        """Let the compiled agents move until, in every game, the hand is over or a batched agent is to move."""
        with self._blaming():
            if not play_on(self.states, self.rows, self.seatings, self._handles, self._last):
                raise self._illegal()

    def move(self) -> np.ndarray:
        """Make one move in every game that is in play, and return the action ids."""
        actions, agents = np.empty(len(self.rows), np.int64), self.seatings[self.rows, self._movers[self.rows]]
        with self._blaming():
            for number in range(len(self._agents)):
                if (asked := agents == number).any():
                    actions[asked] = self._move_for(number, self.rows[asked])
        return actions

    def _move_for(self, number: int, rows: np.ndarray) -> np.ndarray:
        agent, actions = self._agents[number], np.empty(len(rows), np.int64)
        if not isinstance(agent, BatchAgent):
            if not _move(self.states, rows, self._handles[number], actions, self._last):
                raise self._illegal()
            return actions
        try:
            actions = agent._actions(self._setup, self.states, rows, self._key)
        except (Exception, SystemExit):
            for row in rows[:, None]:  # find the game at fault, if it is any one game
                self._last[0] = row[0]
                agent._actions(self._setup, self.states, row, self._key)
            raise
        if drive.find_illegal(self.states, rows, actions, illegal := np.empty(len(rows), np.bool_)):
            self._last[:] = rows[illegal][0], actions[illegal][0]
            raise self._illegal()
        drive.step(self.states, rows, actions, np.empty(len(rows), np.int64))
        return actions

    def _illegal(self) -> IllegalMove:
        return IllegalMove(f"moved illegally, with action {self._last[1]}")

    @contextmanager
    def _blaming(self) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            seat = int(self._movers[self.faulty])
            raise blamed(self._agents[self.seatings[self.faulty, seat]].name, seat, error) from error

    def ended(self) -> np.ndarray:
        """The games whose hand is over. Read their results, and then pass them to `deal_on`."""
        return self.rows[self._movers[self.rows] == NOBODY]

    def deal_on(self, ended: np.ndarray) -> None:
        """Deal the next hand of each match that goes on, and retire the games that are over."""
        if self._setup.match:
            going_on = ended[self._views["match_over"][ended] == 0]
            drive.next_hands(self.states, going_on)
            refresh_handles(self.states, going_on, self.seatings, self._handles, self._key)
        self.rows = self.rows[self._movers[self.rows] != NOBODY]
