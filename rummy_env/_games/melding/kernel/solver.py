"""The questions that the exact search answers."""

import numpy as np

from rummy_env._games.melding.kernel.actions import ADD, END_MELD, LAYOFF_ON, NO_STEP, add_action
from rummy_env._games.melding.kernel.bounds import opening_material
from rummy_env._games.melding.kernel.melds import HIGH, LOW, is_wild, meld_material, room_in, wanted_by
from rummy_env._games.melding.kernel.plans import MAX_STEPS, meld_uncontested, open_first, read_step
from rummy_env._games.melding.kernel.requirements import (
    REQUIREMENT,
    has_opened,
    is_half_open,
    keeps_discard,
    may_lay_off,
    owes_cards,
    relieve,
)
from rummy_env._games.melding.kernel.search import (
    ALL_CARDS,
    CHOOSE,
    GROW,
    IMPOSSIBLE,
    OPENING,
    PER_POINT,
    SEARCH,
    card_cost,
    cost_of,
    explore,
    marked,
)
from rummy_env._games.melding.kernel.state import TAKE_ANY_DEPTH
from rummy_env._games.melding.kernel.table import (
    DRAFTING,
    TABLE,
    card_in,
    clear,
    copy_table,
    end_in,
    make_step,
    step_fits,
    takes_any,
)
from rummy_env._kernel.cards import JOKER, NO_CARD, NO_CARDS, Card, each, has, lowest, only
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import Struct, copy, scratch, struct
from rummy_env._kernel.multisets import Multiset, distinct, plus, size_of, store, wilds_as_jokers

STEPS = struct(length=np.int64, steps=(np.int64, 2 * MAX_STEPS))
ANY_PLAN = IMPOSSIBLE - 1

# A hand with more cards is searched as a large one. Where several plans are best, the two ways may choose differently.
_MOST_IN_ORDER, _MOST_IN_ORDER_IF_DEEP = 24, 11
_KALOOKIS_JOKERS = 2  # where there are more, a hand with several counts as large too
_MOST_WITH_NO_CALLS = 16  # a larger hand opens, if it can, with the melds that it would lay had it opened already


@linked_kernel
def _search(
    rules: Struct, table: Struct, requirement: Struct, hand: Multiset, search: Struct, below: int, enough: int
) -> bool:
    """Look for the cheapest plan that costs less than `below`, but stop at one that costs no more than `enough`."""
    node = search.stack[0]
    node.stage, node.task, node.requirement = OPENING, CHOOSE, requirement
    store(node.hand, wilds_as_jokers(rules, hand))
    if requirement.card != NO_CARD and is_wild(rules, requirement.card):
        node.requirement.card = JOKER
    most_in_order = _MOST_IN_ORDER_IF_DEEP if rules.take_discard == TAKE_ANY_DEPTH else _MOST_IN_ORDER
    has_many_wilds = node.hand.jokers > 1 and rules.jokers > _KALOOKIS_JOKERS and not rules.by_contract
    search.is_large = has_many_wilds or size_of(hand) > most_in_order
    node.cost = node.room = node.depth = node.spot = node.ends_wild = node.meld.length = 0
    node.meld_count, node.end, node.eligible, node.choices = table.meld_count, HIGH, ALL_CARDS, ALL_CARDS
    for at in range(table.meld_count):
        search.melds[at] = table.melds[at]
        node.room += 0 if requirement.waiting else room_in(rules, table.melds[at])
    if table.aim == DRAFTING:
        node.task, node.meld = GROW, table.melds[table.meld_count]
        node.room += room_in(rules, node.meld)
    search.best, search.enough = below, min(enough, below - 1)
    explore(rules, search)
    return search.best < below


@kernel
def _has_no_meld(rules: Struct, hand: Multiset) -> bool:
    """Whether a hand has neither a wild card nor a meld, which spares it a search."""
    return not (distinct(hand) & rules.wild_cards or meld_material(rules, hand, 0))


@kernel
def _is_plainly_stuck(rules: Struct, table: Struct, requirement: Struct, hand: Multiset) -> bool:
    """Whether no search is needed to see that nothing can go down, as in most turns."""
    if has_opened(requirement) or may_lay_off(rules, requirement):
        melds_nothing = _has_no_meld(rules, hand) or (
            rules.by_contract != 0 and has_opened(requirement) and not distinct(hand) & rules.wild_cards
        )
        return melds_nothing and not takes_any(rules, table, hand.once)
    return opening_material(rules, requirement, wilds_as_jokers(rules, hand)) == (NO_CARDS, NO_CARDS)


