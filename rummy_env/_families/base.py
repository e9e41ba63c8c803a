"""What `Game` and `View` need from a family of games."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from rummy_env._kernel.layout import DISCARD
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import CODES, CardsLike
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Arrangement, Event, Hand, Meld

if TYPE_CHECKING:
    from rummy_env._game.view import View

Struct: TypeAlias = Any  # one kernel record: a state, a view, or a view's rules

SHARED_ACTIONS = tuple(
    Action(text, id) for id, text in enumerate(["draw", "take", "pass", *(f"discard {card}" for card in CODES)])
)
SHARED_IDS = {str(action): id for id, action in enumerate(SHARED_ACTIONS)}


class Family(ABC):
    """Translates between a family's kernel records and text. Where it takes `state`, that is a one-element array."""

    state_record: np.dtype
    view_record: np.dtype
    phases: tuple[str, ...]
    card_actions: tuple[int, ...] = (DISCARD,)  # the first id of each block that has an action for every card

    @abstractmethod
    def configure(self, rules: Rules, melding: str, options: Struct) -> None:
        """Write the fields of a view's `rules` that are not plain copies of an option of the same name."""

    @abstractmethod
    def action_count(self, melding: str) -> int: ...

    @abstractmethod
    def action(self, view: "View", id: int) -> Action:
        """What an id below `action_count` means at this moment, legal or not."""

    def actions(self, view: "View", ids: list[int]) -> list[Action]:
        return [self.action(view, id) for id in ids]

    def unlisted_action(self, number: int) -> Action | None:
        """The move that a compiled agent means by a number past the action ids, if the family has any such."""
        return None

    @abstractmethod
    def play(self, state: np.ndarray, view: "View", action: Action) -> None:
        """Make a move for the mover, whose view is given, or raise IllegalAction with the reason and change nothing."""

    @abstractmethod
    def hand(self, view: Struct) -> Hand: ...

    @abstractmethod
    def known(self, view: Struct, seat: int) -> Hand:
        """The cards that everyone knows a seat to hold."""

    @abstractmethod
    def history(self, view: "View") -> tuple[Event, ...]:
        """The log. Its actions, played in order from the same deal, make the same hand."""

    def table(self, view: "View") -> tuple[Meld, ...]:
        return ()

    def details(self, view: "View") -> dict[str, Any]:
        """Public facts that only some of the family's games have, by name."""
        return {}

    @abstractmethod
    def arrange(self, rules: Rules, cards: Sequence[str], cut: str = "") -> Arrangement:
        """The melds that leave least value, from cards that the pack can supply. `cut` is any cut card."""

    @abstractmethod
    def max_meld_value(self, rules: Rules, cards: Sequence[str], cut: str = "") -> int: ...

    @abstractmethod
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
        """Put typed final hands (and what each seat tabled) into a blank state, and score them, or refuse them."""

    @abstractmethod
    def final_hands(self, rules: Rules, state: np.ndarray) -> tuple[Arrangement, ...]:
        """Each seat's cards in a finished hand, as they were counted."""
