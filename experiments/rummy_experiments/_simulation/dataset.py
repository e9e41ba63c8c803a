"""`dataset`: a row for each decision in many hands, written to Parquet and read back as NumPy arrays."""

import itertools
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from rummy_env._base.checks import checked_seed, whole_number
from rummy_env._base.errors import RummyError, unknown
from rummy_env.envs._layout import checked_flag, layout_of
from rummy_env.envs._observer import EVENT, PADDING, joined
from rummy_experiments._options.models import DatasetOptions
from rummy_experiments._simulation.chat import ChatDataset, ChatPlan, write_chat
from rummy_experiments._simulation.decisions import DatasetPlan, PartPlayer
from rummy_experiments._simulation.planning.schedule import Table, made_agents, plan
from rummy_experiments._simulation.playing.chunks import compiled_policies
from rummy_experiments._simulation.playing.played_hands import Columns
from rummy_experiments._simulation.run import Run
from rummy_experiments._simulation.runner import Runner, progress_bar, running
from rummy_experiments._simulation.storing.folder import ResultError, announce_reuse, write_bytes
from rummy_experiments._simulation.storing.parquet import opened
from rummy_experiments._simulation.storing.staleness import stale
from rummy_experiments._simulation.storing.stored import stored_schedule

DATASET = "dataset"
_PART_MICROSECONDS = 1_000_000
_GROUPS_IN_A_PART = 8
_MOST_ROWS = 10**9


def _files(folder: Path, planned: DatasetPlan) -> list[Path]:
    return [folder / "decisions" / f"{number:06}.parquet" for number in range(planned.chunks)]


def _array(column: pa.ChunkedArray | pa.Array) -> np.ndarray:
    """A column as it was before it was stored."""
    values, shape = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column, [len(column)]
    if pa.types.is_fixed_size_binary(values.type):
        stored = np.frombuffer(values.buffers()[1] or b"", np.uint8, len(values) * values.type.byte_width)
        return stored.reshape(len(values), values.type.byte_width).copy()
    if pa.types.is_list(values.type):
        lengths = np.array(values.value_lengths())
        histories = np.full((len(values), lengths.max(initial=1), len(EVENT)), PADDING, np.int16)
        histories[np.arange(histories.shape[1]) < lengths[:, None]] = _array(values.flatten())
        return histories
    while pa.types.is_fixed_size_list(values.type):
        shape.append(values.type.list_size)
        values = values.flatten()
    return np.array(values).reshape(shape)


def _joined(batches: list[Columns]) -> Columns:
    """Batches as one. They are emptied on the way, to save memory."""
    return {name: joined([batch.pop(name) for batch in batches]) for name in list(batches[0])}


