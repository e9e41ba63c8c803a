"""`beliefs` and `sample_world`. Their compiled parts are imported when first used."""

import os
from typing import TYPE_CHECKING

import numpy as np

from rummy_agents._core.faults import AgentError
from rummy_env._base.checks import checked_seed
from rummy_env._base.errors import quoted
from rummy_env._game.game import Game
from rummy_env._game.view import View
from rummy_env._kernel.rng import RNG
from rummy_env._rules.cards import NAMES

if TYPE_CHECKING:
    from rummy_agents._td.network import ValueNetwork

Source = str | os.PathLike[str] | None


def _network(view: View, weights: Source) -> "ValueNetwork":
    from rummy_agents._td.champion import borrowed, reader_for

    if not isinstance(view, View):
        raise AgentError(f"beliefs are formed from a view, such as game.view(0), not from {quoted(view)}")
    return reader_for(view.rules) if weights is None else borrowed(view.rules, weights).network


def beliefs(view: View, weights: Source = None) -> tuple[dict[str, float], ...]:
    """For each seat, the chance that it holds each card: 1 for those known, and no entry for those that it cannot hold.

    Args:
        weights: a file from `rummy train --algo td`; by default, the champion's for this game.
    """
    from rummy_agents._beliefs.dealing import believe_first
    from rummy_agents._beliefs.model import BELIEFS

    network, believed = _network(view, weights), np.zeros(1, BELIEFS)
    believe_first(view._records, network.beliefs.record[None], believed)
    found = believed[0]
    copies = {card: number for card, number in enumerate(found["copies"].tolist()) if number}
    seats = []
    for seat, (known, size) in enumerate(zip(view.known, view.hand_sizes, strict=True)):
        certain, each_copy = view.hand if seat == view.seat else known, found["holds"][seat].tolist()
        chances = {NAMES[card]: 1 - (1 - each_copy[card]) ** number for card, number in copies.items()}
        seats.append((chances if size > len(certain) else {}) | dict.fromkeys(certain, 1.0))
    return tuple(seats)


def sample_world(view: View, seed: int | None = None, weights: Source = None) -> Game:
    """As `view.sample`, but cards go to hands about as often as `beliefs` says, and meld as often as real ones do."""
    from rummy_agents._beliefs.joint import DEALER, sample_first
    from rummy_agents._beliefs.model import BELIEFS
    from rummy_agents._core.policy import as_record

    network, rng = _network(view, weights), np.array([(checked_seed(seed),)], RNG)
    params, state = as_record(network.params(view.rules)), view._setup.states(1, seed=0)
    sample_first(view._records, params, np.zeros(1, BELIEFS), np.zeros(1, DEALER), rng, state)
    return Game._around(view._setup, state)
