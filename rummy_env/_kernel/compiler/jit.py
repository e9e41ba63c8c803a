"""The project's compiling decorators."""

import gc
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, TypeVar, cast

import numba
from numba import types

from rummy_env._kernel.compiler import cache, internals
from rummy_env._kernel.compiler.internals import Build

Function = TypeVar("Function", bound=Callable[..., Any])

# Bitcode is compiled into each caller. An object is machine code, and "python" is an object that Python can call.
Form = Literal["bitcode", "object", "python"]

_OPTIONS = {"nogil": True, "no_cfunc_wrapper": True}
_KERNEL_OPTIONS = _OPTIONS | {"error_model": "numpy", "fastmath": False}


class Kernel(internals.Dispatcher):
    """A function of the project's, compiled on demand and kept in the cache."""

    def __init__(self, function: Callable[..., Any], *, is_linked: bool) -> None:
        super().__init__(function, _KERNEL_OPTIONS | {"nopython": True})
        self._is_linked = is_linked
        self._addresses: dict[Any, int] = {}

    def _build(self, form: Form, args: tuple[Any, ...], returns: Any = None) -> Build:
        def make() -> Build:
            with _no_garbage_collection():
                build = self.translate(args, returns, for_python=form == "python")
            return build if form == "bitcode" else internals.with_machine_code(build, not self._is_linked)

        return cache.read_or_make(cache.file_for(self.py_func, args, form, returns), make)

    def build_for_python(self, args: tuple[Any, ...]) -> Build:
        return self._build("python", args)

    def build_for_callers(self, args: tuple[Any, ...]) -> Build:
        return self._build("object" if self._is_linked else "bitcode", args)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Left alone, Numba compiles a function again for each constant and width of integer that it is called with."""
        return super().get_call_template(tuple(map(_widened, args)), kws)

    def address(self, signature: Any) -> int:
        if signature not in self._addresses:
            with internals.global_compiler_lock:
                build = self._build("object", signature.args, signature.return_type)
                self._addresses[signature] = internals.address_in(build)
        return self._addresses[signature]

    def __reduce__(self) -> str:
        """Travel to other processes by name, so as to use their cache."""
        return str(self.py_func.__qualname__)


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, to run without the GIL, and keep the result for later processes."""
    if inspect.isgeneratorfunction(function):  # its type holds addresses, so it cannot be cached, but its callers can
        return cast(Function, numba.njit(function, **_KERNEL_OPTIONS))
    return cast(Function, Kernel(function, is_linked=False))


def linked_kernel(function: Function) -> Function:
    """As `kernel`, for a large function. Its machine code is made once and shared by its callers, never inlined.

    Its loops are taken to be short, and are not vectorised: setting up the vectors would cost more than it saved.
    """
    return cast(Function, Kernel(function, is_linked=True))


def users_kernel(function: Callable[..., Any]) -> Any:
    """Compile a user's function with bounds checks, afresh in each process: no hash could cover all that it reads."""
    return numba.njit(getattr(function, "py_func", function), boundscheck=True, **_OPTIONS)


def address_of(function: Any, signature: Any) -> int:
    """Where the machine code of a kernel or of a user's kernel begins, for a call in Numba's own convention."""
    return function.address(signature) if isinstance(function, Kernel) else internals.users_address(function, signature)


def _widened(kind: types.Type) -> types.Type:
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer) and kind.bitwidth < 64 else kind


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """Numba makes millions of objects, and searching them for garbage takes a tenth of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
