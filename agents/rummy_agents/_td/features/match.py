"""The features that every family has: the match's score, and the rules of the table."""

import math
from typing import Any

import numpy as np

from rummy_agents._td.features.table import write_features
from rummy_agents._td.match_equity import is_race, needs
from rummy_env._kernel.cards import Cards, count, lane
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._kernel.layout import ViewStruct, left_of

_MATCH_FEATURES = 18


@kernel
def _encode_need(row: np.ndarray, at: int, need: float) -> int:
    """How near a seat is to the target, on four scales."""
    near = (1 - min(need, 200) / 200, 1 - min(need, 50) / 50, 1 - min(need, 25) / 25, 1 - min(need, 12) / 12)
    return write_features(row, at, near)


@kernel
def _hands_won(view: ViewStruct, seat: int, scale: float) -> float:
    """Training never shows points that no hand has won, so a head start is read as so many typical wins."""
    return 1.0 * view.hands_won[seat] if view.hand_number else max(view.totals[seat], 0.0) / scale


@kernel
def _near_one(ratio: float) -> float:
    return min(max(ratio - 1, -1.0), 2.0)


@kernel
def _encode_match(view: ViewStruct, match: Struct, row: np.ndarray) -> None:
    rules, scale, me, rival, others, others_won = view.rules, match.scale, view.seat, left_of(view, view.seat), 0.0, 0.0
    for seat in range(rules.players):
        if seat != me:
            rival = seat if view.totals[seat] > view.totals[rival] else rival
            others, others_won = others + view.totals[seat], others_won + _hands_won(view, seat, scale)
    chance, slope, best = match.chance, match.slope, view.totals[rival]
    lead, left = math.tanh((view.totals[me] - best) / (4 * scale)), max(rules.match_hands - view.hand_number, 1)
    at = write_features(
        row, 0, (1.0, 1.0 * is_race(view), 4 * chance - 2, math.log(8 * slope * scale) / 2, lead, 1 / left)
    )
    if is_race(view):  # how often a player wins, and by how much, tells a hasty one from a patient one
        unit, won = match.pace.race_unit, _hands_won(view, me, scale)
        played = (view.hand_number if view.hand_number else won + others_won) + 2
        my_mean, their_mean = (view.totals[me] + scale) / (won + 1), (others + scale) / (others_won + 1)
        at = write_features(row, at, (2 * won / played, 2 * others_won / played))
        at = write_features(row, at, (_near_one(my_mean / scale), _near_one(their_mean / scale)))
        mine, theirs = needs(view, me, rival)
        _encode_need(row, _encode_need(row, at, mine / unit), theirs / unit)


@kernel
def encode_match_and_table(view: ViewStruct, moves: Any, row: np.ndarray) -> int:
    """Write the blocks `match` and `table_rules`, which start every row, and return the next free place."""
    rules, players = view.rules, view.rules.players
    if not moves.match.is_lone:
        _encode_match(view, moves.match, row)
    at = write_features(
        row, _MATCH_FEATURES, ((players - 2) / 3, 1.0 * (players > 2), 1.0 * (players > 3), 1.0 * (players > 4))
    )
    turns_left = rules.turn_limit - view.turns / players
    return write_features(row, at, ((rules.hand_size - 10) / 3, 1.0 * rules.rediscard, max(1 - turns_left / 20, 0.0)))


@kernel
def encode_opponent(view: ViewStruct, seat: int, row: np.ndarray, at: int, numbers: tuple[float, ...]) -> None:
    """Add a seat's numbers to a block of `for_opponents`: as the next opponent, the previous, or one of the others."""
    group = 0 if seat == left_of(view, view.seat) else 1 if left_of(view, seat) == view.seat else 2
    share = 1.0 if group < 2 else 1 / (view.rules.players - 3)
    for place, number in enumerate(numbers):
        row[at + len(numbers) * group + place] += share * number


@kernel
def encode_suit_lengths(row: np.ndarray, at: int, cards: Cards) -> int:
    """The lengths of the four suits, longest first, so that no suit is told from another."""
    a, b, c, d = count(lane(cards, 0)), count(lane(cards, 1)), count(lane(cards, 2)), count(lane(cards, 3))
    a, b, c, d = max(a, b), min(a, b), max(c, d), min(c, d)
    second, third = min(a, c), max(b, d)
    return write_features(
        row, at, (max(a, c) / 4 - 1, max(second, third) / 3 - 1, min(second, third) / 2 - 1, min(b, d) / 2)
    )
