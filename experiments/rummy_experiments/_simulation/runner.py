"""Getting a run's work done: on this machine or a cluster, and without doing again what its folder already holds."""

import sys
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from rummy_agents._core.faults import AgentError
from rummy_agents._core.usage import Usage
from rummy_env._rules.options import Rules
from rummy_experiments._options.models import PlayOptions
from rummy_experiments._simulation.planning.schedule import Table
from rummy_experiments._simulation.playing.chunks import ChunkPlayer
from rummy_experiments._simulation.playing.played_hands import PlayedHands
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.reading.tally import Caps
from rummy_experiments._simulation.storing.folder import (
    FAILED_HAND,
    MANIFEST,
    ResultError,
    announce_reuse,
    claimed,
    read_manifest,
    write_bytes,
    write_manifest,
)
from rummy_experiments._simulation.storing.staleness import StalenessCheck, note_files, stale
from rummy_experiments._simulation.storing.store import FolderStore, Store
from rummy_experiments._workers.pool import Job, Workers, worker_count

if TYPE_CHECKING:
    import pandas as pd


@contextmanager
def progress_bar(total: int, unit: str, shown: bool | None) -> Iterator[Callable[[int], None]]:
    """A function that advances a bar on standard error, which by default is drawn only on a terminal."""
    if not (sys.stderr.isatty() if shown is None else shown):
        yield lambda steps: None
        return
    columns = BarColumn(), TextColumn(f"{{task.completed:,}} of {total:,} {unit}"), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task("", total=total)
        yield lambda steps: bar.advance(task, steps)


