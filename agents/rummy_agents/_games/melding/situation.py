"""The situation in the games with a table: the features that are the same for all of a decision's moves.

None may depend on whether the seat has laid down, since the same situation is used to value doing so.
"""

from typing import Any

import numpy as np

from rummy_agents._games.melding.feature_names import SITUATION_BLOCKS
from rummy_agents._td.features.match import encode_match_and_table, encode_opponent
from rummy_agents._td.features.table import block_starts, end_block, length_of, sum_over, write_features
from rummy_env._games.melding.kernel.actions import TOOK_DEEP
from rummy_env._games.melding.kernel.melds import HIGH_ACE, LONGEST_RUN, LOW_ACE, SHORTEST_MELD
from rummy_env._games.melding.kernel.requirements import (
    LAY_OFF_ANY,
    SWAP_NEVER,
    SWAP_REPLAY,
    cards_in,
    has_opened,
    tallied,
)
from rummy_env._games.melding.kernel.state import (
    ANSWERING,
    MAY_I_ASKED,
    NEVER,
    TAKE_ANY_DEPTH,
    TAKE_NEVER,
    TAKE_TO_MELD,
)
from rummy_env._games.melding.kernel.table import layoffs
from rummy_env._games.melding.measures import company, paired
from rummy_env._kernel.cards import JOKER, NO_CARDS, PACK, count, each, has, including
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._kernel.concealed import unseen_cards
from rummy_env._kernel.layout import (
    DISCARD,
    FAMILY_ACTIONS,
    PENALTY,
    TABLED,
    TAKE,
    ViewStruct,
    left_of,
    read_event,
    top_of_pile,
)
from rummy_env._kernel.multisets import distinct, load, size_of, value_of, within

_CONTRACT, _OPPONENTS, _TABLE, _PROGRESS, _OPTIONS, _SIGNS = block_starts(
    SITUATION_BLOCKS, "contract opponents table progress options signs"
)
_END = length_of(SITUATION_BLOCKS)
_RECENT = 3  # of an opponent's turns


@kernel
def is_grown(moves: Any) -> bool:
    """Whether the network reads the features that came after version 2's. They take most of the time."""
    return moves.situation_inputs > _OPTIONS


@kernel
def _encode_progress(view: ViewStruct, moves: Any) -> None:
    rules, beliefs, row = view.rules, moves.beliefs, moves.situation
    rival, others, unseen = left_of(view, view.seat), rules.players - 1, unseen_cards(view)
    fewest, opened, laying, laid, held, calls = 99, 0.0, 0.0, 0.0, 0.0, 0.0
    for seat in range(rules.players):
        if seat != view.seat:
            fewest = min(fewest, view.sizes[seat])
            opened += has_opened(view.requirements[seat]) / others
            laying += (view.first_laid[seat] != NEVER) / others
            laid += view.laid[seat] / others
            calls += view.calls[seat] / others
            held += value_of(rules, load(view.known[seat])) / others
            for card in each(distinct(unseen)):
                held += beliefs.holds[seat, card] * beliefs.copies[card] * rules.values[card] / others
    turn, draws = view.turns / rules.players, view.stock_size / rules.players
    if view.reshuffles < rules.reshuffles:
        draws += view.pile_size / rules.players
    shown, wilds = load(view.known[rival]), sum_over(moves.chances, rules.wild_cards)
    at = write_features(
        row, _PROGRESS, (min(turn / 12, 3.0), min(turn / 6, 1.0), min(draws / 20, 1.0), 1 / (1 + draws), 15 * wilds)
    )
    at = write_features(
        row, at, (fewest / 10, 1 / max(fewest, 1), 1.0 * (fewest == 2), 1.0 * (fewest == 3), opened, laying)
    )
    at = write_features(
        row, at, (laid / 80, held / 80, calls / 2, view.sizes[rival] / 10, 1 / max(view.sizes[rival], 1))
    )
    at = write_features(
        row, at, (size_of(shown) / 3, count(view.took[rival]) / 3, 1.0 * has_opened(view.requirements[rival]))
    )
    at = write_features(row, at, (beliefs.last / 12, beliefs.before_last / 12, 1.0 * (view.phase == ANSWERING)))
    turns_away = (view.seat - view.discarder - 1) % rules.players if view.phase == MAY_I_ASKED else 0
    end_block(write_features(row, at, (turns_away / others, 1.0 * (view.reshuffles > 0))), _OPTIONS)