def _mixed(parts: Iterator[Columns], size: int, pool: int, rng: np.random.Generator) -> Iterator[Columns]:
    """Whenever `pool` rows are held, give about half of them at random. At the end, give the rest."""
    held, count = [], 0
    for part in itertools.chain(parts, [None]):
        if part is not None:
            held.append(part)
            count += len(next(iter(part.values())))
        if part is None or count >= pool:
            rows, order = _joined(held), rng.permutation(count)
            given, left = np.split(order, [count if part is None else (count - pool // 2) // size * size])
            for first in range(0, len(given), size):
                yield {name: column[given[first : first + size]] for name, column in rows.items()}
            held, count = [{name: rows.pop(name)[left] for name in list(rows)}], len(left)


class Dataset:
    """A folder of decisions, as `dataset` returns it and `load` opens it. `len` gives their number.

    Attributes:
        files: the Parquet files, in the order of their deals.
        layout: the named slices of its observations.
    """

    def __init__(self, folder: Path) -> None:
        planned = stored_schedule(folder, DatasetPlan)
        self.folder, self.files, self.hands = folder, _files(folder, planned), planned.samples
        self.rules, self.layout = planned.setup.rules, layout_of(planned.setup.rules, planned.features)
        self.agents = tuple(dict.fromkeys(agent.name for agent in planned.agents))
        if not all(file.exists() for file in self.files):
            raise ResultError(f"{folder} holds a dataset that is not finished: give its command again to go on")

    def batches(self, *columns: str, agent: str | None = None, compact: bool = False) -> Iterator[Columns]:
        """The rows in order, a few hundred whole hands at a time, so that memory stays flat.

        Args:
            columns: the ones to read; by default, all.
            agent: the name of the agent whose decisions to read; by default, everyone's.
            compact: whether observations are bytes, which `layout.expand` turns into the usual ones.
        """
        names, compact = self._columns(columns, agent), checked_flag("compact", compact)
        return (self._formed(self._read(group, names, agent), compact) for group in self._groups())

    def arrays(self, *columns: str, agent: str | None = None, compact: bool = False) -> Columns:
        """All that `batches` gives, as one array for each column."""
        return _joined(list(self.batches(*columns, agent=agent, compact=compact)))

    def shuffled(
        self,
        *columns: str,
        size: int = 256,
        seed: int | None = None,
        pool: int = 65_536,
        agent: str | None = None,
        compact: bool = False,
    ) -> Iterator[Columns]:
        """Every row once, in a random order and in flat memory. Other arguments are as for `batches`.

        Args:
            size: the rows in every batch but the last.
            seed: fixes the order. By default, each call has a new one.
            pool: how many rows are mixed at once. They come from parts of the files that are read in a random order.
        """
        names, compact = self._columns(columns, agent), checked_flag("compact", compact)
        size, pool = whole_number("size", size, 1, _MOST_ROWS), whole_number("pool", pool, 1, _MOST_ROWS)
        rng, groups = np.random.default_rng(checked_seed(seed)), self._groups()
        parts = (self._formed(self._read(groups[at], names, agent), True) for at in rng.permutation(len(groups)))
        return (self._formed(batch, compact) for batch in _mixed(parts, size, pool, rng))

    def _columns(self, columns: tuple[str, ...], agent: str | None) -> list[str]:
        if agent is not None and agent not in self.agents:
            raise RummyError(unknown("agent", agent, self.agents))
        with opened(self.files[0]) as file:
            known = file.schema_arrow.names
        for name in (name for name in columns if name not in known):
            raise RummyError(unknown("column", name, known))
        return list(columns or known)

    def _groups(self) -> list[tuple[Path, int]]:
        """Each row group's file, and its number there."""
        groups = []
        for path in self.files:
            with opened(path) as file:
                groups += [(path, group) for group in range(file.num_row_groups)]
        return groups

    def _read(self, group: tuple[Path, int], names: list[str], agent: str | None) -> Columns:
        with opened(group[0]) as file:
            table = file.read_row_group(group[1], list({*names, "agent"}), use_threads=False)
            table = table if agent is None else table.filter(pc.equal(table["agent"], agent))
            return {
                name: _array(table[name]).view(np.bool_) if name == "mask" else _array(table[name]) for name in names
            }

    def _formed(self, batch: Columns, compact: bool) -> Columns:
        """The batch, with any observations in the form that was asked for."""
        if "observation" in batch and (batch["observation"].dtype == np.uint8) != compact:
            batch["observation"] = (self.layout._compacted if compact else self.layout.expand)(batch["observation"])
        return batch

    def __len__(self) -> int:
        rows = 0
        for path in self.files:
            with opened(path) as file:
                rows += file.metadata.num_rows
        return rows

    def __repr__(self) -> str:
        return f"<Dataset of {len(self):,} decisions in {self.hands:,} hands of {self.rules.name}, in {self.folder}>"


def _planned(table: Table, hands: int, flags: dict[str, bool]) -> DatasetPlan:
    planned = DatasetPlan.model_validate(table.schedule.model_dump() | flags | {"samples": hands})
    hand_cost = sum(table.agents[agent]._microseconds(planned.setup.rules) for agent in planned.agent_at)
    size = min(int(_PART_MICROSECONDS / hand_cost) or 1, _GROUPS_IN_A_PART * planned.group)
    return planned.model_copy(update={"chunk_samples": 1 if table.is_slow else size, "records": 0})


def _write_parts(runner: Runner, folder: Path, planned: DatasetPlan, table: Table, verify: bool) -> None:
    files = _files(folder, planned)
    missing = [number for number, file in enumerate(files) if not file.exists()]
    if files[0].exists():
        if verify and not table.is_slow:
            [again] = runner.workers.in_order([PartPlayer(planned, table.agents, 0, folder)], alone=True)
            with opened(files[0]) as stored:
                if stored.read(["action"]) != pq.ParquetFile(pa.py_buffer(again)).read(["action"]):
                    raise stale(folder, table.agents)
        announce_reuse(folder, "the decisions stored")
    jobs = (PartPlayer(planned, table.agents, number, folder) for number in missing)
    parts = runner.workers.in_order(jobs, alone=len(missing) == 1)
    total = sum(len(planned.chunk(number)) for number in missing)
    with progress_bar(total, "hands", bool(missing) and runner.progress) as advance, closing(parts):
        for number, part in zip(missing, parts, strict=True):
            write_bytes(files[number], part)
            advance(len(planned.chunk(number)))


class DatasetRun(DatasetOptions, Run):
    returns = Dataset

    @property
    def _flags(self) -> dict[str, bool]:
        return {name: getattr(self, name) for name in ("features", "hidden", "history", "compact")}

    def check(self) -> None:
        if self.format == "chat" and any(self._flags.values()):
            raise RummyError("a chat dataset holds only text, so it takes no option that adds arrays")

    def run(self) -> Dataset | ChatDataset:
        made = made_agents(self.agents)
        table = plan(self.played, made * 2 if len(made) == 1 else made, hands=self.hands, seed=self.seed)
        table.schedule = planned = _planned(table, self.hands, self._flags)
        planned = ChatPlan.of(planned) if self.format == "chat" else planned
        compiled_policies(table)  # a policy that does not compile is refused before the folder is claimed
        with running(planned, planned.setup.rules, self) as runner:
            assert runner.folder
            if isinstance(planned, ChatPlan):
                return write_chat(runner, runner.folder, planned, table, self.verify)
            _write_parts(runner, runner.folder, planned, table, self.verify)
            return Dataset(runner.folder)


dataset = DatasetRun.function()
