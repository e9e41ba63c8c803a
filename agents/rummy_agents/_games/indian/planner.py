"""`planner` in Indian Rummy: keep the most live outs and a low count, and drop a hand that is dealt far from valid."""

from typing import Any

from rummy_agents._core.policy import Policy
from rummy_agents._games.indian.greedy import helps, least_missed
from rummy_env._games.indian.kernel.count import least_count
from rummy_env._games.indian.kernel.distance import SURVEY, distance, survey
from rummy_env._games.indian.kernel.melds import has_pure_run
from rummy_env._games.indian.kernel.state import DRAWING, DROP, declare
from rummy_env._games.indian.kernel.turn import may_take
from rummy_env._games.indian.measures import live, run_makers
from rummy_env._kernel.cards import NO_CARD, Card, each, lowest
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import scratch
from rummy_env._kernel.concealed import unseen_cards
from rummy_env._kernel.layout import DRAW, TAKE, ViewStruct, allows, discard, top_of_pile
from rummy_env._kernel.multisets import Multiset, load, minus, plus
from rummy_env._kernel.rng import Rng
from rummy_env._rules.limits import MAX_HELD_INDIAN
from rummy_env._rules.options import Rules


@kernel
def _best_discard(view: ViewStruct, params: Any, hand: Multiset, choices: int) -> tuple[Card, float]:
    """Of the discards that keep the distance, the one that leaves the best hand, and its rating, counted in outs."""
    found, unseen, best, most = scratch(SURVEY), unseen_cards(view), NO_CARD, -1e9
    survey(view.wild_cards, hand, view.rules.hand_size, found)
    for card in each(found.spare & choices):
        rest = minus(hand, card)
        merit = live(unseen, found.outs_without[card]) - params.caution * least_count(view.wild_cards, rest)
        merit += params.pure * (30 if has_pure_run(rest) else live(unseen, run_makers(rest.once)))
        if merit > most:
            best, most = card, merit
    return best, most


@kernel
def _pick_up(view: ViewStruct, params: Any) -> int:
    hand, top = load(view.hand), top_of_pile(view)
    to_replace = distance(view.wild_cards, hand, view.rules.hand_size)
    takes = helps(view, to_replace)
    taken = plus(hand, top) if may_take(view) else hand
    may_drop = allows(view, DROP) and not view.has_drawn[view.seat]
    if may_drop and to_replace - takes + (not has_pure_run(taken)) >= params.drop:
        return DROP
    if takes:
        return TAKE
    saved = least_count(view.wild_cards, hand) - least_count(view.wild_cards, taken)
    return TAKE if saved >= params.saving else DRAW


@kernel
def play(view: ViewStruct, params: Any, memory: Any, rng: Rng) -> int:
    if view.phase == DRAWING:
        return _pick_up(view, params)
    if view.declarable:
        return declare(lowest(view.declarable))
    card = _best_discard(view, params, load(view.hand), view.discardable)[0]
    return discard(least_missed(view) if card == NO_CARD else card)


def _prepare(rules: Rules, params: dict[str, Any]) -> dict[str, Any]:
    return params | {"drop": 7 if params["drop"] is None else params["drop"]}


PLANNER = Policy(
    play,
    games=("indian",),
    params={"drop": None, "caution": 0.3, "pure": 0.5, "saving": 20},
    limits={"drop": (0, MAX_HELD_INDIAN), "caution": (0, 100)},
    prepare=_prepare,
    microseconds=100,
)
