"""Every move of Indian Rummy has an action id."""

from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import State


@kernel
def try_unlisted(state: State, action: int) -> bool:
    return False
