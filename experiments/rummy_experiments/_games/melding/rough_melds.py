"""A quick guess at how a hand from several packs melds. The exact solvers are too slow to ask about every draw."""

from rummy_env._kernel.cards import ACES, LANE, PACK, Cards, cards_at, in_runs, in_sets, places_of, ranks_in
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.multisets import Multiset, minus_each, size_of

# In each function, `places` is the mask of the places that a run may have, from a low ace to a high one.


@kernel
def _without_runs(cards: Multiset, places: int) -> Multiset:
    return minus_each(cards, cards_at(in_runs(places_of(cards.once) & places)))


@kernel
def _without_sets(cards: Multiset) -> Multiset:
    return minus_each(cards, in_sets(cards.once))


@kernel
def roughly_loose(naturals: Multiset, places: int) -> Multiset:
    """The cards left if all runs are melded and then all sets, or the other way round if that leaves fewer."""
    runs_first = _without_runs(_without_sets(_without_runs(naturals, places)), places)
    sets_first = _without_sets(_without_runs(_without_sets(naturals), places))
    return sets_first if size_of(sets_first) < size_of(runs_first) else runs_first


@kernel
def partners(cards: Cards, places: int) -> Cards:
    """The cards that would be one short of a meld with another of these."""
    clubs, diamonds, hearts, spades = cards, cards >> 16, cards >> 32, cards >> 48
    twice = (clubs & diamonds | hearts & spades | (clubs | diamonds) & (hearts | spades)) & LANE
    held = places_of(cards) & places
    in_suit = cards_at((held << 1 | held << 2 | held >> 1 | held >> 2) & places)
    return (in_suit | ACES * ranks_in(cards) & ~cards | ACES * twice) & PACK
