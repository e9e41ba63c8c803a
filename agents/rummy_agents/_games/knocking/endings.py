"""What a knock is worth in Gin and Knock Rummy: its showdown, over the hands that the others may hold.

Where those are few, each is tried. Otherwise the network, which learned from true showdowns, gives the mean, and the
rules keep that between the worst and the best.
"""

from typing import Any

import numpy as np

from rummy_agents._td.endings import FORCED, add_outcome, add_void, is_last_turn, value_alike
from rummy_agents._td.match_equity import is_race
from rummy_agents._td.moves import ENDING, NO_MOVE, PLAYING_ON, POINTS, UTILITY, expected
from rummy_env._games.knocking.kernel.deadwood import MAX_VALUE, WORST, deadwood, value
from rummy_env._games.knocking.kernel.hidden import unseen_cards
from rummy_env._games.knocking.kernel.layoff import defend, fourth_cards
from rummy_env._games.knocking.kernel.showdown import open_to_layoffs, pay
from rummy_env._games.knocking.kernel.state import STOCK_EMPTY, VIEW
from rummy_env._kernel.cards import NO_CARD, NO_CARDS, Cards, count, each, including, meldable, only, without
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import Struct, scratch, struct
from rummy_env._kernel.layout import MAX_PLAYERS, NOBODY, PASS, TAKE, ViewStruct, left_of, top_of_pile
from rummy_env._kernel.play import copy_view
from rummy_env._rules.limits import MAX_HELD_KNOCKING

_FEW = 2  # where a hand lacks so few of the unseen cards, or holds so few, every hand that it may be is tried

_TO_SPARE = 12  # points beyond the target, from which a knock is likely to win the match
# A count as a share of its mean, and the odds of each share: a gamma curve, somewhat wider than played hands have.
_SHARES = np.linspace(0.05, 1.7, 16) ** 2
_SHARE_ODDS = _SHARES**2 * np.exp(-3 * _SHARES) * np.gradient(_SHARES)

_SHOWDOWN = struct(
    knocker=np.int64,
    deadwood=np.int64,
    is_big_gin=np.int64,
    least=(np.int64, MAX_PLAYERS),  # each opponent's count
    most=(np.int64, MAX_PLAYERS),
    odds=(np.float64, MAX_VALUE * MAX_HELD_KNOCKING + 1),  # of each count, where a hand hides few cards
)


@kernel
def _kept(view: ViewStruct, moves: Any, move: int) -> Cards:
    """The cards that a move would knock with."""
    hand = including(view.hand, top_of_pile(view)) if moves.actions[move] == TAKE else view.hand
    thrown = moves.discards[moves.leads_to[move]]
    return hand if thrown == NO_CARD else without(hand, thrown)


@linked_kernel
def _open_melds(view: ViewStruct, hand: Cards) -> tuple[Cards, Cards]:
    """The sets and runs on which the others could lay off."""
    hands: Any = (hand,)
    return open_to_layoffs(view, hands, 0)


@linked_kernel
def _count_range(
    view: ViewStruct, moves: Any, seat: int, melds: tuple[Cards, Cards], odds: np.ndarray
) -> tuple[int, int]:
    """Bounds on a seat's count after lay-offs. At the least it has the known cards that no hidden ones could meld.

    If it hides few cards, `odds` gets the weight that the beliefs give to each count.
    """
    known, unseen, (sets, runs) = view.known[seat], unseen_cards(view), melds
    hidden = view.sizes[seat] - count(known)
    few = min(hidden, count(unseen) - hidden)
    if few > _FEW:
        hopeless = known & ~meldable(known | unseen | runs) & ~fourth_cards(sets)
        return value(hopeless), value(defend(known, sets, runs)[1]) + MAX_VALUE * hidden
    least, most, odds[:] = WORST, 0, 0.0
    for first in each(unseen if few else 1):
        for second in each(unseen & only(first) - 1 if few == _FEW else only(first)):
            chosen, weight = only(first) | only(second) if few else NO_CARDS, 1.0
            for card in each(chosen):
                weight *= moves.beliefs.holds[seat, card] / (1.01 - moves.beliefs.holds[seat, card])
            left = value(defend(known | (chosen if few == hidden else unseen & ~chosen), sets, runs)[1])
            least, most = min(least, left), max(most, left)
            odds[left] += weight
    return least, most


@linked_kernel
def is_safe_to_knock(view: ViewStruct, moves: Any) -> bool:
    """Whether the seat's hand, before it draws, is gin or is a knock that nobody could undercut."""
    left = deadwood(view.hand)
    if left > view.knock_limit:
        return False
    melds, showdown = _open_melds(view, view.hand), scratch(_SHOWDOWN)
    for seat in range(view.rules.players if left else 0):
        if seat != view.seat and _count_range(view, moves, seat, melds, showdown.odds[:])[0] <= left:
            return False
    return True


