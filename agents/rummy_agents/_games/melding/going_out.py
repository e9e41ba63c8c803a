"""A hand's ways to go out: the mahjong player's count of tiles to a win, with the table and wild cards added.

A depth-first search puts the first card left into a *group*, or leaves it spare. A group is a meld or a lay-off, with
*gaps* for the cards that it lacks. The hand's size is fixed, so each gap takes the place of a spare or a wild card.
Any places left over go to melds begun from one spare card, and to cards that extend a meld.

It is an estimate: it ignores an opening, twins within a set, and groups that are mostly gaps.
"""

import numpy as np

from rummy_agents._games.melding.ways import WHOLE, forget_ways, note_way
from rummy_env._games.melding.kernel.melds import HIGH, LOW, SHORTEST_MELD, wanted_by
from rummy_env._games.melding.measures import company, live
from rummy_env._kernel.cards import (
    ACES,
    JOKER,
    NO_CARDS,
    PACK,
    RANKS,
    Cards,
    cards_at,
    count,
    each,
    highest,
    in_runs,
    in_sets,
    lane,
    lowest,
    only,
    places_of,
    rank_of,
)
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import Struct, copy, scratch, struct
from rummy_env._kernel.multisets import (
    MULTISET,
    Multiset,
    load,
    minus_each,
    size_of,
    store,
    wilds_as_jokers,
    within,
)

MOST_CARDS = 16  # a larger hand is not searched
NEAR = 2  # up to this distance, the ways that are one longer than the best are found too

# Where a table takes cards: the places just above and below its runs, and the cards that its sets want.
EDGES = struct(above=np.int64, below=np.int64, for_sets=np.int64, freeing=np.int64)

# `covered[n]` is the weight of the gaps so far, if wild cards fill n of them. A typical gap weighs 1.
_NODE = struct(
    left=MULTISET,  # an ace that is passed over as a low card moves to its high place
    spare=np.int64,
    spares=np.int64,
    gaps=np.int64,
    outs=np.int64,
    extending=np.int64,
    used=np.int64,  # the table's edges that have been laid on
    covered=(np.float64, 3),
)
_SEARCH = struct(
    edges=EDGES,
    unseen=MULTISET,
    per_copy=np.float64,
    places=np.int64,  # those that a run may have
    wilds=np.int64,
    discards=np.int64,
    free_places=np.int64,  # 1 if going out needs no discard
    height=np.int64,
    stack=(_NODE, 512),
)


@kernel
def note_edges(rules: Struct, table: Struct, freeing: Cards, edges: Struct) -> None:
    edges.above = edges.below = edges.for_sets = NO_CARDS
    edges.freeing = freeing
    for at in range(table.meld_count):
        meld = table.melds[at]
        if not meld.is_run:
            edges.for_sets |= wanted_by(rules, meld, HIGH)
            continue
        first = 16 * meld.suit + meld.low
        edges.above |= only(first + meld.length) if wanted_by(rules, meld, HIGH) else 0
        edges.below |= only(first - 1) if wanted_by(rules, meld, LOW) else 0


@kernel
def longest_found(least: int) -> int:
    """The greatest distance at which no way has been passed over."""
    return least + (least <= NEAR)


