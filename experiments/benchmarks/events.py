"""Tournaments and clusters.

All hands are of `gin-standard`, between `greedy` agents.
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator

import numpy as np
from figures import Row, run_parts
from yardstick import beside

import rummy_experiments

GAME = "gin-standard"
FIELD = ["greedy"] * 4  # six tables, each of which costs what the simulation's does
HANDS = 30_000


def speed() -> Iterator[Row]:
    """What a tournament adds to a simulation."""

    def round_robin(seed: int) -> int:
        found = rummy_experiments.tournament(GAME, FIELD, hands=HANDS, seed=seed, workers=1)
        return int(found.standings["hands"].sum()) // 2

    def simulation(seed: int) -> int:
        result = rummy_experiments.simulate(GAME, FIELD[:2], hands=6 * HANDS, seed=seed, workers=1)
        return int(result.summary["hands"][0])

    yield beside("hands in a round robin of four agents", round_robin, simulation, 3, "in a simulation")


def memory() -> Iterator[Row]:
    """A round robin's memory."""
    for hands in (HANDS, 10 * HANDS):
        command = [sys.executable, "-m", "rummy_experiments._cli", "tournament", GAME, *FIELD, "--hands", str(hands)]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        assert status == 0
        peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        yield {"hands": 6 * hands, "peak MB": peak}


def cluster() -> Iterator[Row]:
    """What a cluster costs.

    The Dask cluster has two workers on this machine. CPU time covers the scheduler and the workers.
    """
    import psutil
    from distributed import LocalCluster

    def clocks() -> np.ndarray:
        """The time by the clock, and the CPU time of this process, which is the scheduler too, and of the workers."""
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        return np.array([time.perf_counter(), sum(sum(process.cpu_times()[:2]) for process in family)])

    def seconds(hands: int, **where: object) -> np.ndarray:
        start = clocks()
        rummy_experiments.simulate(GAME, FIELD[:2], hands=hands, **where)
        return clocks() - start

    def row(what: str, times: np.ndarray) -> Row:
        return {"run": what, "seconds by the clock": times[0], "CPU seconds": times[1]}

    seconds(2)
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as workers:
        there = {"cluster": workers.scheduler_address}
        yield row(f"a cluster's first run, of {2 * HANDS:,} hands", seconds(2 * HANDS, **there))
        yield row("a later run of two hands", seconds(2, **there))
        pairs = [(seconds(10 * HANDS, **there), seconds(10 * HANDS, workers=2)) for _ in range(3)]
    for where, times in zip(("Dask workers", "threads"), np.median(pairs, axis=0), strict=True):
        yield row(f"{10 * HANDS:,} hands on two {where}", times)


if __name__ == "__main__":
    run_parts(memory, speed, cluster)  # memory first, since a child's peak starts from the size of its parent
