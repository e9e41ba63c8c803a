"""Action ids as text: those that all families share, and the moves of a family whose ids never change meaning."""

from collections.abc import Callable, Iterable

import numpy as np

from rummy_env._base.errors import IllegalAction
from rummy_env._family.view import BaseView
from rummy_env._kernel import entry
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._kernel.layout import read_event
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import CODES, NAMES, mask_of
from rummy_env._rules.outcomes import Event

SHARED_TEXTS = ("draw", "take", "pass", *(f"discard {card}" for card in CODES))
SHARED_IDS = {text: id for id, text in enumerate(SHARED_TEXTS)}


class FixedActions:
    """The shared actions, and then a family's own.

    Args:
        why_not: the refusal of a move, unless it is of a card that cannot be discarded.
    """

    def __init__(self, own: Iterable[str], why_not: Callable[[BaseView, Action], str]) -> None:
        self._actions = [Action(text, id) for id, text in enumerate((*SHARED_TEXTS, *own))]
        self.ids, self._why_not = {action: id for id, action in enumerate(self._actions)}, why_not

    def actions(self, record: Struct, ids: list[int]) -> list[Action]:
        return list(map(self._actions.__getitem__, ids))

    def history(self, record: Struct) -> list[Event]:
        """The log, less the entries that are no move, such as a reshuffle."""
        events, actions = map(read_event, record["log"][: record["log_size"]].tolist()), self._actions
        return [Event(seat, actions[id], NAMES.get(card)) for seat, id, card, _ in events if id < len(actions)]

    def play(self, state: np.ndarray, view: BaseView, action: Action) -> None:
        if action in self.ids and entry.try_step(state, self.ids[action]):
            return
        if action.kind not in ("draw", "take", "pass", "discard", *view.rules.spec.moves):
            raise IllegalAction(f"cannot {action}: {view.rules.name} has no such move")
        if action.kind == "take" and action.card:
            raise IllegalAction(f"cannot {action}: only the top discard can be taken, so write it as take")
        if view.phase == "discard" and action.card:
            move = action if action.kind == "discard" else f"{action.kind} with {action.card}"
            if action.card not in view.hand:
                raise IllegalAction(f"cannot {move}: it is not in your hand")
            if not view._record["discardable"] & mask_of([action.card]):
                raise IllegalAction(f"cannot {move}: it was taken from the discard pile in this turn")
        raise IllegalAction(self._why_not(view, action))
