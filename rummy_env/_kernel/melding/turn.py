"""The deal and the effects of moves in Traditional Rummy, Kalooki and Kentucky Rummy."""

from rummy_env._kernel.cards import NO_CARD, Card, including
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.linking import linked_kernel
from rummy_env._kernel.compiler.structs import scratch
from rummy_env._kernel.layout import (
    DRAW,
    NOBODY,
    ONE_TURN,
    OUT,
    PASS,
    STOCK,
    TAKE,
    TRUNCATED,
    State,
    discard,
    discarded_by,
    end_hand,
    left_of,
    log_event,
    out_of_turns,
    put_on_pile,
    take_from_stock,
    top_of_pile,
)
from rummy_env._kernel.melding.actions import LAY_DOWN, START_SET
from rummy_env._kernel.melding.claims import answer, invite_calls
from rummy_env._kernel.melding.hands import draw_card, play_step, show_card, take_discard, take_out
from rummy_env._kernel.melding.legal import ask
from rummy_env._kernel.melding.multisets import empty_multiset, load, size_of, store, with_cards
from rummy_env._kernel.melding.scoring import score
from rummy_env._kernel.melding.solver import STEPS, best_turn
from rummy_env._kernel.melding.state import DISCARDING, DRAWING, NEVER, RESHUFFLE, STATE, TAKE_NEVER, TAKE_TO_MELD
from rummy_env._kernel.melding.table import clear
from rummy_env._kernel.rng import shuffle


@linked_kernel(STATE)
def deal(state: State) -> None:
    view, rules = state.live_view, state.live_view.rules
    store(view.concealed, with_cards(empty_multiset(), state.pack[: rules.pack_size]))
    for seat in range(rules.players):
        first = seat * rules.hand_size
        store(state.hands[seat], with_cards(empty_multiset(), state.pack[first : first + rules.hand_size]))
        store(view.known[seat], empty_multiset())
        view.requirements[seat] = rules.requirements[view.contract]
        view.first_laid[seat], view.laid[seat], view.calls[seat] = NEVER, 0, 0
    clear(view.table)
    if not rules.by_contract:
        upcard = take_from_stock(state)
        put_on_pile(view, upcard)
        take_out(view.concealed, upcard)
    view.pile_on_offer = view.pile_size > 0 and rules.take_discard != TAKE_NEVER
    view.phase, view.discarder, view.caller = DRAWING, NOBODY, NOBODY
    ask(state, False)


@linked_kernel(STATE, 0)
def apply(state: State, action: int) -> None:
    view = state.live_view
    if action <= TAKE:
        _pick_up(state, action)
    elif PASS < action < LAY_DOWN:
        _throw(state, discarded_by(action))
        _end_turn(state)
    elif action == LAY_DOWN:
        _lay_down(state)
    elif action < START_SET:
        answer(state, action)
    else:
        play_step(state, action)
    if view.mover != NOBODY:
        ask(state, action == LAY_DOWN)


@kernel
def _pick_up(state: State, action: int) -> None:
    view, seat = state.live_view, state.live_view.mover
    top = top_of_pile(view) if view.pile_on_offer else NO_CARD
    log_event(view, seat, action, top, 0)
    if action == DRAW:
        view.drawn = draw_card(state, seat)
        if top != NO_CARD:
            view.declined[seat] = including(view.declined[seat], top)
    else:
        view.drawn = view.taken = take_discard(state, seat)
        if view.rules.take_discard == TAKE_TO_MELD:
            view.requirements[seat].card = top
    view.phase = DISCARDING


@kernel
def _lay_down(state: State) -> None:
    view, plan = state.live_view, scratch(STEPS)
    best_turn(view.rules, view.table, view.requirements[view.mover], load(state.hands[view.mover]), plan)
    for at in range(plan.length):
        play_step(state, plan.steps[at])


@kernel
def _throw(state: State, card: Card) -> None:
    view, seat = state.live_view, state.live_view.mover
    log_event(view, seat, discard(card), card, show_card(view, card))
    take_out(state.hands[seat], card)
    put_on_pile(view, card)
    view.thrown[seat] = including(view.thrown[seat], card)
    view.drawn = view.taken = NO_CARD
    view.discarder, view.pile_on_offer = seat, view.rules.take_discard != TAKE_NEVER
    view.turns += 1


@kernel
def _end_turn(state: State) -> None:
    view, rules, seat = state.live_view, state.live_view.rules, state.live_view.mover
    if view.sizes[seat] == 0:
        at_once = not rules.by_contract and view.first_laid[seat] == view.turns - 1
        score(state, ONE_TURN if at_once else OUT, seat)
    elif view.stock_size == 0 and (view.reshuffles == rules.reshuffles or view.pile_size == 1):
        score(state, STOCK, NOBODY)
    elif out_of_turns(view):
        end_hand(view, TRUNCATED)
    elif rules.by_contract:
        invite_calls(view)
    else:
        if view.stock_size == 0:
            _reshuffle(state)
        view.phase, view.mover = DRAWING, left_of(view, seat)


@kernel
def _reshuffle(state: State) -> None:
    view = state.live_view
    log_event(view, view.mover, RESHUFFLE, NO_CARD, 0)
    view.stock_size = view.pile_size - 1
    stock = state.pack[view.rules.pack_size - view.stock_size : view.rules.pack_size]
    for place in range(view.stock_size):
        stock[place] = view.pile[place]
    shuffle(state.rng, stock)
    view.pile[0], view.pile_size = top_of_pile(view), 1
    view.reshuffles += 1
    view.reshuffled_at, view.held_over = view.log_size, view.concealed
    store(view.recycled, with_cards(empty_multiset(), stock))
    store(view.concealed, with_cards(load(view.concealed), stock))
    for seat in range(view.rules.players):
        view.held_over_sizes[seat] = view.sizes[seat] - size_of(load(view.known[seat]))
