"""A position in the games with a table: the features of the hand that a move would leave."""

import math
from typing import Any

import numpy as np

from rummy_agents._games.melding.feature_names import POSITION_BLOCKS
from rummy_agents._games.melding.prospect_features import encode_prospects
from rummy_agents._games.melding.situation import is_grown
from rummy_agents._td.features.match import encode_suit_lengths
from rummy_agents._td.features.table import block_starts, end_block, sum_over, write_features
from rummy_agents._td.moves import begin_position
from rummy_env._games.melding.contracts import quick_fit
from rummy_env._games.melding.kernel.melds import SHORTEST_MELD, top_points
from rummy_env._games.melding.kernel.requirements import cards_in, has_opened
from rummy_env._games.melding.kernel.state import NEVER
from rummy_env._games.melding.kernel.table import layoffs, swaps
from rummy_env._games.melding.measures import dearest, live, outs, partners
from rummy_env._kernel.cards import (
    ACES,
    JOKER,
    NO_CARD,
    NO_CARDS,
    PACK,
    Card,
    Cards,
    count,
    each,
    has,
    only,
    rank_of,
    ranks_in,
    without,
)
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._kernel.layout import TABLED, ViewStruct, left_of
from rummy_env._kernel.multisets import Multiset, copies, load, minus, plus, size_of, value_of, within

_CONTRACT, _RANKS, _DETAIL, _GOING_OUT = block_starts(POSITION_BLOCKS, "contract ranks detail going_out")
_LOOSE_CARDS = 4  # have features of their own, dearest first
_DISCARD_DETAILS = 6


@kernel
def _worth_of(rules: Struct, multiset: Multiset, cards: Cards) -> float:
    return value_of(rules, within(multiset, cards)) - multiset.jokers * rules.values[JOKER]


@kernel
def _encode_fits(
    view: ViewStruct, moves: Any, layout: Struct, loose: Multiset, row: np.ndarray, at: int
) -> tuple[int, float]:
    """What the table would take. Also returns the chance of drawing a card that lets a loose one follow it."""
    rules, chances, naturals = view.rules, moves.chances, ~view.rules.wild_cards
    fitting, near, chain, near_worth = layout.fitting & naturals, loose.once & layout.second, 0, 0.0
    for card in each(near):
        gaps = (only(card) << 1 | only(card) >> 1 | only(card) << 12 | only(card) >> 12) & partners(rules, card)
        chain |= gaps & fitting
        near_worth += sum_over(chances, gaps & fitting) * rules.values[card]
    chained = sum_over(chances, chain)
    at = write_features(row, at, (4 * sum_over(chances, fitting), 10 * sum_over(chances, layout.freeing), 12 * chained))
    at = write_features(
        row, at, (count(loose.once & fitting) / 2, _worth_of(rules, loose, fitting) / 20, count(near) / 2)
    )
    return write_features(row, at, (2 * near_worth, 1.0 * (count(chain & loose.once) > 0))), chained


@kernel
def _encode_loose_cards(
    view: ViewStruct, moves: Any, loose: Multiset, lendable: Cards, row: np.ndarray, at: int
) -> int:
    rules, chances, left = view.rules, moves.chances, loose.once
    lone = lone_worth = hopes = company = dear_company = saved = risk = 0.0
    for place in range(count(left)):
        card = dearest(rules, left)
        left, mates = without(left, card), partners(rules, card)
        others = (loose.once | lendable) & mates
        direct = sum_over(chances, outs(rules, others | only(card)) & mates & ~others) if others else 0.0
        near = sum_over(chances, mates)
        lone += direct == 0
        lone_worth += (direct == 0) * rules.values[card]
        hopes += math.sqrt(direct)
        company += near
        dear_company += near * top_points(rank_of(card))
        saved += direct * rules.values[card]
        risk += moves.beliefs.wants[card]
        if place < _LOOSE_CARDS:
            write_features(row, at + 3 * place, (rules.values[card] / 10, 10 * direct, 5 * near))
    at = write_features(row, at + 3 * _LOOSE_CARDS, (lone / 4, lone_worth / 30, hopes / 2, company, dear_company / 8))
    return write_features(row, at, (saved / 3, risk / 2, count(loose.twice) / 2))


