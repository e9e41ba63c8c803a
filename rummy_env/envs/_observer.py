"""Observations and masks, of one view or of many games."""

import numpy as np
from gymnasium import spaces

from rummy_env._base.errors import RummyError, quoted
from rummy_env._game.setup import Setup
from rummy_env._game.view import View
from rummy_env._kernel.observing import BOUND
from rummy_env.envs._encode import drive
from rummy_env.envs._layout import checked_flag, layout_of


def observe(view: View, *, features: bool = False) -> np.ndarray:
    """The observation that an environment would give this seat. `observation_layout` names its parts."""
    if not isinstance(view, View):
        raise RummyError(f"observe needs a View, such as game.view(seat), not {quoted(view)}")
    out = np.empty(layout_of(view.rules, checked_flag("features", features)).size, np.float32)
    drive.observe_view(view._records, out)
    if features:
        drive.add_view_features(view._records, out, layout_of(view.rules, False).size)
    return out


def box(size: int) -> spaces.Box:
    return spaces.Box(-BOUND, BOUND, (size,), np.float32)


class Observer:
    """Observes kernel states. Every array that it returns is new, since learners keep what they are given."""

    def __init__(self, setup: Setup, features: bool) -> None:
        self._setup = setup
        self.layout = layout_of(setup.rules, checked_flag("features", features))
        self.action_count = setup.action_count
        self._spare = np.zeros(1, setup.family.view_record)

    def __reduce__(self) -> tuple[type, tuple[Setup, bool]]:
        return Observer, (self._setup, self.layout.features)

    def __call__(self, states: np.ndarray, rows: np.ndarray, seats: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """What each seat sees of its game, and its legal moves as int8."""
        out = np.empty((len(rows), self.layout.size), np.float32)
        masks = np.zeros((len(rows), self.action_count), np.int8)
        write = drive.observe_with_features if self.layout.features else drive.observe
        write(states, rows, seats, self._spare, out, masks)
        return out, masks
