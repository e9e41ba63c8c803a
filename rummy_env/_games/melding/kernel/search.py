"""The exact search for what a hand can put on the table.

It is depth first, a card at a time, and goes through a turn in three stages:

1. the melds of the opening or contract, which then count as part of the table;
2. the table's melds: first swaps and lay-offs on sets, which can free jokers, then both ends of each run;
3. further melds, by deciding where the lowest card goes, until no two melds want the same card.

After the first stage a wild card is used only to bridge a gap or to fill out a meld of three. Those left over are laid
off at the end, wherever there is room. All wild cards count as jokers here.
"""

import numpy as np

from rummy_env._games.melding.kernel.actions import (
    END_MELD,
    LAYOFF_ON,
    MAX_MELDS,
    NO_STEP,
    SWAP_ON,
    add_action,
    start_action,
)
from rummy_env._games.melding.kernel.bounds import left_at_least, points_at_most
from rummy_env._games.melding.kernel.melds import (
    HIGH,
    LOW,
    MELD,
    SHORTEST_MELD,
    beyond,
    grow,
    meld_material,
    replace_joker,
    room_in,
    run_material,
    set_material,
    start,
    swappable,
    wanted_by,
)
from rummy_env._games.melding.kernel.plans import MAX_STEPS, PLAN, STEP, are_uncontested, step_of
from rummy_env._games.melding.kernel.requirements import (
    REQUIREMENT,
    cards_in,
    credit,
    has_opened,
    may_add_wild,
    may_end,
    may_lengthen,
    may_start,
    shortest_in,
)
from rummy_env._kernel.cards import JOKER, NO_CARD, NO_CARDS, Card, Cards, count, each, has, lowest, only, without
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import Struct, copy, struct
from rummy_env._kernel.multisets import MULTISET, Multiset, load, minus, plus, size_of, store, value_of, within

MAX_CARDS = 32
ALL_CARDS = -1
_NO_NODE = -1

OPENING, TABLE, FURTHER = range(3)  # stages
CHOOSE, GROW, FILL = range(3)  # what a node has to decide

# A cost is that of the cards left in hand: their number in the low bits, their value above, and above that a mark for
# not going out. So the least cost goes out if it can, then leaves the least value, then the fewest cards.
PER_POINT = 64
STAYING_IN = 1 << 40
IMPOSSIBLE = 1 << 50

NODE = struct(  # kept small, since copying nodes is much of the search's time
    hand=MULTISET,  # the cards not yet played or left
    requirement=REQUIREMENT,
    meld=MELD,  # the meld being added to
    cost=np.int64,
    eligible=np.int64,  # the cards not yet passed over for the opening
    choices=np.int64,  # the cards that this meld may take; a set takes them in ascending order
    stage=np.int16,
    task=np.int16,
    room=np.int16,  # how many more wild cards all melds could take
    meld_count=np.int16,
    spot=np.int16,
    end=np.int16,
    ends_wild=np.int16,
    depth=np.int16,
    next=np.int16,  # the node to try after this one and its descendants
    step=STEP,
)
# A spot is a table meld that the hand might add to. `usable` has the cards that it or anything later could take.
SPOT = struct(meld=np.int64, task=np.int64, usable=np.int64)
SEARCH = struct(
    keeps_discard=np.int64,
    makes_further_melds=np.int64,
    best=np.int64,  # only a cheaper plan is of interest
    enough=np.int64,  # a plan this cheap ends the search
    plan=PLAN,
    melds=(MELD, MAX_MELDS),
    spot_count=np.int64,
    spots=(SPOT, 2 * MAX_MELDS + 1),
    trail=(STEP, MAX_STEPS + 1),
    pending=np.int64,  # the node to try next
    height=np.int64,
    stack=(NODE, 768),  # the path has at most three nodes for each spot and four for each card, with five alternatives
)


@kernel
def cost_of(rules: Struct, cards: Multiset) -> int:
    return PER_POINT * value_of(rules, cards) + size_of(cards)


