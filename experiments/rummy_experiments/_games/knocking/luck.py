"""What `trace` declares, for Gin and Knock Rummy."""

import numpy as np

from rummy_agents._td.features.table import write_features
from rummy_env._games.knocking.kernel.deadwood import best_discards, deadwood, unmelded, value, value_of, worth_at_least
from rummy_env._games.knocking.kernel.showdown import show_down
from rummy_env._games.knocking.kernel.state import VIEW
from rummy_env._games.knocking.measures import outs_of
from rummy_env._kernel.cards import (
    NO_CARDS,
    PACK,
    Card,
    Cards,
    count,
    each,
    has,
    highest_ranked,
    including,
    neighbours,
    rank_of,
    without,
)
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import copy, scratch
from rummy_env._kernel.layout import OFF, ViewStruct, left_of, top_of_pile
from rummy_env._kernel.multisets import Multiset
from rummy_experiments._luck.events import flag, mover_draws, redo_step, seat_block

redo, drawer = redo_step, mover_draws

# The notes: the cards that would give the next player gin or a knock, their deadwood, and the others' loose cards.
_GIVES_GIN, _GIVES_KNOCK, _THEIR_DEADWOOD, _THEIR_LOOSE = range(4)


@kernel
def _near(cards: Cards) -> Cards:
    """The cards that would be one short of a meld with one of these."""
    return neighbours(cards) | (cards << 2 | cards >> 2) & PACK


@kernel
def _after_taking(hand: Cards, card: Card) -> int:
    return best_discards(including(hand, card), hand)[1]


@kernel
def _describe_hand(
    view: ViewStruct, hand: Cards, stock: Cards, their_loose: Cards, row: np.ndarray, at: int
) -> tuple[Cards, Cards]:
    """Write 15 features of a hand between turns. Returns the cards that would give it gin, and a knock."""
    loose, limit = unmelded(hand), min(view.knock_limit, 10)
    points, cards, worst = value(loose), count(loose), value_of(highest_ranked(loose)) if loose else 0
    outs, gins, gains = outs_of(hand) & (stock | their_loose), NO_CARDS, 0
    knocks = PACK & ~outs & ~worth_at_least(limit - points + worst + 1)
    for card in each(outs):
        left = _after_taking(hand, card)
        gins = including(gins, card) if left == 0 else gins
        knocks = including(knocks, card) if left <= limit else knocks
        gains += max(points - left, 0) * has(stock, card)
    lonely, draws = 0, max(count(stock), 1)
    for card in each(loose):
        lonely += not has(_near(without(loose, card)), card)
    at = write_features(row, at, (points / 25, min(points, 16) / 8, flag(points <= limit), worst / 10, lonely / 3))
    at = write_features(row, at, (cards / 4, flag(cards <= 1), flag(cards <= 2), flag(cards <= 4), gains / draws / 2))
    chances = (4 * count(outs & stock) / draws, 3 * count(knocks & stock) / draws, 8 * count(gins & stock) / draws)
    write_features(
        row, write_features(row, at, chances), (count(outs & their_loose) / 2, 1.0 * count(gins & their_loose))
    )
    return gins, knocks


@kernel
def _knock_scores(view: ViewStruct, hands: np.ndarray, seat: int, hand: Cards) -> tuple[float, float, float]:
    """Were the seat to knock with this hand: its score, whether it would be undercut, and the next player's score."""
    end, held = scratch(VIEW), hands[seat]
    copy(view.rules, end.rules)
    end.doubled = view.doubled
    for other in range(view.rules.players):
        end.wins[other] = 0
    hands[seat] = hand
    show_down(end, hands, seat)
    hands[seat] = held
    return (
        end.scores[seat] / (25 * view.rules.players - 25),
        flag(end.wins[seat] == 0),
        end.scores[left_of(view, seat)] / 25,
    )


