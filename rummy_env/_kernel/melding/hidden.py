"""What a seat sees in the melding family, and worlds that fit it."""

import numpy as np

from rummy_env._kernel.cards import NO_CARD, NO_CARDS, Card, each
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.linking import linked_kernel
from rummy_env._kernel.compiler.structs import Struct, scratch, struct
from rummy_env._kernel.layout import DRAW, MAX_PLAYERS, NOBODY, State, ViewStruct, read_event
from rummy_env._kernel.melding.hands import take_out
from rummy_env._kernel.melding.legal import ask, is_committed
from rummy_env._kernel.melding.multisets import (
    MULTISET,
    Multiset,
    copies,
    difference,
    distinct,
    list_cards,
    load,
    minus,
    size_of,
    store,
    with_cards,
)
from rummy_env._kernel.melding.search import MAX_CARDS
from rummy_env._kernel.melding.solver import can_finish
from rummy_env._kernel.melding.state import DISCARDING, MAX_PACK, REVEALED, STATE, VIEW
from rummy_env._kernel.rng import Rng, shuffle, uniform

# After a reshuffle a concealed card is from one of two pools: held over in a hand, or recycled from the pile.
_POOL = struct(cards=MULTISET, in_hand=(np.int64, MAX_PLAYERS), listed=(np.int8, MAX_PACK))
_WORLD = struct(cards=(np.int8, MAX_PACK), pools=(_POOL, 2))
_TRACING_TRIES = 100_000


@kernel
def write_view(state: State, seat: int, view: ViewStruct) -> None:
    view.hand = state.hands[seat]
    if seat != view.mover:
        view.discardable = NO_CARDS


@kernel
def _own_concealed(view: ViewStruct) -> Multiset:
    return difference(load(view.hand), load(view.known[view.seat]))


@kernel
def unseen_cards(view: ViewStruct) -> Multiset:
    """The cards that are in the stock or in other hands, for all that the seat knows."""
    return difference(load(view.concealed), _own_concealed(view))


@kernel
def unseen(view: ViewStruct, out: np.ndarray) -> int:
    return list_cards(unseen_cards(view), out)


@kernel
def _unknown_in(view: ViewStruct, seat: int) -> int:
    return 0 if seat == view.seat else view.sizes[seat] - size_of(load(view.known[seat]))


@linked_kernel(VIEW, np.empty(0, np.int8), STATE)
def determinize(view: ViewStruct, order: np.ndarray, state: State) -> None:
    """Deal out `order`, or another order if that one does not fit a reshuffle or what the mover has undertaken."""
    world = scratch(_WORLD)
    cards = world.cards[: len(order)]
    for place in range(len(order)):
        cards[place] = order[place]
    if view.reshuffles and view.mover != NOBODY:
        _fit_reshuffle(view, state.rng, world)
    if view.mover not in (NOBODY, view.seat) and is_committed(view):
        _fit_commitment(view, state.rng, cards)
    place = 0
    for seat in range(view.rules.players):
        first, place = place, place + _unknown_in(view, seat)
        store(
            state.hands[seat],
            with_cards(load(view.hand if seat == view.seat else view.known[seat]), cards[first:place]),
        )
        if seat == view.mover != view.seat and view.phase == DISCARDING:
            state.live_view.drawn = cards[first] if view.taken == NO_CARD and first < place else view.taken
    for depth in range(1, view.stock_size + 1):
        state.pack[view.rules.pack_size - depth] = cards[len(cards) - depth]
    if view.mover != NOBODY:
        ask(state, False)


@kernel
def _fit_reshuffle(view: ViewStruct, rng: Rng, world: Struct) -> None:
    """Put held-over cards only in the hands that can still have them, and so only recycled ones in the stock."""
    for _ in range(_TRACING_TRIES):
        if _trace(view, rng, world.pools[0], world.pools[1]):
            break
    else:
        return
    filled = 0
    used = [0, 0]
    for pool in world.pools:
        shuffle(rng, pool.listed[: list_cards(load(pool.cards), pool.listed)])
    for seat in range(view.rules.players + 1):
        for which, pool in enumerate(world.pools):
            for _ in range(pool.in_hand[seat] if seat < view.rules.players else which * view.stock_size):
                world.cards[filled] = pool.listed[used[which]]
                filled += 1
                used[which] += 1


@kernel
def _trace(view: ViewStruct, rng: Rng, held_over: Struct, recycled: Struct) -> bool:
    """Guess the pool of each card that the seat has seen since the reshuffle, and say whether the guesses add up."""
    held_over.cards, recycled.cards = view.held_over, view.recycled
    for seat in range(view.rules.players):
        held_over.in_hand[seat], recycled.in_hand[seat] = view.held_over_sizes[seat], 0
    for at in range(view.reshuffled_at, view.log_size):
        seat, action, card, detail = read_event(view.log[at])
        if action == DRAW:
            recycled.in_hand[seat] += 1
        elif detail & REVEALED and not _assign(rng, held_over, recycled, seat, card):
            return False
    own = _own_concealed(view)
    for card in each(distinct(own)):
        for _ in range(copies(own, card)):
            if not _assign(rng, held_over, recycled, view.seat, card):
                return False
    return True


@kernel
def _assign(rng: Rng, held_over: Struct, recycled: Struct, seat: int, card: Card) -> bool:
    old, new = _expected_copies(held_over, seat, card), _expected_copies(recycled, seat, card)
    pool = held_over if uniform(rng) * (old + new) < old else recycled
    take_out(pool.cards, card)
    pool.in_hand[seat] -= 1
    return old + new > 0


@kernel
def _expected_copies(pool: Struct, seat: int, card: Card) -> float:
    return pool.in_hand[seat] * copies(load(pool.cards), card) / max(size_of(load(pool.cards)), 1)


@kernel
def _fit_commitment(view: ViewStruct, rng: Rng, cards: np.ndarray) -> None:
    """Give the mover cards with which the turn can be finished.

    If chance does not soon provide them, ever larger hands are dealt, and cut down to size without spoiling them.
    """
    rules, table, requirement, known = (
        view.rules,
        view.table,
        view.requirements[view.mover],
        load(view.known[view.mover]),
    )
    first, wanted, tries = 0, _unknown_in(view, view.mover), 0
    for seat in range(view.mover):
        first += _unknown_in(view, seat)
    while not can_finish(rules, table, requirement, with_cards(known, cards[first : first + wanted])):
        tries += 1
        dealt = min(wanted + tries // 16, MAX_CARDS - size_of(known), len(cards))
        shuffle(rng, cards)
        hand = with_cards(known, cards[:dealt])
        if can_finish(rules, table, requirement, hand):
            for place in range(dealt - 1, -1, -1):
                if dealt > wanted and can_finish(rules, table, requirement, minus(hand, cards[place])):
                    hand = minus(hand, cards[place])
                    dealt -= 1
                    cards[place], cards[dealt] = cards[dealt], cards[place]
        for place in range(wanted - 1, -1, -1):
            cards[place], cards[first + place] = cards[first + place], cards[place]
