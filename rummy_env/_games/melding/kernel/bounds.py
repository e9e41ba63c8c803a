"""Quick limits on what a hand can meld, with which the exact search gives up hopeless branches."""

import numpy as np

from rummy_env._games.melding.kernel.melds import (
    HIGH_ACE,
    POINTS,
    SHORTEST_MELD,
    TOP_POINTS_DIGITS,
    meld_material,
    run_material,
    set_material,
)
from rummy_env._games.melding.kernel.requirements import cards_in, may_start, shortest_in
from rummy_env._kernel.cards import NO_CARDS, Cards, each, has
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._kernel.multisets import Multiset, copies, size_of, total_of

_RESCUED = SHORTEST_MELD - 1


@kernel
def _stranded(rules: Struct, cards: Multiset) -> Multiset:
    """In a hand with one wild card, the cards that fit only a meld of three with it. No more than two are rescued."""
    lost = ~(meld_material(rules, cards, 0) | run_material(rules, cards.once, SHORTEST_MELD + 1, 1))
    return Multiset(cards.once & lost, cards.twice & lost, cards.thrice & lost, 0)


@kernel
def _greatest(cards: Cards, digits: np.ndarray) -> int:
    """The greatest amount of any of the cards. `digits` is as `total_of` takes it."""
    greatest = 0
    for digit in range(len(digits) - 1, -1, -1):
        greatest = 2 * greatest + (cards & digits[digit] != 0)
        cards = cards & digits[digit] or cards
    return greatest


@kernel
def _not_rescued(stranded: Multiset, digits: np.ndarray) -> int:
    return max(total_of(stranded, digits) - _RESCUED * _greatest(stranded.once, digits), 0)


@kernel
def left_at_least(rules: Struct, cards: Multiset) -> tuple[int, int]:
    """The value and the number of the cards that new melds must leave, in a hand with one wild card."""
    stranded = _stranded(rules, cards)
    return _not_rescued(stranded, rules.value_digits), max(size_of(stranded) - _RESCUED, 0)


@kernel
def short_meld_material(rules: Struct, cards: Multiset, wilds: int) -> Cards:
    """The cards that are in a set or a run of three, be that legal or not."""
    return set_material(rules, cards, wilds) | run_material(rules, cards.once, SHORTEST_MELD, wilds)


@kernel
def left_of_needy(rules: Struct, cards: Multiset, needy: Cards) -> tuple[int, int]:
    """The value and the number of the cards that must be left, given some that cannot be put down without a wild card.

    A wild card saves at most four of them, two on either side of it in a run. So each needs a quarter, a half or the
    whole of one. At any price for a quarter, a card costs its value or its need, less what the wild cards are worth.
    """
    for_a_quarter = run_material(rules, cards.once, SHORTEST_MELD + 1, 1)
    for_a_half = short_meld_material(rules, cards, 1)
    value, quarters = 0, -4 * cards.jokers
    for priced in each(needy):
        need = _quarters(priced, for_a_quarter, for_a_half)
        quarters += need * copies(cards, priced)
        price = 4 * rules.values[priced] // need  # in quarters of a point, as is `total`
        total = -4 * cards.jokers * price
        for card in each(needy):
            total += copies(cards, card) * min(
                4 * rules.values[card], price * _quarters(card, for_a_quarter, for_a_half)
            )
        value = max(value, (total + 3) // 4)
    return value, max((quarters + 3) // 4, 0)


@kernel
def _quarters(card: int, for_a_quarter: Cards, for_a_half: Cards) -> int:
    return 1 if has(for_a_quarter, card) else 2 if has(for_a_half, card) else 4


@kernel
def _points_at_most(rules: Struct, cards: Multiset) -> int:
    """What the cards could count toward an opening."""
    points = cards.jokers * POINTS[HIGH_ACE] + total_of(cards, TOP_POINTS_DIGITS)
    return points - _not_rescued(_stranded(rules, cards), TOP_POINTS_DIGITS) if cards.jokers == 1 else points


@kernel
def opening_material(rules: Struct, requirement: Struct, cards: Multiset) -> tuple[Cards, Cards]:
    """The cards that could be in the sets, and in the runs, of an opening or contract; none if they fall short."""
    wilds = min(cards.jokers, requirement.wilds)
    wilds_in_each = min(wilds, requirement.wilds_in_each)
    for_sets = set_material(rules, cards, wilds_in_each) if may_start(rules, requirement, False) else NO_CARDS
    for_runs = NO_CARDS
    if may_start(rules, requirement, True):
        length = shortest_in(requirement.runs) if requirement.runs else rules.min_run
        for_runs = run_material(rules, cards.once, length, wilds_in_each)
    either = for_sets | for_runs
    if not either or (requirement.sets and not for_sets) or (requirement.runs and not for_runs):
        return NO_CARDS, NO_CARDS
    usable = Multiset(either, cards.twice & either, cards.thrice & either, wilds)
    if rules.by_contract:
        falls_short = size_of(usable) < cards_in(requirement.sets) + cards_in(requirement.runs)
    else:
        falls_short = _points_at_most(rules, usable) < requirement.points
    return (NO_CARDS, NO_CARDS) if falls_short else (for_sets, for_runs)
