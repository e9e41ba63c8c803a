"""Doing a compiled job in a worker that can be killed, since nothing else can stop a policy that loops for ever."""

import pickle
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from rummy_agents._core.faults import Fault
from rummy_agents._core.worker import Worker
from rummy_experiments._workers.pickling import Packer

_LOOK_SECONDS = 0.2

_kept = threading.local()  # a worker for each thread, which compiles each policy once and ends with the thread


class Stuck(Exception):
    """A job that made no progress in time. `progress` is how far it got, or nothing if its worker died."""

    def __init__(self, progress: tuple[int, ...] = ()) -> None:
        self.progress = progress


def watched(job: Any, seconds: float, stopped: Callable[[], object]) -> Any:
    """The job's product, unless its `progress()` stays the same for so many seconds, or `stopped()` comes true."""
    if not vars(_kept) or _kept.worker.is_killed:
        _kept.worker, _kept.packer = Worker(Path.cwd()), Packer()
    worker, progress, since = _kept.worker, (), 0.0
    try:
        worker.call(_begin, _kept.packer.pack(job))
        while isinstance(found := worker.call(_look), tuple):
            if found != progress:
                progress, since = found, time.monotonic()
            if time.monotonic() - since > seconds or stopped():
                worker.close()
                raise Stuck(() if stopped() else progress)
    except Fault:
        raise Stuck from None
    if isinstance(found, Exception):
        raise found
    return found


# What follows runs in the worker.

_job: Any
_future: Future[Any]


def _begin(pickled: bytes) -> None:
    global _job, _future
    _job = pickle.loads(pickled)
    _job.warm_up()
    _future = ThreadPoolExecutor(1).submit(_job)


def _look() -> Any:
    """The job's product or its error if it is done, and its progress if not."""
    return (_future.exception() or _future.result()) if wait([_future], _LOOK_SECONDS).done else _job.progress()
