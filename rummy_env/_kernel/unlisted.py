"""Legal moves that have no action id, and so are not in a view's list. Compiled agents may make them all the same."""

from rummy_env._kernel.compiler.dispatch import by_family
from rummy_env._kernel.layout import State


@by_family("rummy_env._games.{family}.kernel.partial")
def try_unlisted(state: State, action: int) -> bool:
    """Make the move if it is one of these and is legal, and say whether it was. It never ends the hand."""
    raise NotImplementedError
