"""A value network with its beliefs: making one, and turning it into a weights file and back."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from rummy_agents._beliefs import model
from rummy_agents._core.faults import AgentError
from rummy_agents._core.nn.forward import MAX_LAYERS
from rummy_agents._core.nn.network import Network
from rummy_agents._core.weights import Weights, check_shapes, refusing
from rummy_agents._td.features.table import FEATURES
from rummy_agents._td.migration import migrated
from rummy_agents._td.moves import HEADS, OUTPUTS
from rummy_env._rules.options import Rules

OBSERVATION_VERSION = 2  # of the features
_BELIEF_WIDTH = 16
_Widths = Annotated[tuple[PositiveInt, ...], Field(min_length=3, max_length=MAX_LAYERS + 1)]


class Architecture(BaseModel):
    """What a weights file says of its networks.

    Attributes:
        value, beliefs: the widths of each network's inputs, and then of its layers.
        unit: the points that an output of 1 stands for, or 0 for the game's `typical_score`.
        weighs_variations: whether it learned to value the moves of `list_variations`.
        numbers_contracts: whether it knows a contract by its place in the match.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    value: _Widths
    beliefs: _Widths
    unit: float = Field(default=0.0, ge=0)
    weighs_variations: bool = True
    numbers_contracts: bool = False


@dataclass(frozen=True, eq=False)
class ValueNetwork:
    """`deepcopy` gives one that can learn apart from this one."""

    architecture: Architecture
    value: Network
    beliefs: Network

    @classmethod
    def random(cls, widths: tuple[int, ...], rng: np.random.Generator) -> Self:
        """An untrained one, with hidden layers of these widths."""
        made = Architecture(value=(FEATURES, *widths, OUTPUTS), beliefs=(model.CLUES, _BELIEF_WIDTH, model.OUTPUTS))
        return cls(made, Network.random(made.value, rng), Network.random(made.beliefs, rng, first_spread=0.08))

    @classmethod
    def of(cls, weights: Weights) -> Self:
        """The network in a weights file, or a refusal of all that compiled code would take on trust."""
        with refusing(weights.source):
            if weights.about.algo != "td":
                raise AgentError(f"it was trained by {weights.about.algo}, not td")
            current = migrated(weights)
            architecture, tensors = _checked(current), current.tensors
        return cls(architecture, Network.stored("value", tensors), Network.stored("beliefs", tensors))

    @property
    def gives_every_result(self) -> bool:
        """Whether it gives points and win chances, beside the utility by which it plays."""
        return self.architecture.value[-1] == OUTPUTS

    def tensors(self) -> dict[str, np.ndarray]:
        """Its own arrays, and not copies."""
        return self.value.tensors("value") | self.beliefs.tensors("beliefs")

    def weights(self, rules: Rules, recipe: dict[str, Any]) -> Weights:
        about = {"observation_version": OBSERVATION_VERSION, "architecture": self.architecture.model_dump(mode="json")}
        return Weights.trained(rules, self.tensors(), algo="td", recipe=recipe, **about)

    def params(self) -> dict[str, Any]:
        """What `evaluate` reads from a policy's parameters. They hold for as long as this object is kept."""
        networks = {"network": self.value.record, "beliefs": self.beliefs.record}
        ways = self.architecture.model_dump(exclude={"value", "beliefs"})
        return networks | ways | {"gives_every_result": self.gives_every_result}


def _checked(weights: Weights) -> Architecture:
    if (version := weights.about.observation_version) != OBSERVATION_VERSION:
        known = f"this release has versions up to {OBSERVATION_VERSION}"
        raise AgentError(f"it is for observation version {version}, and {known}")
    architecture = Architecture.model_validate(weights.about.architecture)
    value, beliefs = architecture.value, architecture.beliefs
    if (value[0], beliefs[0], beliefs[-1]) != (FEATURES, model.CLUES, model.OUTPUTS) or value[-1] not in (
        HEADS,
        OUTPUTS,
    ):
        raise AgentError("its networks do not have the inputs and outputs of a value network")
    named = {"value": value, "beliefs": beliefs}.items()
    shapes = {f"{name}.{at}": (a + 1, b) for name, widths in named for at, (a, b) in enumerate(pairwise(widths))}
    check_shapes(weights.tensors, shapes, "its architecture")
    return architecture
