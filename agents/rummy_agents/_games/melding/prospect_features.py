"""The features of a position that version 3 added: its ways to the goal, the pile that it leaves, and the stakes."""

import math
from typing import Any

import numpy as np

from rummy_agents._games.melding.deep_takes import usable
from rummy_agents._games.melding.feature_names import POSITION_BLOCKS
from rummy_agents._games.melding.going_out import longest_found
from rummy_agents._games.melding.ways import FAR, WHOLE
from rummy_agents._td.features.table import block_starts, end_block, length_of, sum_over, write_features
from rummy_env._games.melding.kernel.state import NEVER, TAKE_ANY_DEPTH, TAKE_NEVER
from rummy_env._games.melding.measures import outs
from rummy_env._kernel.cards import NO_CARD, NO_CARDS, PACK, Card, Cards, each, has
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._kernel.layout import TABLED, ViewStruct, left_of
from rummy_env._kernel.multisets import Multiset, empty_multiset, load, plus, size_of, value_of, with_cards, within

_GOING_OUT, _CONTRACT_WAYS, _PILE, _STAKES = block_starts(POSITION_BLOCKS, "going_out contract_ways pile stakes")
_END = length_of(POSITION_BLOCKS)


@kernel
def _held_by(moves: Any, seat: int, cards: Cards) -> float:
    """How many unseen copies of these cards a seat is believed to hold."""
    held = 0.0
    for card in each(cards):
        held += moves.beliefs.holds[seat, card] * moves.beliefs.copies[card]
    return held


@kernel
def _encode_going_out(view: ViewStruct, moves: Any, layout: Struct, thrown: Card, row: np.ndarray) -> None:
    rules, ways = view.rules, layout.ways
    best, longest = ways.without[thrown if ways.discards else WHOLE], longest_found(ways.least)
    distance = min(best.distance, longest + 1)
    at = write_features(row, _GOING_OUT, (1.0, distance / 4))
    for within_reach in range(5):
        row[at + within_reach] = distance <= within_reach
    at = write_features(row, at + 5, (1.0 * (distance - ways.least),))
    if not 0 < distance <= longest:
        return
    chance = sum_over(moves.chances, best.outs | rules.wild_cards | layout.freeing)
    weight, further = math.log1p(best.weight) / 2, math.log1p(best.further) / 2 * (distance < longest)
    at = write_features(row, at, (4 * chance * (distance == 1), 2 * math.sqrt(chance) * (distance == 1)))
    at = write_features(row, at, (3 * chance * (distance == 2), 2 * chance * (distance == 3), chance * (distance > 3)))
    at = write_features(row, at, (weight * (distance <= 2), weight * (distance > 2)))
    at = write_features(row, at, (further * (distance <= 1), further * (distance > 1)))
    previous = (view.seat - 1) % rules.players
    to_take = 0.0 if rules.take_discard == TAKE_NEVER else _held_by(moves, previous, best.outs) / distance
    end_block(write_features(row, at, (to_take / 2,)), _CONTRACT_WAYS)


@kernel
def _encode_contract_ways(view: ViewStruct, moves: Any, layout: Struct, thrown: Card, row: np.ndarray) -> None:
    ways = layout.prospects.ways
    is_spared = layout.drew and thrown != NO_CARD and not has(view.rules.wild_cards, thrown)
    best = ways.without[thrown if is_spared else WHOLE]
    distance = min(best.distance, ways.least + 1) + (layout.drew and not is_spared)
    chance = sum_over(moves.chances, best.outs) if distance == best.distance else 0.0
    at = write_features(row, _CONTRACT_WAYS, (min(distance, 10) / 4, 1.0 * (distance <= 1), 1.0 * (distance <= 2)))
    at = write_features(row, at, (1.0 * (distance - ways.least), 6 * chance * (distance <= 1)))
    end_block(write_features(row, at, (4 * chance * (distance == 2), 2 * chance * (distance > 2))), _PILE)


