"""Masked PPO in RLlib, against `greedy` at Gin. Install both with `pip install . "ray[rllib]" torch`."""

import gymnasium
import numpy as np
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module import RLModuleSpec
from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule

import rummy_agents


class MaskedGin(gymnasium.ObservationWrapper):
    """RLlib's masking module wants the mask inside the observation, under these two keys."""

    def __init__(self, config=None):
        super().__init__(rummy_agents.gym_env("gin", "greedy", illegal="raise"))
        mask = gymnasium.spaces.Box(0, 1, (self.action_space.n,), np.float32)
        self.observation_space = gymnasium.spaces.Dict(observations=self.env.observation_space, action_mask=mask)

    def observation(self, observation):
        return {"observations": observation, "action_mask": self.env.action_masks().astype(np.float32)}


if __name__ == "__main__":
    config = (
        PPOConfig()
        .environment(MaskedGin)
        .env_runners(num_env_runners=0)  # play in this process
        .rl_module(rl_module_spec=RLModuleSpec(module_class=ActionMaskingTorchRLModule))
        .training(train_batch_size_per_learner=512, num_epochs=2)
    )
    algorithm = config.build_algo()
    for _ in range(3):
        played = algorithm.train()["env_runners"]
        print(f"{played['num_env_steps_sampled_lifetime']:.0f} steps, return {played['episode_return_mean']:.2f}")
    algorithm.stop()
