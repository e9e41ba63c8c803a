"""A small network that judges one card for one opponent, from what became of the cards around it.

It gives four chances: that the opponent holds an unseen copy, that the card would join a meld in their hand, that it
would extend a meld that they have already, and that it is in a meld if they hold it. Each of a card's
features sets one input, a *clue*, to 1.
"""

import math
from typing import Any

import numpy as np

from rummy_agents._core.family_kernels import hidden_in
from rummy_agents._core.nn.forward import forward_from_ones
from rummy_env._kernel import family
from rummy_env._kernel.cards import JOKER, NO_CARDS, PACK, Card, Cards, count, each, has, meldable, only, rank_of
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import DISCARD, FAMILY_ACTIONS, MAX_PLAYERS, ViewStruct, read_event, top_of_pile
from rummy_env.compiled._shared import hand, known, unseen

OUTPUTS = 4
HOLDS, WANTS, EXTENDS, MELDED = range(OUTPUTS)

# What became of a card, as it bears on one opponent.
STATUSES = 8
OFF_THE_EDGE, GONE, UNSEEN, MINE, DECLINED, THROWN, JUST_THROWN, THEIRS = range(STATUSES)
_MARGIN = 3
_MOST_JUDGED = 53  # at once: every kind of card

_FEATURE_SIZES = (*[STATUSES**3] * 4, STATUSES * 14, 16 * 14, 16 * 8, 14 * 14, 14 * 14, 32)
FEATURES, CLUES = len(_FEATURE_SIZES), sum(_FEATURE_SIZES)
_BELOW, _ABOVE, _ASTRIDE, _SAME_RANK, _ITSELF, _TURN, _SHOWN, _LAST, _BEFORE_LAST, _SIZE = (
    sum(_FEATURE_SIZES[:feature]) for feature in range(FEATURES)
)

BELIEFS = np.dtype(
    [
        ("holds", np.float32, (MAX_PLAYERS, 64)),  # for each unseen copy of a card
        ("in_stock", np.float32, (64,)),
        ("wants", np.float32, (64,)),  # these two are for the next player, and for the seat's cards and the top discard
        ("extends", np.float32, (64,)),
        ("melded", np.float32, (64,)),  # for the seat last given to `judge_melds`
        ("copies", np.int8, (64,)),  # unseen
        ("listed", np.int8, (168,)),
        *[(name, np.int64) for name in ("unseen", "last", "before_last", "turn", "shown", "hidden")],
        ("card_status", np.int8, (64 + 2 * _MARGIN,)),
        ("clues", np.int32, (_MOST_JUDGED, FEATURES)),
        ("logits", np.float32, (_MOST_JUDGED, OUTPUTS)),
    ],
    align=True,
)


@kernel
def logistic(logit: float) -> float:
    return 1 / (1 + np.exp(np.float32(-logit)))


@kernel
def count_unseen(view: ViewStruct, beliefs: Any) -> None:
    beliefs.unseen = family.unseen(view, beliefs.listed)
    for card in range(64):
        beliefs.copies[card] = 0
    for place in range(beliefs.unseen):
        beliefs.copies[beliefs.listed[place]] += 1


@kernel
def _mark(beliefs: Any, cards: Cards, status: int) -> None:
    for card in each(cards & PACK):
        beliefs.card_status[_MARGIN + card] = status


