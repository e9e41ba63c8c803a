"""Fitting a value network to examples from play, by gradient descent on the squared error."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rummy_agents._core.nn.optimiser import Optimiser
from rummy_agents._td.moves import HEADS, RESULTS

BATCH = 1_024
_RESULT_WEIGHTS = np.array([1, 0.5, 0.25], np.float32)  # play rests on the first result alone
_LEVEL_WEIGHT = 0.3  # of the error in each of two compared positions, beside that in their difference


class Examples(NamedTuple):
    """A row for each position. `targets` has a column for each result of its head. NaN teaches nothing."""

    inputs: np.ndarray
    heads: np.ndarray
    targets: np.ndarray
    weights: np.ndarray


def slopes(outputs: np.ndarray, batch: Examples, singles: int) -> np.ndarray:
    """The loss's slope along each output. After so many singles come comparisons, each in two rows."""
    found, rows = np.zeros_like(outputs), np.arange(len(outputs))
    taught = rows[:, None], batch.heads[:, None] + HEADS * np.arange(RESULTS)
    errors = np.nan_to_num(outputs[taught] - batch.targets)
    gaps = batch.weights[singles::2, None] * (errors[singles::2] - errors[singles + 1 :: 2])
    errors[:singles] *= batch.weights[:singles, None]
    errors[singles:] *= _LEVEL_WEIGHT
    errors[singles::2] += gaps
    errors[singles + 1 :: 2] -= gaps
    found[taught] = errors * _RESULT_WEIGHTS
    return found / BATCH


def fit(
    optimiser: Optimiser, singles: Sequence[Examples], pairs: Sequence[Examples], rate: float, rng: np.random.Generator
) -> None:
    """Go once through some sessions' examples and comparisons, in random batches that have a share of both."""
    rows = Examples(*map(np.concatenate, zip(*singles, *pairs, strict=True)))
    lone, batches = sum(len(each.heads) for each in singles), math.ceil(len(rows.heads) / BATCH)
    orders = rng.permutation(lone), rng.permutation(np.arange(lone, len(rows.heads)).reshape(-1, 2))
    for alone, compared in zip(*(np.array_split(order, batches) for order in orders), strict=True):
        chosen = np.append(alone, compared)
        batch = Examples(*(column[chosen] for column in rows))
        activities = optimiser.network.activities(batch.inputs)
        optimiser.descend(activities, slopes(activities[-1], batch, len(alone)), rate)
