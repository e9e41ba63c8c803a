"""Playing one part of a dataset, and making a row of each decision."""

from collections import defaultdict
from contextlib import closing

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from rummy_agents._core.agent import Agent, AgentError, agents_key
from rummy_agents._core.driver import Driver, GameDriver, plays_side_by_side
from rummy_env._game.game import Game
from rummy_env._game.outcome import ending_names
from rummy_env._kernel.entry import try_step
from rummy_env._kernel.layout import NOBODY, read_event
from rummy_env._rules.cards import CODES
from rummy_env.envs._layout import layout_of
from rummy_env.envs._observer import Observer
from rummy_experiments._simulation.planning.schedule import Schedule
from rummy_experiments._workers.pool import Job, bot_processes

# Deals are numbered within a match, and no simulation or environment has a match with this number. So an agent that
# learned from a dataset is never rated on the dataset's deals, even with the same seed.
_MATCH = -1

# The label of a move that has no action id: melds that the agent chose, or a partial lay-down. torch's losses skip it.
NO_LABEL = -100

_GROUP_BYTES = 2**26  # of observations, for hands of 50 decisions a player
_CARD_NUMBERS = np.zeros(max(CODES.values()) + 1, np.int8)  # from the kernel's code to the place in a plane
_CARD_NUMBERS[list(CODES.values())] = range(len(CODES))


