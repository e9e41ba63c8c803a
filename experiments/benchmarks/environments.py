"""Environments.

Both sides play random legal moves, and the time includes choosing them. Every step gives the mover's observation and
mask. OpenSpiel plays two-player Gin in every row.
"""

import random
import time
from collections.abc import Iterator
from functools import partial

from figures import Row, run_parts
from open_spiel.python import rl_environment
from yardstick import BLANK, GAME, beside

import rummy_agents
import rummy_env
from rummy_agents._envs.sb3 import RummyVecEnv
from rummy_agents._ppo.learner import PpoLearner
from rummy_agents._ppo.settings import Tuning


def batch_steps(seed: int, game: str = "gin", steps: int = 3_000_000, reuse: bool = False, **options: object) -> int:
    batch = rummy_env.BatchEnv(game, seed=seed, **options)
    first = batch.reset()
    out = (first.observation, first.action_mask) if reuse else None
    for _ in range(steps // batch.num_envs):
        batch.step(batch.random_actions(), out=out)
    return steps // batch.num_envs * batch.num_envs


def positions_after_moves(seed: int, calls: int = 100) -> int:
    batch, positions = rummy_env.BatchEnv("gin", 256, seed=seed), 0
    batch.reset()
    for _ in range(calls):
        positions += len(batch.after_moves(batch.step(batch.random_actions()).seat)[0])
    return positions


def open_spiel_steps(seed: int, steps: int = 6_000) -> int:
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


def aec_steps(seed: int, steps: int = 10_000) -> int:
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


def rl_environment_steps(seed: int, steps: int = 3_000) -> int:
    rng, env = random.Random(seed), rl_environment.Environment(Cloning())
    step = env.reset()
    for _ in range(steps):
        if step.last():
            step = env.reset()
        step = env.step([rng.choice(step.observations["legal_actions"][step.observations["current_player"]])])
    return steps


def speed() -> Iterator[Row]:
    """Steps a second.

    `BatchEnv` holds 1,024 games, and stands beside a loop over OpenSpiel's states. The PettingZoo environment stands
    beside OpenSpiel's `rl_environment`. The rows in bytes have `compact=True` and `out=`. A third of
    such a step is Python's, and with features nearly all of it goes to solving hands.
    """
    in_bytes = partial(batch_steps, reuse=True, compact=True)
    yield beside("`BatchEnv`, `gin`, into your own arrays", partial(batch_steps, reuse=True), open_spiel_steps, 3)
    yield beside("`BatchEnv`, `gin`, in bytes", in_bytes, open_spiel_steps, 3)
    with_features = partial(in_bytes, steps=600_000, features=True)
    yield beside("`BatchEnv`, `gin`, in bytes, with `features=True`", with_features, open_spiel_steps, 3)
    for game, steps in (("gin", 1_000_000), ("kalooki-51", 240_000), ("kentucky", 240_000)):
        yield beside(f"`BatchEnv`, `{game}`", partial(batch_steps, game=game, steps=steps), open_spiel_steps, 3)
        with_features = partial(batch_steps, game=game, steps=steps // 4, features=True)
        yield beside(f"`BatchEnv`, `{game}`, with `features=True`", with_features, open_spiel_steps, 3)
    yield beside("PettingZoo, `gin-standard`", aec_steps, rl_environment_steps, 3)


def search() -> Iterator[Row]:
    """Positions after a move.

    `after_moves` tries every legal move in 256 games of `gin`, and observes each result as the seat that moved.
    """
    yield beside("positions", positions_after_moves, partial(batch_steps, steps=1_000_000), 3, "`BatchEnv` steps")


def training(rollouts: int = 5) -> Iterator[Row]:
    """The environment's share of training.

    PPO learns `gin-standard` against `greedy`. The share covers all that the learner asks of the environment: steps,
    the opponent's moves, observations and masks.
    """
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
    yield {"steps a second": steps / seconds, "share in the environment": f"{sum(spent) / seconds:.1%}"}


if __name__ == "__main__":
    run_parts(speed, search, training)