@kernel
def _search_turn(
    rules: Struct, table: Struct, requirement: Struct, hand: Multiset, search: Struct, enough: int
) -> bool:
    """Look for a turn that puts down what is required or, if nothing is, that improves the hand."""
    if table.aim == NO_STEP and _is_plainly_stuck(rules, table, requirement, hand):
        return False
    search.seeks_out, search.keeps_discard = True, keeps_discard(rules, requirement)
    search.makes_further_melds, search.makes_swaps = not rules.by_contract, rules.swaps
    found = _search_with_melds(rules, table, requirement, hand, search, enough)
    if has_opened(requirement) or table.aim != NO_STEP or not may_lay_off(rules, requirement):
        return found
    if found and search.best <= enough:
        return True
    # A player who has not opened may, by these rules, make lay-offs alone.
    search.makes_further_melds = search.makes_swaps = False
    opened = scratch(REQUIREMENT)
    _as_if_opened(requirement, opened)
    below = search.best if found else _to_beat(rules, table, opened, hand, search)
    search.keeps_discard = keeps_discard(rules, opened)
    return _search(rules, table, opened, hand, search, below, enough) or found


@kernel
def _search_with_melds(
    rules: Struct, table: Struct, requirement: Struct, hand: Multiset, search: Struct, enough: int
) -> bool:
    if requirement.points > 0 and (enough != ANY_PLAN or requirement.card != NO_CARD):
        # There are many ways to open, and none does better than a player who need not.
        opened = scratch(REQUIREMENT)
        _as_if_opened(requirement, opened)
        if not _search(rules, table, opened, hand, search, IMPOSSIBLE, enough):
            return False
        wilds = wilds_as_jokers(rules, hand).jokers
        may_reorder = search.is_large or size_of(hand) > _MOST_WITH_NO_CALLS
        if may_reorder and open_first(rules, table, requirement.points, wilds, search.plan):
            return True
        enough = max(enough, search.best)
        if enough != ANY_PLAN and _search(rules, table, requirement, hand, search, enough + 1, enough):
            return True
    return _search(rules, table, requirement, hand, search, _to_beat(rules, table, requirement, hand, search), enough)


@kernel
def _as_if_opened(requirement: Struct, opened: Struct) -> None:
    relieve(opened)
    opened.card, opened.waiting = requirement.card, requirement.waiting


@kernel
def _to_beat(rules: Struct, table: Struct, requirement: Struct, hand: Multiset, search: Struct) -> int:
    """The cost of putting nothing down, if the search would count that as a plan."""
    is_free = has_opened(requirement) and is_settled(table, requirement)
    return marked(search, cost_of(rules, hand)) if is_free else IMPOSSIBLE


@kernel
def is_settled(table: Struct, requirement: Struct) -> bool:
    """Whether the player has nothing begun or owed, and so could discard."""
    return table.aim == NO_STEP and not owes_cards(requirement) and not is_half_open(requirement)


@kernel
def _can_go_on(rules: Struct, table: Struct, requirement: Struct, hand: Multiset) -> bool:
    if not is_settled(table, requirement):
        return can_lay_down(rules, table, requirement, hand)
    if requirement.whole_hand and has_opened(requirement):
        return size_of(hand) == 0
    return size_of(hand) > 0 or not rules.last_discard


@linked_kernel
def can_lay_down(rules: Struct, table: Struct, requirement: Struct, hand: Multiset) -> bool:
    return _search_turn(rules, table, requirement, hand, scratch(SEARCH), ANY_PLAN)


@linked_kernel
def can_finish(rules: Struct, table: Struct, requirement: Struct, hand: Multiset) -> bool:
    """Whether a player who has begun to put cards down, or must, can end the turn."""
    if table.aim < LAYOFF_ON:
        return _can_go_on(rules, table, requirement, hand)
    later_table, later_requirement = scratch(TABLE), scratch(REQUIREMENT)
    for step in range(ADD, END_MELD):
        if step_fits(rules, table, requirement, hand, step):
            copy_table(table, later_table)
            copy(requirement, later_requirement)
            rest = make_step(rules, later_table, later_requirement, hand, step)
            if _can_go_on(rules, later_table, later_requirement, rest):
                return True
    return False


@linked_kernel
def best_turn(rules: Struct, table: Struct, requirement: Struct, hand: Multiset, steps: Struct) -> Multiset:
    """List the steps of `lay-down`, none if it is not possible, and return the hand that it leaves."""
    search = scratch(SEARCH)
    cheapest = card_cost(rules, JOKER)
    for card in each(hand.once):
        cheapest = min(cheapest, card_cost(rules, card))
    cheapest *= keeps_discard(rules, requirement)
    steps.length = 0
    if not _search_turn(rules, table, requirement, hand, search, cheapest):
        return hand
    later_table, later_requirement = scratch(TABLE), scratch(REQUIREMENT)
    copy_table(table, later_table)
    copy(requirement, later_requirement)
    return _carry_out(rules, later_table, later_requirement, hand, search.plan, steps)


