"""Planes of 53 cards, for the observations of games with several packs and jokers."""

import numpy as np

from rummy_env._kernel.cards import JOKER, NO_CARDS, Cards, each, has, index_of
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct, top_of_pile
from rummy_env._kernel.multisets import Multiset, copies, load
from rummy_env.envs._encode.writing import PLANE, alone, put, put_cards, seat_at

WIDTH = PLANE + 1


@kernel
def put_mask(out: np.ndarray, at: int, cards: Cards) -> int:
    return put(out, put_cards(out, at, cards), has(cards, JOKER))


@kernel
def put_multiset(out: np.ndarray, at: int, multiset: Multiset) -> int:
    """The number of copies of each card."""
    put_cards(out, at, multiset.once)
    for card in each(multiset.twice):
        out[at + index_of(card)] = copies(multiset, card)
    return put(out, at + PLANE, multiset.jokers)


@kernel
def tally_cards(out: np.ndarray, at: int, cards: np.ndarray) -> None:
    for card in cards:
        out[at + index_of(card)] += 1


@kernel
def put_planes(view: ViewStruct, out: np.ndarray) -> int:
    """The planes with which every observation begins: the hand, the pile, and what each seat has shown."""
    players = view.rules.players
    at = put_multiset(out, 0, load(view.hand))
    at = put_mask(out, at, alone(view.drawn))
    pile = put_mask(out, at, alone(top_of_pile(view)))
    at = put_mask(out, pile, NO_CARDS)
    tally_cards(out, pile, view.pile[: view.pile_size])
    for place in range(players):
        seat = seat_at(view, place)
        put_multiset(out, at + WIDTH * place, load(view.known[seat]))
        put_mask(out, at + WIDTH * (players + place), view.took[seat])
        put_mask(out, at + WIDTH * (2 * players + place), view.thrown[seat])
        put_mask(out, at + WIDTH * (3 * players + place), view.declined[seat])
    return at + 4 * players * WIDTH
