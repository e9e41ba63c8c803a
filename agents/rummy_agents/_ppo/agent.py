"""Trained networks as agents. They are compiled, and need no torch."""

from dataclasses import replace
from typing import Any

import numpy as np

from rummy_agents._core.agent import Agent, Player
from rummy_agents._core.compiled_agent import CompiledPlayer
from rummy_agents._core.faults import AgentError
from rummy_agents._core.function_pointers import CompiledPolicy
from rummy_agents._core.nn.network import Network
from rummy_agents._core.policy import Policy
from rummy_agents._core.weights import SHIPPED, Weights, read_weights, refusing
from rummy_agents._ppo.forward import play
from rummy_agents._ppo.network import Architecture, Wiring, check_network, layer_shapes
from rummy_env._base.checks import is_number
from rummy_env._base.errors import quoted
from rummy_env._rules.options import Rules
from rummy_env.envs._layout import VERSION, layout_of

_MAX_INPUTS = 128  # planes, and numbers


def _padded(values: Any, length: int) -> np.ndarray:
    """Pad to a fixed length, so that every network's parameters have one type and share one compilation."""
    return np.pad(np.array(values, np.int64), (0, length - len(values)))


class NetworkAgent(Agent):
    """Plays the move that the network rates highest. At `temperature=1` it samples, as it did in training."""

    def __init__(self, weights: Weights, temperature: float = 0.0) -> None:
        if not is_number(temperature) or temperature < 0:
            raise AgentError(f"parameter temperature must be a number from 0 up, not {quoted(temperature)}")
        self._weights, self._temperature, self._rules = weights, float(temperature), weights.rules
        self.name, self._fingerprint = "ppo", weights.digest()
        with refusing(weights.source):
            if (version := weights.about.observation_version) != VERSION:
                raise AgentError(f"it reads observation version {version}, and this release has version {VERSION}")
            self._architecture = Architecture.model_validate(weights.about.architecture)
            check_network(self._architecture, self._rules, weights.tensors)

    def _check(self, rules: Rules) -> None:
        trained, asked = (f"{each.name} for {each.players}" for each in (self._rules, rules))
        if (rules.base, rules.players) != (self._rules.base, self._rules.players):
            command = (
                f"rummy train {rules.name if rules.name == rules.base else 'FILE'} --players {rules.players} --algo ppo"
            )
            raise AgentError(f"{self.name} cannot play {asked}: it was trained on {trained}. To train one: {command}")
        if differing := layout_of(rules, False).slices.keys() ^ layout_of(self._rules, False).slices.keys():
            cause = f"their observation differs from the one that it learned, in {', '.join(differing)}"
            raise AgentError(f"{self.name} cannot play these rules: {cause}")

    def _networks(self, rules: Rules) -> tuple[Network, Network]:
        """The actor and the scorer, which shares the trunk's output among its cards. An `mlp` has only the first."""
        tensors, activation = self._weights.tensors, self._architecture.activation
        names = list(layer_shapes(self._architecture, rules))
        layers = [np.vstack([tensors[f"{name}.weight"].T, tensors[f"{name}.bias"]]) for name in names]
        actor = Network(layers[: names.index("head") + 1], activation)
        if self._architecture.kind == "mlp":
            return actor, actor
        first, *others, context = layers[len(actor.layers) :]
        return actor, Network([np.vstack([context[:-1], first[:-1], first[-1] + context[-1]]), *others], activation)

    def _compiled(self, rules: Rules) -> CompiledPolicy:
        architecture, wiring, (actor, scorer) = self._architecture, Wiring.of(rules), self._networks(rules)
        net = {
            "temperature": self._temperature,
            "observation_size": layout_of(rules, architecture.features).size,
            "actor": actor.record,
            "scorer": scorer.record,
            "plane_count": len(wiring.planes) if architecture.kind == "cards" else 0,
            "planes": _padded(wiring.planes, _MAX_INPUTS),
            "number_count": len(wiring.numbers),
            "numbers": _padded(wiring.numbers, _MAX_INPUTS),
            "card_actions": _padded(wiring.card_actions, 2),
            "cards": wiring.cards,
            "top": wiring.top,
            "discarding": wiring.discarding,
        }
        return replace(Policy(play, params=net)._compiled(rules, {}), keeps=(actor, scorer))

    def _microseconds(self, rules: Rules) -> float:
        return 1_000 if rules.spec.has_table else 150

    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        return CompiledPlayer(self._compiled(rules), rules, key)


class ShippedAgent(NetworkAgent):
    """The shipped `ppo`. docs/training.md has the command that trained it."""

    def __init__(self, temperature: float = 0.0) -> None:
        super().__init__(read_weights(SHIPPED / "ppo-gin-standard.safetensors"), temperature)
