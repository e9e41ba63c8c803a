"""`planner`: steer toward the opening, the contract or going out, by the cards that are still to be had."""

from typing import Any

from rummy_agents._melding.greedy import cards_short, leave_it
from rummy_agents._melding.measures import (
    danger,
    feeders,
    left_by_lay_down,
    left_once_open,
    live,
    nearly_fitting,
    outs,
    own_melds,
    partners,
)
from rummy_agents._melding.prospects import PROSPECTS, weigh
from rummy_agents._policy import Policy
from rummy_env._kernel.cards import NO_CARD, Card, Cards, count, each, has, only, rank_of
from rummy_env._kernel.chance import Rng
from rummy_env._kernel.jit import kernel
from rummy_env._kernel.layout import PASS, TAKE, View, allows, discard, top_of_pile
from rummy_env._kernel.melding.actions import KENTUCKY, LAY_DOWN, MAY_I
from rummy_env._kernel.melding.bags import copies, load, minus, plus, size_of
from rummy_env._kernel.melding.duties import has_opened
from rummy_env._kernel.melding.hidden import unseen_cards
from rummy_env._kernel.melding.melds import SHORTEST_MELD, beyond, is_wild, top_points
from rummy_env._kernel.melding.records import scratch
from rummy_env._kernel.melding.state import DISCARDING, KENTUCKY_ASKED, MAY_I_ASKED, NEVER
from rummy_env._kernel.melding.table import layoffs, swaps
from rummy_env._rules import Rules

WEIGHTS = dict(
    partner=0.1,
    near=1.5,
    fits=6.0,
    opening=0.1,
    value=0.05,
    risk=0.5,
    fed=2.0,
    alarm=3.0,
    small=0.0,
    luck=0.15,
    steer=100.0,
    take=0.3,
    k_fits=1.0,
    k_near=0.3,
    k_value=0.0,
    k_risk=1.0,
    k_fed=0.5,
    k_late=4.0,
    k_after=0.0,
    k_short=1.0,
)


@kernel
def play(view: View, params: Any, memory: Any, rng: Rng) -> int:
    if view.phase == DISCARDING:
        if allows(view, LAY_DOWN) and not (view.discardable and _holds_back(view, params)):
            return LAY_DOWN
        if not view.discardable:  # it was started in the middle of someone else's manual step
            return view.legal[0]
        naturals = view.discardable & ~view.rules.wild_cards or view.discardable
        if view.rules.by_contract:
            return discard(_kentucky_discard(view, params, naturals))
        return discard(_discard(view, params, naturals))
    if view.phase == KENTUCKY_ASKED:
        return _kentucky_call(view)
    if view.phase == MAY_I_ASKED:
        return MAY_I if _calls(view, params) else PASS
    return TAKE if allows(view, TAKE) and _takes(view, params, top_of_pile(view)) else leave_it(view)


@kernel
def _holds_back(view: View, params: Any) -> bool:
    """Whether to keep melds in the hand, in the hope of going out in one turn."""
    if view.rules.by_contract or view.first_laid[view.seat] != NEVER or view.turns // view.rules.players >= params.hold:
        return False
    return danger(view) * params.alarm < 1 and size_of(left_by_lay_down(view, load(view.hand))) > 1


@kernel
def _takes(view: View, params: Any, card: Card) -> bool:
    rules, duty, hand = view.rules, view.duties[view.seat], load(view.hand)
    if is_wild(rules, card):
        return True
    taken = plus(hand, card)
    if rules.by_contract:
        left = left_by_lay_down(view, taken)
        if size_of(left) < size_of(taken):
            return copies(left, card) == 0
        return not has_opened(duty) and _wanted(view, params, card) > params.take
    if not has_opened(duty):
        loose, points = own_melds(rules, hand)
        if points < duty.points:
            looser, more = own_melds(rules, taken)
            return more > points and (more >= duty.points or size_of(looser) <= size_of(loose))
    left = left_once_open(view, taken)
    return copies(left, card) == 0 and size_of(left) <= size_of(left_once_open(view, hand))


