"""Dealing the unseen cards so that each goes to each hand about as often as it is believed to be there."""

from typing import Any

import numpy as np

from rummy_agents._beliefs.model import believe
from rummy_agents._core.family_kernels import hidden_in
from rummy_env._kernel.cards import NO_CARDS, PACK, Card, Cards, each, lowest, of_rank, only, rank_of, without
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct
from rummy_env._kernel.play import pick_hand
from rummy_env._kernel.rng import Rng, below, shuffle


@kernel
def deal_as_believed(view: ViewStruct, beliefs: Any, rng: Rng, order: np.ndarray) -> None:
    """Arrange the unseen cards for `arrange_world`."""
    dealt = 0
    for seat in range(view.rules.players):
        wanted = 0 if seat == view.seat else hidden_in(view, seat)
        pick_hand(view, beliefs.holds, seat, wanted, rng, order[dealt:])
        dealt += wanted
    shuffle(rng, order[dealt:])


@kernel
def believe_first(views: np.ndarray, networks: np.ndarray, beliefs: np.ndarray) -> None:
    believe(views[0], networks[0], beliefs[0])


@kernel
def any_meld(card: Card, cards: Cards, rng: Rng) -> Cards:
    """A random meld of three that the card makes with two of these, or none."""
    chosen, found = NO_CARDS, 0
    near = without(
        cards & (of_rank(PACK, rank_of(card)) | PACK & (only(card) * 0b111 | only(card) >> 1 | only(card) >> 2)), card
    )
    for one in each(near):
        for other in each(near & only(one) - 1):
            meld = only(card) | only(one) | only(other)
            if meld == 0b111 << lowest(meld) or meld == of_rank(meld, rank_of(card)):
                found += 1
                chosen = meld if below(rng, found) == 0 else chosen
    return chosen
