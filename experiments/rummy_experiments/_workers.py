"""Playing chunks side by side, and handing them back in order, so that no result depends on the workers."""

from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack

import loky

from rummy_agents._agent import AgentError
from rummy_env._setup import whole_number
from rummy_experiments._chunks import Chunk, ChunkPlayer, programs

MAX_WORKERS = 1024
_AHEAD = 3  # chunks for each worker that may be begun before the oldest is collected


def worker_count(workers: int | None) -> int:
    return loky.cpu_count() if workers is None else whole_number("workers", workers, 1, MAX_WORKERS)


def played_in_order(chunks: Iterable[ChunkPlayer], workers: int) -> Generator[Chunk, None, None]:
    """Compiled agents play on threads, and Python agents in processes. Closing the generator stops them at once."""
    running: deque[tuple[ChunkPlayer, Future[Chunk]]] = deque()
    with ExitStack() as stack:
        threads = stack.enter_context(ThreadPoolExecutor(workers))
        stack.callback(threads.shutdown, cancel_futures=True)
        stack.callback(lambda: [chunk.stop() for chunk, _ in running])
        processes, table, compiled = None, None, False
        for chunk in chunks:
            if chunk.table is not table:
                table, compiled = chunk.table, programs(chunk.table) is not None
                chunk.warm_up()
            if compiled:
                running.append((chunk, threads.submit(chunk)))
            elif workers > 1:
                if processes is None:
                    processes = loky.ProcessPoolExecutor(workers)
                    stack.callback(processes.shutdown, kill_workers=True)
                running.append((chunk, processes.submit(chunk)))
            else:
                yield from _collected(running, leaving=0)
                yield chunk()
            yield from _collected(running, leaving=_AHEAD * workers)
        yield from _collected(running, leaving=0)


def _collected(running: deque[tuple[ChunkPlayer, Future[Chunk]]], leaving: int) -> Iterable[Chunk]:
    while len(running) > leaving:
        chunk, future = running[0]
        try:
            played = future.result()
        except loky.BrokenProcessPool:
            names = ", ".join(repr(agent.name) for agent in chunk.table.agents)
            raise AgentError(f"a worker process died, or could not load its agents, while playing {names}") from None
        running.popleft()
        yield played
