"""`expert`: looks a draw ahead, avoids discards that help the next player, and knocks patiently.

A hand's `burden` is its deadwood plus a penalty for each unmelded card. Its `promise` is how far the next draw should
lower the burden. The agent keeps the hand of least `cost`, which is the burden minus the promise.
"""

import math
from typing import Any

from rummy_agents._games.knocking.greedy import has_big_gin, leave_it, may_take
from rummy_agents._games.knocking.knock_rules import knocking_policy, wants_to_knock
from rummy_agents._games.knocking.reading import Reading, chance_held, danger, read
from rummy_env._games.knocking.kernel.deadwood import best_discards, unmelded, value, value_of
from rummy_env._games.knocking.kernel.state import BIG_GIN, DISCARDING, NO_LIMIT, knock
from rummy_env._games.knocking.measures import completing
from rummy_env._kernel.cards import (
    NO_CARD,
    RANKS,
    Card,
    Cards,
    count,
    each,
    has,
    highest_ranked,
    including,
    meldable,
    neighbours,
    without,
)
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import OFF, TAKE, ViewStruct, discard, left_of, top_of_pile
from rummy_env._kernel.rng import Rng
from rummy_env._rules.options import Rules

# Columns: minimum, maximum, then the defaults for Gin for 2, Gin for more, Knock for 2 and Knock for more.
# - loose, company, gin: the cost of an unmelded card, and the worth of an unseen partner and of a draw that makes gin.
# - hope, fade, caution: the look-ahead's weight, its loss each turn, and how far it looks to the mean draw.
# - danger, wanted, shunned: the cost of feeding the next player, and how much their takes and discards tell.
# - margin, bargain: what taking the discard must save, and how much lower a discard that does not meld must be.
# - first_limit, limit_drop, last_limit: its knock limit at first, the fall each turn, and the floor.
# - near_gin, clinch: the deadwood at which it waits for gin, and what it expects to catch when a knock could win.
WEIGHTS: dict[str, tuple[float, ...]] = {
    "loose": (0.0, 100.0, 3, 9, 0.6, 0.9),
    "gin": (0.0, 100.0, 3, 3, 0, 0),
    "hope": (0.0, 10.0, 1, 1, 0.5, 0.8),
    "fade": (0.0, 1.0, 0.07, 0.03, 0.02, 0.02),
    "caution": (1.0, 1000.0, 20, 9, 4, 7.5),
    "company": (0.0, 100.0, 0.14, 0.17, 0.04, 0.04),
    "danger": (0.0, 100.0, 3, 7, 2.5, 4.5),
    "wanted": (0.0, 100.0, 1.5, 1.5, 1.3, 1.3),
    "shunned": (0.0, 100.0, 0.3, 0.3, 0.5, 0.5),
    "margin": (0.0, 100.0, 2.2, 2.5, 3.5, 2.3),
    "bargain": (1.0, 100.0, 10, 15, 5, 4),
    "first_limit": (0.0, NO_LIMIT, 40, 25, 54, 38),
    "limit_drop": (0.0, NO_LIMIT, 10, 0, 4, 3),
    "last_limit": (0.0, NO_LIMIT, 0, 0, 20, 15),
    "near_gin": (0.0, NO_LIMIT, 3, 0, 0, 0),
    "clinch": (0.0, 1000.0, 12, 12, 0, 0),
}


@kernel
def burden(loose: Cards, params: Any) -> float:
    return value(loose) + params.loose * count(loose)


@kernel
def burden_after(hand: Cards, card: Card, params: Any) -> float:
    """The burden once `card` is drawn and the highest unmelded card is thrown."""
    loose = unmelded(including(hand, card))
    return burden(without(loose, highest_ranked(loose)), params) if count(loose) > 1 else -params.gin