@kernel
def card_cost(rules: Struct, card: Card) -> int:
    return PER_POINT * rules.values[card] + 1


@kernel
def marked(search: Struct, cost: int) -> int:
    return cost + STAYING_IN if search.keeps_discard and cost % PER_POINT > 1 else cost


@linked_kernel
def explore(rules: Struct, search: Struct) -> None:
    """Search from the first node of the stack. Of a node's children, the last to be pushed is tried first."""
    search.pending, search.stack[0].next = 0, _NO_NODE
    while search.pending != _NO_NODE and search.best > search.enough:
        node = search.stack[search.pending]  # it stays in its place, under its children, which saves a copy
        search.pending, search.height = node.next, search.pending + 1
        search.trail[node.depth] = node.step
        if marked(search, node.cost) >= search.best:
            continue
        if node.task == GROW:
            _grow(rules, search, node)
        elif node.task == FILL:
            _fill(rules, search, node)
        elif node.stage == OPENING:
            _choose_opening_meld(rules, search, node)
        elif node.stage == TABLE:
            _visit_spot(rules, search, node)
        else:
            _choose_further_meld(rules, search, node)


@kernel
def _branch(search: Struct, node: Struct) -> Struct:
    """Push a copy of a node, and give it to be changed."""
    child = search.stack[search.height]
    copy(node, child)
    child.next, search.pending = search.pending, search.height
    search.height += 1
    return child


@kernel
def _choose_opening_meld(rules: Struct, search: Struct, node: Struct) -> None:
    requirement = node.requirement
    if node.meld.length:
        search.melds[node.meld_count - 1] = node.meld
    if has_opened(requirement):
        _survey_table(rules, search, node)
        _visit_spot(rules, search, node)
        return
    cards = within(load(node.hand), node.eligible)
    wilds = min(cards.jokers, requirement.wilds)
    wilds_in_each = min(wilds, requirement.wilds_in_each)
    for_sets = set_material(rules, cards, wilds_in_each) if may_start(rules, requirement, False) else NO_CARDS
    for_runs = NO_CARDS
    if may_start(rules, requirement, True):
        for_runs = run_material(
            rules, cards.once, shortest_in(requirement.runs) if requirement.runs else SHORTEST_MELD, wilds_in_each
        )
    node.eligible = for_sets | for_runs
    cards = Multiset(cards.once & node.eligible, cards.twice & node.eligible, cards.thrice & node.eligible, wilds)
    if not cards.once or (requirement.sets and not for_sets) or (requirement.runs and not for_runs):
        return
    if (
        size_of(cards) < cards_in(requirement.sets) + cards_in(requirement.runs)
        if rules.by_contract
        else points_at_most(rules, cards) < requirement.points
    ):
        return
    card = lowest(cards.once)
    _branch(search, node).eligible = without(node.eligible, card)
    _start_melds(rules, search, node, card, for_sets, for_runs)


@kernel
def _choose_further_meld(rules: Struct, search: Struct, node: Struct) -> None:
    cards = load(node.hand)
    for_sets = for_runs = NO_CARDS
    if search.makes_further_melds:
        for_sets = set_material(rules, cards, cards.jokers)
        for_runs = run_material(rules, cards.once, SHORTEST_MELD, cards.jokers)
    if not _leave(rules, search, node, ~(for_sets | for_runs)):
        return
    has_discard = node.cost > 0 or not search.keeps_discard
    if not node.hand.once or (has_discard and are_uncontested(load(node.hand), for_sets, for_runs)):
        _finish(rules, search, node)
        return
    if node.hand.jokers == 1:
        value, number = left_at_least(rules, load(node.hand))
        if marked(search, node.cost + PER_POINT * value + number) >= search.best:
            return
    card = lowest(node.hand.once)
    child = _branch(search, node)
    if not _leave(rules, search, child, only(card)):
        search.pending, search.height = child.next, search.height - 1
    _start_melds(rules, search, node, card, for_sets, for_runs)


