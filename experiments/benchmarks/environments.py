"""The environments' steps beside OpenSpiel's, and the environment's share of PPO training. All on one core."""

import random
import time

import numpy as np
from open_spiel.python import rl_environment
from yardstick import BLANK, GAME, beside, rate, run_parts

import rummy_agents
import rummy_env
from rummy_agents._envs.sb3 import RummyVecEnv
from rummy_agents._ppo.learner import PpoLearner
from rummy_agents._ppo.settings import Tuning


def batch_steps(seed: int, game: str = "gin-standard", steps: int = 3_000_000, **options: object) -> int:
    batch = rummy_env.BatchEnv(game, seed=seed, **options)
    batch.reset()
    for _ in range(steps // batch.num_envs):
        batch.step(batch.random_actions())
    return steps // batch.num_envs * batch.num_envs


def open_spiel_steps(seed: int, steps: int = 25_000) -> int:
    """Random moves, each with the mover's observation and mask."""
    rng, state, made = random.Random(seed), BLANK.clone(), 0
    while made < steps:
        if state.is_terminal():
            state = BLANK.clone()
        if not state.is_chance_node():
            state.observation_tensor()
            state.legal_actions_mask()
            made += 1
        state.apply_action(rng.choice(state.legal_actions()))
    return made


def aec_steps(seed: int, steps: int = 20_000) -> int:
    rng, env, made = random.Random(seed), rummy_env.env("gin-standard"), 0
    env.reset(seed=seed)
    while made < steps:
        seen, _, terminated, truncated, _ = env.last()
        if terminated or truncated:
            env.reset()
        else:
            env.step(rng.choice(seen["action_mask"].nonzero()[0].tolist()))
            made += 1
    return made


class Cloning:
    """OpenSpiel's game, with start states that are cloned."""

    def new_initial_state(self) -> object:
        return BLANK.clone()

    def __getattr__(self, name: str) -> object:
        return getattr(GAME, name)


def rl_environment_steps(seed: int, steps: int = 5_000) -> int:
    rng, env = random.Random(seed), rl_environment.Environment(Cloning())
    step = env.reset()
    for _ in range(steps):
        if step.last():
            step = env.reset()
        step = env.step([rng.choice(step.observations["legal_actions"][step.observations["current_player"]])])
    return steps


def speed() -> None:
    beside("BatchEnv, steps", batch_steps, open_spiel_steps)
    beside("AEC, steps", aec_steps, rl_environment_steps)


def other_games() -> None:
    for game in ("gin-standard", "kalooki-51", "kentucky"):
        for features in (False, True):
            batch_steps(0, game, 2_048, features=features)
            steps = rate(lambda seed: batch_steps(seed, game, 500_000, features=features))  # noqa: B023
            print(f"BatchEnv, {game}, features={features}: {steps:,.0f} steps/s")


def training(rollouts: int = 5) -> None:
    """Everything that the learner asks of the environment is timed: steps, opponents, observations and masks."""
    spent = []

    def timed(method):
        def call(*args, **kwargs):
            start = time.process_time()
            result = method(*args, **kwargs)
            spent.append(time.process_time() - start)
            return result

        return call

    RummyVecEnv.step, RummyVecEnv.env_method = timed(RummyVecEnv.step), timed(RummyVecEnv.env_method)
    learner = PpoLearner(rummy_env.rules("gin-standard"), Tuning(), {rummy_agents.make("greedy"): 1}, None, seed=0)
    learner.begin(0)
    for _ in range(2):  # by then it knocks, so hands are of the usual length
        learner.learn(0)
    spent.clear()
    start = time.process_time()
    steps = sum(learner.learn(0)[0] for _ in range(rollouts))
    seconds = time.process_time() - start
    print(f"PPO against greedy: {steps / seconds:,.0f} steps/s, {np.sum(spent) / seconds:.1%} of it in the environment")


if __name__ == "__main__":
    run_parts(__doc__, {"speed": speed, "other-games": other_games, "training": training})
