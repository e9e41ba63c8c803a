"""Dealing the unseen cards so that each goes to each hand about as often as it is believed to be there."""

from typing import Any

import numpy as np

from rummy_agents._beliefs.model import believe
from rummy_agents._core.family_kernels import hidden_in
from rummy_env._kernel import family
from rummy_env._kernel.cards import Card
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct
from rummy_env._kernel.play import arrange_world
from rummy_env._kernel.rng import Rng, shuffle, uniform


@kernel
def _claim(view: ViewStruct, beliefs: Any, seat: int, card: Card) -> float:
    """The chance that a seat has the card, given that no earlier seat has."""
    left = 1.0
    for earlier in range(seat):
        left -= beliefs.holds[earlier, card] * (earlier != view.seat)
    return beliefs.holds[seat, card] / max(left, beliefs.holds[seat, card], 1e-9) + 1e-9


@kernel
def deal_as_believed(view: ViewStruct, beliefs: Any, rng: Rng, order: np.ndarray) -> None:
    """Arrange the unseen cards for `arrange_world`, by systematic sampling (Madow, 1949) from a shuffled list."""
    dealt = 0
    for seat in range(view.rules.players):
        wanted = 0 if seat == view.seat else hidden_in(view, seat)
        free, total, taken = order[dealt:], 0.0, 0
        shuffle(rng, free)
        for card in free if wanted else free[:0]:
            total += _claim(view, beliefs, seat, card)
        luck = uniform(rng)
        for place in range(len(free) if wanted else 0):
            luck += _claim(view, beliefs, seat, free[place]) * wanted / total
            if luck >= 1 and taken < wanted:
                free[taken], free[place] = free[place], free[taken]
                luck, taken = luck - 1, taken + 1
        dealt += wanted
    shuffle(rng, order[dealt:])


@kernel
def believe_first(views: np.ndarray, networks: np.ndarray, beliefs: np.ndarray) -> None:
    believe(views[0], networks[0], beliefs[0])


@kernel
def sample_first(views: np.ndarray, beliefs: np.ndarray, rngs: np.ndarray, states: np.ndarray) -> None:
    order = np.empty(views[0].rules.pack_size, np.int8)
    order = order[: family.unseen(views[0], order)]
    deal_as_believed(views[0], beliefs[0], rngs[0], order)
    arrange_world(views[0], order, rngs[0], states[0])
