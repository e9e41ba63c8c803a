"""A plan is what the exact search finds: the steps that put a hand's cards on the table."""

import numpy as np

from rummy_env._games.melding.kernel.actions import ADD, END_MELD, NO_STEP, START_RUN, SWAP_ON, add_action, start_action
from rummy_env._games.melding.kernel.melds import (
    HIGH,
    HIGH_ACE,
    LOW,
    MELD,
    any_run_material,
    grow,
    points_of,
    start,
    wanted_by,
)
from rummy_env._games.melding.kernel.requirements import SWAP_REPLAY
from rummy_env._games.melding.kernel.table import DRAFTING, card_in, end_in
from rummy_env._kernel.cards import ACES, JOKER, NO_CARDS, Cards, has, lowest, without
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import Struct, copy, scratch, struct
from rummy_env._kernel.multisets import Multiset

MAX_STEPS = 96

# A step is one of manual melding's, in the low half. If it adds to the table, the high half names the meld.
STEP = np.int32
# After its steps, a plan melds its `uncontested` cards, and then lays off its spare wild cards.
PLAN = struct(length=np.int64, steps=(STEP, MAX_STEPS), uncontested=np.int64, spare_wilds=np.int64, surplus=np.int64)


@kernel
def step_of(aim: int, action: int) -> int:
    return aim << 16 | action


@kernel
def read_step(step: int) -> tuple[int, int]:
    """A plan's step as the action that names a meld, or NO_STEP, and the action that follows."""
    return step >> 16, step & 0xFFFF


@kernel
def are_uncontested(cards: Multiset, for_sets: Cards, for_runs: Cards) -> bool:
    """Whether these cards, each of which is material for a set or a run, can all be melded with no choice to make."""
    aces_in_doubt = for_runs & ACES & cards.once >> 1 & cards.once >> HIGH_ACE - 1  # beside both a two and a king
    return not (cards.jokers | cards.twice | for_sets & for_runs | aces_in_doubt)


@kernel
def _append(plan: Struct, action: int) -> None:
    plan.steps[plan.length] = step_of(NO_STEP, action)
    plan.length += 1


@kernel
def meld_uncontested(rules: Struct, plan: Struct) -> None:
    """Add the steps that meld a plan's uncontested cards: from the lowest up, with each meld as long as it can be."""
    cards, meld = plan.uncontested, scratch(MELD)
    for_runs, plan.uncontested = any_run_material(rules, cards, 0), NO_CARDS
    while cards:
        card = lowest(cards)
        start(rules, meld, card, has(for_runs, card))
        _append(plan, start_action(card, has(for_runs, card)))
        cards = without(cards, card)
        for end in (HIGH, LOW):
            while wanted_by(rules, meld, end) & cards:
                card = lowest(wanted_by(rules, meld, end) & cards)
                grow(rules, meld, card, end)
                _append(plan, add_action(card, end))
                cards = without(cards, card)
        _append(plan, END_MELD)


@linked_kernel
def open_first(rules: Struct, table: Struct, points: int, wilds: int, plan: Struct) -> bool:
    """Reorder the plan of a player who had opened, to begin with melds worth so many points. Say whether it could be.

    Those melds have only the `wilds` that are held at the start, and do not replay any that are swapped later.
    """
    meld_uncontested(rules, plan)
    meld, front, first, used, owed = scratch(MELD), 0, 0, 0, -plan.spare_wilds
    if table.aim == DRAFTING:
        copy(table.melds[table.meld_count], meld)
    for at in range(plan.length):
        aim, action = read_step(plan.steps[at])
        owed += (aim >= SWAP_ON and rules.swaps == SWAP_REPLAY) - (card_in(action) == JOKER)
        if aim != NO_STEP:
            continue
        if action < ADD:
            start(rules, meld, card_in(action), action >= START_RUN)
            first, used = at, 0
        elif action != END_MELD:
            grow(rules, meld, card_in(action), end_in(action))
            used += card_in(action) == JOKER
        elif points > 0 and used <= wilds:
            points, wilds, owed = points - points_of(meld), wilds - used, owed + used
            for last in range(first, at + 1):
                for place in range(last, front, -1):
                    plan.steps[place - 1], plan.steps[place] = plan.steps[place], plan.steps[place - 1]
                front += 1
    return points <= 0 and owed <= 0
