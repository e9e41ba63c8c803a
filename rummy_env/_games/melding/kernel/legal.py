"""The moves that are open to the mover."""

from rummy_env._games.melding.kernel.actions import (
    ALLOW,
    LAY_DOWN,
    LAYOFF_ON,
    MANUAL_ACTIONS,
    MAY_I,
    START_SET,
    take_deep,
)
from rummy_env._games.melding.kernel.claims import offer_kentucky_calls
from rummy_env._games.melding.kernel.melds import meld_material
from rummy_env._games.melding.kernel.requirements import REQUIREMENT, has_opened
from rummy_env._games.melding.kernel.solver import can_finish, can_lay_down, is_settled
from rummy_env._games.melding.kernel.state import (
    DISCARDING,
    DRAWING,
    KENTUCKY_ASKED,
    MAY_I_ASKED,
    TAKE_ANY_DEPTH,
    TAKE_TO_MELD,
)
from rummy_env._games.melding.kernel.table import TABLE, copy_table, make_step, step_fits
from rummy_env._kernel.cards import NO_CARD, NO_CARDS, Card, Cards, each, has, including, only, without
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import copy, scratch
from rummy_env._kernel.layout import (
    DISCARD,
    DRAW,
    PASS,
    TAKE,
    State,
    ViewStruct,
    offer,
    offer_each,
    top_of_pile,
    withdraw_offers,
)
from rummy_env._kernel.multisets import Multiset, distinct, load, plus, size_of, wilds_as_jokers
from rummy_env._rules.limits import MAX_HELD_MELDING


@linked_kernel
def ask(state: State, laid_down: bool) -> None:
    """Ready the view for the player to move. Just after `lay-down` there is no need to search for another."""
    view = state.live_view
    view.seat, view.hand = view.mover, state.hands[view.mover]
    view.discardable = NO_CARDS
    withdraw_offers(view)
    if view.phase == DISCARDING:
        _offer_plays(view, load(view.hand), laid_down)
    elif view.phase == DRAWING:
        _offer_draws(view)
    elif view.phase == KENTUCKY_ASKED:
        offer(view, PASS)
        offer_kentucky_calls(view)
    elif view.phase == MAY_I_ASKED:
        offer(view, PASS)
        offer(view, MAY_I)
    else:
        if _may_take(view):
            offer(view, TAKE)
        offer(view, ALLOW)


@kernel
def is_committed(view: ViewStruct) -> bool:
    """Whether the mover must put more on the table before discarding."""
    return not is_settled(view.table, view.requirements[view.mover])


@kernel
def _offer_draws(view: ViewStruct) -> None:
    if view.stock_size:
        offer(view, DRAW)
    if _may_take(view):
        offer(view, TAKE)
    if not view.stock_size:
        offer(view, PASS)
    if view.pile_on_offer and view.rules.take_discard == TAKE_ANY_DEPTH:
        for card in each(_deep_takes(view)):
            offer(view, take_deep(card))


@kernel
def _may_take(view: ViewStruct) -> bool:
    if not view.pile_on_offer:
        return False
    top = top_of_pile(view)
    return view.rules.take_discard != TAKE_TO_MELD or _could_meld(view, plus(load(view.hand), top), top)


@linked_kernel
def _deep_takes(view: ViewStruct) -> Cards:
    """The cards below the top one down to which the mover may take the pile."""
    hand, seen, found = plus(load(view.hand), top_of_pile(view)), only(top_of_pile(view)), NO_CARDS
    for depth in range(2, min(view.pile_size, MAX_HELD_MELDING - view.sizes[view.mover]) + 1):
        card = view.pile[view.pile_size - depth]
        hand = plus(hand, card)
        if not has(seen, card) and _could_meld(view, hand, card):
            found = including(found, card)
        seen = including(seen, card)
    return found


@linked_kernel
def _could_meld(view: ViewStruct, hand: Multiset, card: Card) -> bool:
    """Whether the mover, holding this hand, could put one of its cards on the table in this turn."""
    rules, requirement, naturals = view.rules, scratch(REQUIREMENT), wilds_as_jokers(view.rules, hand)
    copy(view.requirements[view.mover], requirement)
    requirement.card = card
    may_meld_anything = has_opened(requirement) and not rules.by_contract and size_of(hand) > rules.min_run
    if may_meld_anything and has(meld_material(rules, naturals, naturals.jokers), card):
        return True
    return can_lay_down(rules, view.table, requirement, hand)


@kernel
def _offer_plays(view: ViewStruct, hand: Multiset, laid_down: bool) -> None:
    rules, requirement, committed = view.rules, view.requirements[view.mover], is_committed(view)
    if not committed:
        view.discardable = distinct(hand)
        if view.taken != NO_CARD and not rules.rediscard and without(distinct(hand), view.taken):
            view.discardable = without(distinct(hand), view.taken)
        offer_each(view, DISCARD, view.discardable)
    able = committed or (not laid_down and can_lay_down(rules, view.table, requirement, hand))
    if able and view.table.aim < LAYOFF_ON:
        offer(view, LAY_DOWN)
    if rules.manual and (able or has_opened(requirement)):
        _offer_steps(view, hand)


@linked_kernel
def _offer_steps(view: ViewStruct, hand: Multiset) -> None:
    table, requirement = scratch(TABLE), scratch(REQUIREMENT)
    for step in range(START_SET, MANUAL_ACTIONS):
        if step_fits(view.rules, view.table, view.requirements[view.mover], hand, step):
            copy_table(view.table, table)
            copy(view.requirements[view.mover], requirement)
            if can_finish(view.rules, table, requirement, make_step(view.rules, table, requirement, hand, step)):
                offer(view, step)
