"""The two kinds of network, as data: what each reads of an observation, and the shapes of its layers.

An `mlp` takes the whole observation through its `trunk` to a `head` with an output for each action. A `cards` network
feeds its trunk a summary: the observation's numbers, the top discard's column of the planes, and the sum of the held
cards' columns. One `scorer`, shared by all cards, then reads a card's column with the trunk's output, and rates the
actions that play that card. So whatever is learnt about one card holds for them all.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, PositiveInt

from rummy_agents._core.faults import AgentError
from rummy_agents._core.nn.forward import ACTIVATIONS, MAX_LAYERS
from rummy_agents._core.weights import Weights, check_shapes
from rummy_env._game.setup import MELDING_MODES, Setup
from rummy_env._rules.options import Rules
from rummy_env.envs._layout import MATCH_SLICES, VERSION, layout_of

POOLING = 0.125  # keeps a sum over the hand near 1


class Architecture(BaseModel):
    """`trunk` and `scorer` are the widths of the hidden layers. Only a `cards` network has a scorer."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Literal["cards", "mlp"]
    features: bool
    actions: PositiveInt
    activation: str
    trunk: tuple[PositiveInt, ...]
    scorer: tuple[PositiveInt, ...] = ()


@dataclass(frozen=True, eq=False)
class Wiring:
    """Where a `cards` network finds its inputs in an observation.

    Attributes:
        planes: the start of each plane, the hand's first.
        numbers: the other entries that it reads, of which `of_match` flags those that a lone hand leaves at zero.
        card_actions: the first id of each run of actions that has one for each card.
    """

    cards: int
    planes: np.ndarray
    numbers: np.ndarray
    of_match: np.ndarray
    top: int
    discarding: int
    card_actions: tuple[int, ...]

    @classmethod
    def of(cls, rules: Rules) -> "Wiring":
        layout = layout_of(rules, features=True)
        places = layout.split(np.arange(layout.size))
        planes = [places[name][..., 0].ravel() for name, part in layout._parts.items() if part.of_cards]
        others = [name for name, part in layout._parts.items() if not part.of_cards and name != "melds"]
        numbers = np.concatenate([places[name] for name in others])
        return cls(
            cards=layout.cards,
            planes=np.concatenate(planes),
            numbers=numbers,
            of_match=np.isin(numbers, np.concatenate([places[name] for name in MATCH_SLICES])),
            top=int(places["top"][0]),
            discarding=int(places["phase"][Setup(rules).family.phases.index("discard")]),
            card_actions=Setup(rules).family.card_actions,
        )

    @property
    def summary_size(self) -> int:
        return len(self.numbers) + 2 * len(self.planes)


def layer_shapes(architecture: Architecture, rules: Rules) -> dict[str, tuple[int, int]]:
    """Each layer's outputs and inputs, in the order of use. Its tensors are `NAME.weight` and `NAME.bias`."""

    def stack(name: str, *widths: int) -> dict[str, tuple[int, int]]:
        return {f"{name}.{depth}": (widths[depth + 1], widths[depth]) for depth in range(len(widths) - 1)}

    wiring = Wiring.of(rules) if architecture.kind == "cards" else None
    widths = (wiring.summary_size if wiring else layout_of(rules, architecture.features).size, *architecture.trunk)
    shapes = stack("trunk", *widths) | {"head": (architecture.actions, widths[-1])}
    if wiring:
        shapes |= stack("scorer", len(wiring.planes), *architecture.scorer, len(wiring.card_actions))
        shapes["context"] = (shapes["scorer.0"][0], widths[-1])  # added to the scorer's first layer
    return shapes


def check_network(architecture: Architecture, rules: Rules, tensors: Mapping[str, np.ndarray]) -> None:
    """Refuse all that compiled code would take on trust."""
    if architecture.activation not in ACTIVATIONS:
        raise AgentError(f"its activation is {architecture.activation}, and not one of {', '.join(ACTIVATIONS)}")
    if architecture.actions not in [Setup(rules, melding=mode).action_count for mode in MELDING_MODES]:
        raise AgentError(f"it has {architecture.actions} actions, and {rules.name} has {Setup(rules).action_count}")
    if architecture.kind == "cards" and not architecture.features:
        raise AgentError("a cards network needs the observation's features")
    shapes = layer_shapes(architecture, rules)
    if len(shapes) > MAX_LAYERS:
        raise AgentError(f"a network is limited to {MAX_LAYERS} layers, and this one has {len(shapes)}")
    wanted: dict[str, tuple[int, ...]] = {f"{name}.weight": shape for name, shape in shapes.items()}
    wanted |= {f"{name}.bias": shape[:1] for name, shape in shapes.items()}
    check_shapes(tensors, wanted, f"its architecture and the observations of {rules.name}")


def network_weights(
    rules: Rules, architecture: Architecture, tensors: Mapping[str, np.ndarray], recipe: dict[str, Any]
) -> Weights:
    about = {"observation_version": VERSION, "architecture": architecture.model_dump(mode="json")}
    return Weights.trained(rules, tensors, algo="ppo", recipe=recipe, **about)