class Runner:
    """Each stage of a run has a `name`, which is its subfolder. Close a generator that is left unfinished.

    With `verify`, some of the work that the folder holds is done again before any of it is reused.
    """

    def __init__(self, workers: Workers, folder: Path | None, progress: bool | None, verify: bool = True) -> None:
        self.workers, self.folder, self.progress = workers, folder, progress
        self._staleness = StalenessCheck(folder, workers) if folder and verify else None
        self._announced = False
        self._results: list[Result] = []  # of every table so far

    @property
    def caps(self) -> Caps:
        """What limits decided, at all the tables so far."""
        return Caps(sum(each._caps.hands for each in self._results), sum(each._caps.matches for each in self._results))

    @property
    def usage(self) -> dict[str, Usage]:
        """What each agent's moves cost, at all the tables so far."""
        totals: dict[str, Usage] = defaultdict(Usage)
        for result in self._results:
            for name, usage in zip(result._names, result._usage, strict=True):
                totals[name] += usage
        return totals

    def _announce_reuse(self) -> None:
        if self.folder and not self._announced:
            announce_reuse(self.folder, "the hands stored")
            self._announced = True

    def stores(self, tables: Sequence[Table], name: str = "tables", numbers: Sequence[int] = ()) -> list[Store]:
        """Where each table's chunks go: a numbered result folder of its own, or nowhere if the run has no folder."""
        if self.folder is None:
            return [Store()] * len(tables)
        folders = [self.folder / name / f"{number:04}" for number in numbers or range(len(tables))]
        for table, folder in zip(tables, folders, strict=True):
            if not (folder / MANIFEST).exists():
                write_manifest(folder, "simulate", table.schedule.model_dump(mode="json"))
            elif read_manifest(folder).run.get("chunk_samples") != table.schedule.chunk_samples:
                raise ResultError(f"{folder} holds chunks of another size, from another release: choose a new folder")
        return list(map(FolderStore, folders))

    def cut_short(self, table: Table, store: Store, samples: int) -> None:
        """Note that a table stopped with the chunk that made up so many samples, so that its folder can be opened."""
        if samples and store.folder:
            played = table.schedule.chunk((samples - 1) // table.schedule.chunk_samples).stop
            write_manifest(store.folder, "simulate", table.changed(samples=played).schedule.model_dump(mode="json"))

    def chunks(
        self, tables: Sequence[Table], stores: Sequence[Store], player: type[ChunkPlayer] = ChunkPlayer
    ) -> Generator[tuple[Result, PlayedHands], None, None]:
        """Every chunk in order, with its table's result up to that chunk. Those that the stores lack are played."""
        if self._staleness:
            self._staleness.check(tables, stores)
        if any(0 in store for store in stores):
            self._announce_reuse()
        schedules = [table.schedule for table in tables]
        begun: deque[int] = deque()  # the table of each job that is under way

        def missing() -> Iterator[ChunkPlayer]:
            for place, (table, store) in enumerate(zip(tables, stores, strict=True)):
                for number in range(table.schedule.chunks):
                    if number not in store:
                        begun.append(place)
                        yield player(table, number, store.folder)

        total, unit = sum(schedule.games for schedule in schedules), "matches" if schedules[0].match else "hands"
        played = self.workers.in_order(missing(), alone=sum(schedule.chunks for schedule in schedules) == 1)
        with progress_bar(total, unit, self.progress) as advance, closing(played):
            for place, (schedule, store) in enumerate(zip(schedules, stores, strict=True)):
                self._results.append(result := Result(schedule, store))
                for number in range(schedule.chunks):
                    if number in store:
                        chunk = store[number]
                    else:  # after a forfeit, jobs of an earlier table may still come in
                        chunk = next(made for made in played if begun.popleft() == place)
                        if chunk.files and store.folder:
                            note_files(store.folder, chunk.files)
                        store[number] = chunk
                    if chunk.hands:  # a forfeit has none
                        result._add(chunk)
                    advance(len(schedule.chunk(number)) * schedule.players)
                    yield result, chunk

    def results(self, tables: Sequence[Table], stores: Sequence[Store]) -> list[Result]:
        with closing(self.chunks(tables, stores)) as chunks:
            return list(dict.fromkeys(result for result, _ in chunks))

    def tables(self, tables: Sequence[Table], name: str = "tables") -> list[Result]:
        """Play tables to their end. Their `hands` can be read only if the run has a folder."""
        return self.results(tables, self.stores(tables, name))

    def frames(self, jobs: Sequence[Job["pd.DataFrame"]], name: str) -> Generator["pd.DataFrame", None, None]:
        """The product of each job, in order."""
        from rummy_experiments._simulation.storing.parquet import read_frame, write_frame

        paths = [self.folder and self.folder / name / f"{number:06}.parquet" for number in range(len(jobs))]
        stored = [path if path and path.exists() else None for path in paths]
        if stored and stored[0]:
            if self.folder and self._staleness:
                [again] = self.workers.in_order(jobs[:1], alone=True)
                if not again.equals(read_frame(stored[0])):
                    raise stale(self.folder, jobs[0].agents)
            self._announce_reuse()
        missing = [job for job, path in zip(jobs, stored, strict=True) if not path]
        done = self.workers.in_order(missing, alone=len(missing) == 1)
        with progress_bar(len(jobs), "parts", len(jobs) > 1 and self.progress) as advance, closing(done):
            for path, found in zip(paths, stored, strict=True):
                frame = read_frame(found) if found else next(done)
                if path and not found:
                    write_frame(path, frame)
                advance(1)
                yield frame


@contextmanager
def running(run: BaseModel, played: Rules, how: PlayOptions) -> Iterator[Runner]:
    """A runner that holds its workers and, if it has one, its folder. `run` is all that decides the rows."""
    pool = Workers(worker_count(how.workers))
    if how.cluster is not None:
        from rummy_experiments._workers.cluster import ClusterWorkers

        pool = ClusterWorkers(how.cluster, how.workers and pool.count)
    with pool, nullcontext() if how.out is None else claimed(how.out, how.kind, run, played) as folder:
        try:
            yield Runner(pool, folder, how.progress, how.verify)
        except AgentError as error:
            if folder and error.record:
                write_bytes(path := folder / FAILED_HAND, str(error.record).encode())
                vars(error)["record_file"] = path
            raise
