"""What the rules settle about going out, in the games with a table."""

from typing import Any

from rummy_agents._games.melding.deep_takes import taken_down_to
from rummy_agents._games.melding.feature_layout import LAYOUT, lay_out
from rummy_agents._td.endings import FORCED, add_outcome, is_settled
from rummy_agents._td.moves import CHANCE, expected
from rummy_env._games.melding.kernel.actions import LAY_DOWN, TAKE_DEEP
from rummy_env._games.melding.kernel.scoring import pay
from rummy_env._games.melding.kernel.state import ANSWERING, DISCARDING, DRAWING, NEVER, TAKE_TO_MELD, VIEW
from rummy_env._games.melding.kernel.turn import ending_of
from rummy_env._kernel.cards import NO_CARD, Card, card_of, each
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.compiler.structs import scratch
from rummy_env._kernel.concealed import unknown_in, unseen_cards
from rummy_env._kernel.layout import DRAW, NOBODY, PASS, STOCK, TABLED, TAKE, ViewStruct, top_of_pile
from rummy_env._kernel.multisets import Multiset, distinct, load, minus, plus, size_of, value_of
from rummy_env._kernel.play import copy_view

_STAYS_IN = -1


@kernel
def _laid_going_out(view: ViewStruct, hand: Multiset, owed: Card) -> int:
    """All that the seat would have put down once `lay-down` took it out with this hand, or _STAYS_IN."""
    layout = scratch(LAYOUT)
    lay_out(view, hand, layout, True, owed)
    if size_of(load(layout.loose)) > 1 or not layout.can_lay_down:
        return _STAYS_IN
    return layout.banked + value_of(view.rules, hand) - value_of(view.rules, load(layout.loose)) - layout.discount


@kernel
def _laid_whatever_comes(view: ViewStruct) -> tuple[int, int]:
    """The least and the most of `_laid_going_out` over the cards that the seat could draw."""
    least, most = 1 << 30, _STAYS_IN
    for card in each(distinct(unseen_cards(view))):
        laid = _laid_going_out(view, plus(load(view.hand), card), NO_CARD)
        least, most = min(least, laid), max(most, laid)
        if laid == _STAYS_IN:
            break
    return min(least, most), most


@kernel
def _laid_by(view: ViewStruct, action: int) -> tuple[int, int]:
    """The least and the most that the seat will have put down, if this action takes it out in this turn."""
    hand, owed, laid = load(view.hand), NO_CARD, _STAYS_IN
    if action == DRAW:
        return _laid_whatever_comes(view)
    if action == TAKE:
        owed = top_of_pile(view) if view.rules.take_discard == TAKE_TO_MELD else NO_CARD
        laid = _laid_going_out(view, plus(hand, top_of_pile(view)), owed)
    elif view.phase == DRAWING and action >= TAKE_DEEP:
        owed = card_of(action - TAKE_DEEP)
        laid = _laid_going_out(view, taken_down_to(view, owed)[0], owed)
    elif view.phase == DISCARDING and (action == LAY_DOWN or size_of(hand) == 1):
        laid = _laid_going_out(view, hand, owed) if action == LAY_DOWN else view.laid[view.seat]
    return laid, laid


@kernel
def _held_at_extreme(view: ViewStruct, seat: int, is_most: bool) -> int:
    """The least or the most that a seat's cards could count."""
    rules, unseen = view.rules, unseen_cards(view)
    held = value_of(rules, load(view.hand if seat == view.seat else view.known[seat]))
    for _ in range(unknown_in(view, seat)):
        chosen = NO_CARD
        for card in each(distinct(unseen)):
            if chosen == NO_CARD or (rules.values[card] > rules.values[chosen]) == is_most:
                chosen = card
        held, unseen = held + rules.values[chosen], minus(unseen, chosen)
    return held


@kernel
def _add_bounds(view: ViewStruct, moves: Any, move: int, laid: tuple[int, int], went_out: int) -> None:
    scene, seat = scratch(VIEW), view.seat
    copy_view(view, scene)
    if view.first_laid[seat] == NEVER and went_out == seat:
        scene.first_laid[seat] = view.turns
    for is_best in range(2):
        scene.laid[seat] = laid[is_best]
        for other in range(view.rules.players):
            scene.scores[other] = 0 if other == went_out else _held_at_extreme(view, other, is_best == 1)
        pay(scene, ending_of(scene, view.turns) if went_out == seat else STOCK, went_out)
        add_outcome(view, moves, move, scene, 0.0)


@kernel
def _is_all_melded(moves: Any, move: int) -> bool:
    """Whether the move's position has no loose card. That is its first feature."""
    return moves.features[moves.leads_to[move], 0] != 0


@linked_kernel
def weigh_endings(view: ViewStruct, moves: Any) -> None:
    """Bound each move that ends the hand.

    Unless tabled cards score, going out is forced: the others' hands only get cheaper, and they might go out first.
    """
    laid_now, may_meld = view.laid[view.seat], view.phase in (DRAWING, DISCARDING, ANSWERING)
    for move in range(moves.count if may_meld else 0):
        action = moves.actions[move]
        if action == PASS:
            _add_bounds(view, moves, move, (laid_now, laid_now), NOBODY)
        elif _is_all_melded(moves, move) or (action == DRAW and moves.features[moves.leads_to[move], 1]):
            laid = _laid_by(view, action)
            if laid[0] != _STAYS_IN:
                _add_bounds(view, moves, move, laid, view.seat)
                loses = view.rules.is_match and is_settled(moves, move, CHANCE) and expected(moves, move, CHANCE) == 0
                moves.priority[move] = FORCED if view.rules.scoring != TABLED and not loses else 0
