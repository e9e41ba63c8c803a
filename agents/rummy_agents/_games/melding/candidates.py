"""The moves that a value network chooses among in the games with a table.

The solver is slow, so it is asked only once what the hand could lay down. That answer, the *layout*, then serves for
the discard of each card that it leaves loose, whether the player lays down first or keeps the melds in hand.
"""

import math
from typing import Any

from rummy_agents._games.melding.deep_takes import deep_takes, taken_down_to
from rummy_agents._games.melding.feature_layout import LAYOUT, lay_out, look_ahead
from rummy_agents._games.melding.features import encode
from rummy_agents._games.melding.greedy import leave_it
from rummy_agents._games.melding.planner_contracts import best_call
from rummy_agents._games.melding.situation import encode_situation, is_grown
from rummy_agents._games.melding.ways import FAR, WHOLE
from rummy_agents._td.match_equity import is_race
from rummy_agents._td.moves import DRAWING, NO_MOVE, PLAYING_ON, WAITING, add_move, best_move
from rummy_env._games.melding.contracts import cards_short
from rummy_env._games.melding.kernel.actions import LAY_DOWN, MAY_I, NO_STEP, take_deep
from rummy_env._games.melding.kernel.partial import lay_down_keeping, without_kept
from rummy_env._games.melding.kernel.requirements import has_opened
from rummy_env._games.melding.kernel.state import DISCARDING, KENTUCKY_ASKED, MAY_I_ASKED, TAKE_ANY_DEPTH, TAKE_TO_MELD
from rummy_env._games.melding.measures import dearest, paired
from rummy_env._kernel.cards import JOKER, NO_CARD, NO_CARDS, PACK, Card, Cards, count, each, has, only, without
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct, copy, scratch
from rummy_env._kernel.layout import PASS, PAY_WINNER, TABLED, TAKE, ViewStruct, allows, discard, top_of_pile
from rummy_env._kernel.multisets import Multiset, distinct, load, minus, plus, size_of
from rummy_env._rules.limits import MAX_HELD_MELDING

_WORTH_A_LOOK = 0.02  # the share of a hand's chances of its contract that must lack a discard
_RELIED_ON = 0.6  # a card is not thrown if this share of them rests on it, and another will do
_TRIED_AFTER_DEEP_TAKES = 32  # discards in all. The one to make is chosen afresh, once the cards are in hand.
_TRIED_AFTER_EACH = 4
_WORTH_BREAKING = 0.8  # a melded card is tried if its discard leaves this share of the weight that a loose one would


@kernel
def typical_score(view: ViewStruct) -> float:
    rules = view.rules
    if rules.scoring == TABLED:
        return 70.0
    undoubled = 45 * math.sqrt(rules.players - 1) if rules.scoring == PAY_WINNER else 30.0
    return undoubled * (1.5 if rules.one_turn_doubles else 1.0)


@kernel
def _look_ahead(view: ViewStruct, moves: Any, layout: Struct, laying: bool) -> None:
    if is_grown(moves):
        look_ahead(view, layout, laying)


@kernel
def _worth_breaking(layout: Struct, melded: Cards, loose: Cards) -> Cards:
    """The melded cards whose discard would leave the hand about as near to going out as that of any loose card."""
    ways, found, most = layout.ways, NO_CARDS, 0.0
    for card in each(loose):
        if ways.without[card].distance == ways.least:
            most = max(most, ways.without[card].weight)
    for card in each(melded if ways.least < FAR else NO_CARDS):
        if ways.without[card].distance == ways.least and ways.without[card].weight > _WORTH_BREAKING * most:
            found |= only(card)
    return found


@kernel
def _worth_throwing(view: ViewStruct, layout: Struct, allowed: Cards) -> Cards:
    loose = distinct(load(layout.loose)) & allowed
    loose = loose & ~view.rules.wild_cards or loose
    spare = loose
    if layout.weighed:
        for card in each(loose & ~layout.loose.twice):
            if layout.prospects.relies_on[card] > _RELIED_ON:
                spare = without(spare, card)
    return spare or loose


@kernel
def _likeliest(view: ViewStruct, layout: Struct, throws: Cards, most: int) -> Cards:
    """So many of these discards: the dearest, taking first those that have no partner."""
    lone, chosen = ~paired(view.rules, layout.loose.once) | layout.loose.twice, NO_CARDS
    for _ in range(most if count(throws) > most else 0):
        chosen |= only(dearest(view.rules, throws & ~chosen & lone or throws & ~chosen))
    return chosen or throws


