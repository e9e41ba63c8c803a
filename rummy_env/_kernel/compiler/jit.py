"""The project's one compiling decorator."""

import inspect
import itertools
import secrets
from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba.core import bytecode, types
from numba.core.registry import CPUDispatcher

from rummy_env._kernel.compiler.cache import Cache

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nopython": True, "nogil": True, "no_cfunc_wrapper": True}

# Numba tells symbols apart by counters that restart in each process. A driver cached for one family by one process
# could then share its symbol with the same driver cached for the other family by another.
bytecode.FunctionIdentity._unique_ids = itertools.count(secrets.randbits(48))


class _Kernel(CPUDispatcher):
    @property
    def is_cached(self) -> bool:
        return isinstance(self._cache, Cache)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Left alone, Numba compiles a function again for each constant and width of integer that it is called with."""
        return super().get_call_template(tuple(map(_widened, args)), kws)

    def __reduce__(self) -> str:
        """Travel to other processes by name, so as to use their cache."""
        return str(self.py_func.__qualname__)


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, to run without the GIL, and keep the machine code for later processes."""
    dispatcher = _Kernel(function, targetoptions=_OPTIONS | {"error_model": "numpy"})
    if not inspect.isgeneratorfunction(function):  # a generator loaded from the cache breaks its new callers
        dispatcher._cache = Cache(function)
    return cast(Function, dispatcher)


def users_kernel(function: Callable[..., Any]) -> Any:
    """Compile a user's function with bounds checks, afresh in each process: no hash could cover all that it reads."""
    return _Kernel(getattr(function, "py_func", function), targetoptions=_OPTIONS | {"boundscheck": True})


def _widened(kind: types.Type) -> types.Type:
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer) and kind.bitwidth < 64 else kind
