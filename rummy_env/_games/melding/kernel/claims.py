"""The calls on a discard: the table call, "Kentucky", and "May I?"."""

from rummy_env._games.melding.kernel.actions import ALLOW, KENTUCKY, MAY_I, kentucky_action
from rummy_env._games.melding.kernel.hands import standing_for
from rummy_env._games.melding.kernel.melds import LOW, fitting, has_low_ace
from rummy_env._games.melding.kernel.requirements import may_lay_off
from rummy_env._games.melding.kernel.state import ANSWERING, DRAWING, KENTUCKY_ASKED, MAY_I_ASKED, NEVER
from rummy_env._games.melding.kernel.table import attach, layoffs
from rummy_env._kernel.cards import has, including
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.concealed import DRAWN_FOR, draw_card, take_discard
from rummy_env._kernel.layout import PASS, State, ViewStruct, left_of, log_event, offer, top_of_pile
from rummy_env._rules.limits import MAX_HELD_MELDING


@kernel
def invite_calls(view: ViewStruct) -> None:
    """Go on from the mover's discard."""
    view.phase = KENTUCKY_ASKED
    if not (view.rules.table_call and has(layoffs(view.rules, view.table), top_of_pile(view))):
        view.phase, view.mover = MAY_I_ASKED, left_of(view, view.discarder)
    _ask_next(view)


@kernel
def _may_ask(view: ViewStruct, seat: int) -> bool:
    """May I needs a call left, a card in the stock for the caller and the next player, and room in the hand."""
    return (
        view.calls[seat] < view.rules.may_i_limit and view.stock_size >= 2 and view.sizes[seat] + 2 < MAX_HELD_MELDING
    )


@kernel
def _ask_next(view: ViewStruct) -> None:
    """Ask whoever may call after the mover, or else let the next player draw."""
    next_player, seat = left_of(view, view.discarder), left_of(view, view.mover)
    if view.phase == KENTUCKY_ASKED:
        while seat != view.discarder and not may_lay_off(view.rules, view.requirements[seat]):
            seat = left_of(view, seat)
        if seat == view.discarder:
            view.phase, seat = MAY_I_ASKED, left_of(view, next_player)
    if view.phase == MAY_I_ASKED:
        while seat != view.discarder and not _may_ask(view, seat):
            seat = left_of(view, seat)
        if seat == view.discarder:
            view.phase, seat = DRAWING, next_player
    view.mover = seat


@kernel
def offer_kentucky_calls(view: ViewStruct) -> None:
    for at in range(view.table.meld_count):
        for end in range(2):
            if has(fitting(view.rules, view.table.melds[at], end), top_of_pile(view)):
                offer(view, kentucky_action(at, end))


@kernel
def answer(state: State, action: int) -> None:
    """Pass, call, or allow a call."""
    view, seat, card = state.live_view, state.live_view.mover, top_of_pile(state.live_view)
    detail = 0
    if action in (PASS, ALLOW) and view.phase != KENTUCKY_ASKED:
        view.declined[seat] = including(view.declined[seat], card)
    if action == PASS:
        _ask_next(view)
    elif action == MAY_I:
        view.phase, view.caller, view.mover = ANSWERING, seat, left_of(view, view.discarder)
    else:
        if action == ALLOW:
            take_discard(state, view.caller)
            draw_card(state, view.caller)
            view.calls[view.caller] += 1
            detail = DRAWN_FOR * (view.caller + 1) if view.reshuffles else 0
        else:
            at, end = divmod(action - KENTUCKY, 2)
            attach(view.rules, view.table, at, card, end)
            detail = standing_for(view.table.melds[at], end)
            view.pile_size -= 1
            is_low_ace = end == LOW and has_low_ace(view.table.melds[at])
            view.laid[seat] += view.rules.values[card] - is_low_ace * view.rules.ace_discount
            if view.first_laid[seat] == NEVER:
                view.first_laid[seat] = view.turns - 1
        view.phase, view.pile_on_offer, view.mover = DRAWING, False, left_of(view, view.discarder)
    log_event(view, seat, action, card, detail)
