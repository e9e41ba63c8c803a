"""Keeping track of hidden cards in games with several packs, whose discards may be shuffled into a new stock.

A family that uses this has `CONCEALED_FIELDS` and a multiset `hand` in its view, and multisets `hands` in its state.
"""

import numpy as np

from rummy_env._kernel.cards import NO_CARD, Card, Cards, each, including
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct, struct
from rummy_env._kernel.layout import (
    DRAW,
    MAX_PLAYERS,
    NOBODY,
    Fields,
    State,
    ViewStruct,
    at_table,
    draw_from_stock,
    integers,
    log_event,
    per_seat,
    put_on_pile,
    read_event,
    take_from_stock,
    top_of_pile,
)
from rummy_env._kernel.multisets import (
    MULTISET,
    Multiset,
    copies,
    difference,
    distinct,
    empty_multiset,
    list_cards,
    load,
    minus,
    plus,
    size_of,
    store,
    with_cards,
)
from rummy_env._kernel.rng import Rng, shuffle, uniform
from rummy_env._rules.limits import MAX_JOKERS

MAX_PACK = 3 * 52 + MAX_JOKERS

RESHUFFLE = 511  # the action of a reshuffle's log entry
REVEALED = 1 << 6  # a flag in a log entry's detail: the card was not known to be in the hand
DRAWN_FOR = 1 << 8  # after a reshuffle, a detail has this times 1 + the seat that the move gives a card from the stock

CONCEALED_FIELDS: Fields = [
    ("known", MULTISET, (MAX_PLAYERS,)),  # picked up in sight of all and still held, or shown at the end
    ("concealed", MULTISET),  # the stock, and what is not known of the hands
    # At the last reshuffle: the log's size, the new stock, and the hands' concealed cards and how many each had.
    *integers("reshuffled_at"),
    ("recycled", MULTISET),
    ("held_over", MULTISET),
    *per_seat("held_over_sizes", np.int64),
]

# After a reshuffle a concealed card is from one of two pools: held over in a hand, or recycled from the pile.
_POOL = struct(cards=MULTISET, in_hand=(np.int64, MAX_PLAYERS), listed=(np.int8, MAX_PACK))
WORLD = struct(cards=(np.int8, MAX_PACK), pools=(_POOL, 2))
_TRACING_TRIES = 100_000


@kernel
def deal_hands(state: State) -> None:
    view, rules = state.live_view, state.live_view.rules
    store(view.concealed, with_cards(empty_multiset(), state.pack[: rules.pack_size]))
    dealt = 0
    for seat in range(rules.players):
        first, dealt = dealt, dealt + view.sizes[seat]
        store(state.hands[seat], with_cards(empty_multiset(), state.pack[first:dealt]))
        store(view.known[seat], empty_multiset())


@kernel
def turn_up(state: State) -> Card:
    """Take the stock's top card in sight of all."""
    card = take_from_stock(state)
    take_out(state.live_view.concealed, card)
    return card


@kernel
def put_in(multiset: Struct, card: Card) -> None:
    store(multiset, plus(load(multiset), card))


@kernel
def take_out(multiset: Struct, card: Card) -> None:
    store(multiset, minus(load(multiset), card))


@kernel
def draw_card(state: State, seat: int) -> Card:
    card = draw_from_stock(state, seat)
    put_in(state.hands[seat], card)
    state.live_view.sizes[seat] += 1
    return card


@kernel
def take_discard(state: State, seat: int) -> Card:
    view, card = state.live_view, top_of_pile(state.live_view)
    view.pile_size -= 1
    put_in(state.hands[seat], card)
    put_in(view.known[seat], card)
    view.took[seat] = including(view.took[seat], card)
    view.sizes[seat] += 1
    return card


@kernel
def pick_up(state: State, action: int, on_offer: Card) -> None:
    """Begin the mover's turn with DRAW or TAKE. `on_offer` is the discard that may be taken, or NO_CARD."""
    view, seat = state.live_view, state.live_view.mover
    log_event(view, seat, action, on_offer, 0)
    if action == DRAW:
        view.drawn = draw_card(state, seat)
        if on_offer != NO_CARD:
            view.declined[seat] = including(view.declined[seat], on_offer)
    else:
        view.drawn = view.taken = take_discard(state, seat)


@kernel
def show_card(view: ViewStruct, card: Card) -> int:
    """Note that the mover parts with a card, and return REVEALED if it was not known to be theirs."""
    known = view.known[view.mover]
    view.sizes[view.mover] -= 1
    if copies(load(known), card):
        take_out(known, card)
        return 0
    take_out(view.concealed, card)
    return REVEALED


