"""What a seat sees in the melding family, and worlds that fit it."""

import numpy as np

from rummy_env._games.melding.kernel.legal import ask, is_committed
from rummy_env._games.melding.kernel.search import MAX_CARDS
from rummy_env._games.melding.kernel.solver import can_finish
from rummy_env._games.melding.kernel.state import DISCARDING
from rummy_env._kernel.cards import NO_CARDS
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import scratch
from rummy_env._kernel.concealed import WORLD, deal_unseen, fitted_order, list_unseen, unknown_in
from rummy_env._kernel.layout import NOBODY, State, ViewStruct
from rummy_env._kernel.multisets import load, minus, size_of, with_cards
from rummy_env._kernel.rng import Rng, shuffle

unseen = list_unseen


@kernel
def write_view(state: State, seat: int, view: ViewStruct) -> None:
    view.hand = state.hands[seat]
    if seat != view.mover:
        view.discardable = NO_CARDS


@linked_kernel
def determinize(view: ViewStruct, order: np.ndarray, state: State) -> None:
    """Deal out `order`, or another order if that one does not fit a reshuffle or what the mover has undertaken."""
    cards = fitted_order(view, order, state.rng, scratch(WORLD))
    if view.mover not in (NOBODY, view.seat) and is_committed(view):
        _fit_commitment(view, state.rng, cards)
    deal_unseen(view, cards, state, view.phase == DISCARDING)
    if view.mover != NOBODY:
        ask(state, False)


@kernel
def _fit_commitment(view: ViewStruct, rng: Rng, cards: np.ndarray) -> None:
    """Give the mover cards with which the turn can be finished.

    If chance does not soon provide them, ever larger hands are dealt, and cut down to size without spoiling them.
    """
    rules, table, requirement, known = (
        view.rules,
        view.table,
        view.requirements[view.mover],
        load(view.known[view.mover]),
    )
    first, wanted, tries = 0, unknown_in(view, view.mover), 0
    for seat in range(view.mover):
        first += unknown_in(view, seat)
    while not can_finish(rules, table, requirement, with_cards(known, cards[first : first + wanted])):
        tries += 1
        dealt = min(wanted + tries // 16, MAX_CARDS - size_of(known), len(cards))
        shuffle(rng, cards)
        hand = with_cards(known, cards[:dealt])
        if can_finish(rules, table, requirement, hand):
            for place in range(dealt - 1, -1, -1):
                if dealt > wanted and can_finish(rules, table, requirement, minus(hand, cards[place])):
                    hand = minus(hand, cards[place])
                    dealt -= 1
                    cards[place], cards[dealt] = cards[dealt], cards[place]
        for place in range(wanted - 1, -1, -1):
            cards[place], cards[first + place] = cards[first + place], cards[place]
