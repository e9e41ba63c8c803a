"""What an algorithm gives to `train`: its settings, and a learner."""

from collections.abc import Mapping
from typing import Annotated, Any, Protocol

import numpy as np
from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator, SerializationInfo, ValidationInfo

from rummy_agents._core.agent import Agent
from rummy_agents._core.seating import blaming
from rummy_agents._core.weights import Weights
from rummy_agents._envs.opponents import weighed
from rummy_agents._registry.make import AgentLike, make
from rummy_env._rules.options import Rules
from rummy_experiments._simulation.planning.schedule import as_entrant


def ready(source: AgentLike, rules: Rules) -> Agent:
    """An agent, or the reason why it cannot play these rules, be compiled or take a seat."""
    agent = make(source)
    agent._check(rules)
    if not agent._compiled(rules):
        blaming(agent, 0, agent.bind, rules).close()
    return agent


def _agent(source: Any, info: ValidationInfo) -> Agent:
    assert isinstance(info.context, Rules)
    return ready(source, info.context)


def _pool(opponents: Any, info: ValidationInfo) -> dict[Agent, float]:
    pool: dict[Agent, float] = {}
    for source, chance in zip(*weighed(opponents), strict=True):
        agent = _agent(source, info)
        pool[agent] = pool.get(agent, 0.0) + float(chance)
    return pool


def _weighted_entrants(pool: dict[Agent, float], info: SerializationInfo) -> list[dict[str, Any]]:
    return [as_entrant(agent, info).model_dump() | {"weight": weight} for agent, weight in pool.items()]


# Settings that name agents. They are made, and checked against the game, before the run begins.
AnAgent = Annotated[Agent, PlainValidator(_agent), PlainSerializer(as_entrant)]
Pool = Annotated[  # an agent, a list of them, or a dict from them to weights
    dict[Agent, float],
    PlainValidator(_pool),
    PlainSerializer(_weighted_entrants),
]


class Settings(BaseModel):
    """All that an algorithm lets its user choose. The context of validation is the game's `Rules`."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True, arbitrary_types_allowed=True
    )


class Learner(Protocol):
    """If a stage depends on its seed and the `state` before it alone, a resumed run ends as an unbroken one does."""

    def begin(self, seed: int) -> None:
        """Start a stage, which ends in a checkpoint."""

    def learn(self, progress: float) -> tuple[int, dict[str, float]]:
        """Work for a second or so, `progress` (0 to 1) into the run. Return the steps made, and numbers to chart."""

    def weights(self, recipe: dict[str, Any]) -> Weights:
        """The agent as it now is."""

    def state(self) -> Mapping[str, np.ndarray]:
        """All that `restore` needs."""

    def restore(self, state: Mapping[str, np.ndarray]) -> None: ...

    def close(self) -> None: ...