@kernel
def _encode_melding(
    view: ViewStruct,
    moves: Any,
    layout: Struct,
    loose: Multiset,
    lendable: Cards,
    chained: float,
    row: np.ndarray,
    at: int,
) -> None:
    """The way to the opening, and to going out, where a hand may make melds of its own."""
    rules, chances, size, shortfall = view.rules, moves.chances, size_of(loose), layout.shortfall
    melding = outs(rules, loose.once)
    borrowing = outs(rules, loose.once | lendable) & ~outs(rules, lendable) & ~melding
    toward = opening = 0.0
    for card in each(melding if shortfall else 0):
        points = SHORTEST_MELD * top_points(rank_of(card))
        toward += chances[card] * min(points, shortfall)
        opening += chances[card] * (points >= shortfall)
    for card in each(layout.extending & ~melding if shortfall else 0):
        toward += chances[card] * min(top_points(rank_of(card)), shortfall)
        opening += chances[card] * (top_points(rank_of(card)) >= shortfall)
    meld, borrow = sum_over(chances, melding), sum_over(chances, borrowing)
    wild = sum_over(chances, rules.wild_cards)
    out = 0.0
    if size == 1:
        out = sum_over(chances, layout.fitting | borrowing | rules.wild_cards)
    elif size == 2:
        out = chained + borrow + (meld + wild * (meld > 0)) * (lendable != 0)
    elif size == 3:
        out = meld + wild * (meld > 0)
    at = write_features(row, at, (5 * meld, 8 * borrow, 4 * out, math.sqrt(out), 1.0 * (melding & loose.once != 0)))
    at = write_features(
        row, at, (1.0 * (shortfall > 0), shortfall / 30, min(shortfall, 12) / 12, toward / 3, 6 * opening)
    )
    at = write_features(row, at, (count(lendable) / 3, 1.0 * (lendable != 0), 6 * sum_over(chances, layout.extending)))
    end_block(_encode_loose_cards(view, moves, loose, lendable, row, at), _CONTRACT)


@kernel
def _encode_contract(
    view: ViewStruct, moves: Any, layout: Struct, hand: Multiset, thrown: Card, buying: bool, row: np.ndarray
) -> None:
    """The way to the contract, if it is still to be made."""
    rules, requirement, prospects = view.rules, layout.contract, layout.prospects
    whole = rules.requirements[view.contract]
    calls_left = rules.may_i_limit - view.calls[view.seat] - buying
    at = write_features(
        row, _CONTRACT, (cards_in(whole.runs) / 10, min(calls_left, 4) / 3, 1.0 * (calls_left == 0), 1.0 * buying)
    )
    if not layout.weighed:
        return
    lost = prospects.relies_on[thrown] if thrown != NO_CARD and layout.drew and not copies(hand, thrown) else 0.0
    chance = prospects.chance * max(1 - lost, 0.02) + 1e-9
    distance, spare = quick_fit(rules, requirement, hand)
    short = max(cards_in(requirement.sets) + cards_in(requirement.runs) - size_of(hand) - buying, 0)
    needed = relied_worth = idle = idle_worth = 0.0
    for card in each(PACK):
        needed += prospects.wants[card] * moves.chances[card]
    for card in each(hand.once):
        relied_worth += prospects.relies_on[card] * rules.values[card]
        idle += (1 - prospects.relies_on[card]) ** 4 + copies(hand, card) - 1
        idle_worth += ((1 - prospects.relies_on[card]) ** 4 + copies(hand, card) - 1) * rules.values[card]
    at = write_features(
        row, at, (1.0, 1 + math.log(chance) / 6, min(chance, 1.0) ** 0.5, min(chance, 1.0) ** 0.25, 2 * lost)
    )
    at = write_features(
        row, at, (distance / 4, 1.0 * (distance <= 1), 1.0 * (distance <= 2), short / 2, 1.0 * (short > 0))
    )
    at = write_features(
        row, at, (15 * needed, relied_worth / 60, idle / 4, idle_worth / 40, 1.0 * (short > 2 * calls_left))
    )
    at = write_features(
        row, at, (_worth_of(rules, spare, layout.fitting) / 15, _worth_of(rules, spare, layout.second) / 15)
    )
    write_features(row, at, (count(spare.once & layout.fitting) / 2, size_of(spare) / 5))


@kernel
def _encode_discard(
    view: ViewStruct, moves: Any, card: Card, fitting: Cards, freeing: Cards, row: np.ndarray, at: int
) -> None:
    rules, rival, wants = view.rules, left_of(view, view.seat), 1.0 * moves.beliefs.wants[card]
    fits, melds = 1.0 * has(fitting, card), 1.0 * has(outs(rules, view.known[rival].once), card)
    at = write_features(
        row, at, (1.0, 3 * wants, 3.0 * moves.beliefs.extends[card], melds, 1.0 * has(view.thrown[rival], card))
    )
    write_features(row, at, (fits, fits * rules.values[card] / 10, 1.0 * has(freeing | rules.wild_cards, card)))


@kernel
def _encode_hand_detail(
    view: ViewStruct, hand: Multiset, loose: Multiset, laying: bool, fitting: Cards, row: np.ndarray
) -> int:
    rules, held = view.rules, loose.once & ~view.rules.wild_cards
    paired = tripled = 0
    for rank in each(ranks_in(held)):
        of_its_rank = live(loose, ACES << rank)
        paired, tripled = paired + (of_its_rank >= 2), tripled + (of_its_rank >= 3)
    opened, ready_fitting = laying or has_opened(view.requirements[view.seat]), hand.once & ~loose.once & fitting
    at = write_features(
        row, encode_suit_lengths(row, _DETAIL, held), (paired / 2, tripled / 1, count(held & held >> 1) / 3)
    )
    at = write_features(row, at, (1.0 * opened, count(ready_fitting) / 2, _worth_of(rules, hand, ready_fitting) / 15))
    return write_features(row, at, (size_of(within(loose, rules.wild_cards)) / 2, math.sqrt(value_of(rules, hand)) / 8))


