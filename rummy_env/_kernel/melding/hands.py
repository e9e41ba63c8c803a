"""Cards entering and leaving hands, and what everyone learns from that."""

from rummy_env._kernel.cards import JOKER, NO_CARD, Card, card_at, including
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.linking import linked_kernel
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._kernel.layout import State, ViewStruct, log_event, take_from_stock, top_of_pile
from rummy_env._kernel.melding.actions import ADD, END_MELD, SWAP_ON
from rummy_env._kernel.melding.melds import LOW
from rummy_env._kernel.melding.multisets import copies, load, minus, plus, store
from rummy_env._kernel.melding.requirements import has_opened
from rummy_env._kernel.melding.state import NEVER, OPENED, REVEALED, STATE
from rummy_env._kernel.melding.table import DRAFTING, card_in, end_in, make_step, target


@kernel
def put_in(multiset: Struct, card: Card) -> None:
    store(multiset, plus(load(multiset), card))


@kernel
def take_out(multiset: Struct, card: Card) -> None:
    store(multiset, minus(load(multiset), card))


@kernel
def draw_card(state: State, seat: int) -> Card:
    card = take_from_stock(state)
    put_in(state.hands[seat], card)
    state.live_view.sizes[seat] += 1
    return card


@kernel
def take_discard(state: State, seat: int) -> Card:
    view, card = state.live_view, top_of_pile(state.live_view)
    view.pile_size -= 1
    put_in(state.hands[seat], card)
    put_in(view.known[seat], card)
    view.took[seat] = including(view.took[seat], card)
    view.sizes[seat] += 1
    return card


@kernel
def show_card(view: ViewStruct, card: Card) -> int:
    """Note that the mover parts with a card, and return REVEALED if it was not known to be theirs."""
    known = view.known[view.mover]
    view.sizes[view.mover] -= 1
    if copies(load(known), card):
        take_out(known, card)
        return 0
    take_out(view.concealed, card)
    return REVEALED


@kernel
def standing_for(meld: Struct, end: int) -> int:
    """A log entry's detail for the card at one end of a meld."""
    place = meld.low if end == LOW else meld.low + meld.length - 1
    return card_at(place % 13, meld.suit) + 1 if meld.is_run else 0


@linked_kernel(STATE, 0)
def play_step(state: State, step: int) -> None:
    """Make one step of melding for the mover."""
    view, table, seat = state.live_view, state.live_view.table, state.live_view.mover
    aim, at, card = table.aim, target(table), card_in(step)
    store(state.hands[seat], make_step(view.rules, table, view.requirements[seat], load(state.hands[seat]), step))
    if step == END_MELD:
        log_event(view, seat, step, card, OPENED if has_opened(view.requirements[seat]) else 0)
    if card == NO_CARD:
        return
    detail = show_card(view, card)
    view.laid[seat] += view.rules.values[card]
    if view.first_laid[seat] == NEVER:
        view.first_laid[seat] = view.turns
    if step < ADD:
        view.owners[table.meld_count] = seat
    elif aim >= SWAP_ON:
        put_in(view.known[seat], JOKER)
        view.sizes[seat] += 1
        view.laid[seat] -= view.rules.values[JOKER]
    else:
        detail |= standing_for(table.melds[at], end_in(step))
    log_event(view, seat, aim if aim > DRAFTING else step, card, detail)
