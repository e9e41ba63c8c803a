"""`--algo td`. A step is one hand."""

from pydantic import Field

from rummy_agents._registry.make import make
from rummy_agents._td.agent import network_to_borrow
from rummy_agents._td.learner import Recipe, TdLearner
from rummy_env._rules.options import Rules
from rummy_experiments._training import learning
from rummy_experiments._workers.pool import worker_count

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


def learner(rules: Rules, settings: Settings, seed: int, workers: int | None) -> learning.Learner:
    usual, start = _POOLS.get(rules.game, _MELDING_POOL), settings.start
    recipe = Recipe(
        opponents=settings.opponents or {make(name): weight for name, weight in usual.items()},
        start=None if start is None else network_to_borrow(rules, None if start == "champion" else start),
        **settings.model_dump(exclude={"opponents", "start"}),
    )
    return TdLearner(rules, recipe, seed, worker_count(workers))
