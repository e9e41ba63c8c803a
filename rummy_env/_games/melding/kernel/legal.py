"""The moves that are open to the mover."""

from rummy_env._games.melding.kernel.actions import (
    ALLOW,
    LAY_DOWN,
    LAYOFF_ON,
    MANUAL_ACTIONS,
    MAY_I,
    NO_STEP,
    START_SET,
)
from rummy_env._games.melding.kernel.claims import offer_kentucky_calls
from rummy_env._games.melding.kernel.requirements import REQUIREMENT, has_opened
from rummy_env._games.melding.kernel.solver import can_finish, can_lay_down
from rummy_env._games.melding.kernel.state import DISCARDING, DRAWING, KENTUCKY_ASKED, MAY_I_ASKED, NEVER, TAKE_TO_MELD
from rummy_env._games.melding.kernel.table import TABLE, make_step, step_fits
from rummy_env._kernel.cards import NO_CARD, NO_CARDS, without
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
from rummy_env._kernel.multisets import Multiset, distinct, load, plus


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
        offer(view, DRAW)
        if view.pile_on_offer and (view.rules.take_discard != TAKE_TO_MELD or _could_meld_discard(view)):
            offer(view, TAKE)
    elif view.phase == KENTUCKY_ASKED:
        offer(view, PASS)
        offer_kentucky_calls(view)
    elif view.phase == MAY_I_ASKED:
        offer(view, PASS)
        offer(view, MAY_I)
    else:
        offer(view, TAKE)
        offer(view, ALLOW)


@kernel
def is_committed(view: ViewStruct) -> bool:
    """Whether the mover must put more on the table before discarding."""
    requirement = view.requirements[view.mover]
    half_open = view.first_laid[view.mover] != NEVER and not has_opened(requirement)
    return half_open or view.table.aim != NO_STEP or requirement.card != NO_CARD


@kernel
def _could_meld_discard(view: ViewStruct) -> bool:
    requirement = scratch(REQUIREMENT)
    copy(view.requirements[view.mover], requirement)
    requirement.card = top_of_pile(view)
    return can_lay_down(view.rules, view.table, requirement, plus(load(view.hand), top_of_pile(view)))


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


@kernel
def _offer_steps(view: ViewStruct, hand: Multiset) -> None:
    table, requirement = scratch(TABLE), scratch(REQUIREMENT)
    for step in range(START_SET, MANUAL_ACTIONS):
        if step_fits(view.rules, view.table, view.requirements[view.mover], hand, step):
            copy(view.table, table)
            copy(view.requirements[view.mover], requirement)
            if can_finish(view.rules, table, requirement, make_step(view.rules, table, requirement, hand, step)):
                offer(view, step)
