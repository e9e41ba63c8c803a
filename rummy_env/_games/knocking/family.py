"""Gin and Knock Rummy in words: actions, refusals, melds and showdowns."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from rummy_env._base.errors import CardError, IllegalAction, RummyError
from rummy_env._families.base import SHARED_ACTIONS, Family, Struct
from rummy_env._games.knocking.kernel import deadwood, layoff, showdown
from rummy_env._games.knocking.kernel import state as records
from rummy_env._kernel import entry
from rummy_env._kernel.cards import ACES
from rummy_env._kernel.layout import DISCARD, NOBODY, OFF, read_event
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import CODES, JOKER_NAME, NAMES, CardsLike, mask_of, names_in
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Arrangement, Event, Hand

if TYPE_CHECKING:
    from rummy_env._game.view import View

MAX_ARRANGED = 20

_OWN_ACTIONS = [*(f"knock {card}" for card in CODES if card != JOKER_NAME), "big-gin"]
_ACTIONS = (*SHARED_ACTIONS, *(Action(text, id) for id, text in enumerate(_OWN_ACTIONS, start=records.KNOCK)))
_IDS = {action: id for id, action in enumerate(_ACTIONS)}


def _arrangement(sets: int, runs: int, unmelded: int, laid_off: int = 0) -> Arrangement:
    """Name the cards of a layout. A long run stays in one piece."""
    melds = [names_in(sets & ACES << rank) for rank in range(13) if sets & ACES << rank] if sets else []
    while runs:
        run = runs & ~(runs + (runs & -runs))
        melds.append(names_in(run))
        runs &= ~run
    return Arrangement(tuple(melds), names_in(unmelded), deadwood.value(unmelded), names_in(laid_off))


def _laid_out(hand: int) -> Arrangement:
    sets, runs = layoff.lay_out(hand)
    return _arrangement(sets, runs, hand & ~(sets | runs))


def _defended(hand: int, knockers_sets: int, knockers_runs: int) -> Arrangement:
    sets, unmelded = layoff.defend(hand, knockers_sets, knockers_runs)
    runs = deadwood.in_runs(hand & ~sets)
    return _arrangement(sets, runs, unmelded, hand & ~(sets | runs | unmelded))


def _why_not(view: "View", action: Action) -> str:
    rules, record = view.rules, view._record
    if action.kind not in ("draw", "take", "pass", "discard", "knock", "big-gin"):
        return f"cannot {action}: {rules.name} has no such move"
    if action.kind == "big-gin" and rules.big_gin_bonus is None:
        return "cannot declare big gin: these rules have no big_gin_bonus"
    if view.phase != "discard":
        if view.phase == "offer":
            return f"cannot {action}: the up-card is on offer, so take it or pass"
        if view.phase == "take-or-pass":
            return f"cannot {action}: the stock is empty, so take the discard or pass"
        if record["passes"]:
            return f"cannot {action}: everyone passed the up-card, so draw from the stock"
        return f"cannot {action}: a turn begins with draw or take"
    if action.kind == "big-gin":
        return f"cannot declare big gin: the hand has {deadwood.deadwood(record['hand'])} deadwood, and must meld whole"
    if action.card is None:
        return f"cannot {action}: you have drawn, so discard or knock"
    move = f"knock with {action.card}" if action.kind == "knock" else action
    if action.card not in view.hand:
        return f"cannot {move}: it is not in your hand"
    if not record["discardable"] & mask_of([action.card]):
        return f"cannot {move}: it was taken from the discard pile in this turn"
    left = deadwood.deadwood(record["hand"] & ~mask_of([action.card]))
    return f"cannot {move}: it leaves {left} deadwood, and the limit is {record['knock_limit']}"


class Knocking(Family):
    state_record, view_record, phases = records.STATE, records.VIEW, records.PHASES
    card_actions = (DISCARD, records.KNOCK)

    def configure(self, rules: Rules, melding: str, options: Struct) -> None:
        options["is_gin"] = rules.game == "gin"
        if not options["is_gin"]:
            options["knock_limit"], options["wall"], options["big_gin_bonus"] = records.NO_LIMIT, OFF, OFF

    def action_count(self, melding: str) -> int:
        return records.ACTIONS

    def action(self, view: "View", id: int) -> Action:
        return _ACTIONS[id]

    def actions(self, view: "View", ids: list[int]) -> list[Action]:
        return [_ACTIONS[id] for id in ids]

    def play(self, state: np.ndarray, view: "View", action: Action) -> None:
        if action not in _IDS or not entry.try_step(state, _IDS[action]):
            raise IllegalAction(_why_not(view, action))

    def hand(self, view: Struct) -> Hand:
        return names_in(view["hand"])

    def known(self, view: Struct, seat: int) -> Hand:
        return names_in(view["known"][seat])

    def history(self, view: "View") -> tuple[Event, ...]:
        events = map(read_event, view._record["log"][: view._record["log_size"]].tolist())
        return tuple(Event(seat, _ACTIONS[action], NAMES.get(card)) for seat, action, card, _ in events)

    def details(self, view: "View") -> dict[str, Any]:
        return {"knock_limit": int(view._record["knock_limit"])} if view.rules.game == "gin" else {}

    def arrange(self, rules: Rules, cards: Sequence[str], cut: str = "") -> Arrangement:
        if len(cards) > MAX_ARRANGED:
            raise CardError(f"cannot arrange {len(cards)} cards: the limit is {MAX_ARRANGED}")
        return _laid_out(mask_of(cards))

    def max_meld_value(self, rules: Rules, cards: Sequence[str], cut: str = "") -> int:
        return deadwood.value(mask_of(cards)) - self.arrange(rules, cards).deadwood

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
            raise RummyError(f"{rules.name} has no table: give only the hands and the knocker")
        if knocker is None and rules.game == "gin":
            raise RummyError(f"{rules.name} needs a knocker: a hand with no knock is void")
        for seat, hand in enumerate(hands):
            left = deadwood.deadwood(mask_of(hand)) if len(hand) <= MAX_ARRANGED else None
            big_gin = seat == knocker and rules.big_gin_bonus is not None and left == 0
            if len(hand) != rules.hand_size and not (big_gin and len(hand) == rules.hand_size + 1):
                raise CardError(f"seat {seat} has {len(hand)} cards, and needs {rules.hand_size} after the discard")
            limit = deadwood.MAX_VALUE if rules.oklahoma else rules.knock_limit
            if seat == knocker and left and limit is not None and left > limit:
                raise IllegalAction(f"seat {seat} cannot knock: it has {left} deadwood, and the limit is {limit}")
            state[0]["hands"][seat] = mask_of(hand)
        showdown.show_down(state[0]["live_view"], state[0]["hands"], NOBODY if knocker is None else knocker)

    def final_hands(self, rules: Rules, state: np.ndarray) -> tuple[Arrangement, ...]:
        view, hands = state[0]["live_view"], state[0]["hands"]
        knocker = int(view["knocker"])
        sets, runs = (0, 0) if knocker == NOBODY else showdown.open_to_layoffs(view, hands, knocker)
        return tuple(
            _laid_out(hand) if seat == knocker else _defended(hand, sets, runs)
            for seat, hand in enumerate(hands[: rules.players].tolist())
        )


FAMILY = Knocking()
