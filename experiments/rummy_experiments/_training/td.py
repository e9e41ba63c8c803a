"""`--algo td`. A step is one hand."""

from typing import Any

from pydantic import Field

from rummy_agents._make import make
from rummy_agents._td.agent import checked_brain, nearest_brain
from rummy_agents._td.learner import Recipe, TdLearner
from rummy_agents._weights import read_weights
from rummy_env._errors import RummyError
from rummy_env._rules import Rules
from rummy_experiments._training import learning
from rummy_experiments._workers import worker_count

STEPS = 500_000

# Hasty players and patient ones, with their weights.
_POOLS = {
    "gin": {"simple": 7, "simple:knock=0": 1, "expert": 2},
    "knock": {"greedy": 1, "greedy:knock=5": 1, "expert": 6},
}
_MELDING_POOL = {"greedy": 1, "planner": 5}


class Settings(learning.Settings):
    opponents: learning.Pool | None = None
    self_play: float = Field(0.1, ge=0, le=1)
    start: str | None = None  # a weights file from td, or "champion"
    learning_rate: float = Field(1e-3, gt=0, le=0.1)
    trace: float = Field(0.6, ge=0, le=1)
    temperature: float = Field(0.25, ge=0)


def _starting_brain(start: str, rules: Rules) -> Any:
    if start == "champion":
        return nearest_brain(rules)
    weights = read_weights(start)
    if weights.rules.family != rules.family:
        raise RummyError(f"cannot start from {start}: it is for {weights.rules.name}, a game of another family")
    return checked_brain(weights)


def learner(rules: Rules, settings: Settings, seed: int, workers: int | None) -> learning.Learner:
    usual = _POOLS.get(rules.game, _MELDING_POOL)
    recipe = Recipe(
        opponents=settings.opponents or {make(name): weight for name, weight in usual.items()},
        start=None if settings.start is None else _starting_brain(settings.start, rules),
        **settings.model_dump(exclude={"opponents", "start"}),
    )
    return TdLearner(rules, recipe, seed, worker_count(workers))