@kernel
def throw(state: State, action: int, card: Card) -> None:
    """End the mover's turn with a discard."""
    view, seat = state.live_view, state.live_view.mover
    log_event(view, seat, action, card, show_card(view, card))
    take_out(state.hands[seat], card)
    put_on_pile(view, card)
    view.thrown[seat] = including(view.thrown[seat], card)
    view.drawn = view.taken = NO_CARD
    view.turns += 1


@kernel
def show_hand(state: State, seat: int) -> Multiset:
    """Turn a seat's cards face up, and return them."""
    view, hand = state.live_view, load(state.hands[seat])
    store(view.concealed, difference(load(view.concealed), difference(hand, load(view.known[seat]))))
    store(view.known[seat], hand)
    return hand


@kernel
def _restore_forgotten(state: State) -> None:
    """Put back in the pile the discards that a typed position left out. They are concealed, and in no hand."""
    view = state.live_view
    top, forgotten = top_of_pile(view), load(view.concealed)
    for seat in range(view.rules.players):
        forgotten = difference(forgotten, difference(load(state.hands[seat]), load(view.known[seat])))
    view.pile_size += list_cards(forgotten, view.pile[view.pile_size - 1 :]) - 1
    put_on_pile(view, top)
    store(view.concealed, difference(load(view.concealed), forgotten))


@kernel
def reshuffle(state: State) -> None:
    """Shuffle the discards, but for the top one, into a new stock, once the old one is empty."""
    view = state.live_view
    _restore_forgotten(state)
    log_event(view, view.mover, RESHUFFLE, NO_CARD, 0)
    view.stock_size = view.pile_size - 1
    stock = state.pack[view.rules.pack_size - view.stock_size : view.rules.pack_size]
    for place in range(view.stock_size):
        stock[place] = view.pile[place]
    shuffle(state.rng, stock)
    view.pile[0], view.pile_size = top_of_pile(view), 1
    view.reshuffles += 1
    view.reshuffled_at, view.held_over = view.log_size, view.concealed
    store(view.recycled, with_cards(empty_multiset(), stock))
    store(view.concealed, with_cards(load(view.concealed), stock))
    for seat in range(view.rules.players):
        view.held_over_sizes[seat] = view.sizes[seat] - size_of(load(view.known[seat]))


@kernel
def _own_concealed(view: ViewStruct) -> Multiset:
    return difference(load(view.hand), load(view.known[view.seat]))


@kernel
def unseen_cards(view: ViewStruct) -> Multiset:
    """The cards that are in the stock or in other hands, for all that the seat knows."""
    return difference(load(view.concealed), _own_concealed(view))


@kernel
def list_unseen(view: ViewStruct, out: np.ndarray) -> int:
    return list_cards(unseen_cards(view), out)


@kernel
def hand_mask(view: ViewStruct) -> Cards:
    return distinct(load(view.hand))


@kernel
def known_mask(view: ViewStruct, seat: int) -> Cards:
    return distinct(load(view.known[at_table(view, seat)]))


@kernel
def unseen_mask(view: ViewStruct) -> Cards:
    return distinct(unseen_cards(view))


@kernel
def unknown_in(view: ViewStruct, seat: int) -> int:
    """How many of a seat's cards the view's seat cannot name."""
    return 0 if seat == view.seat else view.sizes[seat] - size_of(load(view.known[seat]))


@kernel
def fitted_order(view: ViewStruct, order: np.ndarray, rng: Rng, world: Struct) -> np.ndarray:
    """A copy of `order` in a scratch `WORLD`; after a reshuffle, another order that fits what the reshuffle showed."""
    cards = world.cards[: len(order)]
    for place in range(len(order)):
        cards[place] = order[place]
    if view.reshuffles and view.mover != NOBODY:
        _fit_reshuffle(view, rng, world)
    return cards


@kernel
def deal_unseen(view: ViewStruct, cards: np.ndarray, state: State, mover_has_drawn: bool) -> None:
    """Fill the unknown places of the hands from the front of `cards`, and make the stock of the rest."""
    place = 0
    for seat in range(view.rules.players):
        first, place = place, place + unknown_in(view, seat)
        held = load(view.hand if seat == view.seat else view.known[seat])
        store(state.hands[seat], with_cards(held, cards[first:place]))
        if seat == view.mover != view.seat and mover_has_drawn:
            state.live_view.drawn = cards[first] if view.taken == NO_CARD and first < place else view.taken
    for depth in range(1, view.stock_size + 1):
        state.pack[view.rules.pack_size - depth] = cards[len(cards) - depth]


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
        elif detail >= DRAWN_FOR:
            recycled.in_hand[detail // DRAWN_FOR - 1] += 1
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
