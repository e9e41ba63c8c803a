"""`--algo td`. A step is one hand."""

from pydantic import Field

from rummy_agents._registry.make import make
from rummy_agents._td.learner import Recipe, TdLearner
from rummy_agents._td.network import STRUCTS
from rummy_agents._td.starts import starting_network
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
    mirror: float = Field(0, ge=0, le=1)
    other_rules: float = Field(0, ge=0, le=1)
    exploiter_rounds: int = Field(0, ge=0, le=10_000)
    start: str | None = None  # a weights file from td, "champion" or "champion:version=1"
    version: int | None = Field(None, ge=1, le=max(STRUCTS))  # None: the start's, or the latest
    learning_rate: float = Field(1e-3, gt=0, le=0.1)
    trace: float = Field(0.6, ge=0, le=1)
    temperature: float = Field(0.25, ge=0)


def learner(rules: Rules, settings: Settings, seed: int, workers: int | None) -> learning.Learner:
    usual = _POOLS.get(rules.game, _MELDING_POOL)
    recipe = Recipe(
        opponents=settings.opponents or {make(name): weight for name, weight in usual.items()},
        start=starting_network(rules, settings.start, settings.version, seed) if settings.start else None,
        version=settings.version or max(STRUCTS),
        **settings.model_dump(exclude={"opponents", "start", "version"}),
    )
    return TdLearner(rules, recipe, seed, worker_count(workers))
