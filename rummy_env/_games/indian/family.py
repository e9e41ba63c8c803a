"""Indian Rummy as shared code sees it: moves, refusals, melds and showdowns."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rummy_env._base.errors import CardError, IllegalAction, RummyError
from rummy_env._family.actions import FixedActions
from rummy_env._family.interface import Family, Showdown
from rummy_env._family.multisets import cards_in, multiset_of, stored_cards
from rummy_env._family.view import BaseView
from rummy_env._games.indian import observation, position, wording
from rummy_env._games.indian.arranging import arranged, wilds
from rummy_env._games.indian.kernel import count, scoring
from rummy_env._games.indian.kernel import state as records
from rummy_env._games.indian.kernel.melds import has_pure_run, wild_cards_for
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._kernel.layout import DISCARD
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import CODES, NAMES
from rummy_env._rules.limits import MAX_HELD_INDIAN
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Arrangement


def _fault_in(rules: Rules, cards: Sequence[str], cut: str) -> str | None:
    """What keeps a hand from being declared, if anything does."""
    best = arranged(rules, cards, cut)
    if not best.distance:
        return None
    if not has_pure_run(multiset_of(cards)):
        return "has no pure run"
    return "has no second run" if len(best.melds) < 2 else f"leaves {' '.join(best.unmelded)} outside its melds"


def _why_not(view: BaseView, action: Action) -> str:
    if action == "pass":
        return f"cannot {action}: {view.rules.name} has no such move"
    if view.phase == "draw":
        if action == "take":
            return f"cannot take {view.discard_pile[-1]}: a wild card may be taken only as the first up-card"
        if action == "drop":
            return f"cannot drop: it would put you out of the pool, at {view.rules.pool}"
        return f"cannot {action}: a turn begins with draw, take or drop"
    if action.card is None:
        return f"cannot {action}: you have drawn, so discard or declare"
    rest = list(view.hand)
    rest.remove(action.card)
    fault = _fault_in(view.rules, rest, view.details["cut"])
    return f"cannot declare with {action.card}: the rest of the hand {fault}"


def _details(rules: Rules, record: Struct) -> dict[str, Any]:
    cut = NAMES[record["cut"]]
    return {
        "cut": cut,
        "wild_rank": wilds(cut)[0][0],
        **{flag: tuple(map(bool, record[flag][: rules.players].tolist())) for flag in ("dropped", "has_drawn")},
        "reshuffles_left": rules.reshuffles - int(record["reshuffles"]),
        **({"out": tuple((record["sizes"][: rules.players] == 0).tolist())} if rules.pool else {}),
    }


def _max_meld_value(rules: Rules, cards: Sequence[str], cut: str) -> int:
    wild_cards, hand = wild_cards_for(CODES[cut]), multiset_of(cards)
    return count.hand_value(wild_cards, hand) - count.least_count(wild_cards, hand)


def _show_down(rules: Rules, state: np.ndarray, typed: Showdown) -> None:
    hands, knocker, table, one_turn, cut = typed
    if table or one_turn:
        raise RummyError(f"{rules.name} has no table: give only the hands, the seat that declared and the cut card")
    if knocker is None:
        raise RummyError(f"{rules.name} needs the seat that declared, as the knocker: without one, nobody pays")
    for seat, hand in enumerate(hands):
        if len(hand) != rules.hand_size:
            raise CardError(f"seat {seat} has {len(hand)} cards, and needs {rules.hand_size} after the discard")
        state[0]["hands"][seat] = multiset_of(hand)
    if fault := _fault_in(rules, hands[knocker], cut):
        raise IllegalAction(f"seat {knocker} cannot declare: its hand {fault}")
    view = state[0]["live_view"]
    view["cut"], view["wild_cards"] = CODES[cut], wild_cards_for(CODES[cut])
    view["mover"], view["has_drawn"] = knocker, 1
    scoring.score(state[0], records.DECLARED, knocker)


def _final_hands(rules: Rules, state: np.ndarray) -> tuple[Arrangement, ...]:
    view, hands = state[0]["live_view"], state[0]["hands"][: rules.players].tolist()
    return tuple(
        Arrangement((), (), 0, dropped=True) if dropped else arranged(rules, cards_in(hand), NAMES[view["cut"]])
        for hand, dropped in zip(hands, view["dropped"], strict=False)
    )


_MOVES = FixedActions([*(f"declare {card}" for card in CODES), "drop"], _why_not)

FAMILY = Family(
    state_record=records.STATE,
    view_record=records.VIEW,
    phases=records.PHASES,
    slices=observation.SLICES,
    card_actions=(DISCARD, records.DECLARE),
    action_count=lambda melding: records.ACTIONS,
    ids=_MOVES.ids,
    actions=_MOVES.actions,
    history=_MOVES.history,
    play=_MOVES.play,
    cards=stored_cards,
    details=_details,
    most_arranged=MAX_HELD_INDIAN,
    arrange=arranged,
    max_meld_value=_max_meld_value,
    show_down=_show_down,
    final_hands=_final_hands,
    write_position=position.write,
    rules_text=wording.points,
    moves_text=wording.moves,
    position_text=wording.position,
)
