"""The deal and the effects of moves in the games with a table."""

from rummy_env._games.melding.kernel.actions import LAY_DOWN, NO_STEP, START_SET, TAKE_DEEP, TOOK_DEEP
from rummy_env._games.melding.kernel.claims import answer, invite_calls
from rummy_env._games.melding.kernel.hands import play_step
from rummy_env._games.melding.kernel.legal import ask
from rummy_env._games.melding.kernel.partial import kept_by, without_kept
from rummy_env._games.melding.kernel.requirements import has_opened
from rummy_env._games.melding.kernel.scoring import score
from rummy_env._games.melding.kernel.solver import STEPS, best_turn
from rummy_env._games.melding.kernel.state import DISCARDING, DRAWING, NEVER, STOCK_ENDS, TAKE_NEVER, TAKE_TO_MELD
from rummy_env._games.melding.kernel.table import clear
from rummy_env._kernel.cards import NO_CARD, Card, card_of
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import scratch
from rummy_env._kernel.concealed import deal_hands, pick_up, reshuffle, take_discard, throw, turn_up
from rummy_env._kernel.layout import (
    NOBODY,
    ONE_TURN,
    OUT,
    PASS,
    STOCK,
    TAKE,
    TRUNCATED,
    State,
    ViewStruct,
    allows,
    discarded_by,
    end_hand,
    left_of,
    log_event,
    out_of_turns,
    put_on_pile,
    top_of_pile,
)
from rummy_env._kernel.multisets import Multiset, distinct, load


@linked_kernel
def deal(state: State) -> None:
    view, rules = state.live_view, state.live_view.rules
    deal_hands(state)
    for seat in range(rules.players):
        view.requirements[seat] = rules.requirements[view.contract]
        view.first_laid[seat], view.laid[seat], view.calls[seat] = NEVER, 0, 0
    clear(view.table)
    if rules.upcard:
        put_on_pile(view, turn_up(state))
    view.pile_on_offer = view.pile_size > 0 and rules.take_discard != TAKE_NEVER
    view.phase, view.discarder, view.caller = DRAWING, NOBODY, NOBODY
    ask(state, False)


@linked_kernel
def apply(state: State, action: int) -> None:
    view = state.live_view
    if action <= TAKE:
        pick_up(state, action, top_of_pile(view) if view.pile_on_offer else NO_CARD)
        if action == TAKE and view.rules.take_discard == TAKE_TO_MELD:
            view.requirements[view.mover].card = view.taken
        view.phase = DISCARDING
    elif PASS < action < LAY_DOWN:
        throw(state, action, discarded_by(action))
        view.discarder, view.pile_on_offer = view.mover, view.rules.take_discard != TAKE_NEVER
        _end_turn(state)
    elif view.phase == DISCARDING:
        if action >= START_SET:
            play_step(state, action)
        else:
            _lay_down(state, load(state.hands[view.mover]))
        go_out_if_empty(state)
    elif view.phase != DRAWING:
        answer(state, action)
    elif action == PASS:
        log_event(view, view.mover, PASS, top_of_pile(view) if view.pile_on_offer else NO_CARD, 0)
        score(state, STOCK, NOBODY)
    else:
        _take_down_to(state, card_of(action - TAKE_DEEP))
    if view.mover != NOBODY:
        ask(state, action == LAY_DOWN)


@linked_kernel
def _take_down_to(state: State, card: Card) -> None:
    view, taken = state.live_view, 1
    while take_discard(state, view.mover) != card:
        taken += 1
    log_event(view, view.mover, TOOK_DEEP, card, taken)
    view.drawn = view.taken = view.requirements[view.mover].card = card
    view.phase = DISCARDING


@kernel
def go_out_if_empty(state: State) -> None:
    """End the hand if the mover has put their last card on the table."""
    view = state.live_view
    if view.sizes[view.mover] == 0 and view.table.aim == NO_STEP:
        view.drawn = view.taken = NO_CARD
        score(state, ending_of(view, view.turns), view.mover)


@kernel
def ending_of(view: ViewStruct, turn: int) -> int:
    """The ending if the mover goes out in a turn. With a contract one turn is usual, and noted only if rewarded."""
    rules = view.rules
    is_noted = not rules.by_contract or rules.one_turn_bonus + rules.one_turn_doubles > 0
    return ONE_TURN if is_noted and view.first_laid[view.mover] == turn else OUT


@kernel
def _lay_down(state: State, cards: Multiset) -> bool:
    """Put down the best of these cards of the mover's, and say whether that was anything."""
    view, plan = state.live_view, scratch(STEPS)
    best_turn(view.rules, view.table, view.requirements[view.mover], cards, plan)
    for at in range(plan.length):
        play_step(state, plan.steps[at])
    return plan.length > 0


@kernel
def try_unlisted(state: State, action: int) -> bool:
    view, kept, hand = state.live_view, kept_by(action), load(state.live_view.hand)
    if not kept or kept & ~distinct(hand) or not view.discardable or not allows(view, LAY_DOWN):
        return False
    if view.requirements[view.mover].whole_hand or not _lay_down(state, without_kept(hand, kept)):
        return False
    view.decisions += 1
    ask(state, False)
    return True


@kernel
def _end_turn(state: State) -> None:
    view, rules, seat = state.live_view, state.live_view.rules, state.live_view.mover
    if has_opened(view.requirements[seat]):
        view.requirements[seat].waiting = False
    may_reshuffle = view.reshuffles < rules.reshuffles and view.pile_size > 1
    if view.sizes[seat] == 0:
        score(state, ending_of(view, view.turns - 1), seat)
    elif view.stock_size == 0 and not may_reshuffle and rules.empty_stock == STOCK_ENDS:
        score(state, STOCK, NOBODY)
    elif out_of_turns(view):
        end_hand(view, TRUNCATED)
    else:
        if view.stock_size == 0 and may_reshuffle:
            reshuffle(state)
        if rules.table_call or rules.may_i_limit:
            invite_calls(view)
        else:
            view.phase, view.mover = DRAWING, left_of(view, seat)
