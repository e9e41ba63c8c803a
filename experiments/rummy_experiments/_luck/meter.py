"""Measuring the luck of a hand, from a simulation or from a record.

A network gives the worth of an outcome in its situation, for each seat. What a card is worth depends on who plays it.
So a worth is a few *terms*: the first is for sound play in general, and the others are the ways in which styles of play
differ from that. Each term of a hand's luck has mean zero.
"""

from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import safetensors.numpy

from rummy_agents._core.nn.forward import forward, weights_of
from rummy_agents._core.nn.network import Network
from rummy_env._game.game import Game
from rummy_env._game.setup import Setup
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct
from rummy_env._kernel.play import shuffle_pack
from rummy_env._rules.cards import CODES, parse_cards
from rummy_env._rules.options import Rules
from rummy_experiments._luck.events import EVENTS, seat_block
from rummy_experiments._luck.trace import list_events

TERMS = 8  # the network's outputs are by the seat's distance from the drawer, and then by term

WEIGHTS = Path(__file__).parent / "weights"

# Two kernel states, and one-element arrays of `EVENTS` and of a network's record. One thread uses it at a time.
Meter: TypeAlias = tuple[np.ndarray, np.ndarray, np.ndarray]


@kernel
def sum_luck(network: Any, events: Any, players: int) -> np.ndarray:
    """Each seat's terms of luck in points: the worth of every outcome, times its surprise.

    The last layer is linear, so it is applied once to each drawer's sum.
    """
    last = weights_of(network, network.depth - 1)
    pooled, terms = np.zeros((players, len(last)), np.float32), np.zeros((players, TERMS))
    most = 0
    for event in range(events.count):
        most = max(most, events.starts[event + 1] - events.starts[event])
    units = np.ones((most, len(last)), np.float32)  # the spare column stays at 1, for the biases
    for event in range(events.count):
        first, stop, situation = events.starts[event], events.starts[event + 1], events.situations[event]
        forward(network, (0, network.depth - 1), situation[: seat_block(players)], events.outcomes[first:stop], units)
        for row in range(stop - first):
            surprise, sums = events.surprises[first + row], pooled[events.seats[event]]
            for unit in range(len(last)):
                sums[unit] += surprise * units[row, unit]
    for seat in range(players):
        for offset in range(players):
            for unit in range(len(last)):
                for term in range(TERMS):
                    terms[(seat + offset) % players, term] += pooled[seat, unit] * last[unit, offset * TERMS + term]
    return terms


@cache
def shipped_network(game: str) -> Network:
    """It is kept, as a meter holds its address."""
    return Network.stored("luck", safetensors.numpy.load_file(WEIGHTS / f"{game}.safetensors"))


def is_zero_sum(rules: Rules) -> bool:
    return rules.scoring == "pay-winner"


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
