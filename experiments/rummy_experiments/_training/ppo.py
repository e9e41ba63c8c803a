"""`--algo ppo`. A step is one move by the learner."""

from rummy_agents._envs.making import need_rl
from rummy_agents._ppo.settings import Tuning
from rummy_env._rules.options import Rules
from rummy_experiments._training import learning

STEPS = 1_000_000


class Settings(learning.Settings, Tuning):
    opponents: learning.Pool = "greedy"  # type: ignore[assignment]
    imitate: learning.AnAgent | None = None


def learner(rules: Rules, settings: Settings, seed: int, workers: int | None) -> learning.Learner:
    need_rl("training with ppo")
    from rummy_agents._ppo.learner import PpoLearner

    return PpoLearner(rules, settings, settings.opponents, settings.imitate, seed)
