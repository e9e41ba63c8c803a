"""The least deadwood of a hand from one pack.

Once the sets are chosen, the rest is forced: every card that lies in a run is melded. So only the sets are searched,
and only at the few ranks where a set and a run want the same card.
"""

from rummy_env._kernel.cards import (
    ACES,
    LANE,
    NO_CARDS,
    Card,
    Cards,
    count,
    each,
    highest,
    in_runs,
    in_sets,
    including,
    meldable,
    of_rank,
    only,
    rank_of,
    ranks_in,
    without,
)
from rummy_env._kernel.compiler.jit import kernel, linked_kernel

MAX_VALUE = 10
WORST = 999

# The cards whose value has the bit 1, 2, 4 and 8.
_ONES, _TWOS, _FOURS, _EIGHTS = (
    ACES * sum(1 << rank for rank in range(13) if min(rank + 1, MAX_VALUE) & bit) for bit in (1, 2, 4, 8)
)


@kernel
def value_of(card: Card) -> int:
    """What a card counts as deadwood."""
    return min(rank_of(card) + 1, MAX_VALUE)


@kernel
def value(cards: Cards) -> int:
    return count(cards & _ONES) + 2 * count(cards & _TWOS) + 4 * count(cards & _FOURS) + 8 * count(cards & _EIGHTS)


@kernel
def worth_at_least(points: int) -> Cards:
    return NO_CARDS if points > MAX_VALUE else ACES * (LANE & -1 << max(points - 1, 0))


@kernel
def next_sets(chosen: Cards, pool: Cards) -> Cards:
    """Count through the ways to take sets from `pool`, as an odometer with a wheel a rank: none first and last."""
    for rank in each(ranks_in(pool)):
        whole = of_rank(pool, rank)
        if not chosen & whole:
            return chosen | whole
        left_out = whole & ~chosen
        left_out = left_out << 16 if left_out else only(rank)
        chosen &= ~whole
        if count(whole) == 4 and left_out:
            return chosen | whole & ~left_out
    return NO_CARDS


@linked_kernel
def best_sets(hand: Cards, tabled_runs: Cards, free: Cards) -> tuple[Cards, Cards]:
    """The sets that leave least deadwood, and the cards left, given runs to lay off on and cards that go on sets."""
    sets = in_sets(hand)
    contested = sets & ACES * ranks_in(sets & in_runs(hand | tabled_runs))
    certain = sets & ~contested
    rest = hand & ~certain | tabled_runs
    best, best_left = NO_CARDS, rest & ~in_runs(rest) & ~free
    if contested:
        chosen = next_sets(NO_CARDS, contested)
        while chosen:
            left = rest & ~chosen & ~in_runs(rest & ~chosen) & ~free
            if value(left) < value(best_left):
                best, best_left = chosen, left
            chosen = next_sets(chosen, contested)
    return best | certain, best_left


@kernel
def unmelded(hand: Cards) -> Cards:
    """The cards left over by an arrangement with least deadwood."""
    runs, sets = in_runs(hand), in_sets(hand)
    if runs & sets:
        return best_sets(hand, NO_CARDS, NO_CARDS)[1]
    return hand & ~(runs | sets)


@kernel
def deadwood(hand: Cards) -> int:
    """The least value that can be left unmelded."""
    return value(unmelded(hand))


@kernel
def _unmeldable(hand: Cards) -> int:
    return value(hand & ~meldable(hand))


# A discard can lower deadwood by its own value at most, and an unmelded one does just that. A melded one leaves at
# least the cards that fit no meld. So the next two functions solve the hand once, and seldom again for a melded card.
@kernel
def knocking_discards(hand: Cards, discardable: Cards, limit: int) -> Cards:
    """The discards that leave at most `limit` deadwood."""
    if _unmeldable(hand) > limit + MAX_VALUE:
        return NO_CARDS
    loose = unmelded(hand)
    high_enough = discardable & worth_at_least(value(loose) - limit)
    found = high_enough & loose
    for card in each(high_enough & ~loose if _unmeldable(hand) <= limit else NO_CARDS):
        if deadwood(without(hand, card)) <= limit:
            found = including(found, card)
    return found


@kernel
def best_discards(hand: Cards, discardable: Cards) -> tuple[Cards, int]:
    """The discards that leave least deadwood, and that deadwood."""
    loose = unmelded(hand)
    best, least, gain = NO_CARDS, WORST, 0
    if discardable & loose:
        gain = value_of(highest(ranks_in(discardable & loose)))
        best, least = discardable & loose & worth_at_least(gain), value(loose) - gain
    if _unmeldable(hand) > least:
        return best, least
    for card in each(discardable & ~loose & worth_at_least(gain)):
        left = deadwood(without(hand, card))
        if left < least:
            best, least = NO_CARDS, left
        if left == least:
            best = including(best, card)
    return best, least
