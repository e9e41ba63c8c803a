"""`--algo td`. A step is one hand."""

from typing import Annotated

import numpy as np
from pydantic import Field

from rummy_agents._registry.make import make
from rummy_agents._td.learner import Recipe, TdLearner
from rummy_agents._td.network import STRUCTS, version_of
from rummy_agents._td.shipped import network_to_borrow, oldest_network
from rummy_env._base.errors import RummyError
from rummy_env._rules.options import Rules
from rummy_experiments._simulation.defaults import Formerly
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
    start: str | None = None  # a weights file from td, or "champion"
    version: Annotated[int | None, Formerly(1)] = Field(None, ge=1, le=max(STRUCTS))  # None: the start's, or the latest
    learning_rate: float = Field(1e-3, gt=0, le=0.1)
    trace: float = Field(0.6, ge=0, le=1)
    temperature: float = Field(0.25, ge=0)


def _start(rules: Rules, settings: Settings) -> np.ndarray | None:
    if settings.start is None:
        return None
    if settings.start == "champion":
        network = oldest_network(rules) if settings.version == 1 else network_to_borrow(rules)
    else:
        network = network_to_borrow(rules, settings.start)
    if settings.version not in (None, found := version_of(network)):
        raise RummyError(f"version={settings.version} cannot start from {settings.start}, a version {found} network")
    return network


def learner(rules: Rules, settings: Settings, seed: int, workers: int | None) -> learning.Learner:
    usual = _POOLS.get(rules.game, _MELDING_POOL)
    recipe = Recipe(
        opponents=settings.opponents or {make(name): weight for name, weight in usual.items()},
        start=_start(rules, settings),
        version=settings.version or max(STRUCTS),
        **settings.model_dump(exclude={"opponents", "start", "version"}),
    )
    return TdLearner(rules, recipe, seed, worker_count(workers))
