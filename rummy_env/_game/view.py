"""What one seat may know."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from rummy_env._base.checks import checked_seed
from rummy_env._family.view import BaseView
from rummy_env._game.setup import Setup
from rummy_env._kernel import entry
from rummy_env._kernel.rng import RNG
from rummy_env.render._prompt import prompt
from rummy_env.render._text import view_text

if TYPE_CHECKING:
    from rummy_env._game.game import Game

_FACTS = (
    *("rules", "seat", "mover", "phase", "hand", "drawn", "discard_pile", "table", "known", "hand_sizes"),
    *("stock_size", "dealer", "totals", "hand_number", "contract", "details", "history", "draws"),
)


class View(BaseView):
    """One seat's knowledge at one moment: its own cards and all that is public. It never changes."""

    def __init__(self, setup: Setup, records: np.ndarray) -> None:
        self._setup, self._rules, self._reader = setup, setup.rules, setup.family
        self._records = records  # one kernel view, as compiled code takes it
        self._record = records[0]

    @classmethod
    def _of(cls, setup: Setup, state: np.ndarray, seat: int) -> "View":
        entry.show(state, seat, records := cls._room(setup))
        return cls(setup, records)

    @staticmethod
    def _room(setup: Setup) -> np.ndarray:
        """One kernel view, yet to be written."""
        record = setup.family.view_record
        return np.frombuffer(np.empty(record.itemsize, np.uint8), record)  # np.empty would visit each field

    def sample(self, seed: int | None = None) -> "Game":
        """A game drawn evenly from those that fit all that this seat knows."""
        from rummy_env._game.game import Game

        state = self._setup.states(1, seed=0)
        entry.sample(self._records, np.array([(checked_seed(seed),)], RNG), state)
        return Game._around(self._setup, state)

    @property
    def gin_outs(self) -> int | None:
        """How many unseen cards would give the seat gin in its next turn; None in a game that has no gin.

        If it has yet to discard, it is taken to make the discard that keeps most.
        """
        return self._setup.family.gin_outs(self._records)

    def prompt(self) -> str:
        """The position and the legal moves in plain words. With `rules.describe()`, it is enough to play from."""
        return prompt(self)

    def _facts(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _FACTS} | {"legal_actions": self.legal_actions()}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self._facts() == other._facts()

    def __hash__(self) -> int:
        return hash((self.seat, self.hand, self.discard_pile, self.turns))

    def __reduce__(self) -> tuple[Callable[..., "View"], tuple[Setup, bytes]]:
        log, entries = self._record["log"], self._record["log_size"] + self._record["own_draws"]
        used = self._record.dtype.fields["log"][1] + log.itemsize * entries
        return _unpickled, (self._setup, self._records.tobytes()[:used])

    def __repr__(self) -> str:
        return f"<View of {self.rules.name} from seat {self.seat}: {' '.join(self.hand)}>"

    def __str__(self) -> str:
        return view_text(self)

    def _image(self) -> Any:
        from rummy_env.render._picture import drawn  # slow to import

        return drawn([self])

    def _repr_png_(self) -> bytes:
        return self._image()._repr_png_()


def _unpickled(setup: Setup, used: bytes) -> View:
    record = setup.family.view_record
    return View(setup, np.frombuffer(bytearray(used.ljust(record.itemsize, b"\0")), record))
