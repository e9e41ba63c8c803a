"""A plan is what the exact search finds: the steps that put a hand's cards on the table."""

import numpy as np

from rummy_env._games.melding.kernel.actions import END_MELD, NO_STEP, add_action, start_action
from rummy_env._games.melding.kernel.melds import (
    HIGH,
    HIGH_ACE,
    LOW,
    MELD,
    any_run_material,
    grow,
    start,
    wanted_by,
)
from rummy_env._kernel.cards import ACES, Cards, has, lowest, without
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct, scratch, struct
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
    for_runs = any_run_material(rules, cards, 0)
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