@kernel
def _start_melds(rules: Struct, search: Struct, node: Struct, card: Card, for_sets: Cards, for_runs: Cards) -> None:
    for is_run in (False, True):
        if has(for_runs if is_run else for_sets, card):
            child = _branch(search, node)
            start(rules, child.meld, card, is_run)
            child.task, child.end, child.choices = GROW, HIGH, child.eligible
            child.room += room_in(rules, child.meld)
            _play(child, card, NO_STEP, start_action(card, is_run))


@kernel
def _grow(rules: Struct, search: Struct, node: Struct) -> None:
    """Add a natural or a wild card at the current end of a meld, or be done with that end."""
    meld = node.meld
    opening = node.stage == OPENING
    if opening or not node.ends_wild or meld.length <= SHORTEST_MELD:
        _stop_growing(rules, search, node)
    wanted = wanted_by(rules, meld, node.end)
    if not wanted or (opening and not may_lengthen(rules, node.requirement, meld)):
        return
    if node.hand.jokers and (may_add_wild(node.requirement, meld) if opening else _wild_is_needed(rules, node, wanted)):
        _add(rules, search, node, JOKER)
    for card in each(wanted & node.hand.once & node.choices):
        _add(rules, search, node, card)


@kernel
def _stop_growing(rules: Struct, search: Struct, node: Struct) -> None:
    meld = node.meld
    if meld.is_run and node.end == HIGH and (node.hand.jokers or wanted_by(rules, meld, LOW) & node.hand.once):
        child = _branch(search, node)
        child.end, child.ends_wild = LOW, False
    elif node.stage == TABLE:
        _to_next_spot(_branch(search, node))
    elif may_end(rules, node.requirement, meld) if node.stage == OPENING else meld.length >= SHORTEST_MELD:
        child = _branch(search, node)
        child.task = CHOOSE
        _note(child, NO_STEP, END_MELD)
        if node.stage == OPENING:
            child.meld_count += 1
            credit(rules, child.requirement, meld)


@kernel
def _wild_is_needed(rules: Struct, node: Struct, wanted: Cards) -> bool:
    """Whether a wild card would bridge a gap, or fill out a meld of three, which is done upward where it can be."""
    meld = node.meld
    if meld.length < SHORTEST_MELD and (node.end == HIGH or not wanted_by(rules, meld, HIGH)):
        return True
    return meld.is_run != 0 and beyond(rules, meld, node.end, node.hand.jokers + 1) & ~wanted & node.hand.once != 0


@kernel
def _add(rules: Struct, search: Struct, node: Struct, card: Card) -> None:
    child = _branch(search, node)
    grow(rules, child.meld, card, child.end)
    child.room -= 1
    if not child.meld.is_run:
        child.choices &= -only(card)
    aim = LAYOFF_ON + search.spots[child.spot].meld if child.stage == TABLE else NO_STEP
    _play(child, card, aim, add_action(card, child.end))


@kernel
def _fill(rules: Struct, search: Struct, node: Struct) -> None:
    """Put a natural card in a table meld, short of lengthening a run. A swap beats a lay-off: the joker can go back."""
    _to_next_spot(_branch(search, node))
    swaps = swappable(rules, node.meld)
    for card in each(_fillers(rules, node.meld) & node.hand.once & node.choices):
        if swaps:
            child = _branch(search, node)
            replace_joker(child.meld, card)
            child.choices = -only(card)
            _play(child, card, SWAP_ON + search.spots[node.spot].meld, add_action(card, HIGH))
            store(child.hand, plus(load(child.hand), JOKER))
        else:
            _add(rules, search, node, card)


@kernel
def _fillers(rules: Struct, meld: Struct) -> Cards:
    return swappable(rules, meld) if meld.is_run else swappable(rules, meld) | wanted_by(rules, meld, HIGH)


