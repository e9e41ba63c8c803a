"""What a seat sees in the melding family, and worlds that fit it."""

import numpy as np

from rummy_env._games.melding.kernel.actions import END_MELD, START_SET
from rummy_env._games.melding.kernel.legal import ask, is_committed
from rummy_env._games.melding.kernel.requirements import REQUIREMENT, has_opened
from rummy_env._games.melding.kernel.search import MAX_CARDS
from rummy_env._games.melding.kernel.solver import can_finish
from rummy_env._games.melding.kernel.state import DISCARDING
from rummy_env._games.melding.kernel.table import TABLE, card_in, copy_table, make_step, step_fits
from rummy_env._kernel.cards import NO_CARD, NO_CARDS
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import copy, scratch
from rummy_env._kernel.concealed import WORLD, deal_unseen, fitted_order, list_unseen, unknown_in
from rummy_env._kernel.layout import NOBODY, State, ViewStruct
from rummy_env._kernel.multisets import (
    Multiset,
    copies,
    difference,
    empty_multiset,
    load,
    minus,
    plus,
    size_of,
    with_cards,
)
from rummy_env._kernel.rng import Rng, shuffle, uniform

unseen = list_unseen

_KNOWN_FIRST = 30.0  # how much likelier a made-up contract is to take a card that the mover is known to hold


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
    A contract that takes the whole hand is spoilt by any spare card, so for that one melds are made up.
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
        if requirement.whole_hand and tries % 2:
            _bring_forward(cards, _made_up_contract(view, rng, with_cards(known, cards)))
        elif can_finish(rules, table, requirement, hand):
            for place in range(dealt - 1, -1, -1):
                if dealt > wanted and can_finish(rules, table, requirement, minus(hand, cards[place])):
                    hand = minus(hand, cards[place])
                    dealt -= 1
                    cards[place], cards[dealt] = cards[dealt], cards[place]
        for place in range(wanted - 1, -1, -1):
            cards[place], cards[first + place] = cards[first + place], cards[place]


@kernel
def _bring_forward(cards: np.ndarray, wanted: Multiset) -> None:
    found = 0
    for place in range(len(cards)):
        card = cards[place]
        if copies(wanted, card):
            wanted = minus(wanted, card)
            cards[place], cards[found] = cards[found], card
            found += 1


@linked_kernel
def _made_up_contract(view: ViewStruct, rng: Rng, pool: Multiset) -> Multiset:
    """Go on with the mover's contract by random steps with any of these cards, and return the unknown ones used."""
    table, requirement, used = scratch(TABLE), scratch(REQUIREMENT), empty_multiset()
    copy_table(view.table, table)
    copy(view.requirements[view.mover], requirement)
    known = load(view.known[view.mover])
    while not has_opened(requirement) and size_of(used) < view.sizes[view.mover]:
        chosen, total = END_MELD, 0.0
        for step in range(START_SET, END_MELD + 1):
            if step_fits(view.rules, table, requirement, pool, step):
                is_known = step != END_MELD and copies(known, card_in(step)) > copies(used, card_in(step))
                weight = _KNOWN_FIRST if is_known else 1.0
                total += weight
                chosen = step if uniform(rng) * total < weight else chosen
        if not total:
            break
        pool = make_step(view.rules, table, requirement, pool, chosen)
        if card_in(chosen) != NO_CARD:
            used = plus(used, card_in(chosen))
    return difference(used, known)
