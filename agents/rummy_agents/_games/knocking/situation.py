"""The situation in Gin and Knock Rummy: the features that are the same for all of a decision's moves."""

from typing import Any

import numpy as np

from rummy_agents._games.knocking.feature_names import SITUATION_BLOCKS
from rummy_agents._td.features.match import encode_match_and_table, encode_opponent
from rummy_agents._td.features.table import block_starts, end_block, length_of, sum_over, write_features
from rummy_env._games.knocking.kernel import habits
from rummy_env._games.knocking.kernel.deadwood import MAX_VALUE, value, value_of, worth_at_least
from rummy_env._games.knocking.kernel.hidden import unseen_cards
from rummy_env._games.knocking.kernel.state import DISCARDING, KNOCK, OFFERING
from rummy_env._kernel.cards import count, each, meldable, of_rank, rank_of, ranks_in
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import DISCARD, OFF, TAKE, ViewStruct, left_of, read_event

_OPPONENTS, _LAST_MOVES = block_starts(SITUATION_BLOCKS, "opponents last_moves")
_STOCK, _HABITS, _PROGRESS, _THEIR_HAND = block_starts(SITUATION_BLOCKS, "stock habits progress their_hand")
_TURNS_RECALLED = 3
_END = length_of(SITUATION_BLOCKS)


@kernel
def _encode_progress(view: ViewStruct, moves: Any) -> None:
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
    racing = 1.0 if not moves.match.is_lone and rules.target != OFF else 0.0
    mine, theirs = racing * view.totals[view.seat] / rules.target, racing * best_other / rules.target
    shown, thrown, turn = view.known[rival], view.thrown[rival], view.turns / rules.players
    draws = (view.stock_size - max(rules.wall, 0)) / rules.players
    at = write_features(
        row, _PROGRESS, (min(turn / 10, 2.0), 1 / (1 + turn), draws / 15, 1 / (1 + draws), 1.0 * (draws <= 1))
    )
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
    end_block(write_features(row, at, (1.0 * (view.phase == OFFERING), min(view.passes, 2) / 1)), _THEIR_HAND)


@kernel
def _encode_their_hand(view: ViewStruct, moves: Any) -> None:
    """What the next player is believed to hold outside melds, and how much of the seat's own hand they could use."""
    beliefs, missing, worth = moves.beliefs, unseen_cards(view), 0.0
    for card in each(missing):
        worth += beliefs.loose[card] * value_of(card)
    loose, high = sum_over(beliefs.loose, missing), sum_over(beliefs.loose, missing & worth_at_least(8))
    wanted = sum_over(beliefs.wants, view.hand) / count(view.hand)
    end_block(
        write_features(moves.situation, _THEIR_HAND, (loose / 2 - 2.5, worth / 15 - 2, high - 2, 6 * wanted - 1)), _END
    )


@kernel
def _encode_rules(view: ViewStruct, row: np.ndarray, at: int) -> None:
    rules = view.rules
    bonuses = (
        min(rules.gin_bonus, 75) / 25 - 1,
        min(rules.knock_bonus, 75) / 25,
        min(rules.undercut_bonus, 75) / 25 - 1,
    )
    at = write_features(row, write_features(row, at, (1.0 - rules.is_gin,)), bonuses)
    at = write_features(row, at, (1.0 * (rules.big_gin_bonus != OFF), min(max(rules.big_gin_bonus, 0), 75) / 50))
    end_block(
        write_features(row, at, (1.0 - rules.tie_undercuts, min(max(view.knock_limit - 10, 0), 30) / 30)), _OPPONENTS
    )


@kernel
def _encode_opponents(view: ViewStruct, moves: Any) -> None:
    for seat in range(view.rules.players):
        if seat != view.seat:
            thrown, held = view.thrown[seat], 1.0 * value(view.known[seat])
            for card in each(unseen_cards(view)):
                held += moves.beliefs.holds[seat, card] * value_of(card)
            mean_thrown, low = (value(thrown) + 8) / (count(thrown) + 1), count(thrown & ~worth_at_least(5))
            numbers = (
                count(view.took[seat]) / 2,
                value(view.known[seat]) / 15,
                mean_thrown / 3 - 2.5,
                low / 2,
                held / view.sizes[seat] - 6,
            )
            encode_opponent(view, seat, moves.situation, _OPPONENTS, numbers)


@kernel
def _encode_last_moves(view: ViewStruct, row: np.ndarray) -> None:
    """The next player's last turns, latest first."""
    rival, turn = left_of(view, view.seat), -1
    for entry in range(view.log_size - 1, -1, -1):
        seat, action, card, _ = read_event(view.log[entry])
        if seat == rival and DISCARD <= action < KNOCK:
            turn += 1
            if turn == _TURNS_RECALLED:
                return
            of_its_rank = count(of_rank(view.thrown[rival], rank_of(card))) - 1
            write_features(row, _LAST_MOVES + 3 * turn, (1.2 - value_of(card) / 10, 1.0 * of_its_rank))
        elif seat == rival and action == TAKE and turn >= 0:
            row[_LAST_MOVES + 3 * turn + 2] = 1


@kernel
def _encode_habits(seen: np.ndarray, row: np.ndarray) -> None:
    """How the next player has differed from a usual one in this match. Each is shrunk to 0 while little is known."""
    hands, gins, knocks = seen[habits.SHOWDOWNS], seen[habits.GINS], seen[habits.KNOCKS]
    caught, discards, weight = hands - gins - knocks, seen[habits.EARLY_DISCARDS], 3 / (hands + 2)
    at = write_features(row, _HABITS, (hands / (hands + 2), weight * (gins - hands / 5), weight * (knocks - hands / 4)))
    at = write_features(
        row,
        at,
        (
            weight * (seen[habits.LATE_KNOCKS] - hands / 5),
            (seen[habits.KNOCK_DEADWOOD] - 5 * knocks) / (knocks + 1) / 3,
            3 * (seen[habits.WAITS] - caught / 4) / (caught + 2),
            (seen[habits.DEADWOOD_CAUGHT] - 16 * caught) / (caught + 2) / 8,
            weight * (seen[habits.IDLE_TAKES] - hands / 5),
            (seen[habits.EARLY_DISCARD_VALUE] - 8.5 * discards) / (discards + 4),
            5 * (seen[habits.EARLY_ECHOES] - discards / 5) / (discards + 8),
        ),
    )
    end_block(at, _PROGRESS)


@kernel
def encode_situation(view: ViewStruct, moves: Any) -> None:
    row = moves.situation
    _encode_progress(view, moves)
    _encode_their_hand(view, moves)
    _encode_rules(view, row, encode_match_and_table(view, moves, row))
    _encode_opponents(view, moves)
    _encode_last_moves(view, row)
    draws_by_all = view.stock_size - max(view.rules.wall, 0) + (view.phase == DISCARDING)
    row[_STOCK] = draws_by_all % view.rules.players == 1 and draws_by_all < 12
    if not moves.match.is_lone:
        _encode_habits(view.habits[left_of(view, view.seat)], row)
