"""The moves that a value network chooses among in Indian Rummy."""

import math
from typing import Any

from rummy_agents._games.indian.features import encode, encode_situation, run_mates, run_outs
from rummy_agents._td.moves import DRAWING, ENDING, NO_MOVE, PLAYING_ON, add_certain_move, add_move
from rummy_env._games.indian.kernel.count import LAYOUT, arrange, least_count
from rummy_env._games.indian.kernel.distance import SURVEY, is_within, survey
from rummy_env._games.indian.kernel.melds import has_pure_run
from rummy_env._games.indian.kernel.scoring import drop_cost
from rummy_env._games.indian.kernel.state import DISCARDING, DROP, declare
from rummy_env._games.indian.kernel.turn import may_take
from rummy_env._games.indian.measures import dearest
from rummy_env._kernel.cards import NO_CARD, NO_CARDS, Card, Cards, each, has, lowest, only, without
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import scratch
from rummy_env._kernel.layout import DRAW, TAKE, ViewStruct, allows, discard, top_of_pile
from rummy_env._kernel.multisets import Multiset, distinct, load, minus, plus


@kernel
def typical_score(view: ViewStruct) -> float:
    return 25 * math.sqrt(view.rules.players - 1)


@kernel
def _encode_surveyed(view: ViewStruct, moves: Any, hand: Multiset, thrown: Card) -> Cards:
    """Encode a hand of the usual size, and return its outs."""
    found = scratch(SURVEY)
    to_replace = survey(view.wild_cards, hand, view.rules.hand_size, found)
    encode(view, moves, hand, thrown, to_replace, found.outs)
    return found.outs


@kernel
def _list_discards(view: ViewStruct, moves: Any, hand: Multiset, allowed: Cards, everything: bool) -> None:
    """The discards that keep the distance, and that of the dearest loose card. Before the pick-up, each is a take."""
    found, layout, taking = scratch(SURVEY), scratch(LAYOUT), view.phase != DISCARDING
    to_replace = survey(view.wild_cards, hand, view.rules.hand_size, found)
    arrange(view.wild_cards, hand, layout)
    worth_throwing = (found.spare | (only(dearest(layout.loose)) if layout.loose else NO_CARDS)) & allowed
    for card in each(allowed if everything or not worth_throwing else worth_throwing):
        if has(found.spare, card):
            encode(view, moves, minus(hand, card), card, to_replace, found.outs_without[card])
        else:
            _encode_surveyed(view, moves, minus(hand, card), card)
        if taking:
            declares = not to_replace and (has(found.spare, card) or not moves.is_sound)
            add_move(moves, TAKE, ENDING if declares else PLAYING_ON, True)
        else:
            add_move(moves, discard(card), PLAYING_ON, False)
            if has(view.declarable, card):
                add_move(moves, declare(card), ENDING, False)


@kernel
def _is_promising(view: ViewStruct, hand: Multiset, outs: Cards) -> bool:
    """Whether the top discard is an out, lowers the count, or comes near to a first pure run."""
    top, near = top_of_pile(view), run_outs(hand.once) if has_pure_run(hand) else run_mates(hand.once)
    if has(outs | near | view.wild_cards, top):
        return True
    return least_count(view.wild_cards, plus(hand, top)) <= least_count(view.wild_cards, hand)


@kernel
def list_moves(view: ViewStruct, moves: Any, everything: bool) -> None:
    hand = load(view.hand)
    encode_situation(view, moves)
    if view.phase == DISCARDING and view.declarable and not everything:
        card = lowest(view.declarable)
        _encode_surveyed(view, moves, minus(hand, card), card)
        add_move(moves, declare(card), ENDING, False)
    elif view.phase == DISCARDING:
        _list_discards(view, moves, hand, view.discardable, everything)
    else:
        outs, top = _encode_surveyed(view, moves, hand, NO_CARD), top_of_pile(view)
        add_move(moves, DRAW, DRAWING, False)
        if allows(view, DROP):
            add_certain_move(moves, DROP, -drop_cost(view, view.seat))
        if moves.is_sound and is_within(view.wild_cards, hand, view.rules.hand_size, 0):
            add_move(moves, DRAW, ENDING, True)  # it declares with whatever it draws
        if may_take(view) and (everything or _is_promising(view, hand, outs)):
            _list_discards(view, moves, plus(hand, top), without(distinct(hand), top), False)


@kernel
def list_variations(view: ViewStruct, moves: Any) -> None:
    pass


@kernel
def obvious_move(view: ViewStruct, is_sound: bool) -> int:
    return declare(lowest(view.declarable)) if view.declarable else NO_MOVE


@kernel
def chosen_action(view: ViewStruct, params: Any, moves: Any, best: int) -> int:
    return moves.actions[best]
