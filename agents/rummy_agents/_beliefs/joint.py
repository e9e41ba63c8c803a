"""Dealing whole hands, which hold melds as often as real ones do.

The beliefs give two chances for each card: that a seat holds it, and that it is then in a meld. Hands are drawn from
the distribution of greatest entropy that has these chances. That has a weight for holding each card, and another for
melding it. A Metropolis chain swaps hidden cards with the stock, and as it goes it moves each weight against its own
error, so that on average it meets both chances.
"""

import math
from typing import Any

import numpy as np

from rummy_agents._beliefs.dealing import deal_as_believed
from rummy_agents._beliefs.model import believe, judge_melds
from rummy_agents._core.family_kernels import hidden_in
from rummy_env._kernel import family
from rummy_env._kernel.cards import PACK, Cards, count, each, has, including, meldable, without
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import Struct, struct
from rummy_env._kernel.layout import MAX_PLAYERS, ViewStruct
from rummy_env._kernel.play import arrange_world
from rummy_env._kernel.rng import Rng, below, shuffle, uniform
from rummy_env.compiled._shared import known

_SWAPS_A_ROUND = 24  # tried between corrections of the weights
_FIRST_ROUNDS, _ROUNDS = 400, 24  # before a view's first world, and each later one
_GAIN, _SHARED_GAIN = 0.05, 0.004  # of a correction: for a card's own error, and for that in the number melded

_BY_CARD = (np.float32, 64)
_HAND = struct(
    held_aim=_BY_CARD,  # hidden copies
    melded_aim=_BY_CARD,
    held_weight=_BY_CARD,
    melded_weight=_BY_CARD,
    held=_BY_CARD,  # the hidden copies that it has now
)
DEALER = struct(hands=(_HAND, MAX_PLAYERS), order=(np.int8, 168), has_begun=np.int64)  # clear it for each new view


@kernel
def _begin_hand(view: ViewStruct, beliefs: Any, seat: int, hidden: np.ndarray, hand: Struct) -> None:
    for card in range(64):
        each_copy, copies = min(max(beliefs.holds[seat, card], 1e-4), 1 - 1e-4), beliefs.copies[card]
        any_copy = 1.0 if has(known(view, seat), card) else 1 - (1 - each_copy) ** copies
        hand.held_aim[card], hand.melded_aim[card] = each_copy * copies, any_copy * beliefs.melded[card]
        hand.held_weight[card] = math.log(each_copy * (1.02 - beliefs.melded[card]) / (1 - each_copy))
        hand.melded_weight[card], hand.held[card] = 1.0, 0.0
    for card in hidden:
        hand.held[card] += 1


@kernel
def _weight_of(hand: Struct, melded: Cards) -> float:
    total = 0.0
    for card in each(melded):
        total += hand.melded_weight[card]
    return total


@kernel
def _swap_for_a_round(shown: Cards, size: int, hidden: np.ndarray, stock: np.ndarray, hand: Struct, rng: Rng) -> None:
    """No swap is made that melds a whole hand, since its owner would have ended the deal."""
    cards = shown
    for card in hidden:
        cards = including(cards, card)
    melded = meldable(cards & PACK)
    for _ in range(_SWAPS_A_ROUND):
        here, there = below(rng, len(hidden)), below(rng, len(stock))
        old, new = hidden[here], stock[there]
        swapped = including(cards if hand.held[old] > 1 else without(cards, old) | shown, new)
        then = meldable(swapped & PACK)
        gain = hand.held_weight[new] - hand.held_weight[old]
        gain += _weight_of(hand, then & ~melded) - _weight_of(hand, melded & ~then)
        if count(then) < size and (gain >= 0 or uniform(rng) < np.exp(np.float32(gain))):
            hidden[here], stock[there], cards, melded = new, old, swapped, then
            hand.held[old] -= 1
            hand.held[new] += 1
    _correct(hand, melded)


@kernel
def _correct(hand: Struct, melded: Cards) -> None:
    shared = np.float32(_SHARED_GAIN * (hand.melded_aim.sum() - count(melded)))
    for card in range(64):
        hand.held_weight[card] += np.float32(_GAIN) * (hand.held_aim[card] - hand.held[card])
        hand.melded_weight[card] += np.float32(_GAIN) * hand.melded_aim[card] + shared
    for card in each(melded):
        hand.melded_weight[card] -= _GAIN


@linked_kernel
def deal_hands(view: ViewStruct, network: Any, beliefs: Any, dealer: Struct, rng: Rng, order: np.ndarray) -> None:
    """Arrange the unseen cards for `arrange_world`. Each call for one view and `dealer` gives another world."""
    kept = dealer.order[: len(order)]
    if not dealer.has_begun:
        deal_as_believed(view, beliefs, rng, order)
        for place in range(len(order)):
            kept[place] = order[place]
    in_hands = 0
    for seat in range(view.rules.players):
        in_hands += hidden_in(view, seat) * (seat != view.seat)
    stock = kept[in_hands:]  # with any discards that a typed position forgets
    for _ in range((_ROUNDS if dealer.has_begun else _FIRST_ROUNDS) if len(stock) else 0):
        first = 0
        for seat in range(view.rules.players):
            hidden, hand = kept[first : first + hidden_in(view, seat) * (seat != view.seat)], dealer.hands[seat]
            first += len(hidden)
            if len(hidden) and not dealer.has_begun:
                judge_melds(view, network, seat, beliefs)
                _begin_hand(view, beliefs, seat, hidden, hand)
            if len(hidden):
                _swap_for_a_round(known(view, seat), view.sizes[seat], hidden, stock, hand, rng)
        dealer.has_begun = True
    shuffle(rng, stock)
    for place in range(len(order)):
        order[place] = kept[place]


@kernel
def sample_first(
    views: np.ndarray,
    params: np.ndarray,
    beliefs: np.ndarray,
    dealers: np.ndarray,
    rngs: np.ndarray,
    states: np.ndarray,
) -> None:
    """One world, for Python. `params` are a value network's; one that cannot read hands deals card by card."""
    view, network, order = views[0], params[0].beliefs, np.empty(views[0].rules.pack_size, np.int8)
    order = order[: family.unseen(view, order)]
    believe(view, network, beliefs[0])
    if params[0].reads_hands:
        deal_hands(view, network, beliefs[0], dealers[0], rngs[0], order)
    else:
        deal_as_believed(view, beliefs[0], rngs[0], order)
    arrange_world(view, order, rngs[0], states[0])
