"""`dataset`: a row for each decision in many hands, written to Parquet and read back as NumPy arrays."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from rummy_env._base.errors import RummyError, unknown
from rummy_env.envs._layout import layout_of
from rummy_experiments._options.models import DatasetOptions
from rummy_experiments._simulation.chat import ChatDataset, ChatPlan, write_chat
from rummy_experiments._simulation.decisions import DatasetPlan, PartPlayer
from rummy_experiments._simulation.planning.schedule import Table, made_agents, plan
from rummy_experiments._simulation.playing.chunks import compiled_policies
from rummy_experiments._simulation.run import Run
from rummy_experiments._simulation.runner import Runner, progress_bar, running
from rummy_experiments._simulation.storing.folder import ResultError, announce_reuse, write_bytes
from rummy_experiments._simulation.storing.parquet import opened
from rummy_experiments._simulation.storing.staleness import stale
from rummy_experiments._simulation.storing.stored import stored_schedule

DATASET = "dataset"
_PART_MICROSECONDS = 1_000_000
_GROUPS_IN_A_PART = 8


def _files(folder: Path, planned: DatasetPlan) -> list[Path]:
    return [folder / "decisions" / f"{number:06}.parquet" for number in range(planned.chunks)]


def _array(column: pa.ChunkedArray) -> np.ndarray:
    values, shape = column.combine_chunks(), [len(column)]
    while pa.types.is_fixed_size_list(values.type):
        shape.append(values.type.list_size)
        values = values.flatten()
    return np.array(values).reshape(shape)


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

    def batches(self, *columns: str, agent: str | None = None) -> Iterator[dict[str, np.ndarray]]:
        """The rows in order, a few hundred whole hands at a time, so that memory stays flat.

        Args:
            columns: the ones to read; by default, all.
            agent: the name of the agent whose decisions to read; by default, everyone's.
        """
        if agent is not None and agent not in self.agents:
            raise RummyError(unknown("agent", agent, self.agents))
        with opened(self.files[0]) as file:
            known = file.schema_arrow.names
        for name in (name for name in columns if name not in known):
            raise RummyError(unknown("column", name, known))
        for path in self.files:
            with opened(path) as file:
                for group in range(file.num_row_groups):
                    table = file.read_row_group(group, list({*(columns or known), "agent"}), use_threads=False)
                    table = table if agent is None else table.filter(pc.equal(table["agent"], agent))
                    yield {name: _array(table[name]) for name in columns or known}

    def arrays(self, *columns: str, agent: str | None = None) -> dict[str, np.ndarray]:
        """All that `batches` gives, as one array for each column."""
        batches = list(self.batches(*columns, agent=agent))
        return {name: np.concatenate([batch.pop(name) for batch in batches]) for name in list(batches[0])}

    def __len__(self) -> int:
        rows = 0
        for path in self.files:
            with opened(path) as file:
                rows += file.metadata.num_rows
        return rows

    def __repr__(self) -> str:
        return f"<Dataset of {len(self):,} decisions in {self.hands:,} hands of {self.rules.name}, in {self.folder}>"


def _planned(table: Table, hands: int, features: bool, hidden: bool) -> DatasetPlan:
    flags = {"features": features, "hidden": hidden}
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

    def check(self) -> None:
        if self.format == "chat" and (self.features or self.hidden):
            raise RummyError("a chat dataset holds only text, so it takes no option that adds arrays")

    def run(self) -> Dataset | ChatDataset:
        made = made_agents(self.agents)
        table = plan(self.played, made * 2 if len(made) == 1 else made, hands=self.hands, seed=self.seed)
        table.schedule = planned = _planned(table, self.hands, self.features, self.hidden)
        planned = ChatPlan.of(planned) if self.format == "chat" else planned
        compiled_policies(table)  # a policy that does not compile is refused before the folder is claimed
        with running(planned, planned.setup.rules, self) as runner:
            assert runner.folder
            if isinstance(planned, ChatPlan):
                return write_chat(runner, runner.folder, planned, table, self.verify)
            _write_parts(runner, runner.folder, planned, table, self.verify)
            return Dataset(runner.folder)


dataset = DatasetRun.function()
