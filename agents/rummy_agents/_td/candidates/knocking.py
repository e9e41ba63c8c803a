"""Moves and positions in Gin and Knock Rummy, as the learner sees them. Each feature is scaled to about 0 to 1."""

from typing import Any

import numpy as np

from rummy_agents._heuristics.knocking.greedy import has_big_gin, leave_it, may_take
from rummy_agents._td.moves import (
    DRAWING,
    ENDING,
    NO_MOVE,
    PLAYING_ON,
    add_move,
    begin_position,
    sum_over,
    write_features,
)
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
    of_rank,
    only,
    rank_of,
    ranks_in,
    without,
)
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.knocking.deadwood import (
    MAX_VALUE,
    best_discards,
    in_runs,
    meldable,
    unmelded,
    value,
    value_of,
    worth_at_least,
)
from rummy_env._kernel.knocking.hidden import unseen_cards
from rummy_env._kernel.knocking.layoff import direct_layoffs
from rummy_env._kernel.knocking.state import BIG_GIN, DISCARDING, OFFERING, knock
from rummy_env._kernel.layout import OFF, TAKE, ViewStruct, discard, left_of, top_of_pile
from rummy_env._metrics.knocking import neighbours, outs_of

_SITUATION = 28  # features
_LOOSE_CARDS = 5  # described one by one


@kernel
def _neighbours(cards: Cards) -> Cards:
    return neighbours(cards) & ~cards


@kernel
def _encode_situation(view: ViewStruct, moves: Any) -> None:
    rules, beliefs, row = view.rules, moves.beliefs, moves.situation
    rival, missing = left_of(view, view.seat), unseen_cards(view)
    drawn_value = held_value = 0.0
    for card in each(missing):
        drawn_value += moves.chances[card] * value_of(card)
        held_value += beliefs.holds[rival, card] * value_of(card)
    best_other = taken = 0.0
    for seat in range(rules.players):
        if seat != view.seat:
            best_other, taken = max(best_other, view.totals[seat]), max(taken, count(view.took[seat]))
    racing = 1.0 if rules.is_match and rules.target != OFF else 0.0
    mine, theirs = racing * view.totals[view.seat] / rules.target, racing * best_other / rules.target
    shown, thrown, turn = view.known[rival], view.thrown[rival], view.turns / rules.players
    draws = (view.stock_size - max(rules.wall, 0)) / rules.players
    at = write_features(row, 0, (min(turn / 10, 2.0), 1 / (1 + turn), draws / 15, 1 / (1 + draws), 1.0 * (draws <= 1)))
    at = write_features(row, at, (racing, mine, theirs, max(3 * mine - 2, 0.0), max(3 * theirs - 2, 0.0)))
    at = write_features(
        row, at, (taken / 3, 1.0 * (taken > 0), count(shown) / 3, value(shown) / 20, count(meldable(shown)) / 3)
    )
    at = write_features(
        row, at, (drawn_value / 5 - 1, held_value / 30 - 1, (value(thrown) + 8) / (count(thrown) + 1) / 5 - 1)
    )
    at = write_features(row, at, (count(thrown & ~worth_at_least(6)) / 3, count(thrown & ~worth_at_least(4)) / 2))
    last, before = min(beliefs.last + 1, MAX_VALUE), min(beliefs.before_last + 1, MAX_VALUE)
    at = write_features(
        row, at, (1 - last / 10, 1 - before / 10, 1 - min(last, before) / 10, count(ranks_in(thrown)) / 8)
    )
    at = write_features(row, at, (min(count(view.took[rival] & thrown), 3) / 2, min(view.knock_limit, 20) / 10))
    write_features(row, at, (1.0 * (view.phase == OFFERING), min(view.passes, 2) / 1))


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
    return write_features(row, at, (5 * sum_over(chances, wanted & _neighbours(view.thrown[view.seat])),))


