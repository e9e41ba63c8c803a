"""An estimate of a hand's chance of making its contract, and of which cards that chance depends on.

A *part* is one meld that the contract asks for. A *site* is one choice for it: a rank for a set, or a suit and a range
of ranks for a run. A *way* picks a site for every part, and its *gaps* are the cards that the hand lacks. Each gap is
filled by an unseen card, all assumed to arrive independently, or else by a wild card. A depth-first search sums the
chances of the ways, trying only each part's likeliest sites.
"""

import numpy as np

from rummy_agents._games.melding.ways import WAYS, WHOLE, forget_ways, note_way
from rummy_env._games.melding.contracts import PARTS, held_for, list_parts, set_aside, site, site_count
from rummy_env._games.melding.kernel.melds import LONGEST_RUN
from rummy_env._games.melding.kernel.requirements import cards_in, shortest_in, tally_of
from rummy_env._games.melding.measures import live
from rummy_env._kernel.cards import NO_CARDS, Cards, each, only
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct, copy, scratch, struct
from rummy_env._kernel.multisets import MULTISET, Multiset, load, store, wilds_as_jokers
from rummy_env._rules.limits import MAX_CONTRACT_MELDS

SITES = 24  # the most that are tried for one part
NEGLIGIBLE = 0.02  # prune a branch that could add less than this share of the chance found so far
COVER = 7  # one more than the most gaps that wild cards may fill

# `relies_on[card]` and `wants[card]` are the shares of `chance` from ways that use the card, and that lack it.
PROSPECTS = struct(chance=np.float64, relies_on=(np.float64, 64), wants=(np.float64, 64), ways=WAYS)

# One level for each part. `open_gaps[n]` is the chance that the parts before it leave just n gaps to wild cards.
_LEVEL = struct(
    sites=(np.int64, SITES),
    chances=(np.float64, SITES),
    site_count=np.int64,
    so_far=np.float64,  # the chance of the parts before it
    tried=np.int64,
    rest=MULTISET,
    lacking=np.int64,
    gaps=np.int64,  # in the parts before it,
    coverable=np.int64,  # and those of them that wild cards may fill
    open_gaps=(np.float64, COVER),
)
_WORK = struct(
    contract=PARTS,
    levels=(_LEVEL, MAX_CONTRACT_MELDS + 1),
    unseen=MULTISET,
    arrives=(np.float64, 13),  # [n]: the chance of getting at least one of n unseen cards
    covers=(np.float64, COVER),  # [n]: the chance of having n wild cards to use
    most_wilds=np.int64,
    wilds_in_each=np.int64,
    open_gaps=(np.float64, COVER),
)


@kernel
def contract_to_make(requirement: Struct, size: int, out: Struct) -> Struct:
    """Copy a requirement to `out`. If it must take all of a hand of this size, lengthen its melds evenly to do so."""
    copy(requirement, out)
    for _ in range(size - cards_in(out.sets) - cards_in(out.runs) if out.whole_hand else 0):
        if out.runs and shortest_in(out.runs) < LONGEST_RUN:
            out.runs += tally_of(shortest_in(out.runs) + 1) - tally_of(shortest_in(out.runs))
        elif out.sets and shortest_in(out.sets) < LONGEST_RUN:
            out.sets += tally_of(shortest_in(out.sets) + 1) - tally_of(shortest_in(out.sets))
    return out


@kernel
def weigh(rules: Struct, requirement: Struct, hand: Multiset, unseen: Multiset, luck: float, out: Struct) -> None:
    """Fill `out`. `luck` is the chance that any one unseen card comes to the hand in time."""
    work, hand = scratch(_WORK), wilds_as_jokers(rules, hand)
    _prepare(requirement, hand, wilds_as_jokers(rules, unseen), luck, work)
    parts, levels = work.contract.parts, work.levels
    last = work.contract.number
    for at in range(last - 1, -1, -1):
        _choose_sites(rules, work, at, hand)
    out.chance = 0.0
    for card in range(64):
        out.relies_on[card] = out.wants[card] = 0.0
    forget_ways(out.ways, hand.once)
    store(levels[0].rest, hand)
    levels[0].gaps = levels[0].coverable = 0
    levels[0].tried, levels[0].lacking, levels[0].so_far = 0, NO_CARDS, 1.0
    for gaps in range(COVER):
        levels[0].open_gaps[gaps] = gaps == 0
    at = 0
    while at >= 0:
        if levels[at].tried == levels[at].site_count or _at_best(work, at) <= NEGLIGIBLE * out.chance:
            at -= 1
            continue
        chance = _extend(work, at)
        levels[at].tried += 1
        if at + 1 < last:
            at += 1
            levels[at].so_far = chance
            levels[at].tried = levels[at - 1].tried - 1 if _alike(parts[at], parts[at - 1]) else 0
            continue
        out.chance += chance
        for card in each(hand.once & ~levels[last].rest.once):
            out.relies_on[card] += chance
        for card in each(levels[last].lacking):
            out.wants[card] += chance
        distance = levels[last].gaps - min(levels[last].coverable, work.most_wilds, hand.jokers)
        for card in each(levels[last].rest.once | only(WHOLE)):
            note_way(out.ways, card, distance, levels[last].lacking, chance)
    scale = 1 / max(out.chance, 1e-300)
    for card in range(64):
        out.relies_on[card] *= scale
        out.wants[card] *= scale


