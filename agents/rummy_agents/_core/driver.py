"""The driver, which plays games on until a seat needs an answer from outside.

Simulations, environments, datasets, training and the table all play through it. A *row* is one of its games.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import Any, Self

import numpy as np

from rummy_agents._core.agent import Agent, agents_key
from rummy_agents._core.batch_agent import BatchAgent, Tickets
from rummy_agents._core.faults import AgentError
from rummy_agents._core.function_pointers import POLICY_HANDLE, decide, refresh, stream_key
from rummy_agents._core.play_loop import CALLER, ILLEGAL_MOVE, make_move, play_hand
from rummy_agents._core.process import Processes
from rummy_agents._core.seating import Seat, blamed, blaming, illegal_move, named_record
from rummy_agents._core.usage import Usage
from rummy_env._base.errors import IllegalAction
from rummy_env._game.game import ActionLike, Game
from rummy_env._game.setup import Setup
from rummy_env._kernel import entry
from rummy_env._kernel.compiler.intrinsics import borrowed
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import NOBODY
from rummy_env._kernel.play import next_hand, start
from rummy_env._rules.options import Rules

NO_ID = -1  # among the actions made: the agent answered in Python, and the log has its move


@kernel
def _refresh(states: np.ndarray, rows: np.ndarray, handles: np.ndarray, keys: np.ndarray) -> None:
    for row in rows:
        state = states[row]
        for seat in range(handles.shape[1]):
            refresh(handles[row, seat], stream_key(keys[row], state.match, state.deal_number, seat))


@kernel
def _link_policies(rows: np.ndarray, seatings: np.ndarray, templates: np.ndarray, handles: np.ndarray) -> None:
    for row in rows:
        for seat in range(handles.shape[1]):
            handle, template = handles[row, seat], templates[seatings[row, seat]]
            handle.code, handle.params, handle.memory_size = template[0], template[1], template[2]


@kernel
def _over(states: np.ndarray, rows: np.ndarray) -> np.ndarray:
    found, count = np.empty(len(rows), np.int64), 0
    for row in rows:
        found[count] = row
        count += states[row].live_view.mover == NOBODY
    return found[:count]


@kernel
def _start(states: np.ndarray, deals: np.ndarray) -> None:
    for row in range(len(states)):
        start(states[row], deals[row, 0], deals[row, 1])


@kernel
def _deal_on(states: np.ndarray, rows: np.ndarray) -> None:
    for row in rows:
        next_hand(states[row])


@kernel
def _advance(states: np.ndarray, rows: np.ndarray, handles: np.ndarray, last: np.ndarray) -> bool:
    """Let the compiled policies play in each row, and say whether all their moves were legal.

    `last` gets the row in play, so that it can be read if a policy raises, and then any illegal action.
    """
    seats, handles = np.arange(handles.shape[1]), borrowed(handles)
    for row in rows:
        last[0] = row
        stopped, last[1] = play_hand(states[row], handles[row], seats)
        if stopped == ILLEGAL_MOVE:
            return False
    return True


@kernel
def _move(states: np.ndarray, rows: np.ndarray, handles: np.ndarray, actions: np.ndarray, last: np.ndarray) -> bool:
    """Make one move in each row: the mover's policy's, which is noted in `actions`, or else the one that is there."""
    for at, row in enumerate(rows):
        view = states[row].live_view
        last[0], handle = row, handles[row, view.mover]
        if handle.code:
            actions[at] = decide(handle, view)
        last[1] = actions[at]
        if not make_move(states[row], actions[at]):
            return False
    return True


def _stream(key: int, state: np.void, seat: int) -> int:
    return stream_key(key, state["match"], state["deal_number"], seat)


def for_deal(agent: Agent, seat: int, rules: Rules, state: np.void, processes: Processes) -> Agent:
    deal = int(state["seed"]), int(state["match"]), int(state["deal_number"])
    return blaming(agent, seat, agent._for_deal, rules, deal, processes)


def plays_side_by_side(agents: Sequence[Agent], rules: Rules) -> bool:
    """Whether every agent answers for many games at once. Others are best played a game at a time."""
    return all(not agent._moves_singly and (agent._is_batched or agent._compiled(rules)) for agent in agents)


class Driver:
    """Agents seated at kernel states. Compiled ones move in the kernel, networks in batches, and others one by one.

    A game goes the same way whichever of these its agents are, and whatever other games are beside it.

    Args:
        key: the root of the agents' random streams.
        processes: where users' bots keep their processes, if those should outlast the driver.

    Attributes:
        seatings: for each row and seat, an index into `agents`, or CALLER.
        keys: each row's `key`.
        policies: each agent's compiled code, into which the handles point; or None.

    Raises:
        AgentError: if an agent raises, moves illegally or runs out of time.
    """

    def __init__(
        self, setup: Setup, states: np.ndarray, agents: Sequence[Agent], key: int, processes: Processes | None = None
    ) -> None:
        self._setup, self._agents = setup, agents
        self._processes, self._owns_processes = processes or Processes(), processes is None
        self.seatings, self.keys = np.full((len(states), setup.rules.players), CALLER), np.full(len(states), key)
        self._handles = np.zeros(self.seatings.shape, POLICY_HANDLE)
        self._last = np.zeros(2, np.int64)
        self.attach(states)

    @classmethod
    def dealt(cls, setup: Setup, seed: int, deals: np.ndarray, agents: Sequence[Agent], processes: Processes) -> Self:
        """A driver of new games, yet to be seated. Each of `deals` is the number of a match and of its first deal."""
        _start(states := setup.states(len(deals), seed), deals)
        return cls(setup, states, agents, agents_key(seed), processes)

    def attach(self, states: np.ndarray) -> None:
        """Play on in these states. A driver that has been unpickled needs this, since addresses cannot be pickled."""
        self.states, self._movers, rules = states, states["live_view"]["mover"], self._setup.rules
        self._handles = self._handles.astype(POLICY_HANDLE)
        self.policies = [None if agent._moves_singly else agent._compiled(rules) for agent in self._agents]
        self._templates = np.zeros((len(self._agents) + 1, 3), np.int64)  # the last, with no code, is CALLER's
        for number, policy in enumerate(self.policies):
            if policy:
                self._templates[number] = policy.code, policy.params.ctypes.data, policy.memory.itemsize
        size = -(-self._templates[:, 2].max() // 64) * 64  # so that each seat's memory is aligned
        self._memories = np.zeros((self.seatings.size, size), np.uint8)
        self._handles.reshape(-1)["memory"] = self._memories.ctypes.data + size * np.arange(self.seatings.size)
        self._players = np.full(self.seatings.shape, None)  # a Seat or a BatchAgent, for agents that are not compiled
        self._has_seats, self._tickets = False, Tickets(self.seatings.shape)
        self._link(np.arange(len(states)))

    def __getstate__(self) -> dict[str, Any]:
        rebuilt = ("states", "_movers", "policies", "_memories", "_players", "_tickets")
        return {name: value for name, value in vars(self).items() if name not in rebuilt}

    def _game(self, row: int) -> Game:
        """A `Game` over a row's state. The driver, and not this game, deals each next hand."""
        game = Game._around(self._setup, self.states[row : row + 1])
        game._deals_on = False
        return game

    def _link(self, rows: np.ndarray) -> None:
        """Give each seat in these rows its policy or its player."""
        if any(self.policies):
            _link_policies(rows, self.seatings, self._templates, self._handles)
        for number, agent in enumerate(self._agents):
            if not self.policies[number]:
                places, seats = np.nonzero(self.seatings[rows] == number)
                if isinstance(agent, BatchAgent) and not agent._moves_singly:
                    self._players[rows[places], seats] = agent
                    continue
                for row, seat in zip(rows[places].tolist(), seats.tolist(), strict=True):
                    self._players[row, seat] = self._player(agent, row, seat)

    def _player(self, agent: Agent, row: int, seat: int) -> Seat | BatchAgent:
        agent = for_deal(agent, seat, self._setup.rules, self.states[row], self._processes)
        if not agent._moves_singly and (batched := agent._batched(self._setup.rules)):
            return batched
        return self._new_seat(agent, row, seat)

    def _new_seat(self, agent: Agent, row: int, seat: int) -> Seat:
        self._has_seats = True
        return Seat(self._game(row), seat, agent, _stream(self.keys[row], self.states[row], seat))

    def _seats(self, rows: np.ndarray) -> list[tuple[int, Seat]]:
        """The players in these rows that move one by one, each with its row."""
        if not self._has_seats:
            return []
        players = zip(rows.tolist(), self._players[rows].tolist(), strict=True)
        return [(row, player) for row, seated in players for player in seated if type(player) is Seat]

    def _unseat(self, rows: np.ndarray) -> None:
        for _, seat in self._seats(rows):
            seat.close()
        self._players[rows] = None

    def seat(self, rows: np.ndarray, seatings: np.ndarray) -> None:
        """Seat fresh players at games that have just been dealt."""
        if not all(self.policies):
            self._unseat(rows)
            self._tickets.are_new[rows] = True
        self.seatings[rows] = seatings
        self._link(rows)
        if any(self.policies):
            _refresh(self.states, rows, self._handles, self.keys)

    def advance(self, rows: np.ndarray) -> np.ndarray:
        """Play until, in each of these rows, CALLER is to move or the hand is over. Returns the latter rows."""
        waiting = rows
        while len(waiting):
            if any(self.policies):
                try:
                    if not _advance(self.states, waiting, self._handles, self._last):
                        raise self._illegal()
                except Exception as error:  # as `_blaming` would, which takes too long for each step
                    raise self._blamed(error) from error
            if all(self.policies):
                break
            waiting = waiting[self._movers[waiting] != NOBODY]
            waiting = waiting[self.seatings[waiting, self._movers[waiting]] != CALLER]
            self.move(waiting)
        return _over(self.states, rows)

    def move(self, rows: np.ndarray) -> np.ndarray:
        """Make one move in each of these rows, in which an agent must be to move, and return the action ids."""
        actions, by_id = np.full(len(rows), NO_ID), np.ones(len(rows), np.bool_)
        if not all(self.policies):
            self._ask(rows, actions, by_id)
        if by_id.any():
            with self._blaming():
                if not _move(self.states, rows[by_id], self._handles, made := actions[by_id], self._last):
                    raise self._illegal()
            actions[by_id] = made
        return actions

    def _ask(self, rows: np.ndarray, actions: np.ndarray, by_id: np.ndarray) -> None:
        """Write the networks' answers in `actions`. A `Seat` makes its own move, and its row is struck from `by_id`."""
        players = self._players[rows, self._movers[rows]]
        for at, player in enumerate(players.tolist() if self._has_seats else ()):
            if type(player) is Seat:
                by_id[at] = False
                player.move()
        for network in filter(None, dict.fromkeys(players[by_id].tolist())):
            asked = players == network
            self._last[0] = rows[asked][0]
            with self._blaming():
                actions[asked] = network._actions(self._setup, self.states, rows[asked], self.keys, self._tickets)

    def deal_on(self, ended: np.ndarray) -> np.ndarray:
        """Tell the players how their hands ended, deal on in each match, and return the rows whose game is over."""
        for _, seat in self._seats(ended):
            seat.end()
        if not self._setup.match:
            return ended
        is_over = self.states["live_view"]["match_over"][ended] != 0
        _deal_on(self.states, going_on := ended[~is_over])
        _refresh(self.states, going_on, self._handles, self.keys)
        for row, seat in self._seats(going_on):
            seat.new_hand(_stream(self.keys[row], self.states[row], seat.number))
        return ended[is_over]

    def _illegal(self) -> Exception:
        row, action = self._last.tolist()
        game, reason = self._game(row).copy(), f"there is no action {action}"
        try:
            game.copy().play(action)
        except IllegalAction as refusal:
            reason = str(refusal)
        return illegal_move(action, reason, game.view())

    @contextmanager
    def _blaming(self) -> Iterator[None]:
        """For moves made in many rows at once: blame the agent that is to move in the row that `_last` names."""
        try:
            yield
        except (Exception, SystemExit) as error:
            raise self._blamed(error) from error

    def _blamed(self, error: BaseException) -> AgentError:
        seat = int(self._movers[self._last[0]])
        return blamed(self._agents[self.seatings[self._last[0], seat]].name, seat, error)

    def close(self) -> None:
        self._unseat(np.arange(len(self.states)))
        self._tickets = Tickets(self.seatings.shape)
        if self._owns_processes:
            self._processes.close()