@kernel
def _encode(view: ViewStruct, moves: Any, held: Cards, thrown: Card, shown: Cards) -> int:
    """The position with these cards held, of which `shown` are known, after a discard or NO_CARD. Returns deadwood."""
    begin_position(moves)
    row, beliefs, rival = moves.features[moves.positions - 1], moves.beliefs, left_of(view, view.seat)
    loose = unmelded(held)
    left, size, melded = value(loose), count(loose), held & ~loose
    for many in range(7):
        row[_SITUATION + many] = size <= many
    less_worst = left - value_of(highest_ranked(loose)) if loose else 0
    at = write_features(
        row, _SITUATION + 7, (left / 30, min(left, 20) / 10, min(left, 10) / 5, min(left, 4) / 4, less_worst / 30)
    )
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
    if thrown != NO_CARD:
        seen_to_meld = has(outs_of(view.known[rival]), thrown)
        wants, extends = 1.0 * beliefs.wants[thrown], 1.0 * beliefs.extends[thrown]
        at = write_features(row, at, (1.0, value_of(thrown) / 10, 3 * wants, 3 * extends, wants * value_of(thrown) / 3))
        write_features(
            row, at, (1.0 * seen_to_meld, 1.0 * has(view.thrown[rival], thrown), 1.0 * (value_of(thrown) <= 3))
        )
    return left


@kernel
def _worth_weighing(hand: Cards, discardable: Cards) -> Cards:
    """Every discard but those that break a meld for nothing."""
    loose = unmelded(hand)
    found = discardable & loose
    for card in each(discardable & ~loose):
        if count(unmelded(without(hand, card))) <= count(loose) + (count(loose) <= 2):
            found = including(found, card)
    return found or discardable


@kernel
def _worth_knocking(view: ViewStruct, hand: Cards, knockable: Cards) -> Cards:
    """With no lay-offs to fear, a knocker keeps the least deadwood."""
    return knockable if view.rules.is_gin else best_discards(hand, knockable)[0]


@kernel
def _list_discards(view: ViewStruct, moves: Any, everything: bool) -> None:
    knocks = view.knockable if everything else _worth_knocking(view, view.hand, view.knockable)
    weighed = _worth_weighing(view.hand, view.discardable) | (NO_CARDS if view.rules.is_gin else knocks)
    for card in each(view.discardable if everything else weighed):
        _encode(view, moves, without(view.hand, card), card, view.known[view.seat])
        add_move(moves, discard(card), PLAYING_ON, False)
        if has(knocks, card):
            add_move(moves, knock(card), ENDING, False)
    if has_big_gin(view):
        _encode(view, moves, view.hand, NO_CARD, view.known[view.seat])
        add_move(moves, BIG_GIN, ENDING, False)


@kernel
def _is_promising(view: ViewStruct) -> bool:
    """Whether the discard melds, or is low, or would be company for more than one loose card, or for the last."""
    top, loose = top_of_pile(view), unmelded(view.hand)
    low = 3 if view.rules.is_gin else 7  # in Knock Rummy, any card below the mean may be better than a draw
    if has(outs_of(view.hand), top) or (value_of(top) <= low and loose & worth_at_least(value_of(top) + 1) != 0):
        return True
    company = count(_neighbours(only(top)) & loose)
    return company > 1 or (count(loose) <= 3 and company > 0) or count(loose) == 1


@kernel
def obvious_move(view: ViewStruct) -> int:
    is_open = view.phase == DISCARDING or (may_take(view) and _is_promising(view))
    return NO_MOVE if is_open else leave_it(view)


@kernel
def _list_pick_ups(view: ViewStruct, moves: Any, everything: bool) -> None:
    _encode(view, moves, view.hand, NO_CARD, view.known[view.seat])
    add_move(moves, leave_it(view), DRAWING, False)
    if may_take(view) and (everything or _is_promising(view)):
        top = top_of_pile(view)
        taken = including(view.hand, top)
        knocks = _worth_knocking(view, taken, view.hand)
        for card in each(_worth_weighing(taken, view.hand)):
            left = _encode(view, moves, without(taken, card), card, including(view.known[view.seat], top))
            add_move(moves, TAKE, PLAYING_ON, True)
            if left <= view.knock_limit and has(knocks, card):
                add_move(moves, TAKE, ENDING, True)


@kernel
def list_moves(view: ViewStruct, moves: Any, everything: bool) -> None:
    _encode_situation(view, moves)
    if view.phase == DISCARDING:
        _list_discards(view, moves, everything)
    else:
        _list_pick_ups(view, moves, everything)
