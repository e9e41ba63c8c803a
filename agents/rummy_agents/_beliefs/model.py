"""A small network that judges one card for one opponent, from what became of the cards around it.

It gives four chances: that the opponent holds an unseen copy, that the card would join a meld in their hand, that it
would extend a meld that they have already, and that it is in a meld if they hold it. Its inputs are the card's `clues`.
"""

import math
from typing import Any

import numpy as np

from rummy_agents._beliefs.clues import CLUES, EVIDENCE, FEATURES, FIRST_FEATURES, gather_evidence, write_clues
from rummy_agents._core.nn.forward import forward_from_ones
from rummy_env._kernel import family
from rummy_env._kernel.cards import NO_CARDS, PACK, Cards, count, each, has, meldable, only
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import MAX_PLAYERS, ViewStruct, left_of, top_of_pile
from rummy_env.compiled._shared import hand, known, unseen

OUTPUTS = 4
HOLDS, WANTS, EXTENDS, MELDED = range(OUTPUTS)

_MOST_JUDGED = 53  # at once: every kind of card

BELIEFS = np.dtype(
    [
        ("holds", np.float32, (MAX_PLAYERS, 64)),  # for each unseen copy of a card
        ("in_stock", np.float32, (64,)),
        ("wants", np.float32, (64,)),  # these two are for the next player, and for the seat's cards and the top discard
        ("extends", np.float32, (64,)),
        ("loose", np.float32, (64,)),  # that the next player holds an unseen copy, and in no meld
        ("melded", np.float32, (64,)),  # for the seat last given to `judge_melds`
        ("copies", np.int8, (64,)),  # unseen
        ("listed", np.int8, (168,)),
        ("unseen", np.int64),
        *EVIDENCE,
        ("clues", np.int32, (_MOST_JUDGED * FEATURES,)),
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
def even_odds(beliefs: Any) -> float:
    """The log-odds that the opponent holds any one unseen card, knowing nothing. The network corrects it."""
    return math.log((beliefs.hidden + 1e-3) / (beliefs.unseen - beliefs.hidden + 1e-3))


@kernel
def _judge(network: Any, cards: Cards, beliefs: Any) -> None:
    """Fill a row of `logits` for each card in turn."""
    features = FEATURES if network.widths[0] == CLUES else FIRST_FEATURES
    clues = beliefs.clues[: count(cards) * features].reshape(count(cards), features)
    for row, card in enumerate(each(cards)):
        write_clues(beliefs, card, clues[row])
    forward_from_ones(network, clues, beliefs.logits[:])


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
    """Fill `beliefs`. The evidence left in it is the next player's."""
    count_unseen(view, beliefs)
    missing, playable = unseen(view), hand(view) | (only(top_of_pile(view)) if view.pile_size else NO_CARDS)
    for card in range(64):
        beliefs.in_stock[card] = beliefs.copies[card] > 0
    for distance in range(view.rules.players - 1, 0, -1):
        seat = (view.seat + distance) % view.rules.players
        gather_evidence(view, seat, beliefs)
        prior, judged = even_odds(beliefs), missing | playable if distance == 1 else missing
        _judge(network, judged, beliefs)
        for card in range(64):
            beliefs.holds[seat, card] = 0
        for row, card in enumerate(each(judged)):
            if has(missing, card):
                beliefs.holds[seat, card] = np.exp(np.float32(min(prior + beliefs.logits[row, HOLDS], 20.0)))
                beliefs.loose[card] = logistic(-beliefs.logits[row, MELDED])
            if has(playable, card):
                beliefs.wants[card] = logistic(beliefs.logits[row, WANTS])
                beliefs.extends[card] = logistic(beliefs.logits[row, EXTENDS])
        _add_up(beliefs, seat, missing)
    for card in range(64):
        beliefs.loose[card] *= beliefs.holds[left_of(view, view.seat), card]


@kernel
def judge_melds(view: ViewStruct, network: Any, seat: int, beliefs: Any) -> None:
    """After `believe`, fill `melded` for one opponent. Only a network that `reads_hands` has learned it."""
    gather_evidence(view, seat, beliefs)
    judged = (unseen(view) | known(view, seat)) & PACK
    _judge(network, judged, beliefs)
    for card in range(64):
        beliefs.melded[card] = 0
    possible = meldable(judged)
    for row, card in enumerate(each(judged)):
        beliefs.melded[card] = logistic(beliefs.logits[row, MELDED]) * has(possible, card)
