"""What one seat may know."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from rummy_env._base.checks import checked_seed
from rummy_env._game.setup import Setup
from rummy_env._kernel import entry
from rummy_env._kernel.layout import NOBODY
from rummy_env._kernel.rng import RNG
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import NAMES
from rummy_env._rules.options import Contract, Rules
from rummy_env._rules.outcomes import Arrangement, Event, Hand, Meld

if TYPE_CHECKING:
    from rummy_env._game.game import Game

_FACTS = (
    *("rules", "seat", "mover", "phase", "hand", "drawn", "discard_pile", "table", "known", "hand_sizes"),
    *("stock_size", "dealer", "totals", "hand_number", "contract", "details", "history"),
)


class View:
    """One seat's knowledge at one moment: its own cards and all that is public. It never changes."""

    def __init__(self, setup: Setup, records: np.ndarray) -> None:
        self._setup = setup
        self._records = records  # one kernel view, as compiled code takes it
        self._record = records[0]

    @classmethod
    def _of(cls, setup: Setup, state: np.ndarray, seat: int) -> "View":
        record = setup.family.view_record
        records = np.frombuffer(np.empty(record.itemsize, np.uint8), record)  # np.empty would visit each field
        entry.show(state, seat, records)
        return cls(setup, records)

    @property
    def rules(self) -> Rules:
        return self._setup.rules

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
        return "over" if self._record["mover"] == NOBODY else self._setup.family.phases[self._record["phase"]]

    @cached_property
    def hand(self) -> Hand:
        """The seat's cards, by suit and then rank."""
        return self._setup.family.hand(self._record)

    @property
    def drawn(self) -> str | None:
        """The card that this seat picked up, during its own turn."""
        return NAMES.get(self._record["drawn"])

    def legal_actions(self) -> list[Action]:
        """The seat's moves in order of id; none when it is not to move."""
        return self._setup.family.actions(self, self._record["legal"][: self._record["legal_count"]].tolist())

    @cached_property
    def discard_pile(self) -> Hand:
        """Top card last."""
        return tuple(NAMES[card] for card in self._record["pile"][: self._record["pile_size"]].tolist())

    @cached_property
    def table(self) -> tuple[Meld, ...]:
        """The melds in the order laid, wilds in runs written as `JK=8H`."""
        return self._setup.family.table(self)

    @cached_property
    def known(self) -> tuple[Hand, ...]:
        """For each seat, the cards that everyone knows it to hold."""
        return tuple(self._setup.family.known(self._record, seat) for seat in range(self.rules.players))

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
        return self._setup.family.details(self)

    @cached_property
    def history(self) -> tuple[Event, ...]:
        """Every move of this hand."""
        return self._setup.family.history(self)

    def sample(self, seed: int | None = None) -> "Game":
        """A game drawn evenly from those that fit all that this seat knows."""
        from rummy_env._game.game import Game

        state = self._setup.states(1, seed=0)
        entry.sample(self._records, np.array([(checked_seed(seed),)], RNG), state)
        return Game._around(self._setup, state)

    def prompt(self) -> str:
        """The position and the legal moves in plain words. With `rules.describe()`, it is enough to play from."""
        from rummy_env.render._prompt import prompt

        return prompt(self)

    def _arranged(self, cards: Sequence[str] | None = None) -> Arrangement:
        """The best melds in the seat's hand, or in other cards, under this hand's rules."""
        cut = self.details["cut"] if self.rules.spec.has_cut else ""
        return self._setup.family.arrange(self.rules, self.hand if cards is None else cards, cut)

    def _per_seat(self, name: str) -> tuple[Any, ...]:
        return tuple(self._record[name][: self.rules.players].tolist())

    def _facts(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _FACTS} | {"legal_actions": self.legal_actions()}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self._facts() == other._facts()

    def __hash__(self) -> int:
        return hash((self.seat, self.hand, self.discard_pile, self.turns))

    def __reduce__(self) -> tuple[Callable[..., "View"], tuple[Setup, bytes]]:
        log = self._record["log"]
        used = self._record.dtype.fields["log"][1] + log.itemsize * self._record["log_size"]
        return _unpickled, (self._setup, self._records.tobytes()[:used])

    def __repr__(self) -> str:
        return f"<View of {self.rules.name} from seat {self.seat}: {' '.join(self.hand)}>"

    def __str__(self) -> str:
        from rummy_env.render._text import view_text

        return view_text(self)

    def _repr_png_(self) -> bytes:
        from rummy_env.render._picture import png

        return png(self)


def _unpickled(setup: Setup, used: bytes) -> View:
    record = setup.family.view_record
    return View(setup, np.frombuffer(bytearray(used.ljust(record.itemsize, b"\0")), record))
