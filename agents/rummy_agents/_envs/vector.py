"""The native Gymnasium vector environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from rummy_agents._envs.opponents import OpponentsLike
from rummy_agents._envs.seats import Seats
from rummy_env._rules.options import GameLike
from rummy_env.envs._observer import box
from rummy_env.envs._rendering import METADATA, checked_mode, rendered


def _entries(values: dict[str, np.ndarray], present: np.ndarray) -> dict[str, Any]:
    """Entries of a vector `info`, each with its flags for the environments that have it."""
    return {name: value.copy() for name, value in values.items()} | {f"_{name}": present.copy() for name in values}


class GymVectorEnv(VectorEnv):
    """Made by `gymnasium.make_vec`. An episode restarts in the step that ends it."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.SAME_STEP}

    def __init__(
        self,
        game: GameLike,
        opponents: OpponentsLike = "greedy",
        num_envs: int = 1,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.render_mode = checked_mode(render_mode)
        self._seats = seats = Seats(game, opponents, num_envs, **options)
        self.rules, self.layout, self.num_envs = seats.setup.rules, seats.observer.layout, len(seats.rows)
        self.single_observation_space = box(self.layout.size)
        self.single_action_space = spaces.Discrete(seats.setup.action_count)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[np.ndarray, dict]:
        self._seats.reset(seed, (options or {}).get("deal"))
        super().reset(seed=None if seed is None else int(seed))
        return self._shown()

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        seats, finals = self._seats, {}
        rewards, terminated, truncated, over = seats.step(actions)
        if len(over):
            done, last = terminated | truncated, np.full(self.num_envs, None)
            for row, observation in zip(over, seats.observe(over)[0], strict=True):
                last[row] = observation
            last_info = _entries(seats.tallies | {"won": seats.won(seats.rows)}, done)
            finals = {"final_obs": last, "_final_obs": done, "final_info": last_info, "_final_info": done.copy()}
            seats.begin(over)
        observations, info = self._shown()
        return observations, rewards, terminated, truncated, info | finals

    def _shown(self) -> tuple[np.ndarray, dict[str, Any]]:
        observations, self._masks = self._seats.observe(self._seats.rows)
        return observations, _entries({"action_mask": self._masks} | self._seats.tallies, np.full(self.num_envs, True))

    def action_masks(self) -> np.ndarray:
        self._seats._begun()
        return self._masks.astype(np.bool_)

    def render(self) -> tuple[Any, ...]:
        return tuple(rendered(self._seats.view(row), self.render_mode) for row in range(self.num_envs))

    def close_extras(self, **kwargs: Any) -> None:
        self._seats.opponents.close()
