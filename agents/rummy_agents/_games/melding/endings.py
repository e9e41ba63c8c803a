"""What the rules settle about going out, in the games with a table."""

import math
from typing import Any

from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import State, ViewStruct


@kernel
def weigh_endings(view: ViewStruct, moves: Any) -> None:
    pass


@kernel
def true_count(state: State, moves: Any, move: int) -> float:
    return math.nan