@kernel
def _show_down(view: ViewStruct, showdown: Struct, counts: np.ndarray, scene: ViewStruct) -> None:
    for seat in range(view.rules.players):
        scene.scores[seat], scene.wins[seat] = showdown.deadwood if seat == view.seat else counts[seat], 0.0
    pay(scene, showdown.knocker, showdown.is_big_gin != 0)


@kernel
def _weigh_likely_win(view: ViewStruct, moves: Any, move: int, showdown: Struct, scene: ViewStruct) -> None:
    """The network knows a knock's points better than how surely they reach the target. So the points set a floor."""
    points, guess, rival = expected(moves, move, POINTS), expected(moves, move, UTILITY), left_of(view, view.seat)
    if view.totals[view.seat] + points < view.rules.target + _TO_SPARE or moves.ending_of[move] == NO_MOVE:
        return
    mean, least, most = points / (1 + view.doubled) + showdown.deadwood, showdown.least[rival], showdown.most[rival]
    for at in range(len(_SHARES)):
        showdown.least[rival] = min(max(round(mean * _SHARES[at]), least), most)
        _show_down(view, showdown, showdown.least[:], scene)
        add_outcome(view, moves, move, scene, _SHARE_ODDS[at])
    if expected(moves, move, UTILITY) < guess:
        moves.endings[moves.ending_of[move]].weight = 0


@linked_kernel
def _weigh_knock(view: ViewStruct, moves: Any, move: int, hand: Cards, scene: ViewStruct) -> None:
    """Among several opponents, a knock that may be undercut has no simple worst case, and is left to the network."""
    showdown, melds, rival = scratch(_SHOWDOWN), _open_melds(view, hand), left_of(view, view.seat)
    showdown.knocker = NOBODY if moves.actions[move] == PASS else view.seat
    showdown.deadwood, showdown.is_big_gin = deadwood(hand), count(hand) > view.rules.hand_size
    for seat in range(view.rules.players):
        if seat != view.seat:
            showdown.least[seat], showdown.most[seat] = _count_range(view, moves, seat, melds, showdown.odds[:])
            if view.rules.players > 2 and showdown.least[seat] <= showdown.deadwood != 0:
                return
    for counts in (showdown.least[:], showdown.most[:]):
        _show_down(view, showdown, counts, scene)
        add_outcome(view, moves, move, scene, 0.0)
    if view.rules.players == 2 and view.sizes[rival] - count(view.known[rival]) <= _FEW:
        for left in range(len(showdown.odds)):
            if not showdown.odds[left]:
                continue
            showdown.least[rival] = left
            _show_down(view, showdown, showdown.least[:], scene)
            add_outcome(view, moves, move, scene, showdown.odds[left])
    elif view.rules.players == 2 and is_race(view) and showdown.deadwood:
        _weigh_likely_win(view, moves, move, showdown, scene)


@kernel
def _best_alike(view: ViewStruct, moves: Any, hand: Cards) -> tuple[int, int]:
    """The row and deadwood of the first lowest knock that opens the same melds. It must find the same counts."""
    row, least, melds = 0, WORST, _open_melds(view, hand)
    for move in range(moves.count):
        if moves.heads[move] == ENDING:
            other = _kept(view, moves, move)
            if count(other) == count(hand) and deadwood(other) < least and _open_melds(view, other) == melds:
                row, least = moves.leads_to[move], deadwood(other)
    return row, least


@linked_kernel
def weigh_endings(view: ViewStruct, moves: Any) -> None:
    """Gin is always made, unless there is a bigger one to hope for. Knocks that must score alike are valued alike."""
    scene, rules, is_first = scratch(VIEW), view.rules, True
    is_void = is_last_turn(view) or view.stock_size <= rules.wall
    for move in range(moves.count):
        voids = is_void and moves.heads[move] == PLAYING_ON
        is_last_pass = moves.actions[move] == PASS and view.phase == STOCK_EMPTY and rules.players == 2
        if is_first and (voids or is_last_pass or moves.heads[move] == ENDING):
            copy_view(view, scene)
            is_first = False
        if voids:
            add_void(view, moves, move, scene)
        elif is_last_pass:
            _weigh_knock(view, moves, move, view.hand, scene)
        elif moves.heads[move] == ENDING:
            hand = _kept(view, moves, move)
            (row, least), left = _best_alike(view, moves, hand), deadwood(hand)
            is_biggest = (count(hand) > rules.hand_size) == (rules.big_gin_bonus > rules.gin_bonus)
            moves.priority[move] = FORCED if left == 0 and is_biggest else 0
            if left == least:
                value_alike(moves, move, row)
            _weigh_knock(view, moves, move, hand, scene)
