"""Traditional Rummy, Kalooki and Kentucky Rummy in words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from rummy_env._base.errors import CardError
from rummy_env._families.base import Family, Struct
from rummy_env._families.multisets import cards_in, multiset_of
from rummy_env._games.melding import moves, naming, options, showdown
from rummy_env._games.melding.kernel import solver
from rummy_env._games.melding.kernel import state as records
from rummy_env._games.melding.kernel.actions import AUTO_ACTIONS, MANUAL_ACTIONS
from rummy_env._games.melding.kernel.partial import kept_by
from rummy_env._games.melding.refusals import has_opened, owed_card
from rummy_env._kernel.multisets import Multiset
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import names_in
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Arrangement, Event, Hand, Meld

if TYPE_CHECKING:
    from rummy_env._game.view import View


def _counted(rules: Rules, melds: tuple[Meld, ...], unmelded: Hand) -> Arrangement:
    return Arrangement(melds, unmelded, sum(options.card_value(rules, card) for card in unmelded))


def _posed(rules: Rules, cards: Sequence[str]) -> tuple[Struct, Multiset]:
    """A blank view with these rules, and these cards as a hand for the solver."""
    if len(cards) > records.MAX_HELD_MELDING:
        raise CardError(f"cannot arrange {len(cards)} cards: the limit is {records.MAX_HELD_MELDING}")
    view = np.zeros(1, records.VIEW)[0]
    options.configure(rules, "auto", view["rules"])
    return view, multiset_of(cards)


class Melding(Family):
    state_record, view_record, phases = records.STATE, records.VIEW, records.PHASES

    configure = staticmethod(options.configure)
    play = staticmethod(moves.play)
    show_down = staticmethod(showdown.show_down)

    def action_count(self, melding: str) -> int:
        return MANUAL_ACTIONS if melding == "manual" else AUTO_ACTIONS

    def action(self, view: "View", id: int) -> Action:
        return naming.action(view._record, id)

    def unlisted_action(self, number: int) -> Action | None:
        kept = kept_by(number)
        return Action(f"lay-down keeping {' '.join(names_in(kept))}") if kept else None

    def hand(self, view: Struct) -> Hand:
        return cards_in(view["hand"].item())

    def known(self, view: Struct, seat: int) -> Hand:
        return cards_in(view["known"][seat].item())

    def history(self, view: "View") -> tuple[Event, ...]:
        return tuple(naming.history(view._record))

    def table(self, view: "View") -> tuple[Meld, ...]:
        return naming.table(view._record)

    def details(self, view: "View") -> dict[str, Any]:
        rules, record = view.rules, view._record
        details: dict[str, Any] = {"meld_owners": tuple(record["owners"][: len(view.table)].tolist())}
        if rules.opening or rules.contracts:
            details["opened"] = tuple(has_opened(view, seat) for seat in range(rules.players))
        if rules.contracts:
            details["points_down"] = view._per_seat("laid")
            details["calls_left"] = tuple(rules.may_i_limit - calls for calls in view._per_seat("calls"))
        else:
            details["reshuffles_left"] = rules.reshuffles - int(record["reshuffles"])
        if view.phase == "answer":
            details["caller"] = int(record["caller"])
        if owed := owed_card(view):
            details["must_meld"] = owed
        if (at := naming.aimed_at(record)) is not None:
            details["adding_to"] = at
        return details

    def arrange(self, rules: Rules, cards: Sequence[str], cut: str = "") -> Arrangement:
        view, hand = _posed(rules, cards)
        unmelded = cards_in(solver.arrange(view["rules"], hand, view["table"]))
        return _counted(rules, naming.table(view), unmelded)

    def max_meld_value(self, rules: Rules, cards: Sequence[str], cut: str = "") -> int:
        if rules.contracts:  # there is no opening, so the cards count as they score
            return _counted(rules, (), tuple(cards)).deadwood - self.arrange(rules, cards).deadwood
        view, hand = _posed(rules, cards)
        return solver.max_meld_value(view["rules"], hand)

    def final_hands(self, rules: Rules, state: np.ndarray) -> tuple[Arrangement, ...]:
        return tuple(_counted(rules, (), cards_in(hand)) for hand in state[0]["hands"][: rules.players].tolist())


FAMILY = Melding()
