"""What a learner is paid. Rewards are read from finished hands, and never change how they are scored."""

from collections.abc import Callable
from typing import Any, TypeAlias

import cloudpickle
import numpy as np

from rummy_env._base.checks import is_number
from rummy_env._base.errors import RummyError, quoted, unknown
from rummy_env._game.outcome import outcome_of
from rummy_env._game.setup import Setup, has_kitty
from rummy_env._game.view import View
from rummy_env._rules.outcomes import Outcome
from rummy_env.envs._encode import drive

Reward: TypeAlias = str | Callable[[Outcome, int], float]
Shaping: TypeAlias = float | Callable[[View], float]

REWARDS = ("score", "win", "kitty")


def _paid(function: str, amount: Any) -> float:
    if not is_number(amount) and not isinstance(amount, np.bool_):
        raise RummyError(f"the {function} function must return a finite number, not {quoted(amount)}")
    return float(amount)


class Rewards:
    """A reward for each finished hand, and a potential whose changes are added to it."""

    def __init__(self, setup: Setup, reward: Reward, shaping: Shaping, gamma: float) -> None:
        if not callable(reward) and not (isinstance(reward, str) and reward in REWARDS):
            raise RummyError(unknown("reward", reward, REWARDS))
        if reward == "kitty" and not has_kitty(setup.rules):
            raise RummyError(f"{setup.rules.name} has no kitty, so it cannot be the reward")
        if not callable(shaping) and not is_number(shaping):
            raise RummyError(f"shaping must be a weight or a function of a view, not {quoted(shaping)}")
        if not is_number(gamma) or not 0 < gamma <= 1:
            raise RummyError(f"gamma must be above 0 and at most 1, not {quoted(gamma)}")
        self._setup, self.reward, self._shaping, self._gamma = setup, reward, shaping, gamma
        self.is_shaped = callable(shaping) or shaping != 0
        self.options: dict[str, Any] = {"reward": reward, "shaping": shaping, "gamma": gamma}
        self._spare = np.zeros(1, setup.family.view_record)

    def __reduce__(self) -> tuple[Callable[..., "Rewards"], tuple[bytes]]:
        """Lambdas, and functions from a notebook, travel by value."""
        return _unpickled, (cloudpickle.dumps((self._setup, self.reward, self._shaping, self._gamma)),)

    def of_hands(self, states: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Each seat's reward for the hands that have just ended in these rows."""
        players, seen = self._setup.rules.players, states["live_view"]
        if callable(self.reward):
            outcomes = [outcome_of(self._setup.rules, states[row : row + 1]) for row in rows]
            return np.array([[_paid("reward", self.reward(it, seat)) for seat in range(players)] for it in outcomes])
        if self.reward == "win":
            won = seen["match_wins"][rows, :players] > 0
            return np.where(won, 1.0, -1.0) * won.any(axis=1, keepdims=True)
        return seen["scores" if self.reward == "score" else "kitty"][rows, :players]

    def potentials(self, states: np.ndarray, rows: np.ndarray, seats: np.ndarray) -> np.ndarray:
        if callable(self._shaping):
            views = (View._of(self._setup, states[row : row + 1], seat) for row, seat in zip(rows, seats, strict=True))
            return np.array([_paid("shaping", self._shaping(view)) for view in views])
        out = np.empty(len(rows))
        drive.potentials(states, rows, seats, self._spare, out)
        return self._shaping * out

    def shaped(self, before: np.ndarray, after: np.ndarray, over: np.ndarray | bool) -> np.ndarray:
        """The shaping reward. A finished episode has no potential, so the best play stays the same."""
        return np.where(over, 0.0, self._gamma * after) - before


def _unpickled(arguments: bytes) -> Rewards:
    return Rewards(*cloudpickle.loads(arguments))
