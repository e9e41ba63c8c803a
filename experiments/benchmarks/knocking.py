"""Simulating Gin.

The game is two-player `gin-standard`.
"""

import dataclasses
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from figures import Row, run_parts
from yardstick import beside, random_decisions, simple_bot_hands

from rummy_agents._games.knocking import greedy
from rummy_env import BatchEnv
from rummy_experiments import simulate

GAME = "gin-standard"
HANDS = 160_000


def hands_of(agent: object, seed: int) -> int:
    return int(simulate(GAME, [agent, agent], hands=HANDS, seed=seed, workers=1).summary["hands"][0])


def decisions_of_random(seed: int) -> int:
    return int(simulate(GAME, ["random", "random"], hands=HANDS // 4, seed=seed, workers=1).hands["decisions"].sum())


def speed() -> Iterator[Row]:
    """Speed on one core."""
    yield beside("two `greedy`, hands", partial(hands_of, "greedy"), simple_bot_hands)
    users = dataclasses.replace(greedy.GREEDY, function=greedy.play.py_func)
    yield beside("the same, compiled as a user's policy is", partial(hands_of, users), simple_bot_hands)
    yield beside("two `random`, decisions", decisions_of_random, random_decisions)


def simulation(workers: int) -> None:
    simulate(GAME, ["greedy", "greedy"], hands=1_500_000, workers=workers)


def batches(workers: int) -> None:
    def play(seed: int) -> None:
        batch = BatchEnv(GAME, 8_192, seed=seed)
        batch.reset()
        for _ in range(500):
            batch.step(batch.random_actions())

    with ThreadPoolExecutor(workers) as threads:
        list(threads.map(play, range(2)))


def scaling() -> Iterator[Row]:
    """Two cores against one.

    The figures are the best of three runs by the clock, so they need a machine that is otherwise idle. `BatchEnv`
    releases the GIL, and is scaled by giving each thread its own, here of 8,192 games.
    """

    def seconds(work: Callable[[int], None], workers: int) -> float:
        start = time.perf_counter()
        work(workers)
        return time.perf_counter() - start

    for what, work in (("`simulate`", simulation), ("`BatchEnv`", batches)):
        one, two = map(min, zip(*[(seconds(work, 1), seconds(work, 2)) for _ in range(3)], strict=True))
        yield {"work": what, "seconds on one": one, "seconds on two": two, "times": one / two}


def memory(hands: int = 5_000_000) -> Iterator[Row]:
    """Memory of a long run.

    The command is `rummy simulate` with `--out`.
    """
    with tempfile.TemporaryDirectory() as out:
        words = ["simulate", GAME, "greedy", "greedy", "--hands", str(hands), "--out", out]
        subprocess.run([sys.executable, "-m", "rummy_experiments._cli", *words], check=True, capture_output=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    yield {"hands": hands, "peak MB": peak}


if __name__ == "__main__":
    run_parts(memory, speed, scaling)  # memory first, since a child's peak starts from the size of its parent
