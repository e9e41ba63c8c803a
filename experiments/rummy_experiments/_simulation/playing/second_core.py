"""On a first run, compiling the rules and the play loop on a second core while the first compiles the agents."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rummy_env._kernel.compiler.cache import folder_of
from rummy_env._rules.options import Rules

# The two processes meet in the cache: each takes what the other has made, and waits for what the other is making.
_COMPILE_THE_RULES = """
import numba, rummy_env, rummy_experiments
from rummy_env._kernel import play
rules = rummy_env.rules({game!r})
state = numba.from_dtype(rummy_env._family.interface.family_of(rules).state_record)
play.step.build_for_callers((state, numba.int64))
play.start.build_for_callers((state, numba.int64, numba.int64))
rummy_experiments.simulate(rules, ["random"] * rules.players, hands=1, workers=1)
"""


@contextmanager
def compiling_alongside(rules: Rules, cores: int) -> Iterator[None]:
    if cores == 1 or any(folder_of("rummy_env._kernel.play", rules.family).glob("step-*.nbc")):
        yield
        return
    command = [sys.executable, "-P", "-c", _COMPILE_THE_RULES.format(game=rules.base)]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as helper:
        try:
            yield
        finally:
            helper.kill()
