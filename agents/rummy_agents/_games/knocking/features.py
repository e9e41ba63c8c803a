"""A position in Gin and Knock Rummy: the features of the hand that a move would leave."""

import math
from typing import Any

import numpy as np

from rummy_agents._games.knocking.feature_names import POSITION_BLOCKS
from rummy_agents._td.features.match import encode_suit_lengths
from rummy_agents._td.features.table import block_starts, end_block, feature_names, length_of, sum_over, write_features
from rummy_agents._td.moves import begin_position
from rummy_env._games.knocking.kernel.deadwood import MAX_VALUE, unmelded, value, value_of, worth_at_least
from rummy_env._games.knocking.kernel.hidden import unseen_cards
from rummy_env._games.knocking.kernel.layoff import direct_layoffs
from rummy_env._games.knocking.measures import outs_of
from rummy_env._kernel.cards import (
    NO_CARD,
    NO_CARDS,
    PACK,
    RANKS,
    Card,
    Cards,
    count,
    each,
    has,
    highest_ranked,
    in_runs,
    including,
    meldable,
    neighbours,
    of_rank,
    only,
    rank_of,
    without,
)
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct, left_of

_DISCARD, _RANKS, _DETAIL, _FROM_THE_PILE = block_starts(POSITION_BLOCKS, "discard ranks detail from_the_pile")
_GIN_CHANCE = feature_names(POSITION_BLOCKS).index("draws.gin_chance")
_LOOSE_CARDS = 5  # have features of their own, highest first
_END = length_of(POSITION_BLOCKS)


@kernel
def beside(cards: Cards) -> Cards:
    """The other cards that share a rank with one of these, or lie next to one in its suit."""
    return neighbours(cards) & ~cards


@kernel
def _encode_draws(view: ViewStruct, moves: Any, held: Cards, loose: Cards, row: np.ndarray, at: int) -> int:
    """Where the next draw, and the best discard after it, might lead."""
    chances, left, size = moves.chances, value(loose), count(loose)
    limit, missing = min(view.knock_limit, MAX_VALUE), unseen_cards(view)
    melding = outs_of(held) & missing
    melds = gain = big_gain = knocks = low = gin = gin_outs = fewer = two_fewer = 0.0
    to_one = to_two = to_three = then_one = then_two = then_more = 0.0
    for card in each(melding):
        chance, drawn = chances[card], including(held, card)
        rest = unmelded(drawn)
        thrown = only(highest_ranked(rest)) if rest else NO_CARDS
        after, still = value(rest & ~thrown), count(rest & ~thrown)
        onward = chance * sum_over(chances, outs_of(drawn & ~thrown) & missing)
        melds += chance
        gain += chance * (left - after)
        big_gain += chance * (left - after) ** 2
        knocks += chance * (after <= limit)
        low += chance * (after <= 4)
        gin += chance * (after == 0)
        gin_outs += after == 0
        fewer += chance * (size - still)
        two_fewer += chance * (size - still >= 2)
        to_one += chance * (still == 1)
        to_two += chance * (still == 2)
        to_three += chance * (still == 3)
        then_one += onward * (still == 1)
        then_two += onward * (still == 2)
        then_more += onward * (still > 2)
    worst = value_of(highest_ranked(loose)) if loose else 0
    swap = 0.0
    for card in each(missing & ~melding & ~worth_at_least(worst)):
        after = left - worst + value_of(card)
        swap += chances[card] * (left - after)
        knocks += chances[card] * (after <= limit)
        low += chances[card] * (after <= 4)
    at = write_features(row, at, (3 * melds, gain / 3, big_gain / 60, swap / 3, 2 * knocks))
    at = write_features(row, at, (3 * low, 6 * gin, gin_outs / 3, 2 * fewer, 5 * two_fewer))
    at = write_features(row, at, (5 * to_one, 5 * to_two, 5 * to_three, 30 * then_one, 30 * then_two))
    return write_features(row, at, (15 * then_more, count(melding) / 6, min(20 * gin, 1.0)))


