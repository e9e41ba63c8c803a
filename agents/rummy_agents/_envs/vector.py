"""The native Gymnasium vector environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from rummy_agents._envs.learner_seats import LearnerSeats, unbatched
from rummy_agents._envs.opponents import OpponentsLike
from rummy_env._base.checks import whole_number
from rummy_env._base.errors import RummyError, unknown
from rummy_env._rules.options import GameLike
from rummy_env.envs._rendering import METADATA, checked_mode, rendered


def _entries(values: dict[str, np.ndarray], present: np.ndarray) -> dict[str, Any]:
    """Entries of a vector `info`, each with its flags for the environments that have it."""
    return {name: value.copy() for name, value in values.items()} | {f"_{name}": present.copy() for name in values}


class GymVectorEnv(VectorEnv):
    """Made by `gymnasium.make_vec`. By default, an episode restarts in the step that ends it."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.SAME_STEP}

    def __init__(
        self,
        game: GameLike,
        opponents: OpponentsLike = "greedy",
        num_envs: int = 1,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        modes = [mode.value for mode in AutoresetMode]
        if getattr(autoreset_mode, "value", autoreset_mode) not in modes:
            raise RummyError(unknown("autoreset_mode", autoreset_mode, modes))
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = METADATA | {"autoreset_mode": self.autoreset_mode}
        is_limited = max_episode_steps not in (None, -1)  # Gymnasium takes -1 for no limit
        self._max_steps = is_limited and whole_number("max_episode_steps", max_episode_steps, 1, 2**62)
        self.render_mode = checked_mode(render_mode)
        self._seats = seats = LearnerSeats(game, opponents, num_envs, **options)
        self.rules, self.layout, self.num_envs = seats.setup.rules, seats.observer.layout, len(seats.rows)
        self.single_observation_space = seats.observation_space
        self.single_action_space = spaces.Discrete(seats.setup.action_count)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._steps = np.zeros(self.num_envs, np.int64)  # of each episode so far
        self._is_over = np.zeros(self.num_envs, np.bool_)  # flags the episodes that wait to be restarted

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[np.ndarray, dict]:
        """With a list of seeds, each game goes as a single environment with its seed would."""
        options, rows = options or {}, self._seats.rows
        if (mask := options.get("reset_mask")) is not None:
            if getattr(mask, "dtype", None) != np.bool_ or mask.shape != rows.shape or not mask.any():
                raise RummyError(f"reset_mask must be a NumPy array of {len(rows)} booleans, with at least one True")
            if isinstance(seed, int | np.integer) and not mask.all():
                seed = [int(seed) + row for row in range(len(rows))]
            rows = rows[mask]
        self._seats.reset(seed, [options.get("deal")] * self.num_envs, rows)
        super().reset(seed=int(seed) if isinstance(seed, int | np.integer) else None)
        self._steps[rows], self._is_over[rows] = 0, False
        return self._shown()

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        seats, restarting = self._seats, np.flatnonzero(self._is_over)
        if len(restarting) and self.autoreset_mode == AutoresetMode.DISABLED:
            raise RummyError(f"the episode in environment {restarting[0]} is over: reset it with options['reset_mask']")
        moving = np.flatnonzero(~self._is_over) if len(restarting) else None
        rewards, terminated, truncated, _ = seats.step(actions, moving)
        self._steps += 1
        self._steps[restarting] = 0
        if self._max_steps:
            truncated |= self._steps >= self._max_steps
        done, ending = terminated | truncated, {}
        if done.any():
            ending = _entries({"won": seats.won(seats.rows)}, done)
        if self.autoreset_mode != AutoresetMode.SAME_STEP:
            self._is_over = done
        elif ending:
            restarting, last = np.flatnonzero(done), np.full(self.num_envs, None)
            masks = np.zeros_like(self._masks)
            observations, masks[restarting] = seats.observe(restarting)
            for row, observation in zip(restarting, unbatched(observations), strict=True):
                last[row] = observation
            last_info = _entries({"action_mask": masks} | seats.tallies | seats.hidden_cards(), done) | ending
            ending = {"final_obs": last, "_final_obs": done, "final_info": last_info, "_final_info": done.copy()}
            self._steps[restarting] = 0
        if len(restarting):
            seats.begin(restarting)
        observations, info = self._shown()
        return observations, rewards, terminated, truncated, info | ending

    def _shown(self) -> tuple[np.ndarray, dict[str, Any]]:
        observations, self._masks = self._seats.observe(self._seats.rows)
        values = {"action_mask": self._masks} | self._seats.tallies | self._seats.hidden_cards()
        return observations, _entries(values, np.full(self.num_envs, True))

    def action_masks(self) -> np.ndarray:
        self._seats._begun()
        return self._masks.astype(np.bool_)

    def render(self) -> tuple[Any, ...]:
        return tuple(rendered(self._seats.view(row), self.render_mode) for row in range(self.num_envs))

    def close_extras(self, **kwargs: Any) -> None:
        self._seats.opponents.close()
