"""One function name for every family of games, so that a loop over any game is written once."""

from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import Any, cast

from numba.core.errors import TypingError

from rummy_env._kernel.compiler.cache import family_in
from rummy_env._kernel.compiler.internals import redirect_calls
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

        def namesake(family: str) -> Any:
            found = getattr(import_module(modules.format(family=family)), declaration.__name__, None)
            if found is None:
                raise TypingError(f"{declaration.__name__} is not for games of the {family} family")
            return found

        vars(chosen)["namesake"] = namesake  # tests look up every family's, so that none is found missing in play
        redirect_calls(chosen, lambda args: namesake(family_in(args)))
        return cast(Function, chosen)

    return declare
