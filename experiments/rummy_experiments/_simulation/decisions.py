"""Playing one part of a dataset, and making a row of each decision."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from rummy_agents._core.agent import Agent, agents_key
from rummy_agents._core.driver import Driver, GameDriver, plays_side_by_side
from rummy_agents._core.faults import AgentError
from rummy_env._game.game import Game
from rummy_env._game.outcome import ending_names
from rummy_env._kernel.entry import try_step
from rummy_env._kernel.layout import NOBODY, read_event
from rummy_env.envs._layout import layout_of
from rummy_env.envs._observer import PADDING, Observer, joined
from rummy_experiments._simulation.planning.schedule import Schedule
from rummy_experiments._simulation.playing.played_hands import Columns
from rummy_experiments._simulation.storing.store import transcribed
from rummy_experiments._workers.pool import Job, bot_processes

# Deals are numbered within a match, and no simulation or environment has a match with this number. So an agent that
# learned from a dataset is never rated on the dataset's deals, even with the same seed.
_MATCH = -1

# The label of a move that has no action id: melds that the agent chose, or a partial lay-down. torch's losses skip it.
NO_LABEL = -100

_GROUP_BYTES = 2**26  # of observations, for hands of 50 decisions a player
_HISTORY_BYTES = 1000  # for each player, in a row that is padded to a long hand


class DatasetPlan(Schedule):
    """A schedule whose samples are deals that are played once each. A chunk is one file."""

    features: bool
    hidden: bool
    history: bool = False
    compact: bool = False

    @property
    def group(self) -> int:
        """How many hands are played side by side, and so are in memory at once."""
        layout = layout_of(self.setup.rules, self.features)
        row = (layout.compact_size if self.compact else 4 * layout.size) + self.history * _HISTORY_BYTES * self.players
        return _GROUP_BYTES // (row * 50 * self.players) or 1

    def agents_at(self, deals: np.ndarray) -> np.ndarray:
        """The agent in each seat. A seating is kept until it has met every dealer and contract that go by turns."""
        turns = deals // np.lcm(self.players, self.samples_an_order)
        places = self.seatings(turns // self.players * self.samples_an_order, turns % self.players)
        return np.array(self.agent_at)[places]

    def driver_at(self, deal: int, agents: tuple[Agent, ...], folder: Path) -> tuple[Game, GameDriver]:
        """One deal's game, with its agents seated."""
        game = Game._at(self.setup, self.seed, _MATCH, deal)
        seated = transcribed([agents[agent] for agent in self.agents_at(np.array([deal]))[0]], folder, deal)
        return game, GameDriver(game, seated, agents_key(self.seed), bot_processes(agents))


def _move_between(before: np.ndarray, after: np.ndarray, mask: np.ndarray) -> int:
    """The action that leads from one state to another. The log spells out a lay-down, so that is found by trial."""
    logged = after["live_view"]["log"][0, : after["live_view"]["log_size"][0]]
    first = read_event(int(logged[before["live_view"]["log_size"][0]]))[1]
    if first < len(mask):
        return first
    for action in np.flatnonzero(mask).tolist():
        try_step(tried := before.copy(), action)
        if np.array_equal(tried["live_view"]["log"][0, : tried["live_view"]["log_size"][0]], logged):
            return action
    return NO_LABEL


def _column(values: np.ndarray) -> pa.Array:
    """An Arrow array with a fixed-size list for each further axis."""
    column = pa.array(values.ravel())
    for size in reversed(values.shape[1:]):
        column = pa.FixedSizeListArray.from_arrays(column, type=pa.list_(pa.field("element", column.type, False), size))
    return column


def _bytes_column(values: np.ndarray) -> pa.Array:
    """Each row as one value, which Parquet writes many times faster than a list."""
    return pa.Array.from_buffers(pa.binary(values.shape[1]), len(values), [None, pa.py_buffer(values.view(np.uint8))])


def _events_column(histories: np.ndarray) -> pa.Array:
    """A list of each row's events, without the padding."""
    is_event = histories[:, :, 1] != PADDING
    return pa.ListArray.from_arrays(np.r_[0, is_event.sum(axis=1).cumsum()], _column(histories[is_event]))


def _positions(plan: DatasetPlan, states: np.ndarray, games: np.ndarray) -> Iterator[tuple[np.ndarray, Columns]]:
    """Until some games are over, the rows in play and their positions' columns. The caller makes the moves."""
    views, rows = states["live_view"], np.arange(len(games))
    observer = Observer(plan.setup, plan.features, plan.history, plan.hidden, plan.compact)
    while len(rows := rows[views["mover"][rows] != NOBODY]):
        seats = views["mover"][rows]
        observations, masks = observer(states, rows, seats)
        noted = {"game": games[rows], "decision": views["decisions"][rows].astype(np.int32)}
        noted |= {"seat": seats.astype(np.int8), "observation": observations, "mask": masks.view(np.bool_)}
        yield rows, noted | observer.extras(states, rows, seats)


