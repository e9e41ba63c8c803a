"""Starting up."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from figures import Row, run_parts

# The command, cut off as soon as the first hands have been played.
TO_THE_FIRST_HAND = """
import os
from rummy_experiments import _cli
start = _cli.commands
def commands():
    from rummy_experiments._simulation.reading.result import Result
    Result._add = lambda result, chunk: os._exit(0)
    return start()
_cli.commands = commands
_cli.main()
"""


def seconds_of(cache: str, program: list[str], *words: str) -> float:
    usual = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    start, command = time.perf_counter(), [sys.executable, *program, *words]
    subprocess.run(command, env=usual | {"RUMMY_CACHE_DIR": cache}, check=True, capture_output=True)
    return time.perf_counter() - start


def first_run() -> Iterator[Row]:
    """Time to a first result.

    Each figure is the seconds by the clock of `rummy simulate GAME AGENT greedy --hands 2`, from its start to its
    printed summary. A first run has an empty [compile cache](../../docs/agents.md#the-compile-cache).
    A later run, the best of three, spends nearly all its time in importing libraries, and plays its first hand before
    it loads pandas.
    """
    whole = ["-m", "rummy_experiments._cli"]
    for game in ("gin", "kalooki-51"):
        for agent in ("greedy", "champion"):
            words = ("simulate", game, agent, "greedy", "--hands", "2")
            with tempfile.TemporaryDirectory() as cache:
                row = {"game": f"`{game}`", "agent": f"`{agent}`", "first run": seconds_of(cache, whole, *words)}
                for heading, program in (("later run", whole), ("to its first hand", ["-c", TO_THE_FIRST_HAND])):
                    row[heading] = min(seconds_of(cache, program, *words) for _ in range(3))
            yield row


if __name__ == "__main__":
    run_parts(first_run)