@kernel
def _encode_discard_detail(
    view: ViewStruct, moves: Any, layout: Struct, hand: Multiset, thrown: Card, row: np.ndarray, at: int
) -> None:
    if thrown == NO_CARD:
        return
    rules, for_others = view.rules, NO_CARDS
    for seat in range(rules.players):
        if seat != view.seat and seat != left_of(view, view.seat):
            for_others |= outs(rules, view.known[seat].once)
    company = 0.0 if thrown == JOKER else sum_over(moves.chances, partners(rules, thrown))
    at = write_features(
        row, at, (rules.values[thrown] / 10, 1.0 * copies(hand, thrown), moves.beliefs.copies[thrown] / 1)
    )
    write_features(row, at, (6 * company, 1.0 * has(layout.second, thrown), 1.0 * has(for_others, thrown)))


@kernel
def _encode_outlook(
    view: ViewStruct, moves: Any, layout: Struct, loose: Multiset, fitting: Cards, row: np.ndarray, at: int
) -> None:
    rules, chances, safest, cheapest = view.rules, moves.chances, 0.5, 20
    for card in each(loose.once):
        safest, cheapest = (
            min(safest, moves.beliefs.wants[card] + has(fitting, card)),
            min(cheapest, rules.values[card]),
        )
    few_outs = sum_over(chances, outs(rules, loose.once) | layout.fitting) * (size_of(loose) <= 3)
    at = write_features(row, at, (4 * sum_over(chances, fitting & PACK), 4 * few_outs, 3 * safest, cheapest / 10))
    end_block(write_features(row, at, (5 * sum_over(chances, layout.second),)), _GOING_OUT)


@kernel
def encode(view: ViewStruct, moves: Any, layout: Struct, thrown: Card, laying: bool, buying: bool) -> None:
    """The position after a discard or NO_CARD, with the layout on the table or still in the hand, or after May I?."""
    begin_position(moves, thrown)
    rules, row = view.rules, moves.features[moves.positions - 1]
    hand, loose = load(layout.hand), load(layout.loose)
    if layout.drew and thrown != NO_CARD:
        hand, loose = minus(hand, thrown), minus(loose, thrown)
    size, ready = size_of(loose), value_of(rules, hand) - value_of(rules, loose)
    banked = layout.banked + (ready - layout.discount) * laying
    if laying:
        hand, ready = loose, 0
        for card in each(layout.kept):
            hand, ready, banked = plus(hand, card), ready + rules.values[card], banked - rules.values[card]
    for many in range(8):
        row[many] = size <= many
    wilds, concealed = size_of(within(hand, rules.wild_cards)), not laying and view.first_laid[view.seat] == NEVER
    at = write_features(row, 8, (size / 8, value_of(rules, loose) / 60, ready / 60, (size_of(hand) - size) / 8))
    at = write_features(
        row, at, (1.0 * concealed, wilds / 1, 1.0 * (wilds > 0), banked / 60 * (rules.scoring == TABLED))
    )
    at = write_features(row, at, (1.0 * (size_of(hand) < SHORTEST_MELD), 1.0 * (ready > 0)))
    fitting = layout.exposed if laying else layoffs(rules, view.table)
    freeing = layout.freeing if laying else swaps(rules, view.table)
    exposed = 0.0
    for card in each((fitting | freeing) & PACK):
        exposed += moves.beliefs.holds[left_of(view, view.seat), card] * moves.beliefs.copies[card]
    at = write_features(row, at, (exposed / 2, 10 * sum_over(moves.chances, freeing)))
    if thrown != NO_CARD:
        _encode_discard(view, moves, thrown, fitting, freeing, row, at)
    at, chained = _encode_fits(view, moves, layout, loose, row, at + 8)
    if not rules.by_contract:
        _encode_melding(
            view, moves, layout, loose, layout.lendable & (layout.kept if laying else PACK), chained, row, at
        )
    else:
        row[at + min(view.contract, 9)] = moves.numbers_contracts  # where the melding block would be
        _encode_contract(view, moves, layout, hand, thrown, buying, row)
    for card in each(loose.once):
        row[_RANKS + rank_of(card)] += copies(loose, card)
    at = _encode_hand_detail(view, hand, loose, laying, fitting, row)
    _encode_discard_detail(view, moves, layout, hand, thrown, row, at)
    _encode_outlook(view, moves, layout, loose, fitting, row, at + _DISCARD_DETAILS)
    if is_grown(moves):
        encode_prospects(view, moves, layout, hand, thrown, fitting | freeing, (concealed, buying), row)