@kernel
def _encode_loose_cards(view: ViewStruct, moves: Any, held: Cards, loose: Cards, row: np.ndarray, at: int) -> int:
    chances, beliefs, missing = moves.chances, moves.beliefs, unseen_cards(view)
    rival = left_of(view, view.seat)
    alive = missing | held
    lone = lone_value = laid_off = risk = company = 0.0
    for place in range(count(loose)):
        card = highest_ranked(loose)
        loose = without(loose, card)
        bit, others = only(card), held & ~meldable(held) | loose
        mates = of_rank(PACK, rank_of(card)) | (bit << 1 | bit >> 1 | bit << 2 | bit >> 2) & PACK
        direct = sum_over(chances, outs_of(others & mates | bit) & mates & missing)
        # A neighbour is company only if some third card could still complete the meld.
        possible = in_runs(alive & mates | bit) | (
            of_rank(alive, rank_of(card)) if count(of_rank(alive, rank_of(card))) > 2 else 0
        )
        near = sum_over(chances, possible & missing)
        lone += direct == 0
        lone_value += (direct == 0) * value_of(card)
        laid_off += beliefs.extends[card] * value_of(card)
        risk += beliefs.wants[card]
        company += near
        if place < _LOOSE_CARDS:
            numbers = (
                value_of(card) / 10,
                10 * direct,
                5 * near,
                2.0 * beliefs.wants[card],
                2.0 * beliefs.extends[card],
            )
            write_features(row, at + 5 * place, numbers)
    at = write_features(row, at + 5 * _LOOSE_CARDS, (lone / 3, lone_value / 20, laid_off / 3, risk, 2 * company))
    wanted = outs_of(held) & missing
    at = write_features(row, at, (sum_over(beliefs.holds[rival], wanted), count(outs_of(held) & view.known[rival]) / 2))
    return write_features(row, at, (5 * sum_over(chances, wanted & beside(view.thrown[view.seat])),))


@kernel
def _encode_ranks(view: ViewStruct, moves: Any, held: Cards, loose: Cards, row: np.ndarray) -> None:
    """An input for each card, summed over the suits so that they all share its weights."""
    for card in each(loose):
        row[_RANKS + rank_of(card)] += 1
    for card in each(outs_of(held) & unseen_cards(view)):
        row[_RANKS + RANKS + rank_of(card)] += 15 * moves.chances[card]


@kernel
def _encode_detail(view: ViewStruct, moves: Any, held: Cards, loose: Cards, thrown: Card, row: np.ndarray) -> None:
    left, missing, rival = value(loose), unseen_cards(view), left_of(view, view.seat)
    at = write_features(row, _DETAIL, (1.0 * (left == 0), 1.0 * (left == 1), 1.0 * (left <= 2), 1.0 * (left <= 3)))
    at = write_features(row, at, (1.0 * (left <= 5), 1.0 * (left <= 7), min(max(left - view.knock_limit, 0), 8) / 8))
    at, safest = encode_suit_lengths(row, at, held), 0.5
    for card in each(loose):
        safest = min(safest, moves.beliefs.wants[card])
    draws = (view.stock_size - max(view.rules.wall, 0)) / view.rules.players
    fours = count(held & held >> 16 & held >> 32 & held >> 48)
    shunned = sum_over(moves.chances, outs_of(held) & missing & beside(view.thrown[rival]))
    at = write_features(row, at, (1.0 * fours, 3 * safest, 1 - math.exp(-draws * row[_GIN_CHANCE] / 6), 5 * shunned))
    if thrown == NO_CARD:
        return
    bit, theirs, others_known = only(thrown), moves.beliefs.holds[rival], NO_CARDS
    run_mates, set_mates = (bit << 1 | bit >> 1) & PACK, of_rank(PACK, rank_of(thrown)) & ~bit
    for seat in range(view.rules.players):
        if seat != view.seat and seat != rival:
            others_known |= outs_of(view.known[seat])
    known, alive = view.known[rival], missing | view.known[rival]
    at = write_features(
        row,
        at,
        (
            sum_over(theirs, run_mates & missing) + count(run_mates & known),
            sum_over(theirs, set_mates & missing) + count(set_mates & known),
        ),
    )
    at = write_features(row, at, (1.0 * has(in_runs(alive | bit), thrown), max(count(set_mates & alive) - 1, 0) / 2))
    at = write_features(row, at, (count(beside(bit) & loose) / 2, count(beside(bit) & held & ~loose) / 2))
    end_block(
        write_features(row, at, (1.0 * has(others_known, thrown), count(beside(bit) & view.declined[rival]) / 2)),
        _FROM_THE_PILE,
    )


