"""A value network with its beliefs: making one, and turning it into a weights file and back."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from rummy_agents._beliefs import model
from rummy_agents._beliefs.clues import CLUES, FIRST_CLUES
from rummy_agents._core.faults import AgentError
from rummy_agents._core.nn.forward import MAX_LAYERS
from rummy_agents._core.nn.network import Network
from rummy_agents._core.weights import Weights, check_shapes, refusing
from rummy_agents._td.features.table import POSITION, SITUATION
from rummy_agents._td.migration import migrated
from rummy_agents._td.moves import HEADS, OUTPUTS
from rummy_agents._td.pace import pace_of
from rummy_env._rules.options import Rules

OBSERVATION_VERSION = 2  # of the features
NOT_FITTED = (0.0, 0.0, 0.0, 0.0)
_BELIEF_WIDTH = 16
_Widths = Annotated[tuple[PositiveInt, ...], Field(min_length=3, max_length=MAX_LAYERS + 1)]


class Architecture(BaseModel):
    """What a weights file says of its networks.

    Attributes:
        value, beliefs: the widths of each network's inputs, and then of its layers.
        situation: how many of the value network's inputs are the situation's. The rest are the position's.
        unit: the points that an output of 1 stands for, or 0 for the game's `typical_score`.
        weighs_variations: whether it learned to value the moves of `list_variations`.
        numbers_contracts: whether it knows a contract by its place in the match.
        is_sound: whether the rules overrule it where they settle a move, and its match equity is fitted to the game.
        early_care: how far it plays for a match of so many hands, and not for points, before the last hand.
        last_hand: the weights of `appraisal.last_hand_terms`, or zeros if they were not fitted.
        reads_hands: whether its beliefs have learned which of an opponent's cards are in melds.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    value: _Widths
    beliefs: _Widths
    situation: int = Field(default=96, ge=0, le=SITUATION)
    unit: float = Field(default=0.0, ge=0)
    weighs_variations: bool = True
    numbers_contracts: bool = False
    is_sound: bool = False
    early_care: float = Field(default=0.0, ge=0, le=1)
    last_hand: tuple[float, float, float, float] = NOT_FITTED
    reads_hands: bool = False


@dataclass(frozen=True, eq=False)
class ValueNetwork:
    """`deepcopy` gives one that can learn apart from this one."""

    architecture: Architecture
    value: Network
    beliefs: Network

    @classmethod
    def random(cls, inputs: tuple[int, int], widths: tuple[int, ...], rng: np.random.Generator) -> Self:
        """An untrained one, for a family's `inputs`, with hidden layers of these widths."""
        value, beliefs = (sum(inputs), *widths, OUTPUTS), (CLUES, _BELIEF_WIDTH, model.OUTPUTS)
        made = Architecture(value=value, beliefs=beliefs, situation=inputs[0])
        return cls(made, Network.random(value, rng), Network.random(beliefs, rng, first_spread=0.08))

    @classmethod
    def of(cls, weights: Weights) -> Self:
        """The network in a weights file, or a refusal of all that compiled code would take on trust."""
        with refusing(weights.source):
            if weights.about.algo != "td":
                raise AgentError(f"it was trained by {weights.about.algo}, not td")
            current = migrated(weights)
            architecture, tensors = _checked(current), current.tensors
        return cls(architecture, Network.stored("value", tensors), Network.stored("beliefs", tensors))

    def having(self, **ways: Any) -> Self:
        """The same weights, with some of the architecture's other fields changed."""
        return replace(self, architecture=self.architecture.model_copy(update=ways))

    def grown(self, inputs: tuple[int, int], widths: tuple[int, ...], rng: np.random.Generator) -> Self:
        """A copy with at least these inputs and with wider layers, none of which change its outputs until it learns."""
        old = self.architecture
        situation, position = max(inputs[0], old.situation), max(inputs[1], old.value[0] - old.situation)
        shapes = {"value": (situation + position, *widths, OUTPUTS), "beliefs": (CLUES, *old.beliefs[1:])}
        made, (clues, *later) = old.model_copy(update=shapes | {"situation": situation}), self.beliefs.layers
        value, rows = Network.random(made.value, rng), np.arange(old.value[0])
        rows[old.situation :] += situation - old.situation
        for layer, before in zip(value.layers, self.value.layers, strict=True):
            layer[:, : before.shape[1]] = 0
            layer[[*rows, -1], : before.shape[1]], rows = before, np.arange(before.shape[1])
        return type(self)(made, value, Network([np.insert(clues, [-1] * (CLUES + 1 - len(clues)), 0, 0), *later]))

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

    def params(self, rules: Rules) -> dict[str, Any]:
        """What `evaluate` reads from a policy's parameters. They hold for as long as this object is kept."""
        networks = {"network": self.value.record, "beliefs": self.beliefs.record}
        ways = self.architecture.model_dump(exclude={"value", "beliefs"})
        return (
            networks | ways | {"gives_every_result": self.gives_every_result, "pace": pace_of(rules, ways["is_sound"])}
        )


def _checked(weights: Weights) -> Architecture:
    if (version := weights.about.observation_version) != OBSERVATION_VERSION:
        known = f"this release has versions up to {OBSERVATION_VERSION}"
        raise AgentError(f"it is for observation version {version}, and {known}")
    architecture = Architecture.model_validate(weights.about.architecture)
    value, beliefs = architecture.value, architecture.beliefs
    fits = 0 < value[0] - architecture.situation <= POSITION and value[-1] in (HEADS, OUTPUTS)
    if (
        not fits
        or (beliefs[0], beliefs[-1]) not in ((CLUES, model.OUTPUTS), (FIRST_CLUES, model.OUTPUTS))
        or (architecture.is_sound and value[-1] == HEADS)
    ):
        raise AgentError("its networks do not have the inputs and outputs of a value network")
    named = {"value": value, "beliefs": beliefs}.items()
    shapes = {f"{name}.{at}": (a + 1, b) for name, widths in named for at, (a, b) in enumerate(pairwise(widths))}
    check_shapes(weights.tensors, shapes, "its architecture")
    return architecture
