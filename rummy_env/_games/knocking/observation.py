"""The observation of Gin and Knock Rummy, and its meld-aware features."""

import numpy as np

from rummy_env._games.knocking.kernel.deadwood import (
    MAX_VALUE,
    WORST,
    best_discards,
    deadwood,
    unmelded,
    value,
    value_of,
    worth_at_least,
)
from rummy_env._games.knocking.kernel.hidden import unseen_cards
from rummy_env._games.knocking.kernel.state import DISCARDING, PHASES
from rummy_env._games.knocking.measures import outs_of
from rummy_env._kernel.cards import (
    NO_CARD,
    NO_CARDS,
    PACK,
    Card,
    Cards,
    count,
    each,
    has,
    highest_ranked,
    including,
    index_of,
    meldable,
    of_rank,
    only,
    rank_of,
    without,
)
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct, left_of, top_of_pile
from rummy_env._kernel.observing import PLANE, PLANES, STANDING, Slices, alone, put, put_cards, put_standing, seat_at

_PHASES = len(PHASES)

SLICES = Slices(
    lengths={"cards": 52, "phases": _PHASES},
    plain=PLANES | STANDING | {"knock_limit": "1"},
    features={
        "melded value draw_gain best_discard discard_cost outs_lost promise_lost gin_outs_left": "cards",
        "near_melds open_melds wanted feeds shunned": "cards",
        "deadwood low_deadwood is_gin loose_cards outs promise gin_outs mean_gain unseen_value": "1",
        "rival_known rival_thrown_value take_melds take_gain take_loose take_outs take_gins take_knocks": "1",
    },
    optional=lambda rules: {"doubled": "1"} if rules.spades_double else {},
)
_AT = SLICES.feature_starts()


@kernel
def write(view: ViewStruct, planes: np.ndarray, out: np.ndarray) -> int:
    players = view.rules.players
    at = put_cards(planes, 0, view.hand)
    at = put_cards(planes, at, alone(view.drawn))
    at = put_cards(planes, at, alone(top_of_pile(view)))
    at = put_cards(planes, at, view.piled)
    for place in range(players):
        seat = seat_at(view, place)
        put_cards(planes, at + PLANE * place, view.known[seat])
        put_cards(planes, at + PLANE * (players + place), view.took[seat])
        put_cards(planes, at + PLANE * (2 * players + place), view.thrown[seat])
        put_cards(planes, at + PLANE * (3 * players + place), view.declined[seat])
    at = put_standing(view, out, at + 4 * players * PLANE, _PHASES)
    at = put(out, at, min(view.knock_limit, 20) / 10)
    return put(out, at, view.doubled) if view.rules.spades_double else at


@kernel
def _between_turns(view: ViewStruct) -> Cards:
    """The hand as it would be between turns: without its best discard, if it has drawn."""
    if count(view.hand) > view.rules.hand_size and view.discardable:
        return without(view.hand, highest_ranked(best_discards(view.hand, view.discardable)[0]))
    return view.hand


@kernel
def potential(view: ViewStruct) -> float:
    return -float(deadwood(_between_turns(view)))


@kernel
def _melds_with(cards: Cards, card: Card) -> int:
    """How many three-card melds `card` makes with two of these."""
    near = cards << 2 >> card
    same_rank = count(of_rank(without(cards, card), rank_of(card)))
    return (near & 3 == 3) + (near & 10 == 10) + (near & 24 == 24) + same_rank * (same_rank - 1) // 2


@kernel
def _melded_by(kept: Cards, card: Card) -> bool:
    """Whether the best arrangement would meld a card that is added. It must be one of `outs_of(kept)`."""
    return not has(unmelded(including(kept, card)), card)


@kernel
def _left_after(kept: Cards, card: Card) -> int:
    """The deadwood after drawing a card and making the best discard."""
    return best_discards(including(kept, card), kept)[1]


@kernel
def _outs(kept: Cards, unseen: Cards) -> int:
    """How many unseen cards would meld, and lower the deadwood."""
    now, outs = deadwood(kept), 0
    for card in each(outs_of(kept) & unseen):
        outs += (_left_after(kept, card) < now) & _melded_by(kept, card)
    return outs


@kernel
def _write_prospects_lost(hand: Cards, spare: Cards, unseen: Cards, out: np.ndarray, at: int) -> None:
    """What each spare card's discard would do to the outs, their promise (their gains in all) and the outs for gin.

    An out gains as much after most discards as it would for the whole hand. So only the exceptions are solved: a card
    that could be melded once the out came, the one card that would then be thrown, and any that might leave gin.
    """
    now = deadwood(hand)
    for card in each(outs_of(hand) & unseen):
        best, left = best_discards(including(hand, card), hand)
        usual = max(now - left, 0) * _melded_by(hand, card)
        exceptions = meldable(including(hand, card)) | (best if count(best) == 1 else NO_CARDS)
        for thrown in each(spare if left <= MAX_VALUE else spare & exceptions):
            kept, column, gain = without(hand, thrown), at + index_of(thrown), 0
            if has(outs_of(kept), card) and _melded_by(kept, card):
                left = _left_after(kept, card)
                gain = max(deadwood(kept) - left, 0)
                out[column + _AT.gin_outs_left] += (left == 0) / 4
            out[column + _AT.outs_lost] += (usual > 0) - (gain > 0)
            out[column + _AT.promise_lost] += usual - gain
    for plane, unit in ((_AT.outs_lost, 2), (_AT.promise_lost, 40)):
        least = float(WORST)
        for card in each(spare):
            least = min(least, out[at + plane + index_of(card)])
        for card in each(spare):
            put(out, at + plane + index_of(card), (out[at + plane + index_of(card)] - least) / unit)


