"""The `cards` network of network.py as a MaskablePPO policy. The critic shares its inputs, but not its trunk."""

from typing import Any, Self

import numpy as np
import torch
from sb3_contrib.common.maskable.distributions import MaskableCategoricalDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor, nn

from rummy_agents._ppo.network import POOLING, Architecture, Wiring, layer_shapes
from rummy_env._rules.options import Rules


def _linear(shape: tuple[int, int], gain: float = 2**0.5) -> nn.Linear:
    layer = nn.Linear(shape[1], shape[0])
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer


def _through(layers: nn.ModuleList, units: Tensor) -> Tensor:
    for layer in layers:
        units = layer(units).relu_()
    return units


class CardNetwork(nn.Module):
    """Replaces SB3's `mlp_extractor`, and returns the logits and the values directly."""

    def __init__(self, rules: Rules, architecture: Architecture, value_scale: float) -> None:
        super().__init__()
        self.wiring, self.value_scale = Wiring.of(rules), value_scale
        shapes = layer_shapes(architecture, rules)
        trunk, scorer = ([shapes[name] for name in shapes if name.startswith(part)] for part in ("trunk", "scorer"))
        self.trunk, self.critic = nn.ModuleList(map(_linear, trunk)), nn.ModuleList(map(_linear, trunk))
        self.head, self.value = _linear(shapes["head"], 0.01), _linear((1, trunk[-1][0]), 0.1)
        self.scorer = nn.ModuleList([*map(_linear, scorer[:-1]), _linear(scorer[-1], 0.01)])
        self.context = _linear(shapes["context"], 0.5)
        with torch.no_grad():  # single hands never train these weights, and random ones would spoil match play
            self.get_parameter("trunk.0.weight")[:, np.flatnonzero(self.wiring.of_match)] = 0
        self.planes, self.numbers = torch.from_numpy(self.wiring.planes), torch.from_numpy(self.wiring.numbers)

    def _columns(self, observations: Tensor, plane: int) -> tuple[Tensor, Tensor, Tensor]:
        """For each card that is set in a plane: its row in the batch, its index, and its entries in all the planes."""
        rows, cards = observations[:, plane : plane + self.wiring.cards].nonzero(as_tuple=True)
        starts = rows * observations.shape[1] + cards
        return rows, cards, observations.take(starts[:, None] + self.planes)

    def _read(self, observations: Tensor) -> tuple[Tensor, tuple[Tensor, Tensor, Tensor]]:
        """The trunk's input for each observation, and `_columns` of the cards in hand."""
        top, held = self._columns(observations, self.wiring.top), self._columns(observations, self.wiring.planes[0])
        blank = torch.zeros(len(observations), len(self.planes))
        sums = blank.index_add(0, top[0], top[2]), POOLING * blank.index_add(0, held[0], held[2])
        return torch.cat([observations[:, self.numbers], *sums], dim=1), held

    def _logits(self, observations: Tensor, summaries: Tensor, held: tuple[Tensor, Tensor, Tensor]) -> Tensor:
        trunk = _through(self.trunk, summaries)
        playable = observations[:, self.wiring.discarding][held[0]].nonzero()[:, 0]
        rows, cards, columns = (part.index_select(0, playable) for part in held)
        units = self.scorer[0](columns) + self.context(trunk).index_select(0, rows)
        for layer in list(self.scorer)[1:]:
            units = layer(units.relu_())
        actions = cards[:, None] + torch.tensor(self.wiring.card_actions)
        return self.head(trunk).index_put_((rows[:, None], actions), units)

    def _values(self, summaries: Tensor) -> Tensor:
        return self.value_scale * self.value(_through(self.critic, summaries))

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        summaries, held = self._read(observations)
        return self._logits(observations, summaries, held), self._values(summaries)

    def forward_actor(self, observations: Tensor) -> Tensor:
        return self._logits(observations, *self._read(observations))

    def forward_critic(self, observations: Tensor) -> Tensor:
        return self._values(self._read(observations)[0])

    def actor_tensors(self) -> dict[str, np.ndarray]:
        tensors = self.state_dict().items()
        return {name: tensor.numpy().copy() for name, tensor in tensors if not name.startswith(("critic", "value"))}


class _Moves(MaskableCategoricalDistribution):
    """The stock distribution normalises its logits three times over, which is a fifth of so small a network's work."""

    def proba_distribution(self, action_logits: Tensor) -> Self:
        self._logits = action_logits
        return self

    def apply_masking(self, masks: Any) -> None:
        legal = torch.as_tensor(masks, dtype=torch.bool).reshape(self._logits.shape)
        self._logits = self._logits.masked_fill(~legal, -1e8)

    def log_prob(self, actions: Tensor) -> Tensor:
        return self._logits.log_softmax(1).gather(1, actions[:, None])[:, 0]

    def entropy(self) -> Tensor:
        return -(self._logits.softmax(1) * self._logits.log_softmax(1)).sum(1)

    def sample(self) -> Tensor:
        uniform = torch.rand_like(self._logits).clamp_(min=1e-10)
        return (self._logits - uniform.log_().neg_().log_()).argmax(1)  # the Gumbel-max trick

    def mode(self) -> Tensor:
        return self._logits.argmax(1)


class CardPolicy(MaskableActorCriticPolicy):
    """Its `policy_kwargs` are `network`, a `CardNetwork`'s arguments."""

    def __init__(self, *args: Any, network: tuple[Rules, Architecture, float], **kwargs: Any) -> None:
        self._network = network
        super().__init__(*args, **kwargs)

    def _build(self, lr_schedule: Any) -> None:
        modules = {
            "mlp_extractor": CardNetwork(*self._network),
            "action_net": nn.Identity(),
            "value_net": nn.Identity(),
        }
        for name, module in modules.items():
            self.add_module(name, module)
        self.action_dist = _Moves(self._network[1].actions)
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), eps=1e-5, fused=True)