@linked_kernel
def find_ways(rules: Struct, edges: Struct, hand: Multiset, unseen: Multiset, discards: bool, ways: Struct) -> None:
    """Fill `ways`: for each natural card if the hand still `discards`, and else for the WHOLE hand."""
    search, node, naturals = scratch(_SEARCH), scratch(_NODE), wilds_as_jokers(rules, hand)
    forget_ways(ways, hand.once | only(JOKER))
    ways.discards = discards
    copy(edges, search.edges)
    store(search.unseen, wilds_as_jokers(rules, unseen))
    search.per_copy, search.discards = RANKS / max(size_of(unseen), 1), discards
    search.places = ((2 << rules.highest_place) - (1 << rules.lowest_place)) * ACES
    search.wilds, search.free_places = naturals.jokers + count(naturals.once & edges.freeing), not rules.last_discard
    root, left = search.stack[0], minus_each(naturals, edges.freeing)
    store(root.left, Multiset(left.once, left.twice, left.thrice, 0))
    root.spare = root.spares = root.gaps = root.outs = root.extending = root.used = 0
    root.covered[0], root.covered[1], root.covered[2] = 1.0, 0.0, 0.0
    search.height = size_of(hand) <= MOST_CARDS
    while search.height:
        search.height -= 1
        copy(search.stack[search.height], node)
        _spare(node, _lonely(rules, search, node.left.once))
        if max(_at_least(rules, search, node), _with_needy(search, node)) > longest_found(ways.least):
            continue
        if node.left.once:
            _branch(rules, search, node)
        else:
            _finish(rules, search, node, ways)


@kernel
def _lonely(rules: Struct, search: Struct, cards: Cards) -> Cards:
    """The cards that could be in no group."""
    edges, places = search.edges, places_of(cards) & search.places
    near = places << 1 | places << 2 | places >> 1 | places >> 2
    near |= edges.above | edges.above << 1 | edges.below | edges.below >> 1
    one = two = 0
    for suit in range(0 if rules.by_contract else 4):
        one, two = one | lane(cards, suit), two | one & lane(cards, suit)
    return cards & ~(near | near >> RANKS & ACES | two * ACES | edges.for_sets)


@kernel
def _spare(node: Struct, cards: Cards) -> None:
    left = load(node.left)
    node.spare |= cards_at(cards)
    node.spares += live(left, cards)
    store(node.left, within(left, ~cards))


