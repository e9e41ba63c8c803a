"""Measuring the luck of a hand, from a simulation or from a record."""

from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np
import safetensors.numpy

from rummy_agents._core.nn.network import Network
from rummy_env._game.game import Game
from rummy_env._game.setup import Setup
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct
from rummy_env._kernel.play import shuffle_pack
from rummy_env._rules.cards import CODES, parse_cards
from rummy_env._rules.options import Rules
from rummy_experiments._luck.events import EVENTS
from rummy_experiments._luck.network import sum_luck
from rummy_experiments._luck.trace import list_events

WEIGHTS = Path(__file__).parent / "weights"

# Two kernel states, and one-element arrays of `EVENTS` and of a network's record. One thread uses it at a time.
Meter: TypeAlias = tuple[np.ndarray, np.ndarray, np.ndarray]


@cache
def shipped_network(game: str) -> Network:
    """It is kept, as a meter holds its address."""
    return Network.stored("luck", safetensors.numpy.load_file(WEIGHTS / f"{game}.safetensors"))


def is_zero_sum(rules: Rules) -> bool:
    return not rules.contracts


def make_meter(rules: Rules, seed: int = 0) -> Meter:
    return Setup(rules).states(2, seed), np.zeros(1, EVENTS), shipped_network(rules.game).record[None]


@kernel
def _measure(end: ViewStruct, restocks: np.ndarray, meter: Meter) -> np.ndarray:
    states, events, networks = meter
    list_events(end, states, restocks, events[0])
    return sum_luck(networks[0], events[0], end.rules.players)


@kernel
def dealt_luck(end: ViewStruct, match: int, deal_number: int, meter: Meter) -> np.ndarray:
    """Each seat's terms of luck, in a hand dealt from the meter's seed."""
    state = meter[0][0]
    state.match, state.deal_number = match, deal_number
    shuffle_pack(state)
    return _measure(end, np.empty((0, 0), np.int8), meter)


@kernel
def _measure_first(ends: np.ndarray, restocks: np.ndarray, meter: Meter) -> np.ndarray:
    return _measure(ends[0], restocks, meter)


def recorded_luck(game: Game, meter: Meter) -> np.ndarray:
    """Each seat's luck in the latest hand of a game, by the first term. It sums to zero if the scores must."""
    hand, size = game._hands[-1], len(game.rules.pack)
    restocks = np.zeros((len(hand.reshuffled), size), np.int8)
    for pack, stock in zip(restocks, map(parse_cards, hand.reshuffled), strict=True):
        pack[size - len(stock) :] = [CODES[card] for card in stock]
    meter[0]["pack"][0, :size] = np.frombuffer(hand.pack, np.int8)
    luck = _measure_first(game.view(0)._records, restocks, meter)[:, 0]
    return luck - luck.mean() * is_zero_sum(game.rules)
