"""The mix of knock rules that no rule beats, in a game for two."""

import numpy as np
from scipy.optimize import linprog

_RESAMPLES = 200
_NOTHING = 1e-9


def equilibrium(leads: np.ndarray) -> np.ndarray:
    """How often to play each row, where `leads[a, b]`, which is `-leads[b, a]`, is what `a` gains against `b`.

    The game is symmetric and zero-sum, so its value is 0: the answer is any mix that loses to no column.
    """
    rules, scale = len(leads), np.abs(leads).max() or 1.0
    found = linprog(np.zeros(rules), -leads.T / scale, np.zeros(rules), np.ones((1, rules)), [1])
    return np.where(found.x > _NOTHING, found.x, 0.0).round(9)


def support_rates(leads: np.ndarray, errors: np.ndarray, seed: int) -> np.ndarray:
    """How often each row is in the mix when the leads are redrawn within their errors, given batch by batch."""
    if np.isnan(errors).any():
        return np.full(len(leads), np.nan)
    draws = np.random.default_rng(seed).standard_normal((_RESAMPLES, errors.shape[-1]))
    return np.mean([equilibrium(leads + np.einsum("abn,n->ab", errors, draw)) > 0 for draw in draws], axis=0)
