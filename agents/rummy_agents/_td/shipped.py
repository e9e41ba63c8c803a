"""The champion's shipped networks, and which of them plays under given rules."""

import os
import warnings
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from rummy_agents._core.agent import AgentError
from rummy_agents._core.weights import SHIPPED, Weights, read_weights
from rummy_agents._td.network import network_from
from rummy_agents._td.rule_ranges import beyond
from rummy_env._rules.options import Rules, rules
from rummy_env._rules.presets import PRESETS

_FILES = {1: "champion-{}.safetensors", 2: "champion-2-{}.safetensors"}
# Options that do not change how a hand is best played, or that the network is told of.
_NO_MATTER = ("stake", "kitty_cutoff", "rounds", "max_hands", "turn_limit", "box_bonus", "game_bonus")


@dataclass(frozen=True, eq=False)
class Shipped:
    weights: Weights
    network: np.ndarray

    @cached_property
    def options_that_matter(self) -> dict[str, Any]:
        return {name: value for name, value in self.weights.rules.options.items() if name not in _NO_MATTER}


@cache
def shipped(version: int, name: str) -> Shipped | None:
    """The champion's file for a preset or a family, if it has one. It is kept, as compiled code holds its address."""
    path = SHIPPED / _FILES[version].format(name)
    return Shipped(weights := read_weights(path), network_from(weights)) if path.exists() else None


def specialist(version: int, played: Rules) -> Shipped | None:
    """The preset's own network, if it has one and these are the rules and the table size that it learned."""
    found = shipped(version, played.name)
    return found if found and found.options_that_matter.items() <= played.options.items() else None


def champion_for(played: Rules) -> Shipped:
    if found := specialist(2, played) or shipped(2, played.family):
        return found
    raise AgentError(f"the champion's weights for {played.name} are missing from {SHIPPED}")


def oldest_network(played: Rules) -> np.ndarray:
    """Version 1's network for this preset, or for another of its game. A game that came later has version 2's."""
    names = [played.name, *(name for name in PRESETS if rules(name).game == played.game)]
    return (next(filter(None, (shipped(1, name) for name in names)), None) or champion_for(played)).network


def network_to_borrow(played: Rules, path: str | os.PathLike[str] | None = None) -> np.ndarray:
    """A file's network, whatever rules of the family it was trained on. With no file, it is the champion's."""
    if path is None:
        return champion_for(played).network
    weights = read_weights(path)
    if weights.rules.family != played.family:
        raise AgentError(f"cannot use {path} for {played.name}: it is for {weights.rules.name}, of another family")
    return network_from(weights)


def warn_if_beyond(weights: Weights, played: Rules, name: str) -> None:
    """Warn if a network for a whole family has never met one of these options' values."""
    if phrases := beyond(weights.about.recipe.get("rule_ranges", {}), played):
        _warn_once(f"{name} plays, but perhaps less well, since it was not trained on {', '.join(phrases)}")


@cache
def _warn_once(message: str) -> None:
    warnings.warn(message, stacklevel=1)