@kernel
def _discard(view: View, params: Any, choices: Cards) -> Card:
    """In Traditional Rummy and Kalooki: the loose card whose loss leaves the best outlook."""
    rules, hand, unseen = view.rules, load(view.hand), unseen_cards(view)
    loose, points = own_melds(rules, hand)
    shortfall = view.duties[view.seat].points - points
    if shortfall <= 0:
        loose = left_once_open(view, hand)
    if not choices & loose.once:
        return _least_missed(view, choices)
    fitting, feeding = layoffs(rules, view.table) | swaps(rules, view.table), feeders(view)
    near, peril = nearly_fitting(view, unseen, loose.once), danger(view)
    best, most = NO_CARD, -1e9
    for card in each(choices & loose.once):
        rest = minus(loose, card).once
        worth = params.near * count(rest & near) + params.fits * count(rest & fitting)
        if size_of(hand) > SHORTEST_MELD:  # or no meld could ever be laid
            meld = 0.0
            for out in each(outs(rules, rest)):
                gain = min(SHORTEST_MELD * top_points(rank_of(out)), max(shortfall, 0))
                meld += copies(unseen, out) * (1 + params.opening * gain)
            for kept in each(rest):
                meld += params.partner * live(unseen, partners(rules, kept))
            worth += meld
        else:
            for kept in each(rest):
                worth += params.small * live(unseen, partners(rules, kept))
        worth += rules.values[card] * (params.value + params.caution * params.risk * peril)
        worth -= params.feed * params.fed * has(feeding, card)
        if worth > most:
            best, most = card, worth
    return best


@kernel
def _least_missed(view: View, choices: Cards) -> Card:
    """For a hand with nothing loose: the discard that leaves most melded."""
    best, most = NO_CARD, -1
    for card in each(choices):
        points = own_melds(view.rules, minus(load(view.hand), card))[1]
        if points > most:
            best, most = card, points
    return best


@kernel
def _wanted(view: View, params: Any, card: Card) -> float:
    """The share of the hand's chances of making the contract that lack this discard."""
    prospects = scratch(PROSPECTS)
    weigh(view.rules, view.duties[view.seat], load(view.hand), plus(unseen_cards(view), card), params.luck, prospects)
    return prospects.wants[card]


@kernel
def _calls(view: View, params: Any) -> bool:
    card = top_of_pile(view)
    if params.call == 0 or has_opened(view.duties[view.seat]):
        return False
    if is_wild(view.rules, card) or params.call == 1:
        return True
    if cards_short(view) > 0 and view.turns >= params.k_short * view.rules.players:
        return True
    if danger(view) * params.k_late > 1:
        return _wanted(view, params, card) > params.k_after
    return _wanted(view, params, card) > (1 - params.call) ** 4


@kernel
def _kentucky_discard(view: View, params: Any, choices: Cards) -> Card:
    rules, duty, hand, unseen = view.rules, view.duties[view.seat], load(view.hand), unseen_cards(view)
    prospects, opened = scratch(PROSPECTS), has_opened(duty)
    if not opened:
        weigh(rules, duty, hand, unseen, params.luck, prospects)
    fitting, near, peril = layoffs(rules, view.table), nearly_fitting(view, unseen, hand.once), danger(view)
    best, most = NO_CARD, -1e9
    for card in each(choices):
        share = params.k_value + params.caution * params.k_risk * peril - params.k_near * has(near, card)
        share -= (params.k_fits + params.feed * params.k_fed) * has(fitting, card)
        worth = share * rules.values[card] - (0.0 if opened else params.steer * prospects.relies_on[card])
        if worth > most:
            best, most = card, worth
    return best


@kernel
def _kentucky_call(view: View) -> int:
    """The call after which most of the seat's own cards are next in line."""
    best, most = view.legal[1], 0
    for action in view.legal[1 : view.legal_count]:
        at, end = divmod(action - KENTUCKY, 2)
        meld = view.table.melds[at]
        if meld.is_run:
            following = count(beyond(view.rules, meld, end, 2) & view.hand.once & ~only(top_of_pile(view)))
            if following > most:
                best, most = action, following
    return best


def _prepare(rules: Rules, params: dict[str, Any]) -> dict[str, Any]:
    return params | WEIGHTS


PLANNER = Policy(
    play,
    games=("melding",),
    params={"hold": 0, "call": 0.4, "caution": 1.0, "feed": 1.0},
    limits={"hold": (0, 500), "call": (0, 1), "caution": (0, 100), "feed": (0, 100)},
    prepare=_prepare,
    microseconds=100,
)
