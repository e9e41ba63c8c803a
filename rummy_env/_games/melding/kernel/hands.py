"""Cards going from a hand to the table, and what everyone learns from that."""

from rummy_env._games.melding.kernel.actions import ADD, END_MELD, SWAP_ON
from rummy_env._games.melding.kernel.melds import LOW, has_low_ace
from rummy_env._games.melding.kernel.requirements import has_opened
from rummy_env._games.melding.kernel.state import NEVER, OPENED
from rummy_env._games.melding.kernel.table import DRAFTING, card_in, end_in, make_step, target
from rummy_env._kernel.cards import NO_CARD, card_at, lowest
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._kernel.concealed import put_in, show_card
from rummy_env._kernel.layout import State, log_event
from rummy_env._kernel.multisets import difference, distinct, load, store


@kernel
def standing_for(meld: Struct, end: int) -> int:
    """A log entry's detail for the card at one end of a meld."""
    place = meld.low if end == LOW else meld.low + meld.length - 1
    return card_at(place % 13, meld.suit) + 1 if meld.is_run else 0


@linked_kernel
def play_step(state: State, step: int) -> None:
    """Make one step of melding for the mover."""
    view, table, seat = state.live_view, state.live_view.table, state.live_view.mover
    aim, at, card = table.aim, target(table), card_in(step)
    hand, was_counted = load(state.hands[seat]), aim > DRAFTING and has_low_ace(table.melds[at])
    store(state.hands[seat], make_step(view.rules, table, view.requirements[seat], hand, step))
    if (step == END_MELD or aim > DRAFTING) and not was_counted and has_low_ace(table.melds[at]):
        view.laid[seat] -= view.rules.ace_discount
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
        freed = lowest(distinct(difference(load(state.hands[seat]), hand)))
        put_in(view.known[seat], freed)
        view.sizes[seat] += 1
        view.laid[seat] -= view.rules.values[freed]
    else:
        detail |= standing_for(table.melds[at], end_in(step))
    log_event(view, seat, aim if aim > DRAFTING else step, card, detail)