@kernel
def _singles(rules: Struct, search: Struct, node: Struct) -> int:
    """How many spare cards there is room to keep, each as the start of a meld."""
    spares = node.spares - search.discards
    room = spares + search.wilds - node.gaps
    return 0 if rules.by_contract else max(min(room // SHORTEST_MELD, spares), 0)


@kernel
def _at_least(rules: Struct, search: Struct, node: Struct) -> int:
    """The distance of a finished way, and a bound for one that is not."""
    return max(node.spares - search.discards - _singles(rules, search, node), node.gaps - search.wilds)


@kernel
def _with_needy(search: Struct, node: Struct) -> int:
    """Another bound. A card that has no meld or lay-off is spare or shares a gap, and so adds a third of a card."""
    cards, edges = node.left.once, search.edges
    held = (
        places_of(cards) | edges.above >> 1 | edges.above >> 2 | edges.below << 1 | edges.below << 2
    ) & search.places
    ends = held & held >> 3 & (held >> 1 | held >> 2)  # three of four places, which one gap can serve
    in_run = in_runs(held) | ends | ends << 1 | ends << 2 | ends << 3
    needy = live(load(node.left), ~(in_run | in_run >> RANKS & ACES | in_sets(cards) | edges.for_sets))
    return (node.spares - search.discards + needy + 2 * (node.gaps - search.wilds) + 2) // 3


@kernel
def _add_gap(search: Struct, node: Struct, outs: Cards) -> None:
    weight = (live(load(search.unseen), outs) + search.unseen.jokers) * search.per_copy
    covered = node.covered
    covered[2], covered[1] = covered[2] * weight + covered[1], covered[1] * weight + covered[0]
    covered[0] *= weight
    node.gaps += 1
    node.outs |= outs


@kernel
def _push(search: Struct, node: Struct, cards: Cards) -> Struct:
    """A child without these cards. If the stack is full, it takes the place of the last one."""
    search.height = min(search.height + 1, len(search.stack))
    child = search.stack[search.height - 1]
    copy(node, child)
    store(child.left, minus_each(load(node.left), cards))
    return child


@kernel
def _push_run(search: Struct, node: Struct, held: int, places: int, ends: int, short: int) -> Struct:
    """A run over some places, of which it holds these. It may grow at its `ends`, and must by so many cards."""
    child, ends = _push(search, node, held), ends & search.places
    for place in each(places & ~held):
        _add_gap(search, child, cards_at(only(place)))
    for _ in range(short):
        _add_gap(search, child, cards_at(ends))
    child.extending |= cards_at(ends | (ends << 1 | ends >> 1) & ~places & search.places if short else ends)
    return child


@kernel
def _branch(rules: Struct, search: Struct, node: Struct) -> None:
    """Push each thing that could become of the first card left. The likeliest come last, and so are tried first."""
    card, edges = lowest(node.left.once), search.edges
    child, left = _push(search, node, NO_CARDS), load(node.left)
    if rank_of(card) == 0 and only(card + RANKS) & search.places:
        low = within(left, only(card))
        child.left.once ^= low.once | low.once << RANKS
        child.left.twice ^= low.twice | low.twice << RANKS
        child.left.thrice ^= low.thrice | low.thrice << RANKS
    else:
        _spare(child, only(card))
    if only(card) & search.places:
        _branch_runs(rules, search, node, card)
    if rank_of(card) == RANKS:
        return
    if only(card) & edges.for_sets & ~node.used:
        _push(search, node, only(card)).used |= NO_CARDS if rules.repeat_suits else only(card)
    rank = ACES << rank_of(card)
    mates, chosen = NO_CARDS if rules.by_contract else left.once & rank & ~only(card), NO_CARDS
    while chosen != mates:
        chosen = chosen - mates & mates  # the next subset
        cards = chosen | only(card)
        child, wanted = _push(search, node, cards), rank if rules.repeat_suits else rank & ~cards
        if count(cards) < SHORTEST_MELD:
            _add_gap(search, child, wanted)
        else:
            child.extending |= wanted


@kernel
def _branch_runs(rules: Struct, search: Struct, node: Struct, card: int) -> None:
    """Each run that starts with a card. A longer one than these is found as two."""
    first, above, below = only(card), search.edges.above & ~node.used, search.edges.below & ~node.used
    window = first * ((1 << 2 * rules.min_run - 1) - 2) & (2 << RANKS) - 1 << (card & 48)
    mates, chosen = node.left.once & search.places & window, NO_CARDS
    while True:
        held = chosen | first
        last = only(highest(held))
        places, number = 2 * last - first, count(held)
        short, gaps = max(rules.min_run - count(places), 0), count(places) - number
        if not rules.by_contract and number > 1 and gaps + short <= max(number - 1, rules.min_run - 2):
            _push_run(search, node, held, places, first >> 1 | last << 1, short)
        if gaps < number and (short or rules.by_contract):
            for edge in each(above & (first | first >> 1)):
                _push_run(search, node, held, places | only(edge), last << 1, 0).used |= only(edge)
            for edge in each(below & (last | last << 1)):
                _push_run(search, node, held, places | only(edge), first >> 1, 0).used |= only(edge)
        if chosen == mates:
            return
        chosen = chosen - mates & mates


@kernel
def _finish(rules: Struct, search: Struct, node: Struct, ways: Struct) -> None:
    edges, spares = search.edges, node.spares - search.discards
    room, singles = spares + search.wilds - node.gaps, _singles(rules, search, node)
    if spares < 0 or room < -search.free_places:
        return
    distance = _at_least(rules, search, node)
    fitting = (cards_at((edges.above | edges.below) & ~node.used) | edges.for_sets & ~node.used | node.extending) & PACK
    for _ in range(room - SHORTEST_MELD * singles):
        _add_gap(search, node, fitting)
    weight = node.covered[min(search.wilds, node.gaps, 2)] * (spares if singles else 1)
    starts = NO_CARDS if rules.by_contract or room + search.free_places < SHORTEST_MELD else node.spare
    if not search.discards:
        note_way(ways, WHOLE, distance, node.outs | company(rules, starts), weight)
        return
    for card in each(node.spare):
        note_way(ways, card, distance, node.outs | company(rules, starts & ~only(card)), weight)
