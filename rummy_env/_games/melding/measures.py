"""How a hand stands in a game with a table: what is loose, what would help it, and what would help the others."""

from rummy_env._games.melding.kernel.melds import beyond, points_of, wanted_by
from rummy_env._games.melding.kernel.requirements import REQUIREMENT, has_opened, relieve
from rummy_env._games.melding.kernel.solver import STEPS, arrange, best_turn
from rummy_env._games.melding.kernel.state import TAKE_NEVER
from rummy_env._games.melding.kernel.table import TABLE, layoffs, swaps
from rummy_env._kernel.cards import (
    ACES,
    NO_CARDS,
    PACK,
    Card,
    Cards,
    cards_at,
    count,
    each,
    lane,
    only,
    places_of,
    rank_of,
    ranks_in,
)
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct, scratch
from rummy_env._kernel.layout import ViewStruct, left_of
from rummy_env._kernel.multisets import Multiset


@kernel
def own_melds(rules: Struct, hand: Multiset) -> tuple[Multiset, int]:
    """The cards that the hand's own melds leave loose, and what those melds count toward an opening."""
    table = scratch(TABLE)
    loose, points = arrange(rules, hand, table), 0
    for at in range(table.meld_count):
        points += points_of(table.melds[at])
    return loose, points


@kernel
def left_once_open(view: ViewStruct, hand: Multiset) -> Multiset:
    """What `lay-down` would leave to a player who had opened. Its size less one is the distance from going out."""
    requirement = scratch(REQUIREMENT)
    relieve(requirement)
    return best_turn(view.rules, view.table, requirement, hand, scratch(STEPS))


@kernel
def left_by_lay_down(view: ViewStruct, hand: Multiset) -> Multiset:
    """What `lay-down` would leave to the seat if it held these cards: all of them, if it could not lay down."""
    return best_turn(view.rules, view.table, view.requirements[view.seat], hand, scratch(STEPS))


@kernel
def live(unseen: Multiset, cards: Cards) -> int:
    """How many copies of these natural cards are still to be had."""
    return count(unseen.once & cards) + count(unseen.twice & cards) + count(unseen.thrice & cards)


@kernel
def _run_places(rules: Struct, cards: Cards) -> int:
    return places_of(cards) & ((2 << rules.highest_place) - (1 << rules.lowest_place)) * ACES


@kernel
def run_outs(rules: Struct, cards: Cards) -> Cards:
    """The cards that would make a run with two of these."""
    held = _run_places(rules, cards)
    pairs = held & held >> 1
    return cards_at((pairs << 2 | pairs >> 1 | (held & held >> 2) << 1) & _run_places(rules, PACK))


@kernel
def set_outs(cards: Cards) -> Cards:
    """The cards that would make a set of different suits with two of these."""
    one = two = three = 0
    for suit in range(4):
        ranks = lane(cards, suit)
        one, two, three = one | ranks, two | one & ranks, three | two & ranks
    return two * ACES & ~cards | three * ACES


@kernel
def outs(rules: Struct, cards: Cards) -> Cards:
    return run_outs(rules, cards) | set_outs(cards)


@kernel
def company(rules: Struct, cards: Cards) -> Cards:
    """The cards with which one of these would be one short of a meld."""
    at = _run_places(rules, cards)
    near = cards_at((at << 1 | at << 2 | at >> 1 | at >> 2) & _run_places(rules, PACK))
    return near | ACES * ranks_in(cards) & ~cards


@kernel
def partners(rules: Struct, card: Card) -> Cards:
    return company(rules, only(card))


@kernel
def paired(rules: Struct, cards: Cards) -> Cards:
    """Those of these cards that are one short of a meld with another of them."""
    at = _run_places(rules, cards)
    in_suit = cards_at(at & (at << 1 | at << 2 | at >> 1 | at >> 2))
    return cards & (in_suit | ACES * ranks_in(set_outs(cards)))


@kernel
def nearly_fitting(view: ViewStruct, unseen: Multiset, held: Cards) -> Cards:
    """The cards that would fit a run on the table after one more card, which is held or still to be had."""
    cards = NO_CARDS
    for at in range(view.table.meld_count):
        meld = view.table.melds[at]
        for end in range(2 if meld.is_run else 0):
            gap = wanted_by(view.rules, meld, end)
            if gap & (unseen.once | held):
                cards |= beyond(view.rules, meld, end, 2) & ~gap
    return cards


@kernel
def feeders(view: ViewStruct) -> Cards:
    """The discards that another player is known to be able to put on the table."""
    rules, fitting = view.rules, layoffs(view.rules, view.table)
    if rules.table_call:  # whoever laid a meld may call Kentucky
        return fitting
    if rules.take_discard == TAKE_NEVER:
        return NO_CARDS
    next_player = left_of(view, view.seat)
    cards = outs(rules, view.known[next_player].once) | rules.wild_cards
    return cards | fitting | swaps(rules, view.table) if has_opened(view.requirements[next_player]) else cards


@kernel
def turns_to_spare(view: ViewStruct) -> float:
    """Roughly how long the hand has to run: the size of the smallest other hand, or the turns in the last stock."""
    spare = view.stock_size / view.rules.players if view.reshuffles == view.rules.reshuffles else 99.0
    for seat in range(view.rules.players):
        if seat != view.seat:
            spare = min(spare, view.sizes[seat])
    return spare


@kernel
def danger(view: ViewStruct) -> float:
    """From 0 to 1, how near the hand is to being ended by someone else, or by the stock."""
    return 1 / max(1.0, turns_to_spare(view))


@kernel
def dearest(rules: Struct, cards: Cards) -> Card:
    """The card that counts most; of equals, the highest."""
    best, most = -1, -1
    for card in each(cards):
        order = 16 * rules.values[card] + rank_of(card)
        if order >= most:
            best, most = card, order
    return best
