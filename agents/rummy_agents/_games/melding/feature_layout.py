"""A hand as the solver would lay it down, and what the table would then take."""

import numpy as np

from rummy_agents._games.melding.going_out import EDGES, find_ways, note_edges
from rummy_agents._games.melding.prospects import PROSPECTS, contract_to_make, weigh
from rummy_agents._games.melding.ways import FAR, WAYS
from rummy_env._games.melding.kernel.actions import ADD, END_MELD, SWAP_ON
from rummy_env._games.melding.kernel.melds import SHORTEST_MELD, beyond, has_low_ace, points_of, span, wanted_by
from rummy_env._games.melding.kernel.requirements import REQUIREMENT, has_opened
from rummy_env._games.melding.kernel.solver import STEPS, arrange, best_turn
from rummy_env._games.melding.kernel.state import DISCARDING
from rummy_env._games.melding.kernel.table import (
    DRAFTING,
    TABLE,
    card_in,
    copy_table,
    layoffs,
    make_step,
    swaps,
    target,
)
from rummy_env._games.melding.measures import outs, partners
from rummy_env._kernel.cards import NO_CARD, NO_CARDS, PACK, Card, each, only
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct, copy, scratch, struct
from rummy_env._kernel.concealed import unseen_cards
from rummy_env._kernel.layout import ViewStruct, top_of_pile
from rummy_env._kernel.multisets import MULTISET, Multiset, load, plus, size_of, store

_LUCK = 0.08  # the chance of getting any one unseen card in time for the contract

LAYOUT = struct(
    hand=MULTISET,
    loose=MULTISET,
    drew=np.int64,  # whether the hand still holds its discard
    banked=np.int64,  # the value that the seat has already put down
    discount=np.int64,  # how much less its aces would score on the table than they count in the hand
    can_lay_down=np.int64,
    shortfall=np.int64,  # the points that its melds lack for the opening
    fitting=np.int64,  # the cards that fit the table or the hand's own melds, or would free a joker
    exposed=np.int64,  # of those, the ones that would fit once it has laid down
    kept=np.int64,  # cards that it could lay down, but keeps
    laid_off=np.int64,  # the cards that would go on melds already there
    last_meld=np.int64,  # the cards of the last meld that it would lay
    freeing=np.int64,  # the cards that would free a joker
    extending=np.int64,  # and those that fit its own melds
    second=np.int64,  # the cards that would fit a run after one more
    lendable=np.int64,  # melded in the hand, but not needed by their melds
    company=np.int64,  # the cards that could one day join the loose or lendable ones
    weighed=np.int64,  # whether there is a contract to make, and `prospects` holds the chances of it
    contract=REQUIREMENT,
    prospects=PROSPECTS,
    edges=EDGES,  # of the table, once it has laid down
    ways=WAYS,  # to go out, which `look_ahead` fills
)


@kernel
def _note_table(view: ViewStruct, table: Struct, first_own: int, layout: Struct) -> None:
    rules = view.rules
    layout.fitting |= layoffs(rules, table)
    layout.freeing |= swaps(rules, table)
    for at in range(table.meld_count):
        meld = table.melds[at]
        for end in range(2):
            gap = wanted_by(rules, meld, end)
            if gap and meld.is_run:
                layout.second |= beyond(rules, meld, end, 2) & ~gap
            if at >= first_own:
                layout.extending |= gap
        if at >= first_own and meld.length > SHORTEST_MELD:
            last = meld.low + meld.length - 1
            ends = span(meld.suit, meld.low, meld.low) | span(meld.suit, last, last) if meld.is_run else PACK
            layout.lendable |= meld.naturals & ends


@kernel
def _note_step(table: Struct, first_own: int, step: int, layout: Struct) -> None:
    """Note where a step that is about to be made puts its card."""
    if step < ADD:
        layout.last_meld = only(card_in(step))
    elif step < END_MELD and table.aim == DRAFTING:
        layout.last_meld |= only(card_in(step))
    elif step < END_MELD and table.aim < SWAP_ON and target(table) < first_own:
        layout.laid_off |= only(card_in(step))


@kernel
def _low_aces(table: Struct) -> int:
    aces = 0
    for at in range(table.meld_count):
        aces += has_low_ace(table.melds[at])
    return aces


@kernel
def look_ahead(view: ViewStruct, layout: Struct, laying: bool) -> None:
    """Find the ways to go out of the cards that would stay in the hand, with the layout on the table or not."""
    hand, edges = load(layout.loose if laying else layout.hand), scratch(EDGES)
    if laying:
        copy(layout.edges, edges)
        for card in each(layout.kept):
            hand = plus(hand, card)
    else:
        note_edges(view.rules, view.table, swaps(view.rules, view.table), edges)
    layout.ways.least = FAR
    if not layout.weighed:
        find_ways(view.rules, edges, hand, unseen_cards(view), layout.drew != 0, layout.ways)


@kernel
def lay_out(view: ViewStruct, hand: Multiset, layout: Struct, drew: bool, owed: Card) -> None:
    """Fill a layout. `owed` is a card from the pile that would have to reach the table, or NO_CARD."""
    rules, table, requirement, steps = view.rules, scratch(TABLE), scratch(REQUIREMENT), scratch(STEPS)
    layout.fitting = layout.freeing = layout.extending = layout.second = layout.lendable = NO_CARDS
    layout.kept = layout.laid_off = layout.last_meld = NO_CARDS
    layout.drew, layout.shortfall, layout.banked, layout.discount = drew, 0, view.laid[view.seat], 0
    copy(view.requirements[view.seat], requirement)
    if owed != NO_CARD:
        requirement.card = owed
    loose, steps.length = hand, 0
    if drew or not requirement.whole_hand:  # or it would have to meld the next card too
        loose = best_turn(rules, view.table, requirement, hand, steps)
    layout.can_lay_down = steps.length > 0
    if layout.can_lay_down:
        copy_table(view.table, table)
        rest = hand
        for at in range(steps.length):
            _note_step(table, view.table.meld_count, steps.steps[at], layout)
            rest = make_step(rules, table, requirement, rest, steps.steps[at])
        _note_table(view, table, view.table.meld_count, layout)
        note_edges(rules, table, layout.freeing, layout.edges)
        layout.discount = rules.ace_discount and rules.ace_discount * (_low_aces(table) - _low_aces(view.table))
        layout.lendable |= hand.once & ~loose.once & layoffs(rules, view.table)
    else:
        _note_table(view, view.table, view.table.meld_count, layout)
        if requirement.points > 0:
            loose, layout.shortfall = arrange(rules, hand, table), requirement.points
            for at in range(table.meld_count):
                layout.shortfall -= points_of(table.melds[at])
            layout.shortfall = max(layout.shortfall, 1)
            _note_table(view, table, 0, layout)
    layout.weighed = rules.by_contract and not has_opened(requirement)
    if layout.weighed:
        unseen = unseen_cards(view)
        if not drew and view.phase != DISCARDING:
            unseen = plus(unseen, top_of_pile(view))
        contract = contract_to_make(requirement, size_of(loose) + (not drew), layout.contract)
        weigh(rules, contract, loose, unseen, _LUCK, layout.prospects)
    layout.fitting |= layout.freeing
    layout.exposed = layout.fitting
    layout.company = layout.second | outs(rules, hand.once)
    for card in each(loose.once | layout.lendable):
        layout.company |= NO_CARDS if rules.by_contract else partners(rules, card)
    store(layout.hand, hand)
    store(layout.loose, loose)