@kernel
def _encode_from_the_pile(
    view: ViewStruct, moves: Any, held: Cards, loose: Cards, thrown: Card, row: np.ndarray
) -> None:
    """The outs that the next player might throw. They throw cards near the seat's discards, and none near its takes."""
    theirs, wanted = moves.beliefs.loose, outs_of(held) & unseen_cards(view)
    bit, worth = NO_CARDS if thrown == NO_CARD else only(thrown), 0.0
    for card in each(wanted):
        worth += theirs[card] * value_of(card)
    coming, for_loose = sum_over(theirs, wanted), sum_over(theirs, wanted & outs_of(loose))
    at = write_features(row, _FROM_THE_PILE, (2 * coming, worth / 3, 3 * coming * (count(loose) <= 2), 3 * for_loose))
    hinted, betrayed = beside(view.thrown[view.seat] | bit), beside(view.known[view.seat] & held)
    at = write_features(row, at, (count(wanted & hinted) / 3, count(wanted & betrayed) / 3))
    if bit:
        rank, run_mates, mine = of_rank(PACK, rank_of(thrown)), bit << 1 | bit >> 1, view.thrown[view.seat]
        at = write_features(
            row, at, (count(wanted & rank) / 1, count(wanted & run_mates) / 1, count(view.piled & rank) / 2)
        )
        at = write_features(row, at, (count(mine & rank) / 1, count(mine & run_mates) / 1))
        mates = sum_over(theirs, beside(bit) & unseen_cards(view))
        end_block(write_features(row, at, (1.0 * has(view.known[view.seat], thrown), 2 * mates)), _END)


@kernel
def encode(view: ViewStruct, moves: Any, held: Cards, thrown: Card, shown: Cards) -> int:
    """The position with these cards held, of which `shown` are known, after a discard or NO_CARD. Returns deadwood."""
    begin_position(moves, thrown)
    row, beliefs, rival = moves.features[moves.positions - 1], moves.beliefs, left_of(view, view.seat)
    loose = unmelded(held)
    left, size, melded = value(loose), count(loose), held & ~loose
    for many in range(7):
        row[many] = size <= many
    less_worst = left - value_of(highest_ranked(loose)) if loose else 0
    at = write_features(row, 7, (left / 30, min(left, 20) / 10, min(left, 10) / 5, min(left, 4) / 4, less_worst / 30))
    runs = in_runs(melded)
    exposed = direct_layoffs(melded & ~runs, runs) & ~held
    laid_on = 0.0
    for card in each(exposed & (unseen_cards(view) | view.known[rival])):
        laid_on += value_of(card) * (1.0 if has(view.known[rival], card) else beliefs.holds[rival, card])
    knockable = 1.0 * (left <= view.knock_limit)
    at = write_features(
        row, at, (knockable, min(less_worst, 10) / 10, laid_on / 10, count(runs) / 6, count(shown & held) / 3)
    )
    at = write_features(
        row, at, (count(shown & loose) / 1, count(runs & ~(runs << 1)) / 2, 5 * sum_over(moves.chances, exposed))
    )
    at = _encode_draws(view, moves, held, loose, row, at)
    at = _encode_loose_cards(view, moves, held, loose, row, at)
    end_block(at, _DISCARD)
    if thrown != NO_CARD:
        seen_to_meld = has(outs_of(view.known[rival]), thrown)
        wants, extends = 1.0 * beliefs.wants[thrown], 1.0 * beliefs.extends[thrown]
        at = write_features(row, at, (1.0, value_of(thrown) / 10, 3 * wants, 3 * extends, wants * value_of(thrown) / 3))
        write_features(
            row, at, (1.0 * seen_to_meld, 1.0 * has(view.thrown[rival], thrown), 1.0 * (value_of(thrown) <= 3))
        )
    _encode_ranks(view, moves, held, loose, row)
    _encode_detail(view, moves, held, loose, thrown, row)
    _encode_from_the_pile(view, moves, held, loose, thrown, row)
    return left