class DatasetPlan(Schedule):
    """A schedule whose samples are deals that are played once each. A chunk is one file."""

    features: bool
    hidden: bool

    @property
    def group(self) -> int:
        """How many hands are played side by side, and so are in memory at once."""
        return _GROUP_BYTES // (4 * layout_of(self.setup.rules, self.features).size * 50 * self.players) or 1

    def agents_at(self, deals: np.ndarray) -> np.ndarray:
        """The agent in each seat. A seating is kept until it has met every dealer and contract that go by turns."""
        turns = deals // np.lcm(self.players, self.samples_an_order)
        places = self.seatings(turns // self.players * self.samples_an_order, turns % self.players)
        return np.array(self.agent_at)[places]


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


class _Decisions:
    """The decisions of some deals, gathered as they are made. A game is an index into `deals`."""

    def __init__(self, plan: DatasetPlan, deals: np.ndarray) -> None:
        self._plan, self.deals, self.seatings = plan, deals, plan.agents_at(deals)
        self._observer, self._plain_observer = Observer(plan.setup, plan.features), Observer(plan.setup, False)
        self._pieces: defaultdict[str, list[np.ndarray]] = defaultdict(list)
        self._results: defaultdict[str, list[np.ndarray]] = defaultdict(list)

    def note_positions(self, states: np.ndarray, rows: np.ndarray, games: np.ndarray) -> np.ndarray:
        """Returns their masks."""
        views = states["live_view"]
        seats = views["mover"][rows]
        observations, masks = self._observer(states, rows, seats)
        noted = {"game": games, "decision": views["decisions"][rows].astype(np.int32), "seat": seats.astype(np.int8)}
        noted |= {"observation": observations, "mask": masks.view(np.bool_)}
        if self._plan.hidden:
            noted |= {"hidden_hands": self._other_hands(states, rows, seats), "stock": self._stocks(states, rows)}
        for name, values in noted.items():
            self._pieces[name].append(values)
        return masks

    def note_actions(self, actions: np.ndarray) -> None:
        self._pieces["action"].append(actions)

    def note_results(self, states: np.ndarray) -> None:
        """Call this for finished games in their order."""
        for name in ("scores", "wins", "ending"):
            self._results[name].append(states["live_view"][name].copy())

    def _other_hands(self, states: np.ndarray, rows: np.ndarray, seats: np.ndarray) -> np.ndarray:
        players, observer = self._plan.players, self._plain_observer
        others = (seats[:, None] + np.arange(1, players)) % players
        seen = observer(states, rows.repeat(players - 1), others.ravel())[0]
        return seen[:, observer.layout.slices["hand"]].astype(np.int8).reshape(*others.shape, -1)

    def _stocks(self, states: np.ndarray, rows: np.ndarray) -> np.ndarray:
        size = len(self._plan.setup.rules.pack)
        places = size - states["live_view"]["stock_size"][rows, None] + np.arange(size)  # it is the tail of the pack
        return np.where(places < size, _CARD_NUMBERS[states["pack"][rows[:, None], places % size]], np.int8(-1))

    def table(self) -> pa.Table:
        """The rows, by deal and then in the order of play."""
        rules = self._plan.setup.rules
        rows = {name: np.concatenate(self._pieces.pop(name)) for name in list(self._pieces)}
        rows["action"] = np.where(rows["action"] < rows["mask"].shape[1], rows["action"], NO_LABEL).astype(np.int16)
        order = rows["game"].argsort(kind="stable")
        rows = {name: rows.pop(name)[order] for name in list(rows)}
        games, seats = rows.pop("game"), rows["seat"]
        results = {name: np.concatenate(values) for name, values in self._results.items()}
        names, numbers = np.unique([agent.name for agent in self._plan.agents], return_inverse=True)
        columns = {
            "deal": _column(self.deals[games]),
            "agent": pa.DictionaryArray.from_arrays(numbers[self.seatings[games, seats]].astype(np.int8), names),
            **{name: _column(values) for name, values in rows.items()},
            "score": _column(results["scores"][games, seats]),
            "win": _column(results["wins"][games, seats]),
            "ending": pa.DictionaryArray.from_arrays(results["ending"][games].astype(np.int8), ending_names(rules)),
        }
        return pa.table(columns, pa.schema(pa.field(name, column.type, False) for name, column in columns.items()))


class PartPlayer(Job[bytes]):
    """Plays one chunk of a plan, and makes its Parquet file, with a row group for each `group` hands."""

    def __init__(self, plan: DatasetPlan, agents: tuple[Agent, ...], number: int) -> None:
        self._plan, self._agents, self._deals = plan, agents, plan.chunk(number)
        self._stopped = False

    @property
    def agents(self) -> tuple[Agent, ...]:
        return self._agents

    def stop(self) -> None:
        self._stopped = True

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

    def _play(self, deals: range) -> pa.Table:
        decisions = _Decisions(self._plan, np.array(deals))
        if plays_side_by_side(self._agents, self._plan.setup.rules):
            self._play_side_by_side(decisions)
        else:
            for game in range(len(deals)):
                self._play_alone(decisions, game)
        return decisions.table()

    def _play_side_by_side(self, decisions: _Decisions) -> None:
        deals = np.stack([np.full_like(decisions.deals, _MATCH), decisions.deals], axis=1)
        plan, rows = self._plan, np.arange(len(deals))
        with closing(Driver.dealt(plan.setup, plan.seed, deals, self._agents, bot_processes(self._agents))) as driver:
            try:
                driver.seat(rows, decisions.seatings)
                while len(rows := rows[driver.states["live_view"]["mover"][rows] != NOBODY]):
                    decisions.note_positions(driver.states, rows, rows)
                    decisions.note_actions(driver.move(rows))
            except AgentError:
                for game in rows.tolist():  # one fails in the same place, with a record
                    self._play_alone(_Decisions(plan, decisions.deals), game)
                raise
            decisions.note_results(driver.states)

    def _play_alone(self, decisions: _Decisions, number: int) -> None:
        game = Game._at(self._plan.setup, self._plan.seed, _MATCH, int(decisions.deals[number]))
        seated = [self._agents[agent] for agent in decisions.seatings[number]]
        with closing(GameDriver(game, seated, agents_key(self._plan.seed), bot_processes(self._agents))) as driver:
            while not game.is_over:
                before = game._state.copy()
                [mask] = decisions.note_positions(game._state, np.array([0]), np.array([number]))
                driver.step()
                decisions.note_actions(np.array([_move_between(before, game._state, mask)]))
            driver.end_hand()
        decisions.note_results(game._state)
