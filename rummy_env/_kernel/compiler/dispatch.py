"""One function name for every family of games, so that a loop over any game is written once."""

from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import Any, cast

from numba.core import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from rummy_env._kernel.compiler.cache import family_in
from rummy_env._kernel.compiler.jit import Function


def by_family(modules: str) -> Callable[[Function], Function]:
    """Make a declaration stand for the function of the same name in each family's own module.

    Only compiled code can call the result. The state or view among its arguments picks the family, whose module is
    imported when a caller is first compiled for it.

    Args:
        modules: the modules' full name, with `{family}` in place of the family's. Write it out in the call, where the
            compile cache reads it.
    """

    def declare(declaration: Function) -> Function:
        @wraps(declaration)
        def chosen(*args: Any) -> None:
            raise TypeError(f"{declaration.__name__} can only be called from compiled code")

        def namesake(args: Any) -> Any:
            return types.Dispatcher(
                getattr(import_module(modules.format(family=family_in(args))), declaration.__name__)
            )

        # Not `overload`, whose go-between function would be one more for Numba to compile and optimise.
        class Typing(AbstractTemplate):
            key = chosen

            def generic(self, args: Any, kws: Any) -> Any:
                return namesake(args).get_call_type(self.context, args, kws)

        @lower_builtin(chosen, types.VarArg(types.Any))
        def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return context.get_function(namesake(signature.args), signature)(builder, args)

        infer_global(chosen, types.Function(Typing))
        return cast(Function, chosen)

    return declare
