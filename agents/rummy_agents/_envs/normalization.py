"""Models trained inside Stable-Baselines3's `VecNormalize`, which would misplay on raw observations."""

from typing import Any

import numpy as np

from rummy_agents._core.agent import AgentError


def was_normalized(last_observations: np.ndarray | None) -> bool:
    """Whether a model that had a `VecNormalize` let it scale observations, and not only rewards.

    An observation starts with the plane of the hand, which has no negative entry unless its mean was taken away.
    """
    return last_observations is None or not last_observations.size or bool((last_observations.flat[:52] < 0).any())


def normalizer_of(model: Any) -> Any:
    """The `VecNormalize` through which a model must be shown observations, if there is one."""
    if wrapper := getattr(model, "_vec_normalize_env", None):
        return wrapper if wrapper.norm_obs else None
    if getattr(model, "_last_original_obs", None) is not None and was_normalized(model._last_obs):
        load = "MaskablePPO.load(path, env=VecNormalize.load(statistics, vec_env(game)))"
        raise AgentError(f"the model was trained inside VecNormalize, so it needs those statistics: use {load}")
    return None