@kernel
def _list_laying_down(view: ViewStruct, moves: Any, layout: Struct, action: int, taken: Card, most: int) -> None:
    """Laying down, with each discard that could follow, up to so many."""
    left = distinct(load(layout.loose))
    allowed = left if taken == NO_CARD or view.rules.rediscard else without(left, taken) or left
    _look_ahead(view, moves, layout, True)
    if not left:
        encode(view, moves, layout, NO_CARD, True, False)
        add_move(moves, action, PLAYING_ON, False)
    for card in each(_likeliest(view, layout, _worth_throwing(view, layout, allowed), most)):
        encode(view, moves, layout, card, True, False)
        add_move(moves, action, PLAYING_ON, count(allowed) > 1)


@kernel
def _might_lose_match(view: ViewStruct) -> bool:
    """Whether ending the hand could bring another seat to the target, by the cards that it has tabled."""
    rules, most = view.rules, -math.inf
    for seat in range(rules.players):
        most = most if seat == view.seat else max(most, view.totals[seat] + view.laid[seat])
    return is_race(view) and rules.scoring == TABLED and not rules.by_contract and most >= rules.target


@kernel
def _list_turns(view: ViewStruct, moves: Any, hand: Multiset, taken: Card, allowed: Cards, everything: bool) -> None:
    """The ways to finish the turn with this hand. Before the pick-up, each of them is a reason to take the card."""
    layout, taking = scratch(LAYOUT), view.phase != DISCARDING
    is_owed = taking and moves.is_sound and view.rules.take_discard == TAKE_TO_MELD
    lay_out(view, hand, layout, True, taken if is_owed else NO_CARD)
    if layout.can_lay_down and (taking or allows(view, LAY_DOWN)):
        _list_laying_down(view, moves, layout, TAKE if taking else LAY_DOWN, taken, MAX_HELD_MELDING)
        goes_out = size_of(load(layout.loose)) <= 1
        everything |= goes_out and moves.is_sound and not taking and _might_lose_match(view)
        if not everything and (view.rules.by_contract or goes_out):
            return
    throws = distinct(load(layout.loose)) & allowed if everything else _worth_throwing(view, layout, allowed)
    _look_ahead(view, moves, layout, False)
    others = NO_CARDS
    if everything or not (moves.count or throws) or not (throws or layout.can_lay_down):
        others = allowed & ~throws
    elif is_grown(moves) and not layout.weighed:
        others = _worth_breaking(layout, allowed & hand.once & ~throws, throws)
    for card in each(throws):
        encode(view, moves, layout, card, False, False)
        add_move(moves, TAKE if taking else discard(card), PLAYING_ON, taking)
    for card in each(others):
        lay_out(view, minus(hand, card), layout, False, NO_CARD)
        encode(view, moves, layout, card, False, False)
        add_move(moves, TAKE if taking else discard(card), PLAYING_ON, taking)


