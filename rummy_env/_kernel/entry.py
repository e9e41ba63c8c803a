"""The kernel as Python calls it: on one-element arrays, which Numba takes several times faster than bare records."""

import numpy as np

from rummy_env._kernel import play
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import allows


@kernel
def start(state: np.ndarray, match: int, deal_number: int) -> None:
    play.start(state[0], match, deal_number)


@kernel
def deal_pack(state: np.ndarray) -> None:
    play.deal_pack(state[0])


@kernel
def next_hand(state: np.ndarray) -> None:
    play.next_hand(state[0])


@kernel
def try_step(state: np.ndarray, action: int) -> bool:
    """Make the move if it is legal, and say whether it was."""
    legal = allows(state[0].live_view, action)
    if legal:
        play.step(state[0], action)
    return legal


@kernel
def show(state: np.ndarray, seat: int, view: np.ndarray) -> None:
    play.show(state[0], seat, view[0])


@kernel
def sample(view: np.ndarray, rng: np.ndarray, state: np.ndarray) -> None:
    play.sample(view[0], rng[0], state[0])
