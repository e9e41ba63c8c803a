"""Starting, stepping, showing and sampling a game of any family."""

import numpy as np

from rummy_env._kernel import family
from rummy_env._kernel.cards import NO_CARD, NO_CARDS, Card
from rummy_env._kernel.compiler.intrinsics import copy_up_to_log, copy_up_to_view
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.layout import (
    MAX_PLAYERS,
    NOBODY,
    OFF,
    UNFINISHED,
    VOID,
    State,
    ViewStruct,
    is_out,
    next_in_match,
    read_draw,
    withdraw_offers,
)
from rummy_env._kernel.match import settle
from rummy_env._kernel.rng import Rng, below, branch, random_bits, reseed, shuffle, uniform

_DEALER_STREAM = -1


@linked_kernel
def shuffle_pack(state: State) -> None:
    """Order the pack as a pure function of the seed, the match and the deal's number."""
    rules = state.live_view.rules
    for place in range(len(rules.pack)):
        state.pack[place] = rules.pack[place]
    reseed(state.rng, branch(branch(state.seed, state.match), state.deal_number))
    shuffle(state.rng, state.pack[: rules.pack_size])


@linked_kernel
def deal_pack(state: State) -> None:
    """Begin a hand from the pack as it lies."""
    view = state.live_view
    view.turns = view.decisions = view.reshuffles = view.pile_size = view.log_size = state.draw_count = 0
    view.taken = view.drawn = NO_CARD
    view.ending, view.knocker = UNFINISHED, NOBODY
    view.stock_size, view.rules.hand_size = view.rules.pack_size, view.rules.hand_sizes[view.contract]
    view.mover = next_in_match(view, view.dealer)
    for seat in range(MAX_PLAYERS):
        view.sizes[seat] = view.rules.hand_size if seat < view.rules.players and not is_out(view, seat) else 0
        view.stock_size -= view.sizes[seat]
        view.took[seat] = view.thrown[seat] = view.declined[seat] = NO_CARDS
        view.scores[seat] = view.wins[seat] = view.kitty[seat] = 0.0
    family.deal(state)


@kernel
def start(state: State, match: int, deal_number: int) -> None:
    """Begin a game, be it one hand or a match, at one of the seed's deals."""
    view = state.live_view
    state.match, state.deal_number = match, deal_number
    view.hand_number = view.match_over = 0
    for seat in range(MAX_PLAYERS):
        view.totals[seat] = view.hands_won[seat] = view.match_wins[seat] = 0.0
    reseed(state.rng, branch(branch(state.seed, match), _DEALER_STREAM))
    view.dealer = (below(state.rng, view.rules.players) + deal_number) % view.rules.players
    view.contract = view.rules.first_contract + deal_number % view.rules.contracts
    shuffle_pack(state)
    deal_pack(state)


@kernel
def next_hand(state: State) -> None:
    """Go on with a match that is not over."""
    view = state.live_view
    state.deal_number += 1
    view.hand_number += 1
    if view.ending != VOID or view.rules.target == OFF:  # in a match to a target, a void hand's dealer deals again
        view.dealer = next_in_match(view, view.dealer)
    view.contract = view.rules.first_contract + view.hand_number % view.rules.contracts
    shuffle_pack(state)
    deal_pack(state)


@kernel
def step(state: State, action: int) -> None:
    """Make a legal move. If that ends the hand, `view.mover` is NOBODY and the results are in the view."""
    state.live_view.decisions += 1
    family.apply(state, action)
    if state.live_view.mover == NOBODY:
        settle(state.live_view)


@kernel
def copy_view(source: ViewStruct, target: ViewStruct) -> None:
    copy_up_to_log(source, target, source.log_size + source.own_draws)


@kernel
def copy_state(source: State, target: State) -> None:
    copy_up_to_view(source, target)
    copy_view(source.live_view, target.live_view)
    for number in range(source.draw_count):
        target.draws[number] = source.draws[number]


@kernel
def show(state: State, seat: int, view: ViewStruct) -> None:
    """Copy into `view` what `seat` may see, and no trace of what it may not."""
    copy_view(state.live_view, view)
    if seat != view.mover:
        view.drawn = NO_CARD
        withdraw_offers(view)
    view.seat = seat
    for place in range(view.legal_count, len(view.legal)):
        view.legal[place] = 0
    family.write_view(state, seat, view)
    for number in range(state.draw_count):
        if read_draw(state.draws[number])[0] == seat:
            view.log[view.log_size + view.own_draws] = state.draws[number]
            view.own_draws += 1


@kernel
def arrange_world(view: ViewStruct, order: np.ndarray, rng: Rng, state: State) -> None:
    """Make `state` the world that fits `view` and has the unseen cards in `order`: the hands' first, then the stock."""
    copy_up_to_log(view, state.live_view, view.log_size)
    for number in range(view.own_draws):
        state.draws[number] = view.log[view.log_size + number]
    state.draw_count, state.live_view.own_draws = view.own_draws, 0
    for depth in range(1, view.stock_size + 1):
        state.pack[view.rules.pack_size - depth] = order[len(order) - depth]
    state.seed, state.match, state.deal_number = random_bits(rng), 0, view.hand_number
    reseed(state.rng, random_bits(rng))
    family.determinize(view, order, state)


@kernel
def _claim(view: ViewStruct, holds: np.ndarray, seat: int, card: Card) -> float:
    """The chance that a seat has the card, given that no earlier seat has."""
    left = 1.0
    for earlier in range(seat):
        left -= holds[earlier, card] * (earlier != view.seat)
    return holds[seat, card] / max(left, holds[seat, card], 1e-9) + 1e-9


@kernel
def pick_hand(view: ViewStruct, holds: np.ndarray, seat: int, wanted: int, rng: Rng, free: np.ndarray) -> None:
    """Bring a seat's `wanted` hidden cards to the front of `free`, by systematic sampling (Madow, 1949).

    `holds` has, by seat and card, the chance that the seat has any one unseen copy. Seats are picked for in order.
    """
    total, taken = 0.0, 0
    shuffle(rng, free)
    for card in free if wanted else free[:0]:
        total += _claim(view, holds, seat, card)
    luck = uniform(rng)
    for place in range(len(free) if wanted else 0):
        luck += _claim(view, holds, seat, free[place]) * wanted / total
        if luck >= 1 and taken < wanted:
            free[taken], free[place] = free[place], free[taken]
            luck, taken = luck - 1, taken + 1


@kernel
def sample(view: ViewStruct, rng: Rng, state: State) -> None:
    """Make `state` a world drawn evenly from those that fit `view`."""
    order = np.empty(view.rules.pack_size, np.int8)
    order = order[: family.unseen(view, order)]
    shuffle(rng, order)
    arrange_world(view, order, rng, state)
