"""Playing by a PPO network. `net` has an `actor`, which is the trunk with its head, and any `scorer` of cards."""

from typing import Any

import numpy as np

from rummy_agents._core.nn.forward import forward
from rummy_agents._ppo.network import POOLING
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct
from rummy_env._kernel.rng import Rng, uniform
from rummy_env.envs._encode import family


@kernel
def _through(network: Any, layers: tuple[int, int], shared: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    out = np.empty((len(inputs), network.widths[layers[1]]), np.float32)
    forward(network, layers, shared, inputs, out)
    return out


@kernel
def _summary(net: Any, observation: np.ndarray) -> np.ndarray:
    summary = np.zeros(net.number_count + 2 * net.plane_count, np.float32)
    for at in range(net.number_count):
        summary[at] = observation[net.numbers[at]]
    for card in range(net.cards):
        is_top, is_held = observation[net.top + card] > 0, observation[net.planes[0] + card] > 0
        for at in range(net.plane_count if is_top or is_held else 0):
            entry = observation[net.planes[at] + card]
            summary[net.number_count + at] += entry * is_top
            summary[net.number_count + net.plane_count + at] += POOLING * entry * is_held
    return summary


@kernel
def _score_cards(net: Any, observation: np.ndarray, trunk: np.ndarray, logits: np.ndarray) -> None:
    held = np.nonzero(observation[net.planes[0] : net.planes[0] + net.cards])[0]
    columns = np.empty((len(held), net.plane_count), np.float32)
    for row, card in enumerate(held):
        for at in range(net.plane_count):
            columns[row, at] = observation[net.planes[at] + card]
    for row, scores in enumerate(_through(net.scorer, (0, net.scorer.depth), trunk, columns)):
        for kind, score in enumerate(scores):
            logits[net.card_actions[kind] + held[row]] = score


@kernel
def _logits(net: Any, view: ViewStruct) -> np.ndarray:
    observation = np.empty(net.observation_size, np.float32)
    written = family.write(view, observation, observation)
    if written < len(observation):
        family.write_features(view, observation, written)
    head, nothing = net.actor.depth - 1, observation[:0]
    inputs = np.expand_dims(_summary(net, observation) if net.plane_count else observation, 0)
    trunk = _through(net.actor, (0, head), nothing, inputs) if head else inputs
    logits = _through(net.actor, (head, head + 1), nothing, trunk)[0]
    if net.plane_count and observation[net.discarding]:
        _score_cards(net, observation, trunk[0], logits)
    return logits


@kernel
def play(view: ViewStruct, net: Any, memory: Any, rng: Rng) -> int:
    """The likeliest legal move or, above temperature zero, a sampled one (by the Gumbel-max trick)."""
    best, most = view.legal[0], -np.inf
    if view.legal_count > 1:
        logits = _logits(net, view)
        for place in range(view.legal_count):
            action = view.legal[place]
            if action < len(logits):
                noise = -net.temperature * np.log(-np.log(uniform(rng))) if net.temperature else 0.0
                if logits[action] + noise > most:
                    best, most = action, logits[action] + noise
    return best
