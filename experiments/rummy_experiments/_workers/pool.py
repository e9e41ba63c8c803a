"""Doing jobs side by side, and handing them back in order, so that no result depends on the workers."""

import os
import sys
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cached_property
from typing import Any, Generic, TypeVar

import loky

from rummy_agents._core.agent import Agent
from rummy_agents._core.faults import AgentError
from rummy_agents._core.process import Lifeline, Processes, join_group
from rummy_env._base.checks import whole_number
from rummy_env._base.errors import RummyError
from rummy_experiments._workers.pickling import Packer, run_pickled

MAX_WORKERS = 1024
_MAX_PROCESSES = 60 if sys.platform == "win32" else MAX_WORKERS  # Windows can wait on only so many at once
_AHEAD = 3  # jobs for each worker that may be begun before the oldest is collected

Product = TypeVar("Product")


class Job(ABC, Generic[Product]):
    """A piece of work that can be pickled, and that gives the same result wherever it is done."""

    @property
    @abstractmethod
    def agents(self) -> Sequence[Agent]:
        """Those who play in it."""

    @abstractmethod
    def __call__(self) -> Product: ...

    def warm_up(self) -> bool:
        """Compile what it needs, and say whether it runs without the GIL, and so on a thread.

        This is called in the main thread, where Ctrl-C is heard, for the first of a run of jobs with the same agents.
        """
        return False

    @property
    def concurrency(self) -> int:
        """If it mostly waits for a slow agent, how many such jobs to do at once, whatever the cores; or else 0."""
        return min((agent._concurrency for agent in self.agents if agent._is_slow), default=0)

    def stop(self) -> None:
        """Another thread no longer wants the product."""


_bots = threading.local()


def bot_processes(agents: Sequence[Agent]) -> Processes:
    """The processes that this thread keeps for some agents, from job to job. Those of any other agents are ended."""
    if getattr(_bots, "agents", None) != tuple(agents):
        getattr(_bots, "processes", Processes()).close()
        _bots.agents, _bots.processes = tuple(agents), Processes()
    return _bots.processes


def worker_count(workers: int | None) -> int:
    return loky.cpu_count() if workers is None else whole_number("workers", workers, 1, MAX_WORKERS)


class Workers(ExitStack):
    """Threads for compiled agents and slow ones, and processes for the rest, each started when first needed."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self.count, self._packer = count, Packer()
        self._warmed: Sequence[Agent] | None = None
        self._threaded = False
        self._thread_pools: dict[int, ThreadPoolExecutor] = {}
        self.callback(bot_processes, ())

    def _threads(self, count: int) -> ThreadPoolExecutor:
        if count not in self._thread_pools:
            self._thread_pools[count] = ThreadPoolExecutor(count)
            self.callback(self._thread_pools[count].shutdown, cancel_futures=True)
        return self._thread_pools[count]

    @cached_property
    def _processes(self) -> loky.ProcessPoolExecutor:
        # Left alone, torch and BLAS would start a thread for every core in each process.
        variables = {"OMP_NUM_THREADS": os.getenv("OMP_NUM_THREADS", "1")}
        lifeline = Lifeline()
        self.callback(lambda: lifeline.cut())  # which holds it until the run ends
        tied = {"initializer": join_group, "initargs": (lifeline.group,)}
        processes = loky.ProcessPoolExecutor(min(self.count, _MAX_PROCESSES), env=variables, **tied)
        self.callback(processes.shutdown, kill_workers=True)
        return processes

    def _begin(self, job: Job[Any], alone: bool) -> Future[Any] | None:
        """Start a job, or leave it to be done in this thread when its turn comes."""
        if job.agents is not self._warmed:
            self._warmed, self._threaded = job.agents, job.warm_up()
        if self._threaded or job.concurrency:
            return self._threads(job.concurrency or self.count).submit(job)
        return None if alone or self.count == 1 else self._processes.submit(run_pickled, self._packer.pack(job))

    def _product(self, job: Job[Product], future: Future[Product] | None) -> Product:
        try:
            return job() if future is None else future.result()
        except loky.BrokenProcessPool:
            raise self._death(job) from None

    def _backlog(self, job: Job[Any]) -> int:
        """How many jobs may be under way when another is begun."""
        return _AHEAD * (job.concurrency or self.count)

    def _death(self, job: Job[Any]) -> RummyError:
        names = ", ".join(repr(agent.name) for agent in job.agents)
        return AgentError(f"a worker process died, or could not load its agents, while playing {names}")

    def in_order(self, jobs: Iterable[Job[Product]], *, alone: bool = False) -> Generator[Product, None, None]:
        """Each job's product. Closing the generator drops the jobs begun. `alone` says that there is just one."""
        running: deque[tuple[Job[Product], Any]] = deque()

        def collected(leaving: int) -> Iterator[Product]:
            while len(running) > leaving:
                product = self._product(*running[0])
                running.popleft()
                yield product

        try:
            for job in jobs:
                running.append((job, self._begin(job, alone)))
                yield from collected(leaving=self._backlog(job) if running[-1][1] else 0)
            yield from collected(leaving=0)
        finally:
            for job, _ in running:
                job.stop()