@linked_kernel
def arrange(rules: Struct, hand: Multiset, table: Struct) -> Multiset:
    """Put on an empty table the melds that leave the least value, and return what is left. No discard is kept."""
    search, requirement, steps = scratch(SEARCH), scratch(REQUIREMENT), scratch(STEPS)
    clear(table)
    if _has_no_meld(rules, hand):
        return hand
    _search_own_melds(rules, hand, search, IMPOSSIBLE, 0)
    relieve(requirement)
    steps.length = 0
    return _carry_out(rules, table, requirement, hand, search.plan, steps)


@kernel
def _search_own_melds(rules: Struct, hand: Multiset, search: Struct, below: int, enough: int) -> bool:
    """Search as if the player had opened, on an empty table, and kept no discard."""
    requirement, table = scratch(REQUIREMENT), scratch(TABLE)
    search.seeks_out = search.keeps_discard = search.makes_swaps = False
    search.makes_further_melds = True
    clear(table)
    relieve(requirement)
    return _search(rules, table, requirement, hand, search, below, enough)


@linked_kernel
def melds_in(rules: Struct, hand: Multiset, card: Card) -> bool:
    """Whether, with this natural card added, the hand's own melds leave no more value than they did."""
    taken, search = plus(hand, card), scratch(SEARCH)
    naturals = wilds_as_jokers(rules, taken)
    if not has(meld_material(rules, naturals, naturals.jokers), card):
        return False
    _search_own_melds(rules, hand, search, IMPOSSIBLE, 0)
    one_point_more = (search.best // PER_POINT + 1) * PER_POINT
    return _search_own_melds(rules, taken, search, one_point_more, ANY_PLAN)


@kernel
def max_meld_value(rules: Struct, hand: Multiset) -> int:
    """The most that these cards count toward an opening."""
    search, requirement, table = scratch(SEARCH), scratch(REQUIREMENT), scratch(TABLE)
    search.seeks_out = search.keeps_discard = search.makes_swaps = search.makes_further_melds = False
    clear(table)
    relieve(requirement)
    requirement.points = 1
    while _search(rules, table, requirement, hand, search, IMPOSSIBLE, ANY_PLAN):
        requirement.points += search.plan.surplus + 1
    return requirement.points - 1


@kernel
def _carry_out(
    rules: Struct, table: Struct, requirement: Struct, hand: Multiset, plan: Struct, steps: Struct
) -> Multiset:
    """Make a plan's steps with the wild cards that are really held, and add them to `steps`."""
    meld_uncontested(rules, plan)
    done, spare_wilds = 0, plan.spare_wilds
    while done < plan.length or spare_wilds:
        if done == plan.length:
            aim, step = _home_for_wild(rules, table)
            spare_wilds -= 1
        elif spare_wilds and requirement.waiting and _is_last_chance(rules, table, plan.steps[done]):
            aim, step = NO_STEP, _add_wild(rules, table.melds[table.meld_count])
            spare_wilds -= 1
        else:
            aim, step = read_step(plan.steps[done])
            done += 1
        if card_in(step) == JOKER:
            step = add_action(_any_wild(rules, requirement, hand), end_in(step))
        for action in (aim, step):
            if action != NO_STEP:
                hand = make_step(rules, table, requirement, hand, action)
                steps.steps[steps.length] = action
                steps.length += 1
    return hand


@kernel
def _is_last_chance(rules: Struct, table: Struct, step: int) -> bool:
    """Whether a plan's step would end a meld that has room. A player who may not lay off must use that room now."""
    return read_step(step)[1] == END_MELD and room_in(rules, table.melds[table.meld_count]) > 0


@kernel
def _any_wild(rules: Struct, requirement: Struct, hand: Multiset) -> Card:
    wilds = distinct(hand) & rules.wild_cards
    return lowest(wilds & only(requirement.card) or wilds if requirement.card != NO_CARD else wilds)


@kernel
def _add_wild(rules: Struct, meld: Struct) -> int:
    return add_action(JOKER, HIGH if wanted_by(rules, meld, HIGH) else LOW)


@kernel
def _home_for_wild(rules: Struct, table: Struct) -> tuple[int, int]:
    """The steps that lay off a joker on the newest meld with room."""
    at = table.meld_count - 1
    while not room_in(rules, table.melds[at]):
        at -= 1
    return LAYOFF_ON + at, _add_wild(rules, table.melds[at])
