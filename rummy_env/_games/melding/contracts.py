"""How far a hand is from its contract."""

import numpy as np

from rummy_env._games.melding.kernel.melds import fullest_run_starts, span
from rummy_env._games.melding.kernel.requirements import cards_in, longest_in, tally_of
from rummy_env._games.melding.measures import live
from rummy_env._kernel.cards import ACES, LANE, Cards, count, lowest, lowest_ranked, only, rank_of, ranks_in, suit_of
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import Struct, scratch, struct
from rummy_env._kernel.layout import ViewStruct
from rummy_env._kernel.multisets import Multiset, minus_each, wilds_as_jokers, within
from rummy_env._rules.limits import MAX_CONTRACT_MELDS

# A part is one meld of the contract. A site is where it might be made: a run's cards, or all those of a set's rank.
PART = struct(is_run=np.int64, length=np.int64)
PARTS = struct(number=np.int64, parts=(PART, MAX_CONTRACT_MELDS))


@kernel
def cards_short(view: ViewStruct) -> int:
    """How many more cards the seat must hold between turns before it could lay its contract."""
    requirement = view.requirements[view.seat]
    return cards_in(requirement.sets) + cards_in(requirement.runs) - view.sizes[view.seat]


@kernel
def list_parts(requirement: Struct, out: Struct) -> None:
    """The runs and then the sets, longest first."""
    out.number = 0
    for is_run in (True, False):
        tally = requirement.runs if is_run else requirement.sets
        while tally:
            length = longest_in(tally)
            out.parts[out.number].is_run, out.parts[out.number].length = is_run, length
            out.number += 1
            tally -= tally_of(length)


@kernel
def site_count(rules: Struct, part: Struct) -> int:
    return 4 * (rules.highest_place - rules.lowest_place + 2 - part.length) if part.is_run else 13


@kernel
def site(rules: Struct, part: Struct, number: int) -> Cards:
    low = rules.lowest_place + (number >> 2)
    return span(number & 3, low, low + part.length - 1) if part.is_run else ACES << number


@kernel
def held_for(part: Struct, cards: Cards, naturals: Multiset) -> int:
    """How many cards the hand has for a part at a site."""
    return count(cards & naturals.once) if part.is_run else min(live(naturals, cards), part.length)


@kernel
def set_aside(part: Struct, cards: Cards, naturals: Multiset) -> Multiset:
    """The hand without its cards for a part at a site."""
    if part.is_run:
        return minus_each(naturals, cards)
    if live(naturals, cards) <= part.length:
        return within(naturals, ~cards)
    for _ in range(part.length):
        naturals = minus_each(naturals, only(lowest(naturals.once & cards)))
    return naturals


@kernel
def _fullest_site(rules: Struct, part: Struct, naturals: Multiset) -> Cards:
    """The first site at which the hand has the most cards for a part."""
    if part.is_run:
        first = lowest_ranked(fullest_run_starts(rules, naturals.once, part.length))
        return span(suit_of(first), rank_of(first), rank_of(first) + part.length - 1)
    fullest = LANE
    for _ in range(part.length):  # take away a card of every rank, and see which ranks last longest
        cards = naturals.once
        fullest = ranks_in(cards) or fullest
        naturals = minus_each(naturals, cards & ~(cards << 16 | cards << 32 | cards << 48))
    return ACES << lowest(fullest)


@linked_kernel
def quick_fit(rules: Struct, requirement: Struct, hand: Multiset) -> tuple[int, Multiset]:
    """The cards still needed, and the natural cards spare, if each part in turn takes its fullest site."""
    contract, naturals = scratch(PARTS), wilds_as_jokers(rules, hand)
    list_parts(requirement, contract)
    gaps = open_to_wilds = 0
    for at in range(contract.number):
        part = contract.parts[at]
        cards = _fullest_site(rules, part, naturals)
        missing = part.length - held_for(part, cards, naturals)
        naturals = set_aside(part, cards, naturals)
        gaps += missing
        open_to_wilds += min(missing, requirement.wilds_in_each)
    distance = gaps - min(open_to_wilds, requirement.wilds, naturals.jokers)
    return distance, Multiset(naturals.once, naturals.twice, naturals.thrice, 0)