@kernel
def _alike(part: Struct, other: Struct) -> bool:
    return part.is_run == other.is_run and part.length == other.length


@kernel
def _at_best(work: Struct, at: int) -> float:
    """An upper bound on the chance of any way not yet tried: it ignores that parts compete for cards."""
    parts, level = work.contract.parts, work.levels[at]
    chance = level.so_far
    for later in range(at, work.contract.number):
        chance *= work.levels[later].chances[level.tried if _alike(parts[later], parts[at]) else 0]
    return chance


@kernel
def _prepare(requirement: Struct, hand: Multiset, unseen: Multiset, luck: float, work: Struct) -> None:
    list_parts(requirement, work.contract)
    store(work.unseen, unseen)
    missed = 1.0
    for copies in range(len(work.arrives)):
        work.arrives[copies] = max(1 - missed, 1e-3)
        missed *= 1 - luck
    work.most_wilds = min(
        requirement.wilds, requirement.wilds_in_each * work.contract.number, hand.jokers + 2, COVER - 1
    )
    work.wilds_in_each = min(requirement.wilds_in_each, work.most_wilds)
    chance = 1.0
    for wilds in range(COVER):
        if wilds > hand.jokers:  # nobody discards a wild card, so it is half as likely to come
            chance *= min(1.0, luck / 2 * unseen.jokers / (wilds - hand.jokers))
        work.covers[wilds] = chance


@kernel
def _gaps_left(work: Struct, part: Struct, cards: Cards, naturals: Multiset) -> float:
    """Set `work.open_gaps` for one part at a site, and return its chance."""
    unseen, open_gaps = load(work.unseen), work.open_gaps
    for gaps in range(work.wilds_in_each + 1):
        open_gaps[gaps] = gaps == 0
    lacking = cards & ~naturals.once
    for gap in range(part.length - held_for(part, cards, naturals)):
        if part.is_run:
            filled = work.arrives[live(unseen, lacking & -lacking)]
            lacking &= lacking - 1
        else:
            filled = work.arrives[max(live(unseen, cards) - gap, 0)] / (gap + 1)
        for gaps in range(work.wilds_in_each, 0, -1):
            open_gaps[gaps] = open_gaps[gaps] * filled + open_gaps[gaps - 1] * (1 - filled)
        open_gaps[0] *= filled
    chance = 0.0
    for gaps in range(work.wilds_in_each + 1):
        chance += open_gaps[gaps] * work.covers[gaps]
    return chance


@kernel
def _choose_sites(rules: Struct, work: Struct, at: int, hand: Multiset) -> None:
    """Keep a part's likeliest sites, best first."""
    part, level = work.contract.parts[at], work.levels[at]
    if at + 1 < work.contract.number and _alike(part, work.contract.parts[at + 1]):
        work.levels[at] = work.levels[at + 1]
        return
    level.site_count = 0
    for number in range(site_count(rules, part)):
        cards = site(rules, part, number)
        if level.site_count and held_for(part, cards, hand) < (2 if part.is_run else 1):
            continue
        chance, place = _gaps_left(work, part, cards, hand), min(level.site_count, SITES - 1)
        if level.site_count < SITES or chance > level.chances[place]:
            level.site_count = place + 1
            while place and chance > level.chances[place - 1]:
                level.sites[place], level.chances[place] = level.sites[place - 1], level.chances[place - 1]
                place -= 1
            level.sites[place], level.chances[place] = cards, chance


@kernel
def _extend(work: Struct, at: int) -> float:
    """Put a part at the site that is next to be tried, and return the chance of the parts so far."""
    part, level, after = work.contract.parts[at], work.levels[at], work.levels[at + 1]
    cards, rest = level.sites[level.tried], load(level.rest)
    _gaps_left(work, part, cards, rest)
    store(after.rest, set_aside(part, cards, rest))
    after.lacking = level.lacking
    missing = part.length - held_for(part, cards, rest)
    after.gaps, after.coverable = level.gaps + missing, level.coverable + min(missing, work.wilds_in_each)
    if missing:
        after.lacking |= cards & ~rest.once if part.is_run else cards
    chance = 0.0
    for gaps in range(work.most_wilds + 1):
        after.open_gaps[gaps] = 0.0
        for here in range(min(gaps, work.wilds_in_each) + 1):
            after.open_gaps[gaps] += level.open_gaps[gaps - here] * work.open_gaps[here]
        chance += after.open_gaps[gaps] * work.covers[gaps]
    return chance
