"""What the records of all families have in common: their fields, codes and log.

A state embeds one view, `live_view`. That is the only copy of everything public, and its few private fields are
rewritten for whoever is to move, so handing a policy its view costs a pointer.
"""

from typing import Any, TypeAlias

import numpy as np

from rummy_env._kernel.cards import NO_CARD, Card, Cards, card_of, each, has, index_of, packed
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.rng import RNG
from rummy_env._rules.limits import MAX_CONTRACTS, MAX_TURN_LIMIT

State: TypeAlias = Any
ViewStruct: TypeAlias = Any
Fields: TypeAlias = list[tuple[Any, ...]]

MAX_PLAYERS = 6
MAX_DRAWS = 2 * MAX_TURN_LIMIT * MAX_PLAYERS  # from the stock in a hand: one in each turn, and one between turns
NOBODY = -1
OFF = -1  # an option that is not in force

# The action ids that the families share. Each numbers its own from FAMILY_ACTIONS.
DRAW, TAKE, PASS, DISCARD = range(4)
FAMILY_ACTIONS = DISCARD + 53

ENDINGS = ("knock", "gin", "undercut", "out", "one-turn", "stock", "void", "truncated")
KNOCKED, GIN, UNDERCUT, OUT, ONE_TURN, STOCK, VOID, TRUNCATED = range(len(ENDINGS))
UNFINISHED = -1

PAY_WINNER, TABLED, PENALTY = range(3)  # the choices of the option `scoring`, in their order


def integers(names: str) -> Fields:
    return [(name, np.int64) for name in names.split()]


def per_seat(names: str, kind: type) -> Fields:
    return [(name, kind, (MAX_PLAYERS,)) for name in names.split()]


