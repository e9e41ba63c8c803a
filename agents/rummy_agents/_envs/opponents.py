"""The learner's opponents in the single-seat environments."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from rummy_agents._core.agent import Agent, agents_key
from rummy_agents._core.batch_agent import BatchAgent
from rummy_agents._core.driver import Driver
from rummy_agents._core.faults import AgentError
from rummy_agents._core.play_loop import CALLER
from rummy_agents._core.policy import Policy
from rummy_agents._envs.sb3_models import Model
from rummy_agents._registry.make import make
from rummy_env._base.checks import is_number
from rummy_env._base.errors import quoted
from rummy_env.envs._tables import Tables

OpponentsLike: TypeAlias = Any  # an agent or a model; a list of them; or a dict from them to weights
MAX_POOL = 256


def weighed(opponents: OpponentsLike) -> tuple[list[Any], np.ndarray]:
    """The opponents, and the chance of each."""
    if isinstance(opponents, Mapping):
        weights = list(opponents.values())
        if not all(is_number(weight) and weight >= 0 for weight in weights) or not any(weights):
            raise AgentError(f"a pool's weights must be numbers from 0 up, not all 0, and these are {quoted(weights)}")
        return list(opponents), np.divide(weights, sum(weights))
    if not isinstance(opponents, list | tuple) or (opponents and all(isinstance(it, Policy) for it in opponents)):
        return [opponents], np.ones(1)
    if not opponents:
        raise AgentError("there must be at least one opponent")
    return list(opponents), np.full(len(opponents), 1 / len(opponents))


class Opponents:
    """Chooses who has the other seats of every table. `driver` plays them."""

    def __init__(self, opponents: OpponentsLike, tables: Tables) -> None:
        self._tables, players = tables, tables.setup.rules.players
        sources, self._chances = weighed(opponents)
        self._sit_in_order = not isinstance(opponents, Mapping) and len(sources) == players - 1
        # By the learner's seat: how many opponents sit between it and each seat, clockwise.
        self._in_order = np.array([np.roll([CALLER, *range(players - 1)], seat) for seat in range(players)])
        if len(sources) > MAX_POOL:
            raise AgentError(f"a pool is limited to {MAX_POOL} opponents, and this one has {len(sources)}")
        self.driver = Driver(tables.setup, tables.states, [self._made(source) for source in sources], 0)
        self.reseed()

    def _made(self, source: Any) -> Agent:
        if hasattr(source, "predict") and hasattr(source, "observation_space"):
            return BatchAgent(Model(source, self._tables.setup.rules), {})._labelled(type(source).__name__)
        agent = make(source)
        agent._check(self._tables.setup.rules)
        return agent

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self.driver.attach(self._tables.states)

    def reseed(self) -> None:
        key = self.driver.keys[:] = agents_key(self._tables.seed)
        self._rng = np.random.default_rng(key)
        self._own_rngs: dict[int, np.random.Generator] = {}  # of each table that has its own seed

    def reseed_alone(self, row: int, seed: int) -> None:
        key = self.driver.keys[row] = agents_key(seed)
        self._own_rngs[row] = np.random.default_rng(key)

    def seat(self, rows: np.ndarray, learners: np.ndarray) -> None:
        """Choose the opponents for episodes that have just begun."""
        seatings = self._in_order[learners]
        if not self._sit_in_order:
            drawn = np.take_along_axis(self._drawn(rows, seatings.shape[1] - 1), seatings, axis=1)
            seatings = np.where(seatings == CALLER, CALLER, drawn)
        self.driver.seat(rows, seatings)

    def _drawn(self, rows: np.ndarray, count: int) -> np.ndarray:
        """So many members of the pool for each table."""
        alone, draws = self._tables.alone[rows], np.empty((len(rows), count))
        draws[~alone] = self._rng.random(draws[~alone].shape)
        for at in np.flatnonzero(alone):
            draws[at] = self._own_rngs[rows[at]].random(count)
        return self._chances.cumsum()[:-1].searchsorted(draws, "right")

    def close(self) -> None:
        self.driver.close()
