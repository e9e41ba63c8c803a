"""The functions that each family offers, for drivers that serve both. A call goes to the family of its record.

Only compiled code can call these. A family is imported when a driver is first compiled for it.
"""

from collections.abc import Callable
from functools import wraps
from types import ModuleType
from typing import Any, cast

import numpy as np
from numba.core import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from rummy_env._kernel.compiler.jit import Function
from rummy_env._kernel.layout import State, ViewStruct


def is_knocking(record: Any) -> bool:
    """Whether the Numba type of a state or a view is the knocking family's."""
    view = record.typeof("view") if "view" in record.fields else record
    return "knockable" in view.fields


def _package(record: Any) -> ModuleType:
    if is_knocking(record):
        from rummy_env._kernel import knocking

        return knocking
    from rummy_env._kernel import melding

    return melding


def by_family(find: Callable[[Any], Any]) -> Callable[[Function], Function]:
    """Make a declaration stand for its namesake in `find(type of its first argument)`, a module."""

    def declare(declaration: Function) -> Function:
        @wraps(declaration)
        def chosen(*args: Any) -> None:
            raise TypeError(f"{declaration.__name__} can only be called from compiled code")

        def namesake(args: Any) -> Any:
            return types.Dispatcher(getattr(find(args[0]), declaration.__name__))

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


@by_family(_package)
def deal(state: State) -> None:
    """Deal the shuffled pack and ready the view for the first move. The common fields have been reset."""


@by_family(_package)
def apply(state: State, action: int) -> None:
    """Make a legal move, and either ready the view for the next or set `scores` and `wins` and end the hand."""


@by_family(_package)
def write_view(state: State, seat: int, view: ViewStruct) -> None:
    """Rewrite the family's own private fields, in a copy of the view, for `seat`."""


@by_family(_package)
def unseen(view: ViewStruct, out: np.ndarray) -> int:
    """List the cards that the view's seat cannot place, and return their number."""
    raise NotImplementedError


@by_family(_package)
def determinize(view: ViewStruct, order: np.ndarray, state: State) -> None:
    """Fill the unknown places of the other hands, seat by seat, from the front of `order`, and ready the next move.

    `state.view` is already a copy of `view`, and the stock is already the tail of `order`.
    """