@kernel
def promise(params: Any, rival: Reading, hand: Cards, loose: Cards) -> float:
    """A soft maximum of what the unseen cards would take off the burden. It nears their mean as `caution` grows."""
    outs, now = completing(hand) & rival.unseen, burden(loose, params)
    # A draw that completes no meld helps only by replacing the highest unmelded card. Use that gain's mean over ranks.
    highest = value_of(highest_ranked(loose)) if loose else 0
    draws = 1e-9 + count(rival.unseen & ~outs) * (1 - rival.chance)
    weighted = draws * math.exp(highest * (highest - 1) / (2 * RANKS) / params.caution)
    for card in each(outs):
        in_stock, gain = 1 - chance_held(rival, params, card), now - burden_after(hand, card, params)
        weighted += in_stock * math.exp(min(gain / params.caution, 500.0))
        draws += in_stock
    return params.caution * math.log(weighted / draws)


@kernel
def cost(view: ViewStruct, params: Any, rival: Reading, hand: Cards) -> float:
    loose = unmelded(hand)
    hope = max(0.0, params.hope - params.fade * (view.turns // view.rules.players))
    company = count(neighbours(loose) & rival.unseen)
    return burden(loose, params) - hope * promise(params, rival, hand, loose) - params.company * company


@kernel
def best_discard(view: ViewStruct, params: Any, rival: Reading, hand: Cards, discardable: Cards) -> tuple[Card, float]:
    """The discard with the least cost plus weighted danger, and the cost of the hand that it leaves."""
    lowest, loose = best_discards(hand, discardable)[0], count(unmelded(hand))
    best, least, kept_cost = NO_CARD, math.inf, math.inf
    for card in each(discardable):
        kept = without(hand, card)
        if has(lowest, card) or count(unmelded(kept)) <= loose:  # any other would break up a meld
            its_cost = cost(view, params, rival, kept)
            with_danger = its_cost + params.danger * danger(rival, params, card)
            if with_danger < least:
                best, least, kept_cost = card, with_danger, its_cost
    return best, kept_cost


@kernel
def wants(view: ViewStruct, params: Any, rival: Reading, top: Card) -> bool:
    """Whether to take the discard: it must meld or be far lower than the card it replaces, and lower the cost."""
    taken, loose = including(view.hand, top), unmelded(view.hand)
    if count(unmelded(taken)) <= 1 and best_discards(taken, view.hand)[1] == 0:
        return True
    is_bargain = loose != 0 and value_of(highest_ranked(loose)) - value_of(top) >= params.bargain
    if not (is_bargain or has(meldable(taken), top)):
        return False
    after = best_discard(view, params, rival, taken, view.hand)[1]
    return after + params.margin < cost(view, params, rival, view.hand)


@kernel
def judges_it_time(view: ViewStruct, params: Any, left: int) -> bool:
    """Knock under a limit that falls each turn, unless gin is near. Also knock if that would probably win the match."""
    rules = view.rules
    limit = max(params.last_limit, params.first_limit - params.limit_drop * (view.turns // rules.players))
    if params.near_gin < left <= limit:
        return True
    return rules.is_match != 0 and rules.target != OFF and view.totals[view.seat] + params.clinch - left >= rules.target


@kernel
def play(view: ViewStruct, params: Any, memory: Any, rng: Rng) -> int:
    rival = read(view, left_of(view, view.seat))
    if view.phase != DISCARDING:
        return TAKE if may_take(view) and wants(view, params, rival, top_of_pile(view)) else leave_it(view)
    if has_big_gin(view):
        return BIG_GIN
    if view.knockable:
        best, left = best_discards(view.hand, view.discardable)
        card = highest_ranked(best)
        if wants_to_knock(view, params, card, left) or (params.judges and judges_it_time(view, params, left)):
            return knock(card)
    return discard(best_discard(view, params, rival, view.hand, view.discardable)[0])


def _with_defaults(rules: Rules, params: dict[str, Any]) -> dict[str, Any]:
    column = 2 + 2 * (rules.game == "knock") + (rules.players > 2)
    weights = {name: float(row[column] if params[name] is None else params[name]) for name, row in WEIGHTS.items()}
    if params["first_limit"] is None:  # a bonus for any winning knock makes riskier knocks pay
        weights["first_limit"] += rules.knock_bonus * rules.hand_size / 5
    return params | weights | {"knock": params["knock"] or 0}


EXPERT = knocking_policy(
    play,
    dict.fromkeys(WEIGHTS),
    limits={name: (float(row[0]), float(row[1])) for name, row in WEIGHTS.items()},
    prepare=_with_defaults,
    microseconds=15,
)
