"""A network's forward pass, compiled. The weights are passed by address, so one compilation serves every network."""

from typing import Any

import numpy as np
from numba import carray, types
from numba.extending import intrinsic

from rummy_agents._ppo.network import ACTIVATIONS, POOLING
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct
from rummy_env._kernel.rng import Rng, uniform
from rummy_env.envs._encode import family

RELU, TANH, ELU, LEAKY_RELU = range(len(ACTIVATIONS))


@intrinsic
def _floats_at(typing_context: Any, address: Any) -> Any:
    pointer = types.CPointer(types.float32)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(pointer))

    return pointer(types.int64), emit


@kernel
def _dense(net: Any, layer: int, inputs: np.ndarray) -> np.ndarray:
    """A layer is stored as a row for each input, then its biases. Most inputs are zero, and cost nothing."""
    rows = carray(_floats_at(net.addresses[layer]), (len(inputs) + 1, net.widths[layer]))
    out = rows[len(inputs)].copy()
    for row in range(len(inputs)):
        amount = inputs[row]
        if amount != 0:
            for column in range(len(out)):
                out[column] += amount * rows[row, column]
    return out


@kernel
def _activated(net: Any, units: np.ndarray) -> np.ndarray:
    for at in range(len(units)):
        if net.activation == RELU:
            units[at] = max(units[at], 0)
        elif net.activation == TANH:
            units[at] = np.tanh(units[at])
        elif units[at] < 0:
            units[at] = np.expm1(units[at]) if net.activation == ELU else units[at] / 100
    return units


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
    context, column = _dense(net, net.layer_count - 1, trunk), np.empty(net.plane_count, np.float32)
    for card in range(net.cards):
        if observation[net.planes[0] + card] > 0:
            for at in range(net.plane_count):
                column[at] = observation[net.planes[at] + card]
            units = _dense(net, net.head + 1, column)
            for at in range(len(units)):
                units[at] += context[at]
            for layer in range(net.head + 2, net.layer_count - 1):
                units = _dense(net, layer, _activated(net, units))
            for kind in range(len(units)):
                logits[net.card_actions[kind] + card] = units[kind]


@kernel
def _logits(net: Any, view: ViewStruct) -> np.ndarray:
    observation = np.empty(net.observation_size, np.float32)
    written = family.write(view, observation)
    if written < len(observation):
        family.write_features(view, observation, written)
    units = _summary(net, observation) if net.plane_count else observation
    for layer in range(net.head):
        units = _activated(net, _dense(net, layer, units))
    logits = _dense(net, net.head, units)
    if net.plane_count and observation[net.discarding]:
        _score_cards(net, observation, units, logits)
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
