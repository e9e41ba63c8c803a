"""The deal and the effects of moves in Traditional Rummy, Kalooki and Kentucky Rummy."""

from rummy_env._games.melding.kernel.actions import LAY_DOWN, START_SET
from rummy_env._games.melding.kernel.claims import answer, invite_calls
from rummy_env._games.melding.kernel.hands import play_step
from rummy_env._games.melding.kernel.legal import ask
from rummy_env._games.melding.kernel.partial import kept_by, without_kept
from rummy_env._games.melding.kernel.scoring import score
from rummy_env._games.melding.kernel.solver import STEPS, best_turn
from rummy_env._games.melding.kernel.state import DISCARDING, DRAWING, NEVER, TAKE_NEVER, TAKE_TO_MELD
from rummy_env._games.melding.kernel.table import clear
from rummy_env._kernel.cards import NO_CARD
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import scratch
from rummy_env._kernel.concealed import deal_hands, pick_up, reshuffle, throw, turn_up
from rummy_env._kernel.layout import (
    NOBODY,
    ONE_TURN,
    OUT,
    PASS,
    STOCK,
    TAKE,
    TRUNCATED,
    State,
    allows,
    discarded_by,
    end_hand,
    left_of,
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
    if not rules.by_contract:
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
    elif action == LAY_DOWN:
        _lay_down(state, load(state.hands[view.mover]))
    elif action < START_SET:
        answer(state, action)
    else:
        play_step(state, action)
    if view.mover != NOBODY:
        ask(state, action == LAY_DOWN)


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
    if not _lay_down(state, without_kept(hand, kept)):
        return False
    view.decisions += 1
    ask(state, False)
    return True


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
            reshuffle(state)
        view.phase, view.mover = DRAWING, left_of(view, seat)
