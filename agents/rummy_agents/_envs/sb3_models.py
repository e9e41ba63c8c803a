"""Stable-Baselines3 models as opponents, and those trained inside `VecNormalize`, which misread raw observations."""

import inspect
from typing import Any

import numpy as np
from gymnasium import spaces

from rummy_agents._core.faults import AgentError
from rummy_env._rules.options import Rules
from rummy_env.envs._layout import layout_of
from rummy_env.envs._tables import MAX_ENVS


def was_normalized(last_observations: Any) -> bool:
    """Whether a model's `VecNormalize` scaled observations, and not only rewards. With no evidence, assume that it did.

    An observation starts with the hand's plane, which has no negative entry unless its mean was subtracted.
    """
    if isinstance(last_observations, dict):
        last_observations = last_observations["observation"]
    return last_observations is None or bool((last_observations.flat[:52] < 0).any())


class Model:
    """Gives `act_batch` to a model that has `predict`. One that takes no masks plays its best legal move."""

    batch_size = MAX_ENVS

    def __init__(self, model: Any, rules: Rules) -> None:
        self._model, self._wrapper = model, getattr(model, "_vec_normalize_env", None)
        name, sizes = type(model).__name__, {(layout_of(rules, features).size,): features for features in (False, True)}
        space, self.history = model.observation_space, False
        if isinstance(space, spaces.Dict) and space.keys() == {"observation", "history"}:
            space, self.history = space["observation"], space["history"].shape[0]  # type: ignore[index]
        if space.shape not in sizes:
            raise AgentError(f"the opponent {name} was not made for the observations of {rules!r}")
        self._takes_masks = "action_masks" in inspect.signature(model.predict).parameters
        policy = getattr(model, "policy", None)
        rates_moves = (hasattr(policy, "action_net") and not hasattr(policy, "lstm_actor")) or hasattr(policy, "q_net")
        if not (self._takes_masks or rates_moves):
            raise AgentError(f"the opponent {name} cannot be kept to legal moves: wrap it in a class with act_batch")
        self.features = sizes[space.shape]
        lost_its_wrapper = not self._wrapper and getattr(model, "_last_original_obs", None) is not None
        if lost_its_wrapper and was_normalized(model._last_obs):
            load = f"{name}.load(path, env=VecNormalize.load(statistics, vec_env(game)))"
            raise AgentError(f"the model was trained inside VecNormalize, so it needs those statistics: use {load}")

    def act_batch(self, observations: Any, masks: np.ndarray, history: np.ndarray | None = None) -> np.ndarray:
        if self.history:
            observations = {"observation": observations, "history": history}
        if self._wrapper:
            observations = self._wrapper.normalize_obs(observations)
        if not self._takes_masks:
            return np.where(masks, self._ratings(observations), -np.inf).argmax(axis=1)
        actions, _ = self._model.predict(observations, action_masks=masks, deterministic=True)
        return np.array(actions, np.int64).reshape(len(masks))

    def _ratings(self, observations: np.ndarray) -> np.ndarray:
        """Each action's logit in PPO and A2C, or its value in DQN."""
        policy = self._model.policy
        policy.set_training_mode(False)
        seen, _ = policy.obs_to_tensor(observations)
        rated = policy.q_net(seen) if hasattr(policy, "q_net") else policy.get_distribution(seen).distribution.logits
        return rated.detach().cpu().numpy()
