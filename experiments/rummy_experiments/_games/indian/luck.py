"""What `trace` declares, for Indian Rummy."""

import numpy as np

from rummy_agents._td.features.table import write_features
from rummy_env._games.indian.kernel.count import hand_value, least_count
from rummy_env._games.indian.kernel.distance import SURVEY, survey
from rummy_env._games.indian.kernel.melds import has_pure_run, value, wilds_in
from rummy_env._games.indian.kernel.turn import may_take, next_in_play
from rummy_env._games.indian.measures import live, run_makers
from rummy_env._kernel.cards import NO_CARD, NO_CARDS, PACK, Card, Cards, each, has, only
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import scratch
from rummy_env._kernel.layout import ViewStruct, top_of_pile
from rummy_env._kernel.multisets import Multiset, load, plus, size_of
from rummy_experiments._luck.events import flag, mover_draws, redo_step, seat_block

redo, drawer = redo_step, mover_draws

# The notes: the outs and the distance from a valid hand, of the drawer and then of the next player.
_OUTS, _DISTANCE, _THEIR_OUTS, _THEIR_DISTANCE = range(4)
_NEAR = 3  # from this distance down, it pays to ask the solver what a draw would leave to wait for


@kernel
def _describe_hand(
    view: ViewStruct, hand: Multiset, distance: int, outs: Cards, stock: Multiset, row: np.ndarray, at: int
) -> int:
    """Write 15 features of a hand, and return the next free place."""
    points, pure, chance = least_count(view.wild_cards, hand), has_pure_run(hand), 5 / max(size_of(stock), 1)
    at = write_features(row, at, (distance / 3, flag(distance == 0), flag(distance <= 1), flag(distance <= 2)))
    at = write_features(
        row, at, (flag(distance <= 3), flag(distance <= 4), flag(distance + (not pure) >= 7), flag(pure))
    )
    at = write_features(
        row, at, (min(points, view.rules.max_count) / 40, min(points, 30) / 20, wilds_in(view.wild_cards, hand) / 2)
    )
    makers, wanted = chance * live(stock, run_makers(hand.once)), chance * live(stock, outs)
    return write_features(
        row, at, (hand_value(view.wild_cards, hand) / 80, makers * (not pure), wanted, wanted * (distance == 1))
    )


@kernel
def describe_situation(
    view: ViewStruct, hands: np.ndarray, stock: Multiset, seat: int, notes: np.ndarray, row: np.ndarray
) -> tuple[Cards, Cards]:
    rules, found, top = view.rules, scratch(SURVEY), top_of_pile(view) if may_take(view) else NO_CARD
    at = write_features(row, 2, (min(view.turns / rules.players / 8, 3), flag(view.turns < rules.players)))
    write_features(
        row,
        at,
        (rules.first_drop / 20, rules.max_count / 80, 10 * wilds_in(view.wild_cards, stock) / max(view.stock_size, 1)),
    )
    for offset in range(rules.players):
        other = (seat + offset) % rules.players
        if view.dropped[other]:
            continue
        hand = load(hands[other])
        distance = survey(view.wild_cards, hand, rules.hand_size, found)
        at = _describe_hand(view, hand, distance, found.outs, stock, row, seat_block(offset))
        offered = only(top) if top != NO_CARD and other == view.mover else NO_CARDS
        at = write_features(row, at, (1.0, 1.0 * view.has_drawn[other], flag(found.outs & offered != 0)))
        write_features(row, at, (flag(run_makers(hand.once) & offered != 0 and not has_pure_run(hand)),))
        if other == seat:
            notes[_OUTS], notes[_DISTANCE] = found.outs, distance
        elif other == next_in_play(view, seat):
            notes[_THEIR_OUTS], notes[_THEIR_DISTANCE] = found.outs, distance
    idle = PACK & ~(notes[_OUTS] | view.wild_cards | run_makers(load(hands[seat]).once))
    return idle & ~notes[_THEIR_OUTS], idle & notes[_THEIR_OUTS]


@kernel
def describe_outcome(
    view: ViewStruct, hands: np.ndarray, stock: Multiset, seat: int, card: Card, notes: np.ndarray, row: np.ndarray
) -> None:
    held, is_out, is_wild = load(hands[seat]), has(notes[_OUTS], card), has(view.wild_cards, card)
    helps = is_out or is_wild or has(run_makers(held.once), card)
    hand, distance, outs = plus(held, card) if helps else held, notes[_DISTANCE] - is_out, notes[_OUTS]
    if is_out and distance < _NEAR:
        found, most = scratch(SURVEY), -1
        survey(view.wild_cards, hand, view.rules.hand_size, found)
        for spare in each(found.spare):
            if live(stock, found.outs_without[spare]) > most:
                outs, most = found.outs_without[spare], live(stock, found.outs_without[spare])
    at = _describe_hand(view, hand, distance, outs, stock, row, 0)
    feeds = not helps and has(notes[_THEIR_OUTS], card)
    at = write_features(
        row, at, (flag(helps), flag(is_out), flag(is_wild), flag(has_pure_run(hand) and not has_pure_run(held)))
    )
    write_features(
        row, at, (flag(feeds), flag(feeds and notes[_THEIR_DISTANCE] == 1), helps * value(only(card) & PACK) / 10)
    )
