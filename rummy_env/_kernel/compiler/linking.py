"""Large functions that are compiled once and called by name.

Numba copies a function, with all that it calls, into each caller, and optimises it again there. Above the solver that
was most of the family's compile time, and every driver and agent would pay it anew.
"""

import copy
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import binding

from rummy_env._kernel.compiler.jit import Function, kernel

_waiting: defaultdict[str, list[tuple[Any, tuple[Any, ...]]]] = defaultdict(list)  # by family


def linked_kernel(*arguments: Any) -> Callable[[Function], Function]:
    """As `kernel`, for a function whose arguments are these record types, or are of the same type as these values.

    Only for modules in a family's own folder of the kernel, so that every process links the same functions.
    """

    def declare(function: Function) -> Function:
        compiled = kernel(function)
        _waiting[function.__module__.split(".")[-2]].append((compiled, arguments))
        return compiled

    return declare


def link(family: str) -> None:
    """Compile or load a family's functions. This must come before any cached caller of theirs is loaded."""
    while _waiting[family]:
        function, arguments = _waiting[family][0]
        types = tuple(numba.from_dtype(it) if isinstance(it, np.dtype) else numba.typeof(it) for it in arguments)
        function.compile(types)
        result = function.overloads[types]
        by_name = copy.copy(result.fndesc)
        by_name.mangled_name = f"{function.__module__}.{function.__name__}"
        binding.add_symbol(by_name.mangled_name, result.library.get_pointer_to_function(result.fndesc.mangled_name))
        function.targetctx.remove_user_function(result.entry_point)
        function.targetctx.insert_user_function(result.entry_point, by_name)
        del _waiting[family][0]
