"""Masked PPO in AgileRL, against `greedy` at Gin. Install both with `pip install . agilerl peft`.

AgileRL 2.58 imports `peft` without requiring it. It reads the mask from `info["action_mask"]`,
where our Gymnasium environments put it.
"""

import gymnasium
import numpy as np
from agilerl.algorithms import PPO
from agilerl.rollouts import collect_rollouts

env = gymnasium.make_vec("rummy_agents:rummy/gin-v0", num_envs=8, opponents="greedy", illegal="raise")
agent = PPO(env.single_observation_space, env.single_action_space, num_envs=env.num_envs, learn_step=512)
for _ in range(3):
    returns, *_ = collect_rollouts(agent, env)
    print(f"{len(returns)} hands, return {np.mean(returns):.2f}, loss {agent.learn():.3f}")
env.close()