@kernel
def _write_discards(view: ViewStruct, unseen: Cards, out: np.ndarray, at: int) -> None:
    hand, loose = view.hand, unmelded(view.hand)
    best, least = best_discards(hand, view.discardable)
    put_cards(out, at + _AT.best_discard, best)
    for card in each(view.discardable & loose):
        out[at + _AT.discard_cost + index_of(card)] = min(value(loose) - value_of(card) - least, 30) / 10
    for card in each(view.discardable & ~loose):
        out[at + _AT.discard_cost + index_of(card)] = min(deadwood(without(hand, card)) - least, 30) / 10
    _write_prospects_lost(hand, view.discardable & loose | best, unseen, out, at)


@kernel
def _write_neighbours(view: ViewStruct, unseen: Cards, out: np.ndarray, at: int) -> None:
    """How each held card, and the top discard, lies among the seat's loose cards and the next player's."""
    rival, loose = left_of(view, view.seat), unmelded(view.hand)
    known, refused = view.known[rival], view.thrown[rival] | view.declined[rival]
    for card in each(view.hand | alone(top_of_pile(view))):
        column, open_melds = at + index_of(card), _melds_with(unseen, card)
        beside = only(card) << 1 | only(card) >> 1 | of_rank(PACK, rank_of(card))
        out[column + _AT.value] = value_of(card) / 10
        out[column + _AT.near_melds] = (_melds_with(unseen | loose, card) - open_melds) / 2
        out[column + _AT.open_melds] = open_melds / 4
        out[column + _AT.wanted] = (_melds_with(unseen | known, card) - open_melds) / 2
        out[column + _AT.feeds] = _melds_with(known, card) > 0
        out[column + _AT.shunned] = count(without(beside, card) & refused) / 2


@kernel
def _write_draws(kept: Cards, cards: Cards, out: np.ndarray, at: int) -> tuple[int, int, int, int]:
    """Write what drawing each of these cards would take off the deadwood.

    Returns:
        The sum; and of the cards that would meld, how many gain anything, how much in all, and how many make gin.
    """
    now, melding = deadwood(kept), outs_of(kept)
    total = outs = promise = gins = 0
    shed = now - best_discards(kept, kept)[1]
    for card in each(cards & ~melding & ~worth_at_least(shed)):
        out[at + index_of(card)] = (shed - value_of(card)) / 10
        total += shed - value_of(card)
    for card in each(cards & melding):
        left, melds = _left_after(kept, card), _melded_by(kept, card)
        gain = max(now - left, 0)
        out[at + index_of(card)] = gain / 10
        total += gain
        outs, promise, gins = outs + melds * (gain > 0), promise + melds * gain, gins + melds * (left == 0)
    return total, outs, promise, gins


@kernel
def _write_take(view: ViewStruct, unseen: Cards, outs: int, out: np.ndarray, at: int) -> int:
    """What taking the top discard, and then making the best discard, would change."""
    hand, top = view.hand, top_of_pile(view)
    if view.mover == view.seat and view.phase != DISCARDING and top != NO_CARD:
        taken = including(hand, top)
        best, left = best_discards(taken, hand)
        after = without(taken, highest_ranked(best))
        out[at] = has(meldable(after), top) and not has(unmelded(after), top)
        out[at + 1] = (deadwood(hand) - left) / 10
        out[at + 2] = (count(unmelded(hand)) - count(unmelded(after))) / 2
        out[at + 3] = (_outs(after, unseen) - outs) / 2
        out[at + 4], out[at + 5] = left == 0, left <= view.knock_limit
    return at + 6


@kernel
def write_features(view: ViewStruct, out: np.ndarray, at: int) -> int:
    out[at:] = 0
    unseen, kept, rival = unseen_cards(view), _between_turns(view), left_of(view, view.seat)
    loose = unmelded(kept)
    put_cards(out, at + _AT.melded, view.hand & ~unmelded(view.hand))
    _write_draws(kept, alone(top_of_pile(view)) & ~kept, out, at + _AT.draw_gain)
    gains, outs, promise, gins = _write_draws(kept, unseen, out, at + _AT.draw_gain)
    _write_neighbours(view, unseen, out, at)
    if view.discardable:
        _write_discards(view, unseen, out, at)
    at += _AT.numbers
    for number in (
        value(loose) / 25,
        min(value(loose), 12) / 6,
        0.0 if loose else 1.0,
        count(loose) / 4,
        outs / 4,
        promise / 100,
        gins / 4,
        gains / max(count(unseen), 1) / 5,
        value(unseen) / max(count(unseen), 1) / 5,
        count(view.known[rival]) / 3,
        value(view.thrown[rival]) / max(count(view.thrown[rival]), 1) / 5,
    ):
        at = put(out, at, number)
    return _write_take(view, unseen, outs, out, at)
