"""The Stable-Baselines3 vector environment."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices

from rummy_agents._envs.learner_seats import OPTIONS, LearnerSeats, unbatched
from rummy_env._base.errors import RummyError
from rummy_env.envs._rendering import METADATA, checked_mode, rendered


class RummyVecEnv(VecEnv):
    """Made by `vec_env`. Its environments are one object, so they share their attributes."""

    metadata = METADATA

    def __init__(self, seats: LearnerSeats, render_mode: str | None) -> None:
        self._seats, self.render_mode = seats, checked_mode(render_mode)
        self.rules, self.layout = seats.setup.rules, seats.observer.layout
        super().__init__(len(seats.rows), seats.observation_space, spaces.Discrete(seats.setup.action_count))

    def reset(self) -> np.ndarray:
        self._seats.reset(self._seeds[0], [options.get("deal") for options in self._options])
        self._returns, self._lengths, self._began = np.zeros(self.num_envs), np.zeros(self.num_envs, int), time.time()
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = [{} for _ in range(self.num_envs)]
        return self._observations(self.reset_infos)

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        seats = self._seats
        rewards, terminated, truncated, over = seats.step(self._actions)
        infos = [{"illegal_actions": count} for count in seats.tallies["illegal_actions"].tolist()]
        self._returns += rewards
        self._lengths += 1
        if len(over):
            columns = {name: tally[over].tolist() for name, tally in seats.tallies.items()}
            columns |= {"won": seats.won(over).tolist(), "TimeLimit.truncated": truncated[over].tolist()}
            columns["terminal_observation"] = unbatched(seats.observe(over)[0])
            columns["episode"] = self._episodes(over)
            ended = [infos[row] for row in over.tolist()]
            for name, values in columns.items():
                for info, value in zip(ended, values, strict=True):
                    info[name] = value
            seats.begin(over)
        return self._observations(infos), rewards.astype(np.float32), terminated | truncated, infos

    def _episodes(self, over: np.ndarray) -> list[dict[str, float]]:
        """What `Monitor` would say of some finished episodes, which SB3 logs. Their counts start again."""
        ended = zip(self._returns[over].tolist(), self._lengths[over].tolist(), strict=True)
        self._returns[over], self._lengths[over], seconds = 0, 0, time.time() - self._began
        return [{"r": total, "l": length, "t": seconds} for total, length in ended]

    def _observations(self, infos: list[dict[str, Any]]) -> np.ndarray:
        """The observations. Any hidden cards that go with them are added to `infos`."""
        if hidden := self._seats.hidden_cards():
            for info, cards in zip(infos, unbatched(hidden), strict=True):
                info |= cards
        observations, self._masks = self._seats.observe(self._seats.rows)
        return observations

    def action_masks(self) -> np.ndarray:
        self._seats._begun()
        return self._masks.astype(np.bool_)

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> Any:
        rows = list(self._get_indices(indices))
        if method_name == "action_masks":
            return self.action_masks()[rows]
        if method_name in ("view", "render"):
            views = [self._seats.view(row) for row in rows]
            return views if method_name == "view" else [rendered(view, self.render_mode) for view in views]
        raise AttributeError(f"the environments have no method {method_name!r}: try action_masks, view or render")

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        rewards = self._seats.rewards.options
        return [
            rewards[attr_name] if attr_name in rewards else getattr(self, attr_name) for _ in self._get_indices(indices)
        ]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise RummyError(f"the environments share their attributes, so {attr_name} can only be set for them all")
        if attr_name in self._seats.rewards.options:
            self._seats.change_rewards(**{attr_name: value})
        elif attr_name in (*OPTIONS, "rules", "layout"):
            raise RummyError(f"{attr_name} is fixed when vec_env is called: only reward, shaping and gamma can be set")
        else:
            setattr(self, attr_name, checked_mode(value) if attr_name == "render_mode" else value)

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> Sequence[np.ndarray | None]:
        return [rendered(view, "rgb_array") for view in self.env_method("view")]

    def close(self) -> None:
        self._seats.opponents.close()
