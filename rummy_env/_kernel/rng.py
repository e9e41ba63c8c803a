"""Random streams that belong to their callers: SplitMix64 (Steele, Lea and Flood, 2014)."""

from typing import Any, TypeAlias

import numpy as np

from rummy_env._kernel.cards import Card, Cards, count, lowest
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import scratch

RNG = np.dtype([("state", np.uint64)], align=True)
Rng: TypeAlias = Any

_STEP = np.uint64(0x9E3779B97F4A7C15)


@kernel
def _scramble(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def branch(key: int, label: int) -> int:
    """A key for the stream called `label` under `key`."""
    return int(np.int64(_scramble(_scramble(np.uint64(key) + _STEP) + np.uint64(label)) >> np.uint64(1)))


@kernel
def reseed(rng: Rng, key: int) -> None:
    rng.state = np.uint64(key)


@kernel
def random_bits(rng: Rng) -> int:
    """53 random bits."""
    rng.state += _STEP
    return int(np.int64(_scramble(rng.state) >> np.uint64(11)))


@kernel
def uniform(rng: Rng) -> float:
    """A random number from 0 up to 1."""
    return random_bits(rng) * 2.0**-53


@kernel
def below(rng: Rng, n: int) -> int:
    """A random whole number from 0 up to `n`, which is left out."""
    return int(uniform(rng) * n)


@kernel
def any_of(rng: Rng, cards: Cards) -> Card:
    """A random card of a mask."""
    for _ in range(below(rng, count(cards))):
        cards &= cards - 1
    return lowest(cards)


@kernel
def shuffle(rng: Rng, items: np.ndarray) -> None:
    stream = scratch(RNG)  # a local copy can stay in a register while the items are written
    stream.state = rng.state
    for last in range(len(items) - 1, 0, -1):
        other = below(stream, last + 1)
        items[last], items[other] = items[other], items[last]
    rng.state = stream.state
