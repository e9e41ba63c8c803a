"""Playing a finished hand again from its log, to list its chance events: the deal, and each draw from the stock.

This file alone makes the correction unbiased. A family's features get the hands and the stock's contents, but never
the stock's order or a later move, and each outcome is weighed by its exact probability.
"""

from typing import Any

import numpy as np

from rummy_agents._td.features.table import write_features
from rummy_env._kernel.cards import Card, Cards, each, has, lowest, only
from rummy_env._kernel.compiler.dispatch import by_family
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.concealed import RESHUFFLE
from rummy_env._kernel.layout import NOBODY, State, ViewStruct, read_event
from rummy_env._kernel.multisets import Multiset, copies, distinct, empty_multiset, with_cards
from rummy_env._kernel.play import copy_view, deal_pack
from rummy_env._kernel.rng import branch, reseed, shuffle
from rummy_experiments._luck.events import MAX_EVENTS, OUTCOME_FEATURES, SITUATION_FEATURES, flag

_OTHER_DEALS = 12  # about so many stand for all those that could have been dealt

_in_family = by_family("rummy_experiments._games.{family}.luck")


@_in_family
def redo(state: State, entry: int) -> None:
    """Make the move of a log entry again."""


@_in_family
def drawer(view: ViewStruct, action: int) -> int:
    """The seat to which the mover's action would give the stock's top card, or NOBODY."""
    raise NotImplementedError


@_in_family
def describe_situation(
    view: ViewStruct, hands: np.ndarray, stock: Multiset, seat: int, notes: np.ndarray, row: np.ndarray
) -> tuple[Cards, Cards]:
    """Write the situation before `seat` draws, from the third feature on.

    Returns two groups of cards that do not overlap. The cards of a group are so alike that one can stand for all.
    """
    raise NotImplementedError


@_in_family
def describe_outcome(
    view: ViewStruct, hands: np.ndarray, stock: Multiset, seat: int, card: Card, notes: np.ndarray, row: np.ndarray
) -> None:
    """Write the features of `seat` drawing `card`."""


@kernel
def _stock_of(state: State) -> Multiset:
    size = state.live_view.rules.pack_size
    return with_cards(empty_multiset(), state.pack[size - state.live_view.stock_size : size])


@kernel
def _begin_event(state: State, stock: Multiset, seat: int, is_deal: bool, events: Any) -> tuple[Cards, Cards]:
    view, row = state.live_view, events.situations[events.count]
    events.seats[events.count] = seat
    events.count += 1
    events.starts[events.count] = events.starts[events.count - 1]
    for feature in range(SITUATION_FEATURES):
        row[feature] = 0
    write_features(row, 0, (flag(is_deal), (view.rules.players - 2) / 2))
    return describe_situation(view, state.hands, stock, seat, events.notes, row)


@kernel
def _add_outcome(events: Any, surprise: float) -> int:
    """Add a blank outcome to the last event, and return its number."""
    at = events.starts[events.count]
    events.starts[events.count] += 1
    events.surprises[at] = surprise
    for feature in range(OUTCOME_FEATURES):
        events.outcomes[at, feature] = 0
    return at


@kernel
def _add_draw(state: State, seat: int, events: Any) -> None:
    view, stock = state.live_view, _stock_of(state)
    groups = _begin_event(state, stock, seat, False, events)
    came, left = state.pack[view.rules.pack_size - view.stock_size], distinct(stock)
    while left:
        card = lowest(left)
        alike = left & (groups[0] if has(groups[0], card) else groups[1] if has(groups[1], card) else only(card))
        ways = 0
        for other in each(alike):
            ways += copies(stock, other)
        row = events.outcomes[_add_outcome(events, flag(has(alike, came)) - ways / view.stock_size)]
        describe_outcome(view, state.hands, stock, seat, card, events.notes, row)
        left &= ~alike


@kernel
def _add_deal(state: State, surprise: float, events: Any) -> None:
    deal_pack(state)
    _begin_event(state, _stock_of(state), state.live_view.mover, True, events)
    _add_outcome(events, surprise)


@kernel
def _add_other_deals(state: State, spare: State, events: Any) -> None:
    """Deals are too many to list, so take a sample. Each goes round the table, which cancels most of its noise."""
    rules, key = state.live_view.rules, 0
    copy_view(state.live_view, spare.live_view)
    pack, dealt, shuffles = (
        spare.pack[: rules.pack_size],
        rules.players * rules.hand_size,
        _OTHER_DEALS // rules.players,
    )
    for place in range(rules.pack_size):
        pack[place], key = rules.pack[place], branch(key, state.pack[place])
    reseed(spare.rng, key)
    for _ in range(shuffles):
        shuffle(spare.rng, pack)
        for _ in range(rules.players):
            _add_deal(spare, -1 / (shuffles * rules.players), events)
            for place in range(dealt - rules.hand_size):
                pack[place], pack[place + rules.hand_size] = pack[place + rules.hand_size], pack[place]


@kernel
def list_events(end: ViewStruct, states: np.ndarray, restocks: np.ndarray, events: Any) -> None:
    """List the events of a hand, given a view from which to take only the dealer, the contract and the log.

    Args:
        states: the first has the hand's pack as it was dealt, and the second is for scratch.
        restocks: a row for each reshuffle, with the pack as that left it. With none, the state's own stream shuffles.
    """
    state, view = states[0], states[0].live_view
    view.dealer, view.contract, events.count = end.dealer, end.contract, 0
    _add_deal(state, 1.0, events)
    _add_other_deals(state, states[1], events)
    for at in range(end.log_size):
        action = read_event(end.log[at])[1]
        if action == RESHUFFLE:  # another move brings it about
            continue
        seat, reshuffles = drawer(view, action), view.reshuffles
        if seat != NOBODY:
            if events.count == MAX_EVENTS:
                return
            _add_draw(state, seat, events)
        redo(state, end.log[at])
        if reshuffles < view.reshuffles <= len(restocks):
            for place in range(view.rules.pack_size):
                state.pack[place] = restocks[reshuffles, place]
