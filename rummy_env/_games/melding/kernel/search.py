"""The exact search for what a hand can put on the table.

It is depth first, a card at a time, and goes through a turn in three stages:

1. the melds of the opening or contract, which then count as part of the table;
2. the table's melds: first swaps and lay-offs on sets, which can free jokers, then both ends of each run;
3. further melds, by deciding where the lowest card goes, until no two melds want the same card.

After the first stage a wild card is used only to bridge a gap or to fill out a shortest meld. Those left over are laid
off at the end, wherever there is room. All wild cards count as jokers here.

A large hand has too many ways through those stages. There only the swaps come first. Each other table meld waits until
a card that it could take is decided, and the cards are decided hardest first, so that a poor plan soon shows its cost.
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
from rummy_env._games.melding.kernel.bounds import left_at_least, left_of_needy, opening_material, short_meld_material
from rummy_env._games.melding.kernel.melds import (
    HIGH,
    LOW,
    MELD,
    any_run_material,
    beyond,
    grow,
    meld_material,
    replace_joker,
    room_in,
    set_material,
    shortest,
    start,
    swappable,
    wanted_by,
)
from rummy_env._games.melding.kernel.plans import MAX_STEPS, PLAN, STEP, are_uncontested, step_of
from rummy_env._games.melding.kernel.requirements import (
    REQUIREMENT,
    SWAP_REPLAY,
    credit,
    has_opened,
    may_add_wild,
    may_end,
    may_lengthen,
    pay,
)
from rummy_env._kernel.cards import (
    JOKER,
    NO_CARD,
    NO_CARDS,
    Card,
    Cards,
    count,
    each,
    has,
    highest_ranked,
    lowest,
    only,
    without,
)
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import Struct, copy, struct
from rummy_env._kernel.multisets import (
    MULTISET,
    Multiset,
    load,
    minus,
    plus,
    size_of,
    store,
    total_of,
    value_of,
    within,
)

MAX_CARDS = 48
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
    open_spots=np.int64,  # in a large hand, a bit for each spot after the first `spot_count` that is yet to be visited
    stage=np.int16,
    task=np.int16,
    room=np.int16,  # how many more wild cards all melds could take
    meld_count=np.int16,
    spot=np.int16,
    end=np.int16,
    ends_wild=np.int16,
    depth=np.int16,
    visitor=np.int16,  # the card for which an open spot is visited
    next=np.int16,  # the node to try after this one and its descendants
    step=STEP,
)
# A spot is a table meld that the hand might add to. `usable` has the cards that it or anything later could take.
SPOT = struct(meld=np.int64, task=np.int64, usable=np.int64)
SEARCH = struct(
    seeks_out=np.int64,
    keeps_discard=np.int64,
    makes_further_melds=np.int64,
    makes_swaps=np.int64,
    is_large=np.int64,
    best=np.int64,  # only a cheaper plan is of interest
    enough=np.int64,  # a plan this cheap ends the search
    plan=PLAN,
    melds=(MELD, MAX_MELDS),
    spot_count=np.int64,
    spots=(SPOT, 2 * MAX_MELDS + 1),
    trail=(STEP, MAX_STEPS + 1),
    pending=np.int64,  # the node to try next
    height=np.int64,
    stack=(NODE, 1280),  # the path has at most three nodes for each spot and four for each card, with its alternatives
)


@kernel
def cost_of(rules: Struct, cards: Multiset) -> int:
    return PER_POINT * value_of(rules, cards) + size_of(cards)


@kernel
def card_cost(rules: Struct, card: Card) -> int:
    return PER_POINT * rules.values[card] + 1


@kernel
def marked(search: Struct, cost: int) -> int:
    return cost + STAYING_IN if search.seeks_out and cost % PER_POINT > 1 else cost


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
def _revisit(search: Struct) -> None:
    """Make the node in hand the last of its own children, which saves a copy. Then branch, and only then change it."""
    search.pending = search.height - 1


@kernel
def _choose_opening_meld(rules: Struct, search: Struct, node: Struct) -> None:
    requirement = node.requirement
    if node.meld.length:
        search.melds[node.meld_count - 1] = node.meld
    if has_opened(requirement):
        if requirement.whole_hand and size_of(load(node.hand)):
            return
        _survey_table(rules, search, node)
        _visit_spot(rules, search, node)
        return
    for_sets, for_runs = opening_material(rules, requirement, within(load(node.hand), node.eligible))
    node.eligible = for_sets | for_runs
    if not node.eligible or (requirement.whole_hand and node.hand.once & ~node.eligible):
        return
    card = lowest(node.eligible)
    _revisit(search)
    _start_melds(rules, search, node, card, for_sets, for_runs)
    node.eligible = without(node.eligible, card)


@kernel
def _choose_further_meld(rules: Struct, search: Struct, node: Struct) -> None:
    cards = load(node.hand)
    for_sets = for_runs = NO_CARDS
    for_table = _for_open_spots(rules, search, node, cards.jokers) if node.open_spots else NO_CARDS
    if search.makes_further_melds:
        for_sets = set_material(rules, cards, cards.jokers)
        for_runs = any_run_material(rules, cards.once, cards.jokers)
    if not _leave(rules, search, node, ~(for_sets | for_runs | for_table)):
        return
    has_discard = node.cost > 0 or not search.keeps_discard
    if not node.hand.once or (has_discard and not for_table and are_uncontested(load(node.hand), for_sets, for_runs)):
        _finish(rules, search, node)
        return
    card = lowest(node.hand.once)
    if search.is_large:
        card = _hardest(rules, search, node)
        if card == NO_CARD:
            return
    elif node.hand.jokers == 1:
        value, number = left_at_least(rules, load(node.hand))
        if marked(search, node.cost + PER_POINT * value + number) >= search.best:
            return
    _revisit(search)
    _start_melds(rules, search, node, card, for_sets, for_runs)
    if has(for_table, card):
        _visit_open_spots(rules, search, node, card)
    if not _leave(rules, search, node, only(card)):
        node.cost = IMPOSSIBLE


@linked_kernel
def _hardest(rules: Struct, search: Struct, node: Struct) -> Card:
    """The card with about the fewest places to go, or NO_CARD if the best plan cannot be beaten from here."""
    cards = load(node.hand)
    for_sets, for_runs = set_material(rules, cards, 0), any_run_material(rules, cards.once, 0)
    for_table = _for_open_spots(rules, search, node, 0)
    needy = cards.once & ~(short_meld_material(rules, cards, 0) | for_table)
    value, number = left_of_needy(rules, cards, needy)
    if marked(search, node.cost + PER_POINT * value + number) >= search.best:
        return NO_CARD
    if node.requirement.card != NO_CARD and node.requirement.card != JOKER:
        return node.requirement.card
    one_way = cards.once & ~(for_sets & for_runs | for_table & (for_sets | for_runs))
    return highest_ranked(needy or one_way & cards.twice or one_way or cards.twice or cards.once)


@linked_kernel
def _for_spot(rules: Struct, meld: Struct, cards: Cards, wilds: int) -> Cards:
    """The cards that could be laid off on a meld, with the help of so many wild cards."""
    if meld.is_run:
        return _in_reach(rules, meld, LOW, cards, wilds) | _in_reach(rules, meld, HIGH, cards, wilds)
    return wanted_by(rules, meld, HIGH) & cards


@linked_kernel
def _for_open_spots(rules: Struct, search: Struct, node: Struct, wilds: int) -> Cards:
    cards = NO_CARDS
    for bit in each(node.open_spots):
        cards |= _for_spot(rules, search.melds[search.spots[search.spot_count + bit].meld], node.hand.once, wilds)
    return cards


@linked_kernel
def _visit_open_spots(rules: Struct, search: Struct, node: Struct, card: Card) -> None:
    """Try each table meld that could take this card. All that the meld will take is settled in that one visit."""
    for bit in each(node.open_spots):
        spot = search.spots[search.spot_count + bit]
        if has(_for_spot(rules, search.melds[spot.meld], node.hand.once, node.hand.jokers), card):
            child = _branch(search, node)
            child.stage, child.spot, child.visitor = TABLE, search.spot_count + bit, card
            child.open_spots = without(child.open_spots, bit)
            _turn_to(search, child, spot)


@kernel
def _start_melds(rules: Struct, search: Struct, node: Struct, card: Card, for_sets: Cards, for_runs: Cards) -> None:
    for is_run in (False, True):
        if has(for_runs if is_run else for_sets, card):
            child = _branch(search, node)
            start(rules, child.meld, card, is_run)
            child.task, child.end, child.choices = GROW, HIGH, child.eligible
            child.room += room_in(rules, child.meld)
            _play(rules, child, card, NO_STEP, start_action(card, is_run))


@kernel
def _grow(rules: Struct, search: Struct, node: Struct) -> None:
    """Add a natural or a wild card at the current end of a meld, or be done with that end."""
    meld, opening, jokers = node.meld, node.stage == OPENING, node.hand.jokers
    turns = meld.is_run != 0 and node.end == HIGH and (jokers or wanted_by(rules, meld, LOW) & node.hand.once) != 0
    if opening:
        stops = turns or may_end(rules, node.requirement, meld, search, node.meld_count)
    else:
        is_whole = node.stage == TABLE or meld.length >= shortest(rules, meld)
        stops = (turns or is_whole) and (not node.ends_wild or meld.length <= shortest(rules, meld))
    if stops:
        _revisit(search)
    wanted = wanted_by(rules, meld, node.end)
    if wanted and (not opening or may_lengthen(rules, node.requirement, meld)):
        if jokers and (may_add_wild(node.requirement, meld) if opening else _wild_is_needed(rules, node, wanted)):
            _add(rules, search, node, JOKER)
        for card in each(wanted & node.hand.once & node.choices):
            _add(rules, search, node, card)
    if stops and turns:
        node.end, node.ends_wild = LOW, False
    elif stops:
        _close_meld(rules, node)


@kernel
def _close_meld(rules: Struct, node: Struct) -> None:
    if node.stage == TABLE:
        _to_next_spot(node)
        return
    node.task = CHOOSE
    _note(node, NO_STEP, END_MELD)
    if node.stage == OPENING:
        node.meld_count += 1
        credit(rules, node.requirement, node.meld)


@kernel
def _wild_is_needed(rules: Struct, node: Struct, wanted: Cards) -> bool:
    """Whether a wild card would bridge a gap, or fill out a shortest meld, which is done upward where it can be."""
    meld = node.meld
    if meld.length < shortest(rules, meld) and (node.end == HIGH or not wanted_by(rules, meld, HIGH)):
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
    _play(rules, child, card, aim, add_action(card, child.end))


@kernel
def _fill(rules: Struct, search: Struct, node: Struct) -> None:
    """Put a natural card in a table meld, short of lengthening a run. A swap beats a lay-off: the joker can go back."""
    _revisit(search)
    swaps = _swaps(rules, search, node.meld)
    for card in each(_fillers(rules, search, node.meld) & node.hand.once & node.choices):
        if swaps:
            child = _branch(search, node)
            replace_joker(child.meld, card)
            child.choices = -only(card)
            _play(rules, child, card, SWAP_ON + search.spots[node.spot].meld, add_action(card, HIGH))
            store(child.hand, plus(load(child.hand), JOKER))
            child.requirement.owed_wilds += rules.swaps == SWAP_REPLAY
        else:
            _add(rules, search, node, card)
    _to_next_spot(node)


@kernel
def _swaps(rules: Struct, search: Struct, meld: Struct) -> Cards:
    return swappable(rules, meld) if search.makes_swaps else NO_CARDS


@kernel
def _fillers(rules: Struct, search: Struct, meld: Struct) -> Cards:
    return _swaps(rules, search, meld) | (NO_CARDS if meld.is_run else wanted_by(rules, meld, HIGH))


@kernel
def _survey_table(rules: Struct, search: Struct, node: Struct) -> None:
    """List the spots for the hand that is left after the opening."""
    spots = search.spots
    hand = load(node.hand)
    wilds, found, offered = hand.jokers, 0, NO_CARDS
    meld_count = 0 if node.requirement.waiting else node.meld_count
    if node.requirement.waiting and rules.by_contract:
        node.room = 0
    for at in range(meld_count):
        meld = search.melds[at]
        swaps = _swaps(rules, search, meld) & hand.once
        cards = _fillers(rules, search, meld) & hand.once & ~offered | swaps
        if cards:
            spots[found].meld, spots[found].task, spots[found].usable = at, FILL, cards
            found += 1
            wilds += min(meld.wilds, count(swaps) * (3 if rules.repeat_suits else 1))
            if rules.repeat_suits and not meld.is_run:  # then one set of a rank takes lay-offs as well as another
                offered |= cards
    first_to_wait = found if search.makes_swaps else 0
    for at in range(meld_count):
        meld = search.melds[at]
        if meld.is_run:
            cards = _in_reach(rules, meld, LOW, hand.once, wilds) | _in_reach(rules, meld, HIGH, hand.once, wilds)
            if cards:
                spots[found].meld, spots[found].task, spots[found].usable = at, GROW, cards
                found += 1
    usable = meld_material(rules, hand, wilds) if found and search.makes_further_melds else NO_CARDS
    for at in range(found - 1, -1, -1):
        spots[at].usable = usable = usable | spots[at].usable
    search.spot_count = first_to_wait if search.is_large else found
    node.open_spots = (1 << found - search.spot_count) - 1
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
    if node.spot >= search.spot_count:
        if node.spot > search.spot_count and not has(node.meld.naturals, node.visitor):
            return
        node.stage = FURTHER
    elif _leave(rules, search, node, ~spot.usable):
        _turn_to(search, node, spot)
    else:
        return
    _revisit(search)


@kernel
def _turn_to(search: Struct, node: Struct, spot: Struct) -> None:
    node.meld = search.melds[spot.meld]
    node.task, node.end, node.ends_wild, node.choices = spot.task, HIGH, False, ALL_CARDS


@kernel
def _to_next_spot(node: Struct) -> None:
    node.task = CHOOSE
    node.spot += 1


@kernel
def _play(rules: Struct, node: Struct, card: Card, aim: int, action: int) -> None:
    store(node.hand, minus(load(node.hand), card))
    node.ends_wild = card == JOKER
    pay(rules, node.requirement, card)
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
    node.cost += PER_POINT * total_of(left, rules.value_digits) + size_of(left)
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
    if spare < node.requirement.owed_wilds + (node.requirement.card == JOKER):
        return
    cost = marked(search, node.cost + (node.hand.jokers - spare) * card_cost(rules, JOKER))
    if cost < search.best:
        search.best = cost
        plan.length, plan.spare_wilds, plan.surplus = node.depth, spare, -node.requirement.points
        plan.uncontested = node.hand.once
        for at in range(node.depth):
            plan.steps[at] = search.trail[at + 1]
