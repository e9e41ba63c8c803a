"""Where training games begin. Users type in positions that good play seldom reaches, so some games begin there."""

from typing import Any

import numpy as np

from rummy_agents._beliefs.dealing import any_meld
from rummy_agents._td.match_equity import goal_of
from rummy_agents._td.policy import score_scale
from rummy_env._kernel.cards import NO_CARDS, PACK, each, including
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import MAX_PLAYERS, OFF, PENALTY, State, ViewStruct
from rummy_env._kernel.play import deal_pack, start
from rummy_env._kernel.rng import Rng, any_of, below, uniform

# The shares of games that are whole matches, and matches taken up late. The rest are lone hands.
_RACES, _LATE_RACES = 0.35, 0.45
_OTHER_MATCHES, _LAST_HANDS = 0.1, 0.3
_LEAD = 1.7  # makes the leads before a last hand about as wide as one hand's spread


@kernel
def start_any_game(state: State, params: Any, number: int, rng: Rng) -> bool:
    """Say whether it is taken up late."""
    view, rules, goal, luck = state.live_view, state.live_view.rules, goal_of(state.live_view), uniform(rng)
    whole, late = (_OTHER_MATCHES, _LAST_HANDS) if goal == OFF else (_RACES, _LATE_RACES)
    rules.is_match, is_late = luck < whole + late, luck < late
    hand = rules.match_hands - 1 if is_late and goal == OFF else 0
    start(state, number, hand if rules.is_match else below(rng, rules.contracts))
    if is_late:
        view.hand_number = hand
        for seat in range(rules.players):
            if goal == OFF:
                spread = _LEAD * params.pace.spread * score_scale(view, params)
                view.totals[seat] = round(spread * (uniform(rng) - uniform(rng)))
            else:
                view.totals[seat] = (goal - 1 - int(goal * uniform(rng) ** 2)) * (1 - 2 * (rules.scoring == PENALTY))
        deal_pack(state)
    return is_late


@kernel
def deal_melds(state: State, seat: int, rng: Rng) -> None:
    """Deal the hand again, with as many melds of three for one seat as it can hold, or one fewer."""
    view, cards, place = state.live_view, NO_CARDS, state.live_view.sizes[:seat].sum()
    pack = state.pack[: view.rules.pack_size]
    for card in pack:
        cards = including(cards, card) & PACK
    for _ in range(view.sizes[seat] // 3 - below(rng, 2)):
        meld = any_meld(any_of(rng, cards), cards, rng)
        cards &= ~meld
        for card in each(meld):
            found = np.argmax(pack == card)
            pack[found], pack[place], place = pack[place], card, place + 1
    deal_pack(state)


@kernel
def forget_history(view: ViewStruct) -> None:
    """Leave in a copy of a view only what a typed position has."""
    view.log_size = 0
    for seat in range(MAX_PLAYERS):
        view.thrown[seat] = view.declined[seat] = NO_CARDS
