"""The speed, scaling, memory and start-up of Gin simulations. Run it on a machine that is otherwise idle."""

import dataclasses
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time

from yardstick import beside, random_decisions, run_parts, simple_bot_hands

from rummy_agents._heuristics.knocking import greedy
from rummy_experiments import simulate

GAME = "gin-standard"
HANDS = 400_000


def hands_of(agent: object, seed: int) -> int:
    return int(simulate(GAME, [agent, agent], hands=HANDS, seed=seed, workers=1).summary["hands"][0])


def decisions_of_random(seed: int) -> int:
    return int(simulate(GAME, ["random", "random"], hands=HANDS // 4, seed=seed, workers=1).hands["decisions"].sum())


def seconds_with(workers: int) -> float:
    start = time.perf_counter()
    simulate(GAME, ["greedy", "greedy"], hands=3_000_000, workers=workers)
    return time.perf_counter() - start


def seconds_of_command(*words: str, cache: str | None = None) -> float:
    environment = os.environ | ({"RUMMY_CACHE_DIR": cache} if cache else {})
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "rummy_experiments._cli", *words], env=environment, check=True, capture_output=True
    )
    return time.perf_counter() - start


def speed() -> None:
    beside("greedy self-play, hands", lambda seed: hands_of("greedy", seed), simple_bot_hands)
    beside("random self-play, decisions", decisions_of_random, random_decisions)
    users = dataclasses.replace(greedy.GREEDY, function=greedy.play.py_func)  # compiled as a user's is
    beside(
        "greedy as a user's against built in", lambda seed: hands_of(users, seed), lambda seed: hands_of("greedy", seed)
    )


def scaling() -> None:
    simulate(GAME, ["greedy", "greedy"], hands=2)  # so that neither side pays for loading the engine
    print(f"two workers: {statistics.median(seconds_with(1) / seconds_with(2) for _ in range(3)):.2f} times one")


def start_up() -> None:
    small = ("simulate", GAME, "greedy", "random", "--hands", "1000")
    with tempfile.TemporaryDirectory() as cache:
        print(f"first run: {seconds_of_command(*small, cache=cache):.1f} s")
        print(f"later runs: {statistics.median(seconds_of_command(*small, cache=cache) for _ in range(3)):.1f} s")
    print(f"--help: {statistics.median(seconds_of_command('--help') for _ in range(3)):.2f} s")


def memory() -> None:
    with tempfile.TemporaryDirectory() as out:
        seconds = seconds_of_command("simulate", GAME, "greedy", "greedy", "--hands", "50000000", "--out", out)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"50 million hands with --out: {seconds:.0f} s, at most {peak:.0f} MB")


# Memory comes first, as a child's peak is never less than that of the process that started it.
PARTS = {"memory": memory, "start-up": start_up, "speed": speed, "scaling": scaling}

if __name__ == "__main__":
    run_parts(__doc__, PARTS)