@kernel
def _survey_table(rules: Struct, search: Struct, node: Struct) -> None:
    """List the spots for the hand that is left after the opening."""
    spots = search.spots
    hand = load(node.hand)
    wilds, found, offered = hand.jokers, 0, NO_CARDS
    for at in range(node.meld_count):
        meld = search.melds[at]
        cards = _fillers(rules, meld) & hand.once & ~offered
        if cards:
            spots[found].meld, spots[found].task, spots[found].usable = at, FILL, cards
            found += 1
            wilds += min(meld.wilds, count(swappable(rules, meld) & cards))
            if rules.repeat_suits:  # then one set of a rank is as good as another
                offered |= cards
    for at in range(node.meld_count):
        meld = search.melds[at]
        if meld.is_run:
            cards = _in_reach(rules, meld, LOW, hand.once, wilds) | _in_reach(rules, meld, HIGH, hand.once, wilds)
            if cards:
                spots[found].meld, spots[found].task, spots[found].usable = at, GROW, cards
                found += 1
    usable = meld_material(rules, hand, wilds) if found and search.makes_further_melds else NO_CARDS
    for at in range(found - 1, -1, -1):
        spots[at].usable = usable = usable | spots[at].usable
    search.spot_count = found
    node.stage, node.spot, node.eligible = TABLE, 0, ALL_CARDS


@kernel
def _in_reach(rules: Struct, run: Struct, end: int, cards: Cards, wilds: int) -> Cards:
    reached = NO_CARDS
    while True:
        further = beyond(rules, run, end, count(reached) + wilds + 1) & cards
        if further == reached:
            return reached
        reached = further


@kernel
def _visit_spot(rules: Struct, search: Struct, node: Struct) -> None:
    spot = search.spots[node.spot]
    if node.spot == search.spot_count:
        node.stage = FURTHER
    elif _leave(rules, search, node, ~spot.usable):
        node.meld = search.melds[spot.meld]
        node.task, node.end, node.ends_wild, node.choices = spot.task, HIGH, False, ALL_CARDS
    else:
        return
    search.pending = search.height - 1  # the node is its own only child


@kernel
def _to_next_spot(node: Struct) -> None:
    node.task = CHOOSE
    node.spot += 1


@kernel
def _play(node: Struct, card: Card, aim: int, action: int) -> None:
    store(node.hand, minus(load(node.hand), card))
    node.ends_wild = card == JOKER
    if card == node.requirement.card:
        node.requirement.card = NO_CARD
    _note(node, aim, action)


@kernel
def _note(node: Struct, aim: int, action: int) -> None:
    node.step = step_of(aim, action)
    node.depth += 1


@kernel
def _leave(rules: Struct, search: Struct, node: Struct, cards: Cards) -> bool:
    """Leave these natural cards in the hand for good, and say whether that can still be the best plan."""
    hand = load(node.hand)
    left = Multiset(hand.once & cards, hand.twice & cards, hand.thrice & cards, 0)
    node.cost += cost_of(rules, left)
    store(node.hand, within(hand, ~cards))
    return marked(search, node.cost) < search.best and (
        node.requirement.card == NO_CARD or not has(left.once, node.requirement.card)
    )


@kernel
def _finish(rules: Struct, search: Struct, node: Struct) -> None:
    """Put down the cards that are left, and keep the plan if it is the best so far."""
    plan = search.plan
    for_discard = 1 if search.keeps_discard and node.cost == 0 else 0
    spare = min(node.hand.jokers - for_discard, node.room)
    if spare < (1 if node.requirement.card == JOKER else 0):
        return
    cost = marked(search, node.cost + (node.hand.jokers - spare) * card_cost(rules, JOKER))
    if cost < search.best:
        search.best = cost
        plan.length, plan.spare_wilds, plan.surplus = node.depth, spare, -node.requirement.points
        plan.uncontested = node.hand.once
        for at in range(node.depth):
            plan.steps[at] = search.trail[at + 1]