class GameDriver:
    """The driver for one `Game`. Every agent moves through that, so an AgentError has the record so far.

    Args:
        seated: the agent in each seat, or None where the caller moves.
        key, processes: as for `Driver`.
    """

    def __init__(
        self, game: Game, seated: Sequence[Agent | None], key: int, processes: Processes | None = None
    ) -> None:
        self._game, self._seated, self._key, game._deals_on = game, seated, key, False
        self._seats: dict[int, Seat] = {}
        with ExitStack() as stack:
            self._recording(self._seat, processes or stack.enter_context(closing(Processes())), stack)
            self.close = stack.pop_all().close

    def _seat(self, processes: Processes, stack: ExitStack) -> None:
        game, state = self._game, self._game._state[0]
        for number, agent in enumerate(self._seated):
            if agent:
                agent = for_deal(agent, number, game.rules, state, processes)
                self._seats[number] = Seat(game, number, agent, _stream(self._key, state, number))
                stack.callback(self._seats[number].close)

    def _recording(self, function: Callable[..., Any], *args: Any) -> Any:
        try:
            return function(*args)
        except AgentError as failure:
            failure.record = named_record(self._game, self._seated)
            raise

    @property
    def usage(self) -> list[Usage]:
        """What each seat's moves have cost."""
        return [self._seats[seat].usage if agent else Usage() for seat, agent in enumerate(self._seated)]

    def step(self) -> ActionLike:
        """Let the agent whose move it is make it, and return what was played."""
        return self._recording(self._seats[self._game._live["mover"]].move)

    def end_hand(self) -> None:
        """If the hand is over, tell the agents how it ended."""
        for seat in self._seats.values() if self._game.is_over else ():
            self._recording(seat.end)

    def next_hand(self) -> None:
        """As `end_hand`, and then deal the match's next hand, if it has one."""
        game = self._game
        self.end_hand()
        if game.is_over and not game._live["match_over"]:
            entry.next_hand(game._state)
            game._note_deal()
            for number, seat in self._seats.items():
                self._recording(seat.new_hand, _stream(self._key, game._state[0], number))


def play_out(game: Game, seated: Sequence[Agent], key: int, processes: Processes | None = None) -> list[Usage]:
    """Play a game to its end, and return what each seat's moves cost."""
    with closing(GameDriver(game, seated, key, processes)) as driver:
        while not game.is_over:
            driver.step()
            driver.next_hand()
    return driver.usage
