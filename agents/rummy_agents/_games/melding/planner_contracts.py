"""The planner in a game with contracts."""

from typing import Any

from rummy_agents._games.melding.prospects import PROSPECTS, contract_to_make, weigh
from rummy_env._games.melding.contracts import cards_short
from rummy_env._games.melding.kernel.actions import KENTUCKY
from rummy_env._games.melding.kernel.melds import beyond, is_wild
from rummy_env._games.melding.kernel.requirements import REQUIREMENT, has_opened
from rummy_env._games.melding.kernel.state import NEVER
from rummy_env._games.melding.kernel.table import layoffs
from rummy_env._games.melding.measures import danger, feeders, left_by_lay_down, nearly_fitting
from rummy_env._kernel.cards import NO_CARD, Card, Cards, each, has, without
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import scratch
from rummy_env._kernel.concealed import unseen_cards
from rummy_env._kernel.layout import PASS, TABLED, ViewStruct, top_of_pile
from rummy_env._kernel.multisets import copies, load, plus, size_of

LUCK = 0.08  # the chance of getting any one unseen card in time
WORTH_TAKING = 0.1  # take a discard if `_wanted` is above this
PATIENCE = 8  # after this many turns, a hand too small for the contract asks May I? for any card

CONTRACT = 40.0  # the penalty, in points, for discarding a card that every way to the contract uses
# Penalties, as shares of a card's value, for a discard that fits the table, nearly fits it, or helps another player:
FITTING = 0.5
NEARLY_FITTING = 0.3
NOT_FEEDING = 0.5


@kernel
def _wanted(view: ViewStruct, card: Card) -> float:
    """The share of the hand's chance of making the contract that comes from ways which need this card."""
    contract = contract_to_make(view.requirements[view.seat], view.sizes[view.seat] + 1, scratch(REQUIREMENT))
    prospects = scratch(PROSPECTS)
    weigh(view.rules, contract, load(view.hand), plus(unseen_cards(view), card), LUCK, prospects)
    return prospects.wants[card]


@kernel
def takes(view: ViewStruct, card: Card) -> bool:
    taken = plus(load(view.hand), card)
    left = left_by_lay_down(view, taken)
    if size_of(left) < size_of(taken):
        return copies(left, card) == 0
    return not has_opened(view.requirements[view.seat]) and _wanted(view, card) > WORTH_TAKING


@kernel
def calls_may_i(view: ViewStruct, params: Any, card: Card) -> bool:
    if params.call == 0 or has_opened(view.requirements[view.seat]):
        return False
    must_buy = cards_short(view) > 0 and view.turns >= PATIENCE * view.rules.players
    if view.requirements[view.seat].whole_hand and not must_buy:  # each card bought is one more to meld
        return params.call == 1
    return must_buy or params.call == 1 or is_wild(view.rules, card) or _wanted(view, card) > 1 - params.call


@kernel
def best_discard(view: ViewStruct, params: Any, choices: Cards) -> Card:
    rules, requirement, hand, unseen = view.rules, view.requirements[view.seat], load(view.hand), unseen_cards(view)
    prospects, opened = scratch(PROSPECTS), has_opened(requirement)
    if not opened:
        weigh(rules, contract_to_make(requirement, size_of(hand), scratch(REQUIREMENT)), hand, unseen, LUCK, prospects)
    fitting, feeding, near = layoffs(rules, view.table), feeders(view), nearly_fitting(view, unseen, hand.once)
    risk = params.caution * danger(view)
    best, most = NO_CARD, -1e9
    for card in each(choices):
        share = risk - FITTING * has(fitting, card) - NEARLY_FITTING * has(near, card)
        share -= params.safety * NOT_FEEDING * has(feeding, card)
        worth = share * rules.values[card] - (0.0 if opened else CONTRACT * prospects.relies_on[card])
        if worth > most:
            best, most = card, worth
    return best


@kernel
def best_call(view: ViewStruct) -> int:
    """Which Kentucky call to make. It prefers the end of a run where it could then lay off a card of its own.

    Where tabled cards do not score, a player with nothing down passes, and so can still go out in one turn.
    """
    if view.rules.scoring != TABLED and view.first_laid[view.seat] == NEVER:
        return PASS
    for action in view.legal[1 : view.legal_count]:
        at, end = divmod(action - KENTUCKY, 2)
        meld = view.table.melds[at]
        if meld.is_run and without(beyond(view.rules, meld, end, 2), top_of_pile(view)) & view.hand.once:
            return action
    return view.legal[1]