@kernel
def _gain_from(view: ViewStruct, hand: Multiset, left: int, thrown: Card, fitting: Cards) -> tuple[int, int, Cards]:
    """What the pile would add to the value that a hand can put down, and how deep the hand would have to take for it.

    Also gives the cards that would make a further meld with the help of the pile.
    """
    rules, both = view.rules, with_cards(hand if thrown == NO_CARD else plus(hand, thrown), view.pile[:left])
    playable, depth = usable(rules, both, fitting), 0
    for at in range(left - 1, -1, -1):
        depth = left - at if has(playable, view.pile[at]) else depth
    gain = value_of(rules, within(both, playable)) - value_of(rules, within(hand, usable(rules, hand, fitting)))
    return gain, depth, outs(rules, both.once & ~playable) & ~outs(rules, hand.once)


@kernel
def _encode_pile(
    view: ViewStruct, moves: Any, layout: Struct, hand: Multiset, thrown: Card, fitting: Cards, row: np.ndarray
) -> None:
    rules, rival = view.rules, left_of(view, view.seat)
    taken = size_of(load(layout.hand)) + (thrown != NO_CARD and not layout.drew) - view.sizes[view.seat]
    left, known = view.pile_size - taken, load(view.known[rival])
    value = value_of(rules, with_cards(empty_multiset(), view.pile[:left]))
    at = write_features(row, _PILE, ((left + (thrown != NO_CARD)) / 12, value / 100))
    (gain, depth, wanted), hope = _gain_from(view, known, left, thrown, fitting), 0.0
    for card in each(wanted):
        hope += moves.beliefs.holds[rival, card] * moves.beliefs.copies[card] * rules.values[card]
    at = write_features(row, at, (gain / 40, depth / 10, hope / 15))
    gift = 0 if thrown == NO_CARD else gain - _gain_from(view, known, left, NO_CARD, fitting)[0]
    (gain, depth, wanted), hope = _gain_from(view, hand, left, thrown, fitting), 0.0
    for card in each(wanted):
        hope += moves.chances[card] * rules.values[card]
    end_block(write_features(row, at, (gain / 40, depth / 10, hope / 2, gift / 25)), _STAKES)


@kernel
def encode_prospects(
    view: ViewStruct,
    moves: Any,
    layout: Struct,
    hand: Multiset,
    thrown: Card,
    fitting: Cards,
    flags: tuple[bool, bool],
    row: np.ndarray,
) -> None:
    """`hand` and `fitting` are as the move leaves them. `flags`: whether nothing is down, and whether it is May I."""
    rules, (concealed, buying), goes_out = view.rules, flags, size_of(hand) == 0
    if layout.weighed:
        _encode_contract_ways(view, moves, layout, thrown, row)
    elif layout.ways.least < FAR and not goes_out:
        _encode_going_out(view, moves, layout, thrown, row)
    if rules.take_discard == TAKE_ANY_DEPTH and not goes_out:
        _encode_pile(view, moves, layout, hand, thrown, fitting, row)
    hope = exposed = 0.0
    melding = NO_CARDS if rules.by_contract else outs(rules, hand.once)
    for card in each((melding | fitting) & PACK if rules.scoring == TABLED else NO_CARDS):
        hope += moves.chances[card] * rules.values[card] * (1 + 4 * has(melding, card))
    for distance in range(2, rules.players):
        exposed += _held_by(moves, (view.seat + distance) % rules.players, fitting & PACK)
    at = write_features(row, _STAKES, (hope / 8, 1.0 * buying, exposed / 4, 1.0 * goes_out))
    could_double = rules.one_turn_doubles * (concealed or (goes_out and view.first_laid[view.seat] == NEVER))
    end_block(write_features(row, at, (1.0 * could_double, rules.one_turn_doubles * value_of(rules, hand) / 60)), _END)
