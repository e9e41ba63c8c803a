"""Starting up."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator

import numpy as np
from figures import Row, run_parts


def seconds_of(cache: str, *words: str) -> np.ndarray:
    """A command's time by the clock, and its CPU time."""
    before, command = os.times(), [sys.executable, "-m", "rummy_experiments._cli", *words]
    subprocess.run(command, env=os.environ | {"RUMMY_CACHE_DIR": cache}, check=True, capture_output=True)
    _, _, user, system, clock = np.subtract(os.times(), before)
    return np.array([clock, user + system])


def first_run() -> Iterator[Row]:
    """Time to a first result.

    Each figure is the seconds that `rummy simulate GAME AGENT greedy --hands 2` takes, from its start to its printed
    summary. A first run has an empty [compile cache](agents.md#the-compile-cache). A later run is the best of three.
    """
    for game in ("gin", "kalooki-51"):
        for agent in ("greedy", "champion"):
            with tempfile.TemporaryDirectory() as cache:
                first, *later = (seconds_of(cache, "simulate", game, agent, "greedy", "--hands", "2") for _ in range(4))
            times = {"first run": first[0], "its CPU time": first[1], "later run": min(clock for clock, _ in later)}
            yield {"game": f"`{game}`", "agent": f"`{agent}`", **times}


if __name__ == "__main__":
    run_parts(first_run)
