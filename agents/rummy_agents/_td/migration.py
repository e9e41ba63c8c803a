"""Value networks of releases 0.1.0 and 0.2.0, whose files have format 1, in today's form. They play as they did."""

from dataclasses import replace
from typing import Any

import numpy as np

from rummy_agents._core.weights import Weights, check_shapes

_WIDTHS = {1: (112, 96, 32, 4), 2: (224, 160, 64, 16)}  # by observation version
_BELIEFS = (2936, 16, 4)

# Version 1 read a few runs of version 2's features. For each family: the first input, its feature, and how many follow.
_RUNS = {"knocking": [(0, 68, 107)], "melding": [(0, 72, 93), (70, 165, 23)], "indian": [(0, 31, 112)]}
_VERSION_1 = {"unit": 25.0, "weighs_variations": False, "numbers_contracts": True}


def migrated(weights: Weights) -> Weights:
    about, old = weights.about, weights.tensors
    if about.format > 1 or about.observation_version not in _WIDTHS:
        return weights
    inputs, first, second, last = _WIDTHS[about.observation_version]
    shapes = {"first": (inputs + 1, first), "second": (first + 1, second), "last": (second + 1, last)}
    check_shapes(old, shapes | {"beliefs.clues": _BELIEFS[:2], "beliefs.heads": (17, 4)}, "a file of format 1")
    architecture: dict[str, Any] = {"value": (_WIDTHS[2][0], first, second, last), "beliefs": _BELIEFS}
    tensors = {"value.0": old["first"], "value.1": old["second"], "value.2": old["last"]}
    tensors |= {"beliefs.0": np.pad(old["beliefs.clues"], ((0, 1), (0, 0))), "beliefs.1": old["beliefs.heads"]}
    if about.observation_version == 1:
        architecture |= _VERSION_1
        tensors["value.0"] = layer = np.pad(old["first"][-1:], ((_WIDTHS[2][0], 0), (0, 0)))
        for start, feature, count in _RUNS[weights.rules.family]:
            layer[feature : feature + count] = old["first"][start : start + count]
    changes = {"format": 2, "observation_version": 2, "architecture": architecture}
    return replace(weights, about=about.model_copy(update=changes), tensors=tensors)