@kernel
def gather_features(view: ViewStruct, seat: int, beliefs: Any) -> None:
    """Note what bears on one opponent. A rank of 13 stands for no card, or a joker."""
    beliefs.last = beliefs.before_last = 13
    recent, found = NO_CARDS, 0
    for at in range(view.log_size - 1, -1, -1):
        mover, action, card, _ = read_event(view.log[at])
        if mover == seat and DISCARD <= action < FAMILY_ACTIONS:
            recent |= only(card)
            found += 1
            if found == 2:
                beliefs.before_last = rank_of(card)
                break
            beliefs.last = rank_of(card)
    for place in range(len(beliefs.card_status)):
        beliefs.card_status[place] = OFF_THE_EDGE
    mine, missing = hand(view), unseen(view)
    _mark(beliefs, ~mine & ~missing, GONE)
    _mark(beliefs, missing, UNSEEN)
    _mark(beliefs, mine, MINE)
    _mark(beliefs, view.declined[seat], DECLINED)
    _mark(beliefs, view.thrown[seat], THROWN)
    _mark(beliefs, recent, JUST_THROWN)
    _mark(beliefs, known(view, seat), THEIRS)
    beliefs.turn = min(view.turns // view.rules.players, 15)
    beliefs.hidden = hidden_in(view, seat)
    beliefs.shown = view.sizes[seat] - beliefs.hidden


@kernel
def features_for(beliefs: Any, card: Card) -> tuple[int, ...]:
    """One card's clues."""
    card_status, at, rank = beliefs.card_status, _MARGIN + card, rank_of(card)
    a, b, c = card_status[_MARGIN + (card ^ 16)], card_status[_MARGIN + (card ^ 32)], card_status[_MARGIN + (card ^ 48)]
    low, high = min(a, b, c), max(a, b, c)
    down, up = (0, 0) if card == JOKER else (card_status[at - 1], card_status[at + 1])
    return (
        _BELOW + (down * STATUSES + card_status[at - 2]) * STATUSES + card_status[at - 3] if down else _BELOW,
        _ABOVE + (up * STATUSES + card_status[at + 2]) * STATUSES + card_status[at + 3] if up else _ABOVE,
        _ASTRIDE + (min(down, up) * STATUSES + max(down, up)) * STATUSES + high,
        _SAME_RANK + (low * STATUSES + a + b + c - low - high) * STATUSES + high,
        _ITSELF + card_status[at] * 14 + rank,
        _TURN + beliefs.turn * 14 + rank,
        _SHOWN + beliefs.turn * 8 + min(beliefs.shown, 7),
        _LAST + beliefs.last * 14 + rank,
        _BEFORE_LAST + beliefs.before_last * 14 + rank,
        _SIZE + min(beliefs.hidden, 31),
    )


@kernel
def even_odds(beliefs: Any) -> float:
    """The log-odds that the opponent holds any one unseen card, knowing nothing. The network corrects it."""
    return math.log((beliefs.hidden + 1e-3) / (beliefs.unseen - beliefs.hidden + 1e-3))


@kernel
def _judge(network: Any, cards: Cards, beliefs: Any) -> None:
    """Fill a row of `logits` for each card in turn."""
    for row, card in enumerate(each(cards)):
        for feature, clue in enumerate(features_for(beliefs, card)):
            beliefs.clues[row, feature] = clue
    forward_from_ones(network, beliefs.clues[: count(cards)], beliefs.logits[:])


@kernel
def _add_up(beliefs: Any, seat: int, cards: Cards) -> None:
    """Turn one seat's odds into chances that sum to its number of hidden cards, by scaling the odds alike."""
    scale = 1.0
    for _ in range(8):  # Newton's method, whose last step leaves about a fiftieth of a card at most
        total = slope = 1e-9
        for card in each(cards):
            odds = beliefs.holds[seat, card] * scale
            chance = np.float32(odds) / np.float32(1 + odds)
            total += beliefs.copies[card] * chance
            slope += beliefs.copies[card] * chance * (1 - chance)
        scale *= math.exp(min(max((beliefs.hidden - total) / slope, -2.0), 2.0))
        if abs(beliefs.hidden - total) < 0.3:
            break
    for card in each(cards):
        odds = beliefs.holds[seat, card] * scale
        beliefs.holds[seat, card] = np.float32(odds) / np.float32(1 + odds)
        beliefs.in_stock[card] = max(beliefs.in_stock[card] - beliefs.holds[seat, card], 0.0)


@kernel
def believe(view: ViewStruct, network: Any, beliefs: Any) -> None:
    """Fill `beliefs`. The features left in it are the next player's."""
    count_unseen(view, beliefs)
    missing, playable = unseen(view), hand(view) | (only(top_of_pile(view)) if view.pile_size else NO_CARDS)
    for card in range(64):
        beliefs.in_stock[card] = beliefs.copies[card] > 0
    for distance in range(view.rules.players - 1, 0, -1):
        seat = (view.seat + distance) % view.rules.players
        gather_features(view, seat, beliefs)
        prior, judged = even_odds(beliefs), missing | playable if distance == 1 else missing
        _judge(network, judged, beliefs)
        for card in range(64):
            beliefs.holds[seat, card] = 0
        for row, card in enumerate(each(judged)):
            if has(missing, card):
                beliefs.holds[seat, card] = np.exp(np.float32(min(prior + beliefs.logits[row, HOLDS], 20.0)))
            if has(playable, card):
                beliefs.wants[card] = logistic(beliefs.logits[row, WANTS])
                beliefs.extends[card] = logistic(beliefs.logits[row, EXTENDS])
        _add_up(beliefs, seat, missing)


@kernel
def judge_melds(view: ViewStruct, network: Any, seat: int, beliefs: Any) -> None:
    """After `believe`, fill `melded` for one opponent. Only a network that `reads_hands` has learned it."""
    gather_features(view, seat, beliefs)
    judged = (unseen(view) | known(view, seat)) & PACK
    _judge(network, judged, beliefs)
    for card in range(64):
        beliefs.melded[card] = 0
    possible = meldable(judged)
    for row, card in enumerate(each(judged)):
        beliefs.melded[card] = logistic(beliefs.logits[row, MELDED]) * has(possible, card)
