"""Indian Rummy in words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from rummy_env._base.errors import CardError, IllegalAction, RummyError
from rummy_env._families.base import SHARED_ACTIONS, Family, Struct
from rummy_env._families.multisets import cards_in, multiset_of
from rummy_env._games.indian.arranging import arranged, uncapped_count, wilds
from rummy_env._games.indian.kernel import count, scoring
from rummy_env._games.indian.kernel import state as records
from rummy_env._games.indian.kernel.melds import wild_cards_for
from rummy_env._games.indian.refusals import fault_in, why_not
from rummy_env._kernel import entry
from rummy_env._kernel.concealed import RESHUFFLE
from rummy_env._kernel.layout import DISCARD, read_event
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import CODES, NAMES, CardsLike
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Arrangement, Event, Hand

if TYPE_CHECKING:
    from rummy_env._game.view import View

_OWN_ACTIONS = [*(f"declare {card}" for card in CODES), "drop"]
_ACTIONS = (*SHARED_ACTIONS, *(Action(text, id) for id, text in enumerate(_OWN_ACTIONS, start=records.DECLARE)))
_IDS = {action: id for id, action in enumerate(_ACTIONS)}


class Indian(Family):
    state_record, view_record, phases = records.STATE, records.VIEW, records.PHASES
    card_actions = (DISCARD, records.DECLARE)

    def configure(self, rules: Rules, melding: str, options: Struct) -> None:
        """Every option is a plain copy."""

    def action_count(self, melding: str) -> int:
        return records.ACTIONS

    def action(self, view: "View", id: int) -> Action:
        return _ACTIONS[id]

    def play(self, state: np.ndarray, view: "View", action: Action) -> None:
        if action not in _IDS or not entry.try_step(state, _IDS[action]):
            raise IllegalAction(why_not(view, action))

    def hand(self, view: Struct) -> Hand:
        return cards_in(view["hand"].item())

    def known(self, view: Struct, seat: int) -> Hand:
        return cards_in(view["known"][seat].item())

    def history(self, view: "View") -> tuple[Event, ...]:
        events = map(read_event, view._record["log"][: view._record["log_size"]].tolist())
        return tuple(Event(seat, _ACTIONS[id], NAMES.get(card)) for seat, id, card, _ in events if id != RESHUFFLE)

    def details(self, view: "View") -> dict[str, Any]:
        cut = NAMES[view._record["cut"]]
        return {
            "cut": cut,
            "wild_rank": wilds(cut)[0][0],
            "dropped": tuple(map(bool, view._per_seat("dropped"))),
            "has_drawn": tuple(map(bool, view._per_seat("has_drawn"))),
            "reshuffles_left": view.rules.reshuffles - int(view._record["reshuffles"]),
        }

    def arrange(self, rules: Rules, cards: Sequence[str], cut: str = "") -> Arrangement:
        return arranged(rules, cards, cut)

    def max_meld_value(self, rules: Rules, cards: Sequence[str], cut: str = "") -> int:
        return count.hand_value(wild_cards_for(CODES[cut]), multiset_of(cards)) - uncapped_count(cards, cut)[0]

    def show_down(
        self,
        rules: Rules,
        state: np.ndarray,
        hands: Sequence[Sequence[str]],
        knocker: int | None,
        table: Sequence[CardsLike] | None,
        one_turn: bool,
        cut: str = "",
    ) -> None:
        if table or one_turn:
            raise RummyError(f"{rules.name} has no table: give only the hands, the seat that declared and the cut card")
        if knocker is None:
            raise RummyError(f"{rules.name} needs the seat that declared, as the knocker: without one, nobody pays")
        for seat, hand in enumerate(hands):
            if len(hand) != rules.hand_size:
                raise CardError(f"seat {seat} has {len(hand)} cards, and needs {rules.hand_size} after the discard")
            state[0]["hands"][seat] = multiset_of(hand)
        if fault := fault_in(rules, hands[knocker], cut):
            raise IllegalAction(f"seat {knocker} cannot declare: its hand {fault}")
        view = state[0]["live_view"]
        view["cut"], view["wild_cards"] = CODES[cut], wild_cards_for(CODES[cut])
        view["mover"], view["has_drawn"] = knocker, 1
        scoring.score(state[0], records.DECLARED, knocker)

    def final_hands(self, rules: Rules, state: np.ndarray) -> tuple[Arrangement, ...]:
        view, hands = state[0]["live_view"], state[0]["hands"][: rules.players].tolist()
        return tuple(
            Arrangement((), (), 0, dropped=True) if dropped else arranged(rules, cards_in(hand), NAMES[view["cut"]])
            for hand, dropped in zip(hands, view["dropped"], strict=False)
        )


FAMILY = Indian()