def records(
    *,
    family: str,
    rules: Fields,
    view: Fields,
    state: Fields,
    pack: int,
    actions: int,
    legal: int,
    log: int,
    draws: int = MAX_DRAWS,
) -> tuple[np.dtype, ...]:
    """A family's view and state records: the common fields, then its own, with room for so many of each thing."""
    rules_fields = [
        *integers("players pack_size turn_limit rediscard scoring"),
        *integers("hand_size"),  # this hand's
        ("hand_sizes", np.int8, (MAX_CONTRACTS,)),  # by contract
        *integers("kitty_cutoff"),  # OFF in a game with no kitty
        *integers("is_match match_hands box_bonus game_bonus shutout_doubles tie_plays_on"),
        *integers("target pool"),  # OFF where a match is so many hands
        *integers("first_contract contracts"),  # hand n plays first_contract + n % contracts
        ("pack", np.int8, (pack,)),  # unshuffled
    ]
    common = {name for name, *_ in rules_fields}  # some of the family's options are among these
    rules_fields += [field for field in rules if field[0] not in common]
    view_fields = [
        ("rules", np.dtype(rules_fields, align=True)),
        # Private to `seat`, as is the family's `hand`:
        *integers("seat drawn legal_count"),  # drawn: the card that the seat picked up in this turn, or NO_CARD
        ("allowed", np.int64, (actions // 64 + 1,)),  # a bit for each legal action
        ("legal", np.int16, (legal,)),  # the same as a list, ascending
        # The hand:
        *integers("mover"),  # NOBODY once the hand is over
        *integers("phase dealer contract turns decisions stock_size reshuffles pile_size"),
        *integers("taken"),  # the card taken from the pile in this turn, or NO_CARD
        ("pile", np.int8, (pack,)),  # top last
        *per_seat("sizes", np.int64),
        *per_seat("took thrown declined", np.int64),  # masks of the discards that each seat took, made, passed over
        # Its result:
        *integers("ending knocker"),
        *per_seat("scores wins kitty", np.float64),
        # The match:
        *integers("hand_number match_over"),
        *per_seat("totals hands_won match_wins", np.float64),
        *view,
        *integers(f"{family}_family"),  # unused, but its name tells `by_family` whose record this is
        *integers("own_draws"),  # how many of the state's `draws` follow the log: the seat's, and none in `live_view`
        *integers("log_size"),
        ("log", np.int32, (log + draws,)),  # last, so that a copy can stop where the log does
    ]
    view_record = np.dtype(view_fields, align=True)
    state_fields = [
        *integers("seed match deal_number draw_count"),
        ("rng", RNG),  # for reshuffles
        # Seat 0's cards, seat 1's…, any up-card, then the stock, top first. The stock is always the pack's tail.
        ("pack", np.int8, (pack,)),
        *state,
        ("live_view", view_record),
    ]
    # The draws from the stock, which the log leaves out. A short list lies in the busy part of the state.
    state_fields.insert(-1 if draws <= pack else len(state_fields), ("draws", np.int32, (draws,)))
    return view_record, np.dtype(state_fields, align=True)


@kernel
def discard(card: Card) -> int:
    """The action that discards `card`."""
    return DISCARD + index_of(card)


@kernel
def discarded_by(action: int) -> Card:
    return card_of(action - DISCARD)


@kernel
def withdraw_offers(view: ViewStruct) -> None:
    view.legal_count = 0
    for word in range(len(view.allowed)):
        view.allowed[word] = 0


@kernel
def offer(view: ViewStruct, action: int) -> None:
    view.allowed[action >> 6] |= 1 << (action & 63)
    view.legal[view.legal_count] = action
    view.legal_count += 1


@kernel
def offer_each(view: ViewStruct, first: int, cards: Cards) -> None:
    """Offer an action for each card, of a kind whose ids count up from `first`, which is from 1 to 63."""
    indexes, place = packed(cards), view.legal_count
    view.allowed[0] |= indexes << first
    view.allowed[1] |= indexes >> 64 - first
    for index in each(indexes):
        view.legal[np.uint64(place)] = first + index  # an unsigned index is not checked for counting from the end
        place += 1
    view.legal_count = place


@kernel
def allows(view: ViewStruct, action: int) -> bool:
    """Whether an action is legal."""
    return 0 <= action < 64 * len(view.allowed) and has(view.allowed[action >> 6], action & 63)


@kernel
def left_of(view: ViewStruct, seat: int) -> int:
    return seat + 1 if seat + 1 < view.rules.players else 0


@kernel
def is_out(view: ViewStruct, seat: int) -> bool:
    """Whether a seat has been put out of a pool match."""
    return view.rules.pool != OFF and view.totals[seat] <= -view.rules.pool


@kernel
def next_in_match(view: ViewStruct, seat: int) -> int:
    """The first seat on the left that is not out."""
    seat = left_of(view, seat)
    while is_out(view, seat):
        seat = left_of(view, seat)
    return seat


@kernel
def at_table(view: ViewStruct, seat: int) -> int:
    """A seat's number, checked, since it may come from a user's agent."""
    if not 0 <= seat < view.rules.players:
        raise IndexError("there is no such seat")
    return seat


@kernel
def top_of_pile(view: ViewStruct) -> Card:
    """The discard on top, or NO_CARD."""
    return view.pile[view.pile_size - 1] if view.pile_size else NO_CARD


@kernel
def put_on_pile(view: ViewStruct, card: Card) -> None:
    view.pile[view.pile_size] = card
    view.pile_size += 1


@kernel
def take_from_stock(state: State) -> Card:
    view = state.live_view
    view.stock_size -= 1
    return state.pack[view.rules.pack_size - 1 - view.stock_size]


@kernel
def draw_from_stock(state: State, seat: int) -> Card:
    """Take the stock's top card for a seat's eyes only, as a result of the last move in the log."""
    card = take_from_stock(state)
    if 0 <= state.draw_count < len(state.draws):  # a state that searches play on may never have been dealt
        state.draws[state.draw_count] = seat | card << 3 | state.live_view.log_size - 1 << 9
        state.draw_count += 1
    return card


@kernel
def read_draw(entry: int) -> tuple[int, Card, int]:
    """The seat and the card of one of a state's `draws`, and the number of its move in the log."""
    return entry & 7, entry >> 3 & 63, entry >> 9


@kernel
def out_of_turns(view: ViewStruct) -> bool:
    return view.turns >= view.rules.turn_limit * view.rules.players


@kernel
def end_hand(view: ViewStruct, ending: int) -> None:
    view.ending = ending
    view.mover = NOBODY
    withdraw_offers(view)


@kernel
def no_unlisted_moves(state: State, action: int) -> bool:
    """`try_unlisted` for a family in which every move has an action id."""
    return False


# A log entry, from its low bit: 9 bits of action id, 3 of seat, 6 of card + 1, and 13 that are the family's own.
@kernel
def log_event(view: ViewStruct, seat: int, action: int, card: Card, detail: int) -> None:
    """Note a move, with the public card that it played, took or passed over (else NO_CARD)."""
    view.log[view.log_size] = action | seat << 9 | (card + 1) << 12 | detail << 18
    view.log_size += 1


@kernel
def read_event(entry: int) -> tuple[int, int, Card, int]:
    """The seat, action, card and detail of a log entry."""
    return entry >> 9 & 7, entry & 511, (entry >> 12 & 63) - 1, entry >> 18
