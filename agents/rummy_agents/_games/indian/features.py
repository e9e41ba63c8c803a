"""The features of Indian Rummy: the situation, and the hand that a move would leave."""

import math
from typing import Any

import numpy as np

from rummy_agents._games.indian.feature_names import POSITION_BLOCKS, SITUATION_BLOCKS
from rummy_agents._td.features.match import encode_match_and_table, encode_suit_lengths
from rummy_agents._td.features.table import block_starts, end_block, feature_names, sum_over, write_features
from rummy_agents._td.moves import begin_position
from rummy_env._games.indian.kernel.count import LAYOUT, arrange, hand_value
from rummy_env._games.indian.kernel.melds import has_pure_run, value, wilds_in
from rummy_env._games.indian.kernel.scoring import drop_cost
from rummy_env._games.indian.kernel.turn import next_in_play
from rummy_env._games.indian.measures import dearest, run_makers
from rummy_env._kernel.cards import (
    ACES,
    NO_CARD,
    NO_CARDS,
    PACK,
    Card,
    Cards,
    cards_at,
    count,
    each,
    has,
    lane,
    lowest,
    neighbours,
    only,
    places_of,
    rank_of,
    without,
)
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import scratch
from rummy_env._kernel.layout import ViewStruct
from rummy_env._kernel.multisets import Multiset, distinct, load, size_of

[_TABLE], _SITUATION_END = block_starts(SITUATION_BLOCKS, "table"), len(feature_names(SITUATION_BLOCKS))
_DRAWS, _LOOSE, _DISCARD, _RANKS = block_starts(POSITION_BLOCKS, "draws loose_cards discard ranks")
_LOOSE_CARDS = 6  # have features of their own, dearest first


@kernel
def run_outs(cards: Cards) -> Cards:
    """The `run_makers` that are not among these cards."""
    return run_makers(cards) & ~cards


@kernel
def run_mates(cards: Cards) -> Cards:
    """The cards that lie within two of one of these, in its suit."""
    held = places_of(cards)
    return cards_at(held >> 1 | held >> 2 | held << 1 | held << 2) & ~cards


@kernel
def _ranks_held(cards: Cards) -> tuple[int, int]:
    """The ranks of which there are at least two suits, and those with at least three."""
    a, b, c, d = lane(cards, 0), lane(cards, 1), lane(cards, 2), lane(cards, 3)
    return a & b | c & d | (a | b) & (c | d), a & b & (c | d) | c & d & (a | b)


@kernel
def _mean_value(cards: Cards) -> float:
    return (value(cards & PACK) + 8) / (count(cards) + 1) / 3 - 2.5


@kernel
def encode_situation(view: ViewStruct, moves: Any) -> None:
    rules, row, rival = view.rules, moves.situation, next_in_play(view, view.seat)
    wild, at = lowest(view.wild_cards), encode_match_and_table(view, moves, row)
    at = write_features(
        row,
        at,
        (min(rules.max_count, 130) / 40 - 2, min(rules.first_drop, 80) / 20 - 1, min(rules.middle_drop, 120) / 40 - 1),
    )
    at = write_features(
        row,
        at,
        (min(rules.reshuffles - view.reshuffles, 2) / 2 - 1, value(only(wild)) / 10, 1.0 * (1 < rank_of(wild) < 11)),
    )
    end_block(at, _TABLE)
    dropped = owed = waiting = most_taken = taken = 0.0
    thrown = NO_CARDS
    for seat in range(rules.players):
        if seat != view.seat:
            dropped += view.dropped[seat]
            owed += view.dropped[seat] * drop_cost(view, seat)
            if not view.dropped[seat]:
                waiting += 1 - view.has_drawn[seat]
                most_taken, taken = max(most_taken, count(view.took[seat])), taken + count(view.took[seat])
                thrown |= view.thrown[seat]
    opponents = rules.players - 1 - dropped
    turn = view.turns / (opponents + 1)
    at = write_features(
        row, at, (min(turn / 6, 3.0), 1 / (1 + turn), min(turn / 3, 1.0), 1 / (1 + view.stock_size / (opponents + 1)))
    )
    at = write_features(
        row,
        at,
        (
            1.0 * view.has_drawn[view.seat],
            10 * sum_over(moves.chances, view.wild_cards),
            dropped / 2,
            owed / 40,
            waiting / 2,
        ),
    )
    for many in range(5):
        row[at + many] = opponents <= many + 1
    at = write_features(
        row, at + 5, (most_taken / 2, taken / 4, count(view.took[rival]) / 2, size_of(load(view.known[rival])) / 2)
    )
    at = write_features(row, at, (1.0 * view.has_drawn[rival], _mean_value(thrown), _mean_value(view.thrown[rival])))
    last, before = moves.beliefs.last, moves.beliefs.before_last
    at = write_features(row, at, (1.0 * (0 < last < 6), 1.0 * (0 < before < 6), count(view.took[rival] & thrown) / 1))
    end_block(write_features(row, at, (count(thrown & view.wild_cards) / 1,)), _SITUATION_END)


