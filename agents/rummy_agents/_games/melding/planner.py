"""`planner`: steer toward the opening, the contract or going out, by the cards that are still to be had."""

from typing import Any

from rummy_agents._core.policy import Policy
from rummy_agents._games.melding import planner_contracts as contracts
from rummy_agents._games.melding import planner_melds as melds
from rummy_agents._games.melding.greedy import is_stalemate, leave_it
from rummy_env._games.melding.kernel.actions import LAY_DOWN, MAY_I, take_deep
from rummy_env._games.melding.kernel.melds import is_wild
from rummy_env._games.melding.kernel.state import DISCARDING, KENTUCKY_ASKED, MAY_I_ASKED
from rummy_env._kernel.cards import NO_CARD
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import PASS, TAKE, ViewStruct, allows, discard, top_of_pile
from rummy_env._kernel.rng import Rng
from rummy_env._rules.limits import MAX_HELD_MELDING, MAX_TURN_LIMIT
from rummy_env._rules.options import Rules


@kernel
def play(view: ViewStruct, params: Any, memory: Any, rng: Rng) -> int:
    if view.phase == DISCARDING:
        return _play_cards(view, params)
    if view.phase == KENTUCKY_ASKED:
        return contracts.best_call(view)
    card = top_of_pile(view)
    if view.phase == MAY_I_ASKED:
        by_contract = view.rules.by_contract
        calls = contracts.calls_may_i(view, params, card) if by_contract else melds.calls_may_i(view, params, card)
        return MAY_I if calls else PASS
    deepest = melds.deep_take(view, params)
    if deepest != NO_CARD:
        return take_deep(deepest)
    if not allows(view, TAKE):
        return leave_it(view)
    takes = contracts.takes(view, card) if view.rules.by_contract else melds.takes(view, card)
    return TAKE if takes or (is_wild(view.rules, card) and not is_stalemate(view)) else leave_it(view)


@kernel
def _play_cards(view: ViewStruct, params: Any) -> int:
    if not view.discardable:  # something must go down first
        return view.legal[0]
    if allows(view, LAY_DOWN) and (view.rules.by_contract or not melds.holds_back(view, params)):
        return LAY_DOWN
    choices = view.discardable & ~view.rules.wild_cards or view.discardable
    if view.rules.by_contract:
        return discard(contracts.best_discard(view, params, choices))
    return discard(melds.best_discard(view, params, choices))


def _prepare(rules: Rules, params: dict[str, Any]) -> dict[str, Any]:
    usual_alarm = 3 if rules.players == 2 else 1
    return params | {"alarm": usual_alarm if params["alarm"] is None else params["alarm"]}


PLANNER = Policy(
    play,
    games=("melding",),
    params={"hold": 20, "alarm": None, "call": 0.82, "caution": 1.0, "safety": 1.0},
    limits={
        "hold": (0, MAX_TURN_LIMIT),
        "alarm": (0, MAX_HELD_MELDING),
        "call": (0, 1),
        "caution": (0, 100),
        "safety": (0, 100),
    },
    prepare=_prepare,
    microseconds=150,
)