def _table(plan: DatasetPlan, deals: np.ndarray, pieces: list[Columns], ends: np.ndarray) -> pa.Table:
    """The rows, by deal and then in the order of play. A `game` is an index into `deals` and their last views."""
    order = np.concatenate([piece["game"] for piece in pieces]).argsort(kind="stable")
    rows: dict[str, Any] = {}
    for name in list(pieces[0]):
        parts = [piece.pop(name) for piece in pieces]
        if plan.compact and name in ("observation", "mask"):  # Arrow keeps its memory, where NumPy's would be new
            rows[name] = pa.chunked_array(map(_bytes_column, parts)).take(order)
        else:
            rows[name] = (_events_column if name == "history" else np.asarray)(joined(parts)[order])
    rows["action"] = np.where(rows["action"] < plan.setup.action_count, rows["action"], NO_LABEL).astype(np.int16)
    games, seats = rows.pop("game"), rows["seat"]
    names, numbers = np.unique([agent.name for agent in plan.agents], return_inverse=True)
    columns = {
        "deal": _column(deals[games]),
        "agent": pa.DictionaryArray.from_arrays(numbers[plan.agents_at(deals)[games, seats]].astype(np.int8), names),
        **{name: _column(values) if isinstance(values, np.ndarray) else values for name, values in rows.items()},
        "score": _column(ends["scores"][games, seats]),
        "win": _column(ends["wins"][games, seats]),
        "ending": pa.DictionaryArray.from_arrays(ends["ending"][games].astype(np.int8), ending_names(plan.setup.rules)),
    }
    return pa.table(columns, pa.schema(pa.field(name, column.type, False) for name, column in columns.items()))


class PartJob(Job[bytes]):
    """The job of making the file of one chunk of a plan, in any format."""

    def __init__(self, plan: DatasetPlan, agents: tuple[Agent, ...], number: int, folder: Path) -> None:
        self._plan, self._agents, self._deals, self._folder = plan, agents, plan.chunk(number), folder
        self._stopped = False

    @property
    def agents(self) -> tuple[Agent, ...]:
        return self._agents

    def stop(self) -> None:
        self._stopped = True


class PartPlayer(PartJob):
    """Plays one chunk of a plan, and makes its Parquet file, with a row group for each `group` hands."""

    def warm_up(self) -> bool:
        if is_compiled := all(agent._compiled(self._plan.setup.rules) for agent in self._agents):
            self._play(self._deals[:1])
        return is_compiled

    def __call__(self) -> bytes:
        sink, size = pa.BufferOutputStream(), self._plan.group
        table = self._play(self._deals[:size])
        options = {"use_dictionary": ["agent", "ending"], "write_statistics": ["deal"], "write_page_checksum": True}
        with pq.ParquetWriter(sink, table.schema, compression="zstd", write_batch_size=2**16, **options) as writer:
            writer.write_table(table)
            del table
            for first in range(size, len(self._deals), size):
                if not self._stopped:
                    writer.write_table(self._play(self._deals[first : first + size]))
        return sink.getvalue().to_pybytes()

    def _play(self, numbers: range) -> pa.Table:
        deals, pieces = np.array(numbers), list[Columns]()
        if plays_side_by_side(self._agents, self._plan.setup.rules):
            ends = self._play_side_by_side(deals, pieces)
        else:
            ends = np.concatenate([self._play_alone(deals, game, pieces) for game in range(len(deals))])
        return _table(self._plan, deals, pieces, ends)

    def _play_side_by_side(self, deals: np.ndarray, pieces: list[Columns]) -> np.ndarray:
        """Add the decisions to `pieces`, and return each game's last view."""
        plan, games, numbers = self._plan, np.arange(len(deals)), np.stack([np.full_like(deals, _MATCH), deals], axis=1)
        with closing(Driver.dealt(plan.setup, plan.seed, numbers, self._agents, bot_processes(self._agents))) as driver:
            try:
                driver.seat(games, plan.agents_at(deals))
                for rows, noted in _positions(plan, driver.states, games):
                    pieces.append(noted | {"action": driver.move(rows)})
            except AgentError:
                for game in games.tolist():  # one fails in the same place, with a record
                    self._play_alone(deals, game, [])
                raise
            return driver.states["live_view"]

    def _play_alone(self, deals: np.ndarray, number: int, pieces: list[Columns]) -> np.ndarray:
        plan, is_lenient = self._plan, any(agent._on_illegal != "stop" for agent in self._agents)
        game, driver = plan.driver_at(int(deals[number]), self._agents, self._folder)
        with closing(driver):
            for _, noted in _positions(plan, game._state, np.array([number])):
                before, usage = game._state.copy(), driver.usage[noted["seat"][0]]
                random_moves = usage.random_moves
                driver.step()
                noted["action"] = np.array([_move_between(before, game._state, noted["mask"][0])])
                if is_lenient:
                    noted["is_random"] = np.array([usage.random_moves > random_moves])
                pieces.append(noted)
            driver.end_hand()
        return game._state["live_view"]
