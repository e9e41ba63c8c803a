"""Starting up."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator

from figures import Row, run_parts


def seconds_of(cache: str, *words: str) -> float:
    before, command = os.times(), [sys.executable, "-m", "rummy_experiments._cli", *words]
    subprocess.run(command, env=os.environ | {"RUMMY_CACHE_DIR": cache}, check=True, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def first_run() -> Iterator[Row]:
    """Time to a first result.

    Each figure is the CPU seconds of `rummy simulate GAME AGENT greedy --hands 2 --workers 1`, from its start to its
    printed summary. A first run has an empty [compile cache](agents.md#the-compile-cache). With more workers, a second
    core shares that work. A later run's time is nearly all spent in importing libraries.
    """
    for game in ("gin", "kalooki-51"):
        for agent in ("greedy", "champion"):
            words = ("simulate", game, agent, "greedy", "--hands", "2", "--workers", "1")
            with tempfile.TemporaryDirectory() as cache:
                first, later = seconds_of(cache, *words), seconds_of(cache, *words)
            yield {"game": f"`{game}`", "agent": f"`{agent}`", "first run": first, "later run": later}


if __name__ == "__main__":
    run_parts(first_run)
