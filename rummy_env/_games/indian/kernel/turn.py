"""The deal, the legal moves and their effects in Indian Rummy."""

from rummy_env._games.indian.kernel.distance import is_within
from rummy_env._games.indian.kernel.melds import wild_cards_for
from rummy_env._games.indian.kernel.scoring import drop_cost, score
from rummy_env._games.indian.kernel.state import DECLARE, DECLARED, DISCARDING, DRAWING, DROP, DROPPED, declare
from rummy_env._kernel.cards import NO_CARD, NO_CARDS, card_of, each, has, including, without
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.concealed import deal_hands, pick_up, reshuffle, throw, turn_up
from rummy_env._kernel.layout import (
    DISCARD,
    DRAW,
    NOBODY,
    OFF,
    TAKE,
    TRUNCATED,
    VOID,
    State,
    ViewStruct,
    discarded_by,
    end_hand,
    left_of,
    log_event,
    no_unlisted_moves,
    offer,
    offer_each,
    out_of_turns,
    put_on_pile,
    top_of_pile,
    withdraw_offers,
)
from rummy_env._kernel.multisets import distinct, load, minus

try_unlisted = no_unlisted_moves


@kernel
def may_take(view: ViewStruct) -> bool:
    """A wild card may be taken only as the first up-card, before anybody has drawn."""
    return view.turns == 0 or not has(view.wild_cards, top_of_pile(view))


@kernel
def may_drop(view: ViewStruct) -> bool:
    """Nobody may drop out of a pool."""
    return view.rules.pool == OFF or drop_cost(view, view.mover) - view.totals[view.mover] < view.rules.pool


@kernel
def next_in_play(view: ViewStruct, seat: int) -> int:
    """The first seat on the left that has not dropped."""
    seat = left_of(view, seat)
    while view.dropped[seat]:
        seat = left_of(view, seat)
    return seat


@linked_kernel
def ask(state: State) -> None:
    """Ready the view for the player to move."""
    view, size = state.live_view, state.live_view.rules.hand_size
    view.seat, view.hand = view.mover, state.hands[view.mover]
    withdraw_offers(view)
    view.discardable = view.declarable = NO_CARDS
    if view.phase == DRAWING:
        offer(view, DRAW)
        if may_take(view):
            offer(view, TAKE)
        if may_drop(view):
            offer(view, DROP)
        return
    hand = load(view.hand)
    any_card = view.rules.rediscard or view.taken == NO_CARD
    view.discardable = distinct(hand) if any_card else without(distinct(hand), view.taken)
    offer_each(view, DISCARD, view.discardable)
    for card in each(view.discardable if is_within(view.wild_cards, hand, size, 0) else NO_CARDS):
        if is_within(view.wild_cards, minus(hand, card), size, 0):
            view.declarable = including(view.declarable, card)
            offer(view, declare(card))


@linked_kernel
def deal(state: State) -> None:
    view = state.live_view
    deal_hands(state)
    put_on_pile(view, turn_up(state))
    view.cut = turn_up(state)
    view.wild_cards, view.phase = wild_cards_for(view.cut), DRAWING
    for seat in range(view.rules.players):
        view.has_drawn[seat], view.dropped[seat] = 0, view.sizes[seat] == 0
    ask(state)


@linked_kernel
def apply(state: State, action: int) -> None:
    view = state.live_view
    if action <= TAKE:
        pick_up(state, action, top_of_pile(view) if may_take(view) else NO_CARD)
        view.phase, view.has_drawn[view.mover] = DISCARDING, 1
    elif action == DROP:
        log_event(view, view.mover, DROP, NO_CARD, 0)
        view.dropped[view.mover] = 1
        following = next_in_play(view, view.mover)
        if next_in_play(view, following) == following:
            score(state, DROPPED, following)
        else:
            view.mover = following
    elif action < DECLARE:
        throw(state, action, discarded_by(action))
        _end_turn(state)
    else:
        throw(state, action, card_of(action - DECLARE))
        score(state, DECLARED, view.mover)
    if view.mover != NOBODY:
        ask(state)


@kernel
def _end_turn(state: State) -> None:
    view = state.live_view
    if view.stock_size == 0 and view.reshuffles == view.rules.reshuffles:
        end_hand(view, VOID)
    elif out_of_turns(view):
        end_hand(view, TRUNCATED)
    else:
        if view.stock_size == 0:
            reshuffle(state)
        view.phase, view.mover = DRAWING, next_in_play(view, view.mover)