@kernel
def _list_deep_takes(view: ViewStruct, moves: Any) -> None:
    layout, cards = scratch(LAYOUT), deep_takes(view)
    most = min(max(_TRIED_AFTER_DEEP_TAKES // max(count(cards), 1), 1), _TRIED_AFTER_EACH)
    for card in each(cards):
        lay_out(view, taken_down_to(view, card)[0], layout, True, card)
        _list_laying_down(view, moves, layout, take_deep(card), card, most)


@kernel
def _trust_the_pile(view: ViewStruct, moves: Any) -> None:
    """Beliefs judge only the hand and the top discard. Take it that the next player wants no deeper card."""
    for card in each(~distinct(load(view.hand)) & (PACK | only(JOKER))):
        if card != top_of_pile(view):
            moves.beliefs.wants[card] = moves.beliefs.extends[card] = 0


@kernel
def _is_promising(view: ViewStruct, moves: Any, layout: Struct, card: Card) -> bool:
    """Whether a discard could be of any use to the hand as it is laid out."""
    if has(layout.fitting | view.rules.wild_cards, card):
        return True
    if is_grown(moves) and layout.ways.least < FAR and has(layout.ways.without[WHOLE].outs, card):
        return True
    return layout.prospects.wants[card] > _WORTH_A_LOOK if layout.weighed else has(layout.company, card)


@kernel
def _list_answers(view: ViewStruct, moves: Any, everything: bool) -> None:
    """What to do about the card on top of the pile."""
    layout, hand, top = scratch(LAYOUT), load(view.hand), top_of_pile(view)
    lay_out(view, hand, layout, False, NO_CARD)
    _look_ahead(view, moves, layout, False)
    encode(view, moves, layout, NO_CARD, False, False)
    if view.phase == MAY_I_ASKED:
        add_move(moves, PASS, WAITING, False)
        must_buy = not has_opened(view.requirements[view.seat]) and cards_short(view) > 0
        if everything or must_buy or _is_promising(view, moves, layout, top):
            lay_out(view, plus(hand, top), layout, False, NO_CARD)
            _look_ahead(view, moves, layout, False)
            encode(view, moves, layout, NO_CARD, False, True)
            add_move(moves, MAY_I, WAITING, False)
    else:
        add_move(moves, leave_it(view), DRAWING, False)
        if allows(view, TAKE) and (everything or _is_promising(view, moves, layout, top)):
            allowed = 0 if view.rules.take_discard == TAKE_TO_MELD else without(distinct(hand), top)
            _list_turns(view, moves, plus(hand, top), top, allowed, False)
        _list_deep_takes(view, moves)


@kernel
def _list_as_alike(view: ViewStruct, moves: Any, first: int, everything: bool) -> None:
    """For moments with nothing to weigh: a table call is answered by rule, and a begun meld is finished."""
    layout = scratch(LAYOUT)
    lay_out(view, load(view.hand), layout, False, NO_CARD)
    _look_ahead(view, moves, layout, False)
    if view.phase == KENTUCKY_ASKED:
        if everything and first != PASS:
            encode(view, moves, layout, NO_CARD, False, False)
            add_move(moves, PASS, WAITING, False)
        layout.banked += view.rules.values[top_of_pile(view)]
    encode(view, moves, layout, NO_CARD, False, False)
    add_move(moves, first, WAITING, False)
    for action in view.legal[1 : view.legal_count if everything and view.phase == KENTUCKY_ASKED else 0]:
        add_move(moves, action, WAITING, False)


@kernel
def obvious_move(view: ViewStruct, is_sound: bool) -> int:
    return best_call(view) if view.phase == KENTUCKY_ASKED else NO_MOVE


@kernel
def list_moves(view: ViewStruct, moves: Any, everything: bool) -> None:
    encode_situation(view, moves)
    if view.rules.take_discard == TAKE_ANY_DEPTH:
        _trust_the_pile(view, moves)
    if view.phase == KENTUCKY_ASKED:
        _list_as_alike(view, moves, best_call(view), everything)
    elif view.phase != DISCARDING:
        _list_answers(view, moves, everything)
    elif view.table.aim == NO_STEP:
        _list_turns(view, moves, load(view.hand), view.taken, view.discardable, everything)
    else:
        _list_as_alike(view, moves, view.legal[0], everything)


@kernel
def list_variations(view: ViewStruct, moves: Any) -> None:
    """Laying down only a part: keeping the lay-offs, the last meld or a wild card. Each has the best move's discard.

    A contract is laid whole, and no melds follow it, so there nothing is kept.
    """
    rules, hand = view.rules, load(view.hand)
    if (
        view.phase != DISCARDING
        or rules.by_contract
        or rules.manual
        or not view.discardable
        or not allows(view, LAY_DOWN)
    ):
        return
    layout, part = scratch(LAYOUT), scratch(LAYOUT)
    thrown = moves.discards[moves.leads_to[best_move(moves, NO_MOVE)]]
    lay_out(view, hand, layout, True, NO_CARD)
    loose = load(layout.loose)
    if size_of(loose) <= 1 or not has(distinct(loose), thrown):
        return
    wild = only(JOKER) if hand.jokers > loose.jokers else NO_CARDS
    for kept in (layout.laid_off, layout.last_meld, wild & ~layout.laid_off):
        if kept and not kept & ~distinct(hand):
            lay_out(view, without_kept(hand, kept), part, True, NO_CARD)
            if part.can_lay_down and load(part.loose) == loose:
                layout.kept, layout.exposed = kept, part.fitting
                copy(part.edges, layout.edges)
                _look_ahead(view, moves, layout, True)
                encode(view, moves, layout, thrown, True, False)
                add_move(moves, lay_down_keeping(kept), PLAYING_ON, True)


@kernel
def chosen_action(view: ViewStruct, params: Any, moves: Any, best: int) -> int:
    return moves.actions[best]
