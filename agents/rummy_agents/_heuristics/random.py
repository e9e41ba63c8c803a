"""`random`: any legal move, evenly."""

from typing import Any

from rummy_agents._core.compiled_agent import CompiledAgent
from rummy_agents._core.policy import Policy
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct
from rummy_env._kernel.rng import Rng, below

MAX_AUTO_ACTIONS = 128  # ids from here up are steps of manual melding


@kernel
def play(view: ViewStruct, params: Any, memory: Any, rng: Rng) -> int:
    choices = view.legal_count
    if view.legal[0] < MAX_AUTO_ACTIONS:
        while view.legal[choices - 1] >= MAX_AUTO_ACTIONS:
            choices -= 1
    return view.legal[below(rng, choices)]


def random(**params: Any) -> CompiledAgent:
    return CompiledAgent([Policy(play)], params)