@kernel
def describe_situation(
    view: ViewStruct, hands: np.ndarray, stock: Multiset, seat: int, notes: np.ndarray, row: np.ndarray
) -> tuple[Cards, Cards]:
    rules, draws = view.rules, view.stock_size - max(view.rules.wall, 0)
    at = write_features(
        row, 2, (draws / 15, flag(draws <= 1), flag(draws <= 2), max(1 - draws / 8, 0.0), view.turns / 15)
    )
    at = write_features(row, at, (flag(view.turns < rules.players), min(view.turns / rules.players, 4) / 2))
    write_features(row, at, (min(view.knock_limit, 10) / 5, flag(rules.tie_undercuts), rules.knock_bonus / 25))
    all_loose = NO_CARDS
    for other in range(rules.players):
        all_loose |= unmelded(hands[other])
    for offset in range(rules.players):
        other, at = (seat + offset) % rules.players, seat_block(offset)
        hand = hands[other]
        gins, knocks = _describe_hand(view, hand, stock.once, all_loose & ~hand, row, at)
        at = write_features(row, at + 15, (1.0, _after_taking(hand, top_of_pile(view)) / 25))
        write_features(row, at, _knock_scores(view, hands, other, hand))
        if offset == 1:
            notes[_GIVES_GIN], notes[_GIVES_KNOCK], notes[_THEIR_DEADWOOD] = gins, knocks, deadwood(hand)
    notes[_THEIR_LOOSE] = all_loose & ~hands[seat]
    loose = unmelded(hands[seat])
    of_use = _near(loose) | outs_of(hands[seat]) | outs_of(hands[left_of(view, seat)]) | notes[_GIVES_KNOCK]
    return worth_at_least(value_of(highest_ranked(loose)) if loose else 0) & ~of_use, NO_CARDS


@kernel
def _thrifty_discard(loose: Cards, live: Cards) -> Card:
    """The loose card that a player who keeps the makings of melds would throw."""
    outs, best, most = count(outs_of(loose) & live), -1, -9999
    for card in each(loose):
        merit = 16 * (value_of(card) - 3 * (outs - count(outs_of(without(loose, card)) & live))) + rank_of(card)
        if merit > most:
            best, most = card, merit
    return best


@kernel
def _feeding(theirs: Cards, their_deadwood: int, limit: int, card: Card) -> tuple[float, float, float]:
    """What a discard would do for the next player: the deadwood saved, and whether it gives a knock or gin."""
    left = _after_taking(theirs, card) if has(outs_of(theirs), card) else their_deadwood
    return max(their_deadwood - left, 0) / 15, flag(left <= min(limit, their_deadwood - 1)), flag(left == 0)


@kernel
def describe_outcome(
    view: ViewStruct, hands: np.ndarray, stock: Multiset, seat: int, card: Card, notes: np.ndarray, row: np.ndarray
) -> None:
    hand, theirs, limit = including(hands[seat], card), hands[left_of(view, seat)], min(view.knock_limit, 10)
    best, least = best_discards(hand, hand)
    greedy, loose = highest_ranked(best), unmelded(hand)
    thrifty = _thrifty_discard(loose, ~view.piled) if loose and least else greedy
    _describe_hand(view, without(hand, thrifty), without(stock.once, card), notes[_THEIR_LOOSE], row, 0)
    at = write_features(row, 15, (least / 25, flag(least <= limit), flag(least == 0)))
    at = write_features(row, at, _feeding(theirs, notes[_THEIR_DEADWOOD], limit, greedy))
    at = write_features(row, at, _feeding(theirs, notes[_THEIR_DEADWOOD], limit, thrifty))
    at = write_features(row, at, (flag(has(notes[_GIVES_GIN], card)), flag(has(outs_of(theirs), card))))
    at = write_features(row, at, (flag(not loose and view.rules.big_gin_bonus != OFF), flag(not has(loose, card))))
    if least <= view.knock_limit:
        score, undercut, next_score = _knock_scores(view, hands, seat, without(hand, greedy))
        write_features(row, at, (score, undercut, next_score, score * (least == 0)))
