"""The table, and the steps by which cards reach it. Every meld, lay-off and swap is made of these, in either mode."""

import numpy as np

from rummy_env._games.melding.kernel.actions import (
    ADD,
    END_MELD,
    LAYOFF_ON,
    MAX_MELDS,
    NO_STEP,
    START_RUN,
    START_SET,
    SWAP_ON,
)
from rummy_env._games.melding.kernel.melds import (
    HIGH,
    LONGEST_SET,
    LOW,
    MELD,
    fitting,
    grow,
    is_wild,
    replace_joker,
    start,
    swappable,
    wanted_by,
)
from rummy_env._games.melding.kernel.requirements import (
    SWAP_REPLAY,
    credit,
    may_add_wild,
    may_end,
    may_lay_off,
    may_lengthen,
    may_start,
    may_swap,
    pay,
)
from rummy_env._kernel.cards import NO_CARD, NO_CARDS, Card, Cards, card_of, has, rank_of
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct, copy, struct
from rummy_env._kernel.multisets import Multiset, distinct, minus, plus

DRAFTING = END_MELD  # as an aim: a new meld is in the making, just after the finished ones

# `aim` says where the next card goes: NO_STEP, DRAFTING, or the step that named a meld.
# `cards` has each run from its low end up, and each set in the order of arrival.
TABLE = struct(meld_count=np.int64, aim=np.int64, melds=(MELD, MAX_MELDS), cards=(np.int8, (MAX_MELDS, LONGEST_SET)))


@kernel
def clear(table: Struct) -> None:
    table.meld_count, table.aim = 0, NO_STEP


@kernel
def copy_table(source: Struct, table: Struct) -> None:
    """Copy only the melds in use, which are seldom a fifth of the room."""
    table.meld_count, table.aim = source.meld_count, source.aim
    for at in range(source.meld_count + (source.aim == DRAFTING)):
        copy(source.melds[at], table.melds[at])
        for index in range(LONGEST_SET):
            table.cards[at, index] = source.cards[at, index]


@kernel
def target(table: Struct) -> int:
    """The number of the meld aimed at."""
    return table.meld_count if table.aim == DRAFTING else (table.aim - LAYOFF_ON) % MAX_MELDS


@kernel
def card_in(step: int) -> Card:
    """The card that a step plays, or NO_CARD."""
    if step < ADD:
        return card_of((step - START_SET) % 52)
    return card_of((step - ADD) % 53) if step < END_MELD else NO_CARD


@kernel
def end_in(step: int) -> int:
    return (step - ADD) // 53


@kernel
def fitting_either_end(rules: Struct, meld: Struct) -> Cards:
    return fitting(rules, meld, LOW) | fitting(rules, meld, HIGH)


@kernel
def layoffs(rules: Struct, table: Struct) -> Cards:
    """The cards that could be laid off as the table stands."""
    cards = NO_CARDS
    for at in range(table.meld_count):
        cards |= fitting_either_end(rules, table.melds[at])
    return cards


@kernel
def swaps(rules: Struct, table: Struct) -> Cards:
    """The cards that would free a wild card."""
    cards = NO_CARDS
    for at in range(table.meld_count):
        cards |= swappable(rules, table.melds[at])
    return cards


@kernel
def takes_any(rules: Struct, table: Struct, cards: Cards) -> bool:
    """Whether one of these natural cards could be laid off or swapped in as the table stands."""
    for at in range(table.meld_count):
        meld = table.melds[at]
        if cards & (wanted_by(rules, meld, LOW) | wanted_by(rules, meld, HIGH) | swappable(rules, meld)):
            return True
    return False


@kernel
def attach(rules: Struct, table: Struct, at: int, card: Card, end: int) -> int:
    """Lengthen a meld, and return the place that the card has in it if it is a run."""
    meld = table.melds[at]
    if end == LOW:
        for index in range(meld.length, 0, -1):
            table.cards[at, index] = table.cards[at, index - 1]
    index = 0 if end == LOW else meld.length
    table.cards[at, index] = card
    grow(rules, meld, card, end)
    return meld.low + index


@kernel
def _swap(rules: Struct, table: Struct, at: int, card: Card) -> Card:
    """Put a card in the place of a wild one, and return that. A set gives up a joker before a two."""
    meld, freed, place = table.melds[at], NO_CARD, 0
    for index in range(meld.length):
        there = table.cards[at, index]
        if is_wild(rules, there) and there > freed and (not meld.is_run or (meld.low + index) % 13 == rank_of(card)):
            freed, place = there, index
    table.cards[at, place] = card
    replace_joker(meld, card)
    return freed


@kernel
def step_fits(rules: Struct, table: Struct, requirement: Struct, hand: Multiset, step: int) -> bool:
    """Whether a step breaks no rule by itself. It may still lead to a dead end."""
    if step >= LAYOFF_ON:
        at = (step - LAYOFF_ON) % MAX_MELDS
        if table.aim != NO_STEP or at >= table.meld_count:
            return False
        if not (may_swap(requirement) if step >= SWAP_ON else may_lay_off(rules, requirement)):
            return False
        cards = swappable(rules, table.melds[at]) if step >= SWAP_ON else fitting_either_end(rules, table.melds[at])
        return cards & distinct(hand) != 0
    if step == END_MELD:
        count = table.meld_count
        return table.aim == DRAFTING and may_end(rules, requirement, table.melds[count], table, count)
    card = card_in(step)
    if not has(distinct(hand), card):
        return False
    if step < ADD:
        return table.aim == NO_STEP and not is_wild(rules, card) and may_start(rules, requirement, step >= START_RUN)
    if table.aim == NO_STEP:
        return False
    meld = table.melds[target(table)]
    if table.aim >= SWAP_ON:
        return end_in(step) == HIGH and has(swappable(rules, meld), card)
    if table.aim == DRAFTING and (
        not may_lengthen(rules, requirement, meld) or (is_wild(rules, card) and not may_add_wild(requirement, meld))
    ):
        return False
    return has(fitting(rules, meld, end_in(step)), card)


@kernel
def make_step(rules: Struct, table: Struct, requirement: Struct, hand: Multiset, step: int) -> Multiset:
    """Make a step that fits, and return the hand after it."""
    if step >= LAYOFF_ON:
        table.aim = step
        return hand
    if step == END_MELD:
        credit(rules, requirement, table.melds[table.meld_count])
        table.meld_count += 1
        table.aim = NO_STEP
        return hand
    card = card_in(step)
    if step < ADD:
        start(rules, table.melds[table.meld_count], card, step >= START_RUN)
        table.cards[table.meld_count, 0] = card
        table.aim = DRAFTING
    elif table.aim >= SWAP_ON:
        hand = plus(hand, _swap(rules, table, target(table), card))
        requirement.owed_wilds += rules.swaps == SWAP_REPLAY
    else:
        attach(rules, table, target(table), card, end_in(step))
    if table.aim != DRAFTING:
        table.aim = NO_STEP
    pay(rules, requirement, card)
    return minus(hand, card)
