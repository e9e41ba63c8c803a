"""The moves that a value network chooses among in Gin and Knock Rummy."""

import math
from typing import Any

from rummy_agents._games.knocking.endings import is_safe_to_knock
from rummy_agents._games.knocking.features import beside, encode
from rummy_agents._games.knocking.greedy import has_big_gin, leave_it, may_take
from rummy_agents._games.knocking.knock_rules import wants_to_knock
from rummy_agents._games.knocking.situation import encode_situation
from rummy_agents._td.moves import DRAWING, ENDING, NO_MOVE, PLAYING_ON, add_move, best_move
from rummy_env._games.knocking.kernel.deadwood import best_discards, deadwood, unmelded, value, value_of, worth_at_least
from rummy_env._games.knocking.kernel.state import BIG_GIN, DISCARDING, knock
from rummy_env._games.knocking.measures import outs_of
from rummy_env._kernel.cards import NO_CARD, NO_CARDS, Cards, count, each, has, highest_ranked, including, only, without
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import DRAW, OFF, TAKE, ViewStruct, allows, discard, top_of_pile


@kernel
def typical_score(view: ViewStruct) -> float:
    return 25 * math.sqrt(view.rules.players - 1) * (1 + view.doubled)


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
def _worth_knocking(view: ViewStruct, moves: Any, hand: Cards, knockable: Cards) -> Cards:
    """A knocker keeps the least deadwood, unless giving up a melded card closes a meld to lay-offs."""
    if not knockable or (view.rules.is_gin and not moves.is_sound):
        return knockable
    return best_discards(hand, knockable)[0] | (knockable & ~unmelded(hand) if view.rules.is_gin else NO_CARDS)


@kernel
def _list_discards(view: ViewStruct, moves: Any, everything: bool) -> None:
    knocks = view.knockable if everything else _worth_knocking(view, moves, view.hand, view.knockable)
    weighed = _worth_weighing(view.hand, view.discardable) | (NO_CARDS if view.rules.is_gin else knocks)
    if moves.is_sound and view.knockable:
        weighed |= best_discards(view.hand, view.knockable)[0]
    for card in each(view.discardable if everything else weighed):
        encode(view, moves, without(view.hand, card), card, view.known[view.seat])
        add_move(moves, discard(card), PLAYING_ON, False)
        if has(knocks, card):
            add_move(moves, knock(card), ENDING, False)
    if has_big_gin(view):
        encode(view, moves, view.hand, NO_CARD, view.known[view.seat])
        add_move(moves, BIG_GIN, ENDING, False)


@kernel
def _is_promising(view: ViewStruct, is_sound: bool) -> bool:
    """Whether the discard melds, allows a knock, is low, or is company for more than one loose card, or the last."""
    top, loose = top_of_pile(view), unmelded(view.hand)
    left = value(loose)
    if is_sound and left > view.knock_limit >= left - value_of(highest_ranked(loose)) + value_of(top):
        return True
    low = 3 if view.rules.is_gin else 7  # in Knock Rummy, any card below the mean may be better than a draw
    if has(outs_of(view.hand), top) or (value_of(top) <= low and loose & worth_at_least(value_of(top) + 1) != 0):
        return True
    company = count(beside(only(top)) & loose)
    return company > 1 or (count(loose) <= 3 and company > 0) or count(loose) == 1


@kernel
def obvious_move(view: ViewStruct, is_sound: bool) -> int:
    if is_sound and view.knockable and view.rules.big_gin_bonus == OFF:
        lowest, left = best_discards(view.hand, view.knockable)
        return NO_MOVE if left else knock(highest_ranked(lowest))
    is_open = view.phase == DISCARDING or (may_take(view) and _is_promising(view, is_sound))
    return NO_MOVE if is_open else leave_it(view)


@kernel
def _list_pick_ups(view: ViewStruct, moves: Any, everything: bool) -> None:
    encode(view, moves, view.hand, NO_CARD, view.known[view.seat])
    add_move(moves, leave_it(view), DRAWING, False)
    if moves.is_sound and allows(view, DRAW) and is_safe_to_knock(view, moves):
        encode(view, moves, view.hand, top_of_pile(view), view.known[view.seat])  # the top card stands for any drawn
        add_move(moves, DRAW, ENDING, True)
    if may_take(view) and (everything or _is_promising(view, moves.is_sound)):
        top = top_of_pile(view)
        taken = including(view.hand, top)
        knocks, weighed = _worth_knocking(view, moves, taken, view.hand), _worth_weighing(taken, view.hand)
        if moves.is_sound and view.rules.big_gin_bonus != OFF and deadwood(taken) == 0:
            encode(view, moves, taken, NO_CARD, including(view.known[view.seat], top))
            add_move(moves, TAKE, ENDING, True)
        if moves.is_sound:
            lowest, least = best_discards(taken, view.hand)
            weighed |= lowest if least <= view.knock_limit else NO_CARDS
        for card in each(weighed):
            left = encode(view, moves, without(taken, card), card, including(view.known[view.seat], top))
            add_move(moves, TAKE, PLAYING_ON, True)
            if left <= view.knock_limit and has(knocks, card):
                add_move(moves, TAKE, ENDING, True)


@kernel
def list_moves(view: ViewStruct, moves: Any, everything: bool) -> None:
    encode_situation(view, moves)
    if view.phase == DISCARDING:
        _list_discards(view, moves, everything)
    else:
        _list_pick_ups(view, moves, everything)


@kernel
def list_variations(view: ViewStruct, moves: Any) -> None:
    pass


@kernel
def chosen_action(view: ViewStruct, params: Any, moves: Any, best: int) -> int:
    """A knock rule decides only whether to knock. Without `judges`, it also overrules the network's own knocks."""
    if not view.knockable or (params.judges and not params.early):
        return moves.actions[best]
    if has_big_gin(view):
        return BIG_GIN
    lowest, left = best_discards(view.hand, view.discardable)
    if wants_to_knock(view, params, highest_ranked(lowest), left):
        return knock(highest_ranked(lowest))
    return moves.actions[best if params.judges else best_move(moves, ENDING)]
