"""The public ways to make a single-seat environment, each of which imports only what it needs."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import gymnasium

from rummy_env._base.errors import RummyError
from rummy_env._rules.options import GameLike
from rummy_env.envs._registry import IDS

if TYPE_CHECKING:
    from rummy_agents._envs.sb3 import RummyVecEnv
    from rummy_agents._envs.single import GymEnv


def need_rl(purpose: str) -> None:
    for package in ("torch", "stable_baselines3", "sb3_contrib"):
        try:
            found = find_spec(package)
        except ImportError:
            found = None
        if found is None:
            raise RummyError(f'{purpose} needs {package}, from the rl extra: pip install "rummy-lab[rl]"')


def gym_env(game: GameLike, opponents: Any = "greedy", **options: Any) -> "GymEnv":
    """A Gymnasium environment in which the learner has one seat.

    Args:
        opponents: whatever `make` takes, or a Stable-Baselines3 model; a list with one for each other seat, clockwise;
            or a pool to draw from for each episode, as a dict from them to weights or as a list of any other length.
        options: those of `rummy_env.env`, though `illegal` is `random` by default; `seed`; and the learner's `seat`,
            which by default rotates.
    """
    from rummy_agents._envs.single import GymEnv

    return GymEnv(game, opponents, **options)


def vec_env(
    game: GameLike, opponents: Any = "greedy", num_envs: int = 256, *, render_mode: str | None = None, **options: Any
) -> "RummyVecEnv":
    """Many of `gym_env`, stepped at once, as a Stable-Baselines3 `VecEnv`."""
    need_rl("vec_env")
    from rummy_agents._envs.learner_seats import LearnerSeats
    from rummy_agents._envs.sb3 import RummyVecEnv

    return RummyVecEnv(LearnerSeats(game, opponents, num_envs, **options), render_mode)


def register() -> None:
    for id, game in IDS.items():
        if id not in gymnasium.registry:
            single, vector = f"{__package__}.single:GymEnv", f"{__package__}.vector:GymVectorEnv"
            gymnasium.register(id, single, vector_entry_point=vector, kwargs={"game": game})
