"""How a Gin knocker's hand is laid out, and what opponents can lay off on it. A layout is its sets and its runs."""

from rummy_env._games.knocking.kernel.deadwood import best_sets, deadwood, next_sets, value
from rummy_env._kernel.cards import (
    ACES,
    NO_CARDS,
    Cards,
    count,
    has,
    in_runs,
    in_sets,
    lowest_ranked,
    of_rank,
    rank_of,
    ranks_in,
)
from rummy_env._kernel.compiler.jit import kernel


@kernel
def fourth_cards(sets: Cards) -> Cards:
    return ACES * ranks_in(sets) & ~sets


@kernel
def direct_layoffs(sets: Cards, runs: Cards) -> Cards:
    return fourth_cards(sets) | (runs << 1 | runs >> 1) & ~runs


@kernel
def first_meld(sets: Cards, runs: Cards) -> Cards:
    """The meld that sorts first. A run of six or more sorts lowest when it is cut after three."""
    card = lowest_ranked(sets | runs)
    if has(sets, card):
        return of_rank(sets, rank_of(card))
    run = runs & ~(runs + (1 << card))
    return run if count(run) < 6 else 0b111 << card


@kernel
def _sort_key(meld: Cards) -> int:
    """Compares as the list of the meld's cards, each by rank and then suit, would. No meld here has over five."""
    key = 0
    for _ in range(5):
        key <<= 6
        if meld:
            card = lowest_ranked(meld)
            key += 4 * rank_of(card) + (card >> 4) + 1
            meld &= ~(1 << card)
    return key


@kernel
def _sorts_before(sets: Cards, runs: Cards, other_sets: Cards, other_runs: Cards) -> bool:
    while sets | runs and other_sets | other_runs:
        meld, other = first_meld(sets, runs), first_meld(other_sets, other_runs)
        if meld != other:
            return _sort_key(meld) < _sort_key(other)
        sets, runs, other_sets, other_runs = sets & ~meld, runs & ~meld, other_sets & ~meld, other_runs & ~meld
    return other_sets | other_runs != NO_CARDS


@kernel
def lay_out(hand: Cards, pack: Cards) -> tuple[Cards, Cards]:
    """The layout with least deadwood; of equals, the one open to fewest lay-offs; of those, the first in order."""
    pool = in_sets(hand)
    if not pool & in_runs(hand):
        return pool, in_runs(hand)
    least = deadwood(hand)
    chosen_sets, chosen_runs, fewest = NO_CARDS, NO_CARDS, 99
    sets = NO_CARDS
    while True:
        runs = in_runs(hand & ~sets)
        if value(hand & ~(sets | runs)) == least:
            exposed = count(direct_layoffs(sets, runs) & pack & ~hand)
            if exposed < fewest or (exposed == fewest and _sorts_before(sets, runs, chosen_sets, chosen_runs)):
                chosen_sets, chosen_runs, fewest = sets, runs, exposed
        sets = next_sets(sets, pool)
        if not sets:
            return chosen_sets, chosen_runs


@kernel
def defend(hand: Cards, sets: Cards, runs: Cards) -> tuple[Cards, Cards]:
    """A defender's own sets and unmelded cards, after the best melds and lay-offs on the knocker's `sets` and `runs`.

    A chain of lay-offs is just a longer run, so the knocker's runs are solved as if they were in the hand.
    """
    return best_sets(hand, runs, fourth_cards(sets))
