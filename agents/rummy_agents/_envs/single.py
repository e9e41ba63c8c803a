"""The Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np

from rummy_agents._envs.learner_seats import LearnerSeats, unbatched
from rummy_agents._envs.opponents import OpponentsLike
from rummy_env._base.checks import checked_seed
from rummy_env._base.errors import IllegalAction, RummyError, quoted
from rummy_env._game.view import View
from rummy_env._rules.options import GameLike
from rummy_env.envs._rendering import METADATA, checked_mode, rendered


class GymEnv(gymnasium.Env):
    """Made by `gym_env`."""

    metadata = METADATA

    def __init__(
        self, game: GameLike, opponents: OpponentsLike = "greedy", render_mode: str | None = None, **options: Any
    ) -> None:
        self.render_mode = checked_mode(render_mode)
        self._seats = seats = LearnerSeats(game, opponents, 1, **options)
        self.rules, self.layout = seats.setup.rules, seats.observer.layout
        self.observation_space = seats.observation_space
        self.action_space = gymnasium.spaces.Discrete(seats.setup.action_count)
        self._is_over = False

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[np.ndarray, dict]:
        self._seats.reset(seed if seed is None else checked_seed(seed), [(options or {}).get("deal")])
        super().reset(seed=None if seed is None else int(seed))
        self._is_over = False
        return self._shown()

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        if self._is_over:
            raise RummyError("the episode is over: call reset()")
        actions = np.ravel(action)
        if actions.shape != (1,) or actions.dtype.kind not in "iu":
            raise IllegalAction(f"an action is one id, a whole number, not {quoted(action)}")
        moved = self._seats.step(actions)
        self._is_over = len(moved.over) > 0
        observation, info = self._shown()
        if self._is_over:
            info["won"] = self._seats.won(moved.over).item()
        return observation, moved.rewards.item(), moved.terminated.item(), moved.truncated.item(), info

    def _shown(self) -> tuple[np.ndarray, dict[str, Any]]:
        observations, masks = self._seats.observe(self._seats.rows)
        self._mask = masks[0].astype(np.bool_)
        if self.render_mode == "human":
            self.render()
        tallies = {name: tally.item() for name, tally in self._seats.tallies.items()}
        hidden = {name: cards[0] for name, cards in self._seats.hidden_cards().items()}
        return unbatched(observations)[0], {"action_mask": masks[0], **tallies, **hidden}

    def action_masks(self) -> np.ndarray:
        """Which actions are legal now, as MaskablePPO asks for them."""
        self._seats._begun()
        return self._mask.copy()

    def view(self) -> View:
        """What the learner's seat knows."""
        return self._seats.view(0)

    def render(self) -> Any:
        return rendered(self.view(), self.render_mode)

    def close(self) -> None:
        self._seats.opponents.close()
