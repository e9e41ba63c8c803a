"""Observations, masks, histories and hidden cards, of one view or of many games."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces

from rummy_env._base.errors import RummyError, quoted
from rummy_env._game.setup import Setup
from rummy_env._game.view import View
from rummy_env._kernel.layout import NOBODY
from rummy_env._kernel.observing import BOUND
from rummy_env._rules.cards import CODES
from rummy_env.envs._encode import drive
from rummy_env.envs._layout import checked_flag, layout_of

History: TypeAlias = bool | int  # whether to give every event of the hand, or how many of the last
Buffers: TypeAlias = tuple[np.ndarray, np.ndarray]  # for observations and masks

EVENT = ("seat", "action", "card", "drawn")
PADDING = -1
_MOST_EVENTS = 65_536
_NO_MOVES = np.empty(0, np.int64), np.empty(0, np.int64)
_CARD_NUMBERS = np.zeros(max(CODES.values()) + 1, np.int8)  # from the kernel's code to the place in a plane
_CARD_NUMBERS[list(CODES.values())] = range(len(CODES))


def observe(view: View, *, features: bool = False) -> np.ndarray:
    """The observation that an environment would give this seat. `observation_layout` names its parts."""
    if not isinstance(view, View):
        raise RummyError(f"observe needs a View, such as game.view(seat), not {quoted(view)}")
    out = np.empty(layout_of(view.rules, checked_flag("features", features)).size, np.float32)
    drive.observe_view(view._records, out)
    if features:
        drive.add_view_features(view._records, out, layout_of(view.rules, False).size)
    return out


def observe_history(view: View, history: History = True) -> np.ndarray:
    """The events that an environment with this `history` would give this seat, a row each."""
    if not isinstance(view, View):
        raise RummyError(f"observe_history needs a View, such as game.view(seat), not {quoted(view)}")
    length = checked_history(history)
    out = np.full((max(view._record["log_size"], 1) if length is True else length, len(EVENT)), PADDING, np.int16)
    drive.view_history(view._records, out)
    return out


def checked_history(history: object) -> History:
    if isinstance(history, bool | np.bool_):
        return bool(history)
    if not isinstance(history, int | np.integer) or not 1 <= history <= _MOST_EVENTS:
        wanted = f"True, False or a number of events from 1 to {_MOST_EVENTS:,}"
        raise RummyError(f"history must be {wanted}, not {quoted(history)}")
    return int(history)


def joined(arrays: Sequence[np.ndarray]) -> np.ndarray:
    """Batches as one. Histories of different lengths are padded to the longest."""
    if len({array.shape[1:] for array in arrays}) > 1:
        longest = max(array.shape[1] for array in arrays)
        arrays = [np.pad(it, ((0, 0), (0, longest - it.shape[1]), (0, 0)), constant_values=PADDING) for it in arrays]
    return np.concatenate(arrays)


def box(size: int) -> spaces.Box:
    return spaces.Box(-BOUND, BOUND, (size,), np.float32)


class Observer:
    """Observes kernel states. Every array that it returns is new, since learners keep what they are given.

    Args:
        fixed_shapes: whether a whole history is padded to the longest that the rules allow, as a space needs, and not
            just to the longest in the batch.
    """

    def __init__(
        self,
        setup: Setup,
        features: bool,
        history: History = False,
        hidden: bool = False,
        compact: bool = False,
        fixed_shapes: bool = False,
    ) -> None:
        self._setup, self.action_count, rules = setup, setup.action_count, setup.rules
        self.layout = layout_of(rules, checked_flag("features", features))
        self.history, self.hidden = checked_history(history), checked_flag("hidden", hidden)
        if fixed_shapes and self.history is True:  # at worst a turn asks every seat twice, and each card is melded
            self.history = 2 * rules.players * (rules.turn_limit * rules.players + 1) + 4 * len(rules.pack)
        self.compact = checked_flag("compact", compact)
        self._row = (self.layout.compact_size, np.uint8) if compact else (self.layout.size, np.float32)
        self._floats = np.empty(self.layout.size, np.float32) if compact else None
        self._spare = View._room(setup)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Observer, (self._setup, self.layout.features, self.history, self.hidden, self.compact)

    def spaces(self) -> dict[str, Any]:
        """Those of one `observation` and, if there is one of a fixed length, one `history`."""
        found: dict[str, spaces.Space] = {"observation": box(self.layout.size)}
        if self.compact:
            found["observation"] = spaces.Box(0, 255, (self.layout.compact_size,), np.uint8)
        if not isinstance(self.history, bool):
            found["history"] = spaces.Box(PADDING, 511, (self.history, len(EVENT)), np.int16)
        return found

    def check_buffers(self, out: Buffers, count: int) -> None:
        """Refuse arrays that compiled code, which takes them on trust, could not write `count` rows to."""
        if not isinstance(out, tuple | list) or len(out) != 2:
            raise RummyError(f"out must be a pair of arrays, for the observations and the masks, not {quoted(out)}")
        for array, (size, dtype) in zip(out, (self._row, (self.action_count, np.bool_)), strict=True):
            is_array = isinstance(array, np.ndarray)
            if not (is_array and array.shape == (count, size) and array.dtype == dtype and array.flags.carray):
                wanted = f"a writeable, contiguous NumPy array of {np.dtype(dtype)}, of shape {(count, size)}"
                got = f"{array.dtype} of shape {array.shape}" if is_array else f"a {type(array).__name__}"
                raise RummyError(f"out needs {wanted}, and has {got}")

    def __call__(
        self,
        states: np.ndarray,
        rows: np.ndarray,
        seats: np.ndarray,
        out: Buffers | None = None,
        moves: Buffers = _NO_MOVES,
    ) -> Buffers:
        """What each seat sees of its game, and its legal moves as int8.

        Args:
            seats: NOBODY stands for the seat to move or, once the hand is over, the one that moved last.
            out: buffers that have been checked.
            moves: the `actions` to make first, and room for the `movers`, as `drive.observe` takes them.
        """
        if out is None:
            observations = np.empty((len(rows), self._row[0]), self._row[1])
            masks = np.zeros((len(rows), self.action_count), np.int8)
        else:
            observations, masks = out[0], out[1].view(np.int8)
            masks.fill(0)
        features = self.layout.features or None
        drive.observe(states, rows, seats, self._spare, observations, masks, features, self._floats, *moves)
        return observations, masks

    def extras(self, states: np.ndarray, rows: np.ndarray, seats: np.ndarray) -> dict[str, Any]:
        return self.histories(states, rows, seats) | self.hidden_cards(states, rows, seats)

    def histories(self, states: np.ndarray, rows: np.ndarray, seats: np.ndarray) -> dict[str, np.ndarray]:
        """Each seat's `history`, by that name; or nothing, if none was asked for."""
        if not self.history:
            return {}
        length = states["live_view"]["log_size"][rows].max(initial=1) if self.history is True else self.history
        out = np.full((len(rows), length, len(EVENT)), PADDING, np.int16)
        drive.histories(states, rows, seats, self._spare, out)
        return {"history": out}

    def hidden_cards(self, states: np.ndarray, rows: np.ndarray, seats: np.ndarray) -> dict[str, np.ndarray]:
        """The `hidden_hands`, from each seat's left, and the `stock`, from its top; or nothing, if not asked for."""
        if not self.hidden:
            return {}
        players, size, cards = self._setup.rules.players, len(self._setup.rules.pack), self.layout.cards
        seats = np.where(seats == NOBODY, states["live_view"]["seat"][rows], seats)
        others = (seats[:, None] + np.arange(1, players)) % players
        seen = self._plain(states, rows.repeat(players - 1), others.ravel())[0]
        places = size - states["live_view"]["stock_size"][rows, None] + np.arange(size)  # the stock is the pack's tail
        stocks = _CARD_NUMBERS[states["pack"][rows[:, None], places % size]]
        return {
            "hidden_hands": seen[:, self.layout.slices["hand"]].astype(np.int8).reshape(*others.shape, cards),
            "stock": np.where(places < size, stocks, np.int8(PADDING)),
        }

    @cached_property
    def _plain(self) -> "Observer":
        return Observer(self._setup, False, compact=self.compact)