@kernel
def _encode_rules(view: ViewStruct, row: np.ndarray, at: int) -> None:
    rules, opening = view.rules, view.rules.requirements[view.contract].points
    has_wilds, wild_deuces = rules.pack_size % 52 > 0, count(rules.wild_cards) > 1
    at = write_features(
        row, at, (1.0 * rules.by_contract, min(opening, 100) / 50, 1.0 * (opening > 0), 1.0 * has_wilds)
    )
    at = write_features(row, at, (1.0 * wild_deuces, min(rules.values[JOKER], 75) / 50))
    at = write_features(row, at, (1.0 * (rules.take_discard == TAKE_NEVER), 1.0 * (rules.take_discard == TAKE_TO_MELD)))
    at = write_features(row, at, (1.0 * (rules.lowest_place > LOW_ACE), 1.0 * (rules.highest_place < HIGH_ACE)))
    reshuffles_left = min(rules.reshuffles - view.reshuffles, 2)
    at = write_features(row, at, (min(rules.one_turn_bonus, 100) / 25, reshuffles_left / 2, rules.may_i_limit / 3))
    end_block(at, _CONTRACT)


@kernel
def _melds_in(tally: int) -> tuple[int, int]:
    """How many melds a contract asks for of one kind, and the length of the longest."""
    melds = longest = 0
    for length in range(SHORTEST_MELD, LONGEST_RUN + 1):
        if tallied(tally, length):
            melds, longest = melds + tallied(tally, length), length
    return melds, longest


@kernel
def _encode_contract(contract: Struct, row: np.ndarray) -> None:
    (sets, longest_set), (runs, longest_run) = _melds_in(contract.sets), _melds_in(contract.runs)
    at = write_features(row, _CONTRACT, (sets / 2, runs / 2, cards_in(contract.sets) / 6, cards_in(contract.runs) / 8))
    wilds = min(contract.wilds, contract.wilds_in_each * (sets + runs), 6)
    at = write_features(row, at, (longest_set / 3, longest_run / 6, wilds / 3, min(contract.wilds_in_each, 4) / 2))
    end_block(at, _OPPONENTS)


@kernel
def _encode_opponents(view: ViewStruct, row: np.ndarray) -> None:
    for seat in range(view.rules.players):
        if seat != view.seat:
            size, laying = view.sizes[seat], view.first_laid[seat] != NEVER
            opened, known = has_opened(view.requirements[seat]), size_of(load(view.known[seat]))
            numbers = (
                size / 10,
                2 / max(size, 1),
                1.0 * opened,
                1.0 * laying,
                view.laid[seat] / 80,
                known / 3,
                view.calls[seat] / 2,
            )
            encode_opponent(view, seat, row, _OPPONENTS, numbers)


@kernel
def _encode_options(view: ViewStruct, row: np.ndarray) -> None:
    """The options in which the games differ from Kalooki."""
    rules, whole = view.rules, view.rules.requirements[view.contract]
    must_open, wilds = not has_opened(whole), rules.jokers + 4 * rules.packs * rules.wild_deuces
    at = write_features(row, _OPTIONS, (1.0 * (rules.scoring == TABLED), 1.0 * (rules.scoring == PENALTY)))
    at = write_features(row, at, (1.0 * rules.one_turn_doubles, 1.0 - rules.last_discard))
    at = write_features(row, at, (1.0 * (rules.take_discard == TAKE_ANY_DEPTH), 1.0 * (rules.packs == 1)))
    at = write_features(row, at, (1.0 * (rules.packs == 3), 15 * wilds / rules.pack_size, 1.0 * rules.repeat_suits))
    at = write_features(row, at, (1.0 * (rules.min_run - SHORTEST_MELD),))
    at = write_features(row, at, (1.0 * (must_open and rules.lay_off == LAY_OFF_ANY), 1.0 * whole.waiting))
    at = write_features(row, at, (1.0 * (rules.swaps == SWAP_REPLAY), 1.0 * (wilds > 0 and rules.swaps == SWAP_NEVER)))
    at = write_features(row, at, (1.0 * rules.table_call, 1.0 * whole.whole_hand, (min(rules.ace_value, 25) - 11) / 10))
    end_block(write_features(row, at, (1.0 * (rules.values[7] == rules.values[8]), 1.0 * rules.empty_stock)), _SIGNS)