@kernel
def _encode_draws(
    view: ViewStruct, moves: Any, hand: Multiset, loose: Cards, to_replace: int, outs: Cards, row: np.ndarray
) -> None:
    chances, natural = moves.chances, hand.once & ~view.wild_cards
    out, makers, needs_pure = sum_over(chances, outs), sum_over(chances, run_outs(hand.once)), not has_pure_run(hand)
    held = sum_over(moves.beliefs.holds[next_in_play(view, view.seat)], outs)
    at = write_features(
        row, _DRAWS, (3 * out, 2 * math.sqrt(out), count(outs) / 15, held / 2, 5 * out * (to_replace == 1))
    )
    at = write_features(
        row, at, (3 * out * (to_replace == 2), 8 * makers, 8 * makers * needs_pure, 3 * math.sqrt(makers) * needs_pure)
    )
    sets, loose_sets = ACES * _ranks_held(natural)[0] & ~natural, ACES * _ranks_held(loose)[0] & ~loose
    at = write_features(row, at, (3 * sum_over(chances, run_mates(natural)) * needs_pure, 8 * sum_over(chances, sets)))
    worth = 0.0
    for card in each(run_outs(loose) | loose_sets):
        worth += chances[card] * value(only(card))
    at = write_features(row, at, (10 * sum_over(chances, run_outs(loose)), 10 * sum_over(chances, loose_sets), worth))
    end_block(write_features(row, at, (2 * sum_over(chances, neighbours(loose) | run_mates(loose)),)), _LOOSE)


@kernel
def _encode_loose_cards(moves: Any, hand: Multiset, loose: Cards, row: np.ndarray) -> None:
    for card in each(loose):
        row[_RANKS + rank_of(card)] += 1
    left = loose
    for place in range(min(count(loose), _LOOSE_CARDS)):
        card = dearest(left)
        left, mates, rank = without(left, card), run_mates(only(card)), ACES << rank_of(card)
        outs = run_outs(hand.once & mates | only(card)) & mates | (
            rank & ~loose if count(rank & loose) > 1 else NO_CARDS
        )
        company = sum_over(moves.chances, mates | without(rank, card))
        numbers = (
            value(only(card)) / 10,
            20 * sum_over(moves.chances, outs),
            8 * company,
            2.0 * moves.beliefs.wants[card],
        )
        write_features(row, _LOOSE + 4 * place, numbers)


@kernel
def _encode_discard(view: ViewStruct, moves: Any, hand: Multiset, card: Card, row: np.ndarray) -> None:
    rival, bit, beliefs = next_in_play(view, view.seat), only(card), moves.beliefs
    near = neighbours(bit & PACK) | run_mates(bit & PACK)
    at = write_features(row, _DISCARD, (1.0, value(bit) / 10, 3.0 * beliefs.wants[card], 3.0 * beliefs.extends[card]))
    at = write_features(row, at, (1.0 * has(view.wild_cards, card), 1.0 * has(view.thrown[rival], card)))
    at = write_features(row, at, (count(near & view.known[rival].once) / 1, 1.0 * has(distinct(hand), card)))
    end_block(write_features(row, at, (1.0 * (run_mates(bit & PACK) & view.wild_cards != 0),)), _RANKS)


@kernel
def encode(view: ViewStruct, moves: Any, hand: Multiset, thrown: Card, to_replace: int, outs: Cards) -> None:
    """The position with this hand, after a discard or NO_CARD. It has the given distance and outs."""
    begin_position(moves, thrown)
    row, layout, wild = moves.features[moves.positions - 1], scratch(LAYOUT), view.wild_cards
    counted, whole, natural = arrange(wild, hand, layout), hand_value(wild, hand), hand.once & ~wild
    row[min(to_replace, 7)] = 1
    for many in range(5):
        row[8 + many] = wilds_in(wild, hand) <= many
    capped = min(counted, view.rules.max_count)
    at = write_features(
        row, 13, (counted / 50, capped / 40, min(counted, 20) / 10, min(counted, 8) / 8, whole / 40 - 2)
    )
    places, (paired, tripled) = places_of(hand.once), _ranks_held(natural)
    at = write_features(
        row,
        at,
        (
            (whole - counted) / 40,
            1.0 * has_pure_run(hand),
            count(layout.loose) / 6,
            count(places & places >> 1 & places >> 2) / 2,
        ),
    )
    at = write_features(
        row, at, (count(hand.twice & ~wild) / 1, count(places & places >> 1) / 3, count(paired) / 2, count(tripled) / 1)
    )
    end_block(encode_suit_lengths(row, at, natural), _DRAWS)
    _encode_draws(view, moves, hand, layout.loose, to_replace, outs, row)
    _encode_loose_cards(moves, hand, layout.loose, row)
    if thrown != NO_CARD:
        _encode_discard(view, moves, hand, thrown, row)
