"""The moves of many hands, packed as `append_moves` writes them. With its deal, they are all that a hand needs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rummy_env._game.game import Game
from rummy_env._kernel.layout import read_event
from rummy_env._kernel.packing import BITS, ENTRY_BYTES, WHOLE

_USUAL_BYTES = 128  # enough for most hands; memory that is never written costs nothing


def _whole_entries(packed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places of the bytes of each log entry that was kept whole, and those entries."""
    places = np.flatnonzero(packed >= WHOLE).reshape(-1, ENTRY_BYTES)
    return places, (packed[places] - WHOLE) @ (1 << BITS * np.arange(ENTRY_BYTES))


@dataclass
class PackedMoves:
    """Hand `n` has the bytes from `starts[n]` up to `starts[n + 1]`, as in an Arrow binary column."""

    packed: np.ndarray
    starts: np.ndarray

    @classmethod
    def room_for(cls, hands: int) -> Self:
        """Arrays for `append_moves` to fill."""
        return cls(np.empty(_USUAL_BYTES * hands, np.uint8), np.zeros(hands + 1, np.int32))

    def __getitem__(self, hand: int) -> np.ndarray:
        return self.packed[self.starts[hand] : self.starts[hand + 1]]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PackedMoves) and all(map(np.array_equal, vars(self).values(), vars(other).values()))

    def first(self, hands: int) -> "PackedMoves":
        """A copy of the first so many hands, with no room to spare."""
        return PackedMoves(self.packed[: self.starts[hands]].copy(), self.starts[: hands + 1].copy())

    def reorder(self, order: np.ndarray) -> None:
        """Put the first hands in another order, in place. `order` lists them as they are to come."""
        hands = [self[hand].copy() for hand in order]
        self.starts[1 : len(order) + 1] = np.cumsum([len(hand) for hand in hands])
        self.packed[: self.starts[len(order)]] = np.concatenate([self.packed[:0], *hands])

    def makers(self, action: int) -> tuple[np.ndarray, np.ndarray]:
        """The hand and the seat of each use of an action id that is the family's own, such as a drop."""
        places, entries = _whole_entries(self.packed)
        seats, actions, _, _ = read_event.py_func(entries)  # type: ignore[attr-defined]
        return self.starts.searchsorted(places[actions == action, 0], side="right") - 1, seats[actions == action]

    def play(self, hand: int, game: Game) -> None:
        """Make a hand's moves in a game that has just dealt it."""
        log = self[hand].astype(np.int64)
        places, entries = _whole_entries(log)
        log[places[:, 0]] = entries
        log, view = np.delete(log, places[:, 1:]), game.view(0)
        view._record["log"][: len(log)], view._record["log_size"] = log, len(log)
        for event in view.history:
            game.play(event.action)
