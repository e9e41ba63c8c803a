"""What Stable-Baselines3 logs from `vec_env`, and its models that take no masks as opponents."""

import numpy as np
import pytest
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import VecMonitor

from rummy_agents import AgentError, vec_env
from rummy_agents._envs.sb3_models import Model


def test_episodes_are_logged_as_a_monitor_would_log_them():
    def logged(wrapped):
        envs = wrapped(vec_env("gin", num_envs=4, seed=0, shaping=0.5))
        model = MaskablePPO("MlpPolicy", envs, n_steps=64, n_epochs=1, seed=0).learn(256)
        return np.array([(episode["r"], episode["l"]) for episode in model.ep_info_buffer])

    ours = logged(lambda envs: envs)
    assert len(ours) > 8 and np.allclose(ours, logged(VecMonitor), atol=1e-3)


@pytest.mark.parametrize(("algorithm", "options"), [(PPO, {}), (DQN, {"buffer_size": 10})])
def test_a_model_that_takes_no_masks_plays_its_best_legal_move(algorithm, options):
    model = algorithm("MlpPolicy", vec_env("gin", num_envs=2), seed=0, **options)
    envs = vec_env("gin", model, 4, seed=0)
    seen = envs.reset()
    for _ in range(10):
        seen, *_ = envs.step(envs.action_masks().argmax(axis=1))
    unmasked = Model(model, envs.rules).act_batch(seen, np.ones_like(envs.action_masks()))
    assert unmasked.tolist() == model.predict(seen, deterministic=True)[0].tolist()


def test_a_model_with_a_memory_is_refused_at_once():
    with pytest.raises(AgentError, match="RecurrentPPO cannot be kept to legal moves"):
        vec_env("gin", RecurrentPPO("MlpLstmPolicy", vec_env("gin", num_envs=2)))
