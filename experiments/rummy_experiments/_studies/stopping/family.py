"""What stopping means in a family of games."""

from rummy_env._kernel.compiler.dispatch import by_family
from rummy_env._kernel.layout import State, ViewStruct

_in_family = by_family("rummy_experiments._games.{family}.stopping")


@_in_family
def is_time_to_choose(view: ViewStruct) -> bool:
    """Whether this is the one move of a turn at which the player might stop."""
    raise NotImplementedError


@_in_family
def worth(view: ViewStruct, by_chance: bool) -> float:
    """What a finished hand brought seat 0: its points or, `by_chance`, its per cent chance of winning the match."""
    raise NotImplementedError


@_in_family
def try_stopping(state: State, spare: State, by_chance: bool) -> tuple[int, float]:
    """The position's cell, or 0 if seat 0 cannot stop, and the `worth` of stopping. `spare` may be overwritten."""
    raise NotImplementedError


@_in_family
def playing_on(view: ViewStruct, action: int) -> int:
    """The move that seat 0 makes, when its agent has chosen `action`."""
    raise NotImplementedError
