"""The learner's opponents in the single-seat environments."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np

from rummy_agents._core.agent import Agent, AgentError, agents_key
from rummy_agents._core.batch_agent import BatchAgent
from rummy_agents._core.function_pointers import POLICY_HANDLE, PolicyHandles, stream_key
from rummy_agents._core.policy import Policy
from rummy_agents._core.seating import Seat, blamed, illegal_move, window
from rummy_agents._envs.loop import LEARNER, play_on, refresh_handles
from rummy_agents._envs.sb3_models import Model
from rummy_agents._registry.make import make
from rummy_env._base.checks import is_number
from rummy_env._base.errors import quoted
from rummy_env._game.view import View
from rummy_env._kernel.layout import NOBODY
from rummy_env.envs._encode import drive
from rummy_env.envs._tables import Tables

OpponentsLike: TypeAlias = Any  # an agent or a model; a list of them; or a dict from them to weights
MAX_POOL = 256


def weighed(opponents: OpponentsLike) -> tuple[list[Any], np.ndarray]:
    """The opponents, and the chance of each."""
    if isinstance(opponents, Mapping):
        weights = list(opponents.values())
        if not all(is_number(weight) and weight >= 0 for weight in weights) or not any(weights):
            raise AgentError(f"a pool's weights must be numbers from 0 up, not all 0, and these are {quoted(weights)}")
        return list(opponents), np.divide(weights, sum(weights))
    if not isinstance(opponents, list | tuple) or (opponents and all(isinstance(it, Policy) for it in opponents)):
        return [opponents], np.ones(1)
    if not opponents:
        raise AgentError("there must be at least one opponent")
    return list(opponents), np.full(len(opponents), 1 / len(opponents))


class Opponents:
    """The other seats of every table. Compiled agents move in the kernel, networks in batches, others one by one."""

    def __init__(self, opponents: OpponentsLike, tables: Tables) -> None:
        self._tables, players = tables, tables.setup.rules.players
        sources, self._chances = weighed(opponents)
        self._sit_in_order = not isinstance(opponents, Mapping) and len(sources) == players - 1
        if len(sources) > MAX_POOL:
            raise AgentError(f"a pool is limited to {MAX_POOL} opponents, and this one has {len(sources)}")
        self._pool = [self._made(source) for source in sources]
        self._seatings = np.full((len(tables.rows), players), LEARNER)
        self._handles = np.zeros((len(sources), *self._seatings.shape), POLICY_HANDLE)
        self._last = np.zeros(2, np.int64)
        self._link()
        self.reseed()

    def _made(self, source: Any) -> Agent:
        if hasattr(source, "predict") and hasattr(source, "observation_space"):
            return BatchAgent(Model(source, self._tables.setup.rules), {})._labelled(type(source).__name__)
        agent = make(source)
        agent._check(self._tables.setup.rules)
        return agent

    def _link(self) -> None:
        """Rebuild what cannot be pickled: the addresses of compiled code, and the Python players."""
        self._handle_sets: dict[int, PolicyHandles] = {}
        self._players: dict[tuple[int, int], Seat] = {}  # by row and seat
        for number in range(len(self._pool)):
            self._fill_handles(number)

    def _fill_handles(self, number: int) -> None:
        opponent, handles = self._pool[number], self._handles[number]
        if compiled := opponent._compiled(self._tables.setup.rules):
            self._handle_sets[number] = seated = PolicyHandles([compiled] * handles.size)
            seated.handles["rng"] = handles["rng"].ravel()
            handles[...] = seated.handles.reshape(handles.shape)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_handle_sets", "_players")}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self._handles = self._handles.astype(POLICY_HANDLE)
        self._link()

    def reseed(self) -> None:
        self._key = agents_key(self._tables.seed)
        self._rng = np.random.default_rng(self._key)
        self._own_streams: dict[int, tuple[int, np.random.Generator]] = {}  # of each table that has its own seed

    def reseed_alone(self, row: int, seed: int) -> None:
        self._own_streams[row] = agents_key(seed), np.random.default_rng(agents_key(seed))

    def _by_seed(self, rows: np.ndarray) -> list[tuple[np.ndarray, int, np.random.Generator]]:
        """The rows in groups that share a seed, each with the agents' key and the generator for the pool."""
        if not self._own_streams:
            return [(rows, self._key, self._rng)]
        alone = self._tables.alone[rows]
        groups = [(np.array([row]), *self._own_streams[row]) for row in rows[alone].tolist()]
        return groups if alone.all() else [(rows[~alone], self._key, self._rng), *groups]

    def seat(self, rows: np.ndarray, learners: np.ndarray) -> None:
        """Choose the opponents for episodes that have just begun."""
        players = self._seatings.shape[1]
        if self._sit_in_order:
            chosen = np.arange(players - 1)
        else:
            draws = np.empty((len(self._seatings), players - 1))
            for group, _, rng in self._by_seed(rows):
                draws[group] = rng.random((len(group), players - 1))
            chosen = self._chances.cumsum()[:-1].searchsorted(draws[rows], "right")
        self._seatings[rows, learners] = LEARNER
        self._seatings[rows[:, None], (learners[:, None] + np.arange(1, players)) % players] = chosen
        for place in self._seated_players(rows):
            self._players.pop(place).close()
        self.new_hands(rows)

    def new_hands(self, rows: np.ndarray) -> None:
        for group, key, _ in self._by_seed(rows):
            refresh_handles(self._tables.states, group, self._seatings, self._handles, key)
        for place in self._seated_players(rows):
            self._players[place].new_hand(self._stream(*place))

    def end_hands(self, rows: np.ndarray) -> None:
        """Tell the Python players in these rows how their hands ended."""
        for place in self._seated_players(rows):
            self._players[place].end()

    def _seated_players(self, rows: np.ndarray) -> list[tuple[int, int]]:
        seats = range(self._seatings.shape[1]) if self._players else ()
        return [(row, seat) for seat in seats for row in rows.tolist() if (row, seat) in self._players]

    def _stream(self, row: int, seat: int) -> int:
        state, [(_, key, _)] = self._tables.states[row], self._by_seed(np.array([row]))
        return stream_key(key, state["match"], state["deal_number"], seat)

    def play(self, rows: np.ndarray) -> None:
        """Move until, in each of these rows, the learner is to move or the hand is over."""
        tables = self._tables
        while len(rows):
            with self._blaming():
                if not play_on(tables.states, rows, self._seatings, self._handles, self._last):
                    self._refuse(*self._last.tolist())
            if len(self._handle_sets) == len(self._pool):
                return
            rows = rows[tables.movers[rows] != NOBODY]
            waiting = self._seatings[rows, tables.movers[rows]]
            for number in np.unique(waiting[waiting != LEARNER]).tolist():
                self._move(self._pool[number], rows[waiting == number])
            rows = rows[waiting != LEARNER]

    def _move(self, opponent: Agent, rows: np.ndarray) -> None:
        tables, self._last[0] = self._tables, rows[0]
        if isinstance(opponent, BatchAgent):
            with self._blaming():
                actions = np.empty(len(tables.rows), np.int64)
                for group, key, _ in self._by_seed(rows):
                    actions[group] = opponent._actions(tables.setup, tables.states, group, key)
                actions = actions[rows]
                if drive.find_illegal(tables.states, rows, actions, illegal := np.empty(len(rows), np.bool_)):
                    self._refuse(int(rows[illegal][0]), int(actions[illegal][0]))
            tables.step(rows, actions)
            return
        for row, seat in zip(rows.tolist(), tables.movers[rows].tolist(), strict=True):
            if (row, seat) not in self._players:
                game = window(tables.setup, tables.states[row : row + 1])
                self._players[row, seat] = Seat(game, seat, opponent, self._stream(row, seat))
            self._players[row, seat].move()

    def _refuse(self, row: int, action: int) -> None:
        self._last[0] = row
        tables, state = self._tables, self._tables.states[row : row + 1]
        view = View._of(tables.setup, state, int(tables.movers[row]))
        raise illegal_move(action, tables.referee.reason(state, action), view)

    @contextmanager
    def _blaming(self) -> Iterator[None]:
        """For moves made in many rows at once: blame the agent that is to move in the row that `_last` names."""
        try:
            yield
        except Exception as error:
            seat = int(self._tables.movers[self._last[0]])
            raise blamed(self._pool[self._seatings[self._last[0], seat]].name, seat, error) from error

    def close(self) -> None:
        while self._players:
            self._players.popitem()[1].close()
