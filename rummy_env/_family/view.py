"""A kernel's view record, read as cards and moves."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rummy_env._kernel.compiler.structs import Struct
from rummy_env._kernel.layout import NOBODY, read_draw
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import NAMES
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Arrangement, Event, Hand, Meld
from rummy_env._rules.spec import Contract


@dataclass(frozen=True, eq=False, kw_only=True)
class Reader:
    """The part of a `Family` that reads its view records.

    Attributes:
        cards: the cards of a hand, as the record stores it.
        actions: what some action ids mean at this moment, legal or not.
        history: the log. Its actions, played in order from the same deal, make the same hand.
        details: public facts that only some of the family's games have, by name.
        arrange: the melds that leave least value, given cards that the pack can supply, and the cut card or "".
    """

    phases: tuple[str, ...]
    cards: Callable[[Struct], Hand]
    actions: Callable[[Struct, list[int]], list[Action]]
    history: Callable[[Struct], Iterable[Event]]
    table: Callable[[Struct], tuple[Meld, ...]] = lambda record: ()
    details: Callable[[Rules, Struct], dict[str, Any]]
    arrange: Callable[[Rules, Sequence[str], str], Arrangement]


class BaseView:
    """The facts of a `View`, from which a family words its refusals and `render` draws."""

    _rules: Rules
    _reader: Reader
    _record: Struct

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def seat(self) -> int:
        return int(self._record["seat"])

    @property
    def mover(self) -> int | None:
        """The seat that is to move, or None once the hand is over."""
        mover = int(self._record["mover"])
        return None if mover == NOBODY else mover

    @property
    def phase(self) -> str:
        """What the mover is being asked, such as `draw` or `discard`; or `over`."""
        return "over" if int(self._record["mover"]) == NOBODY else self._reader.phases[self._record["phase"]]

    @cached_property
    def hand(self) -> Hand:
        """The seat's cards, by suit and then rank."""
        return self._reader.cards(self._record["hand"])

    @property
    def drawn(self) -> str | None:
        """The card that this seat picked up, during its own turn."""
        return NAMES.get(self._record["drawn"])

    def legal_actions(self) -> list[Action]:
        """The seat's moves in order of id; none when it is not to move."""
        return self._reader.actions(self._record, self._record["legal"][: self._record["legal_count"]].tolist())

    @cached_property
    def discard_pile(self) -> Hand:
        """Top card last."""
        return tuple(NAMES[card] for card in self._record["pile"][: self._record["pile_size"]].tolist())

    @cached_property
    def table(self) -> tuple[Meld, ...]:
        """The melds in the order laid, wilds in runs written as `JK=8H`."""
        return self._reader.table(self._record)

    @cached_property
    def known(self) -> tuple[Hand, ...]:
        """For each seat, the cards that everyone knows it to hold."""
        return tuple(self._reader.cards(self._record["known"][seat]) for seat in range(self.rules.players))

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        return self._per_seat("sizes")

    @property
    def stock_size(self) -> int:
        return int(self._record["stock_size"])

    @property
    def dealer(self) -> int:
        return int(self._record["dealer"])

    @property
    def turns(self) -> int:
        """The discards made in this hand, by all players."""
        return int(self._record["turns"])

    @property
    def own_turn(self) -> int:
        """Which of its own turns the mover is in, counted from 1, if no seat has been skipped in this hand."""
        return self.turns // self.rules.players + 1

    @property
    def totals(self) -> tuple[float, ...]:
        """The match's totals."""
        return self._per_seat("totals")

    @property
    def hand_number(self) -> int:
        """The hands already played in this match."""
        return int(self._record["hand_number"])

    @property
    def contract(self) -> Contract | None:
        return self.rules.contracts[self._record["contract"]] if self.rules.contracts else None

    @cached_property
    def details(self) -> Mapping[str, Any]:
        """Public facts that only some games have, such as this hand's `knock_limit`."""
        return self._reader.details(self.rules, self._record)

    @cached_property
    def history(self) -> tuple[Event, ...]:
        """Every move of this hand."""
        return tuple(self._reader.history(self._record))

    @cached_property
    def draws(self) -> Hand:
        """The cards that this seat has drawn from the stock in this hand, in order. `history` has only what all saw."""
        entries = self._record["log"][self._record["log_size"] :][: self._record["own_draws"]]
        return tuple(NAMES[read_draw(entry)[1]] for entry in entries.tolist())

    def _arranged(self, cards: Sequence[str] | None = None) -> Arrangement:
        """The best melds in the seat's hand, or in other cards, under this hand's rules."""
        cut = self.details["cut"] if self.rules.spec.has_cut else ""
        return self._reader.arrange(self.rules, self.hand if cards is None else cards, cut)

    def _per_seat(self, name: str) -> tuple[Any, ...]:
        return tuple(self._record[name][: self.rules.players].tolist())

    @property
    def _is_match(self) -> bool:
        return bool(self._record["rules"]["is_match"])
