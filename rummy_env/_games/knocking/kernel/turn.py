"""The deal, the legal moves and their effects in Gin and Knock Rummy."""

from rummy_env._games.knocking.kernel.deadwood import deadwood, knocking_discards, value_of
from rummy_env._games.knocking.kernel.habits import forget_habits
from rummy_env._games.knocking.kernel.showdown import show_down
from rummy_env._games.knocking.kernel.state import BIG_GIN, DISCARDING, DRAWING, KNOCK, OFFERING, STOCK_EMPTY
from rummy_env._kernel.cards import NO_CARD, NO_CARDS, Card, card_of, including, rank_of, suit_of, without
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import (
    DISCARD,
    DRAW,
    NOBODY,
    OFF,
    PASS,
    TAKE,
    TRUNCATED,
    VOID,
    State,
    ViewStruct,
    discarded_by,
    draw_from_stock,
    end_hand,
    left_of,
    log_event,
    no_unlisted_moves,
    offer,
    offer_each,
    out_of_turns,
    put_on_pile,
    take_from_stock,
    top_of_pile,
    withdraw_offers,
)

try_unlisted = no_unlisted_moves

_SPADES = 3


@kernel
def deal(state: State) -> None:
    view, rules = state.live_view, state.live_view.rules
    for seat in range(rules.players):
        hand = NO_CARDS
        for place in range(seat * rules.hand_size, (seat + 1) * rules.hand_size):
            hand |= 1 << state.pack[place]
        state.hands[seat], view.known[seat] = hand, NO_CARDS
    if rules.is_match and not view.hand_number:
        forget_habits(view)
    upcard = take_from_stock(state)
    put_on_pile(view, upcard)
    view.piled, view.passes = 1 << upcard, 0
    view.knock_limit, view.doubled = rules.knock_limit, rules.spades_double != 0 and suit_of(upcard) == _SPADES
    if rules.oklahoma:
        view.knock_limit = value_of(upcard) if rank_of(upcard) else 0
    view.phase = OFFERING if rules.upcard_offer else DRAWING
    ask(state)


@kernel
def _offer_discards(view: ViewStruct) -> None:
    hand, rules = view.hand, view.rules
    view.discardable = hand if rules.rediscard or view.taken == NO_CARD else without(hand, view.taken)
    view.knockable = knocking_discards(hand, view.discardable, view.knock_limit)
    offer_each(view, DISCARD, view.discardable)
    offer_each(view, KNOCK, view.knockable)
    if rules.big_gin_bonus != OFF and deadwood(hand) == 0:
        offer(view, BIG_GIN)


@kernel
def ask(state: State) -> None:
    """Ready the view for the player to move."""
    view = state.live_view
    view.seat, view.hand = view.mover, state.hands[view.mover]
    withdraw_offers(view)
    view.discardable = view.knockable = NO_CARDS
    if view.phase == DISCARDING:
        _offer_discards(view)
    elif view.phase == DRAWING:
        offer(view, DRAW)
        if not view.passes:  # an up-card that everyone passed is no longer on offer
            offer(view, TAKE)
    else:
        offer(view, TAKE)
        offer(view, PASS)


@kernel
def _pick_up(state: State, action: int) -> None:
    view, seat, top = state.live_view, state.live_view.mover, top_of_pile(state.live_view)
    log_event(view, seat, action, top, 0)
    if action == TAKE:
        view.drawn = view.taken = top
        view.pile_size -= 1
        view.piled = without(view.piled, top)
        view.known[seat] = including(view.known[seat], top)
        view.took[seat] = including(view.took[seat], top)
    else:
        view.drawn = draw_from_stock(state, seat)
        view.declined[seat] = including(view.declined[seat], top)
    state.hands[seat] = including(state.hands[seat], view.drawn)
    view.sizes[seat] += 1
    view.phase, view.passes = DISCARDING, 0


@kernel
def _pass(view: ViewStruct) -> None:
    seat, top = view.mover, top_of_pile(view)
    log_event(view, seat, PASS, top, 0)
    view.declined[seat] = including(view.declined[seat], top)
    view.passes += 1
    view.mover = left_of(view, seat)
    if view.passes == view.rules.players:
        view.phase = DRAWING


@kernel
def _throw(state: State, action: int, card: Card) -> None:
    view, seat = state.live_view, state.live_view.mover
    log_event(view, seat, action, card, 0)
    state.hands[seat] = without(state.hands[seat], card)
    view.known[seat] = without(view.known[seat], card)
    view.thrown[seat] = including(view.thrown[seat], card)
    view.sizes[seat] -= 1
    put_on_pile(view, card)
    view.piled = including(view.piled, card)
    view.drawn = view.taken = NO_CARD
    view.turns += 1


@kernel
def _end_turn(view: ViewStruct) -> None:
    if view.stock_size <= view.rules.wall:
        end_hand(view, VOID)
    elif out_of_turns(view):
        end_hand(view, TRUNCATED)
    else:
        view.mover = left_of(view, view.mover)
        view.phase = DRAWING if view.stock_size else STOCK_EMPTY


@kernel
def apply(state: State, action: int) -> None:
    view = state.live_view
    if action <= TAKE:
        _pick_up(state, action)
    elif action == PASS:
        _pass(view)
        if view.phase == STOCK_EMPTY and view.passes == view.rules.players - 1:
            show_down(view, state.hands, NOBODY)
    elif action < KNOCK:
        _throw(state, action, discarded_by(action))
        _end_turn(view)
    elif action < BIG_GIN:
        _throw(state, action, card_of(action - KNOCK))
        show_down(view, state.hands, view.mover)
    else:
        log_event(view, view.mover, action, NO_CARD, 0)
        show_down(view, state.hands, view.mover)
    if view.mover != NOBODY:
        ask(state)