@kernel
def _recent_play(view: ViewStruct, seat: int) -> tuple[float, float, float]:
    """Over a seat's last turns: the mean value thrown, its takes, and the throws that were partners of one another."""
    value, takes, thrown, throws, related = 8.0, 0.0, NO_CARDS, 0, 0.0
    for at in range(view.log_size - 1, -1, -1):
        mover, action, card, _ = read_event(view.log[at])
        if mover == seat and DISCARD <= action < FAMILY_ACTIONS:
            if throws == _RECENT:
                break
            related += has(company(view.rules, thrown & PACK), card)
            value, thrown, throws = value + min(view.rules.values[card], 11), including(thrown, card), throws + 1
        takes += mover == seat and action in (TAKE, TOOK_DEEP)
    return value / (throws + 1), takes, related


@kernel
def _encode_signs(view: ViewStruct, row: np.ndarray) -> None:
    """The signs that an opponent is near to going out, which a concealed hand's size does not give."""
    rules, rival, others = view.rules, left_of(view, view.seat), view.rules.players - 1
    least, takes, related, known, melded, concealed, laid, largest, exposed = 11.0, 0.0, 0.0, 0, 0, 0, 0, 0, 0
    for seat in range(rules.players):
        if seat != view.seat:
            recent, shown = _recent_play(view, seat), load(view.known[seat])
            least, takes, related = min(least, recent[0]), takes + recent[1], related + recent[2]
            known, melded = max(known, size_of(shown)), max(melded, count(paired(rules, shown.once)))
            concealed += view.first_laid[seat] == NEVER
            laid, largest = max(laid, view.laid[seat]), max(largest, view.sizes[seat])
            exposed += value_of(rules, shown)
    theirs = _recent_play(view, rival)
    at = write_features(
        row, _SIGNS, (2 - theirs[0] / 4, 2 - least / 4, theirs[1] / 2, takes / 3, theirs[2], related / 3)
    )
    at = write_features(row, at, (known / 4, melded / 3, concealed / 3, laid / 100 * (rules.scoring == TABLED)))
    end_block(write_features(row, at, (largest / 15, exposed / others / 50, min(view.table.meld_count / 4, 3.0))), _END)


@kernel
def encode_situation(view: ViewStruct, moves: Any) -> None:
    rules, row = view.rules, moves.situation
    _encode_progress(view, moves)
    _encode_rules(view, row, encode_match_and_table(view, moves, row))
    if rules.by_contract:
        _encode_contract(rules.requirements[view.contract], row)
    _encode_opponents(view, row)
    if is_grown(moves):
        _encode_options(view, row)
        _encode_signs(view, row)
    if view.phase == MAY_I_ASKED or view.phase == ANSWERING:
        top = top_of_pile(view)
        write_features(row, _TABLE, (rules.values[top] / 10, 1.0 * has(layoffs(rules, view.table), top)))
    unseen_wilds = size_of(within(unseen_cards(view), rules.wild_cards))
    known_wilds = size_of(within(load(view.known[left_of(view, view.seat)]), rules.wild_cards))
    end_block(write_features(row, _TABLE + 2, (unseen_wilds / 4, known_wilds / 1, view.stock_size / 60)), _PROGRESS)
