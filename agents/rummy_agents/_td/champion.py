"""`champion`: the shipped networks, and which of them plays under given rules."""

import os
from functools import cache, lru_cache, partial
from typing import Any

from rummy_agents._core.family import agent_family
from rummy_agents._core.faults import AgentError
from rummy_agents._core.weights import SHIPPED, read_weights
from rummy_agents._td.agent import Trained, ValueAgent
from rummy_agents._td.network import ValueNetwork
from rummy_env._rules.options import Rules, rules
from rummy_env._rules.presets import PRESETS

_FILES = {1: "champion-{}.safetensors", 2: "champion-2-{}.safetensors", 3: "champion-3-{}.safetensors"}
LATEST = max(_FILES)
# Options that do not change how a hand is best played, or that the network is told of.
_NO_MATTER = ("stake", "kitty_cutoff", "rounds", "max_hands", "turn_limit", "box_bonus", "game_bonus")


@cache
def _shipped(version: int, name: str) -> Trained | None:
    """The champion's file of this name, if it has one. It is kept, as compiled code holds its address."""
    path = SHIPPED / _FILES[version].format(name)
    if path.exists():
        return Trained(weights := read_weights(path), ValueNetwork.of(weights))
    return _made_sound(name) if version == 3 else None


@cache
def _made_sound(name: str) -> Trained | None:
    """Version 2's network, which version 3 keeps where training found no better."""
    older = _shipped(2, name)
    return older and Trained(older.weights, older.network.having(is_sound=True))


def _has_learned(trained: Trained, played: Rules) -> bool:
    return all(name in _NO_MATTER or played.options[name] == it for name, it in trained.weights.rules.options.items())


@lru_cache
def champion_for(played: Rules, version: int = LATEST) -> Trained:
    """The preset's own network, if these are the rules and the table size that it learned, or else the family's."""
    for name in (f"{played.base}-for-{played.players}", played.base):
        if (found := _shipped(version, name)) and _has_learned(found, played):
            return found
    keeps_older = version == 3 and agent_family(played.family).suits_version_2(played)
    if found := _made_sound(played.family) if keeps_older else _shipped(version, played.family):
        return found
    advice = "the latest version plays any rules" if version < LATEST else f"they are missing from {SHIPPED}"
    raise AgentError(f"version {version} of champion has no weights for {played!r}; {advice}")


def reader_for(played: Rules) -> ValueNetwork:
    """The network behind `beliefs` and sampled worlds: the champion's or, where version 2's plays, a newer one."""
    own = champion_for(played)
    return (own if own.network.architecture.reads_hands else _shipped(LATEST, played.family) or own).network


def champion(version: int, /, **params: Any) -> ValueAgent:
    return ValueAgent(partial(champion_for, version=version), params)


def oldest_network(played: Rules) -> ValueNetwork:
    """Version 1's network for this preset, or for another of its game. A game that came later has version 2's."""
    names = [played.base, *(name for name in PRESETS if rules(name).game == played.game)]
    return (next(filter(None, (_shipped(1, name) for name in names)), None) or champion_for(played, 2)).network


def borrowed(played: Rules, path: str | os.PathLike[str] | None = None) -> Trained:
    """A file's network, whatever rules of the family it was trained on. With no file, it is the champion's."""
    if path is None:
        return champion_for(played)
    weights = read_weights(path)
    if weights.rules.family != played.family:
        raise AgentError(f"cannot use {path} for {played.name}: it is for {weights.rules.name}, of another family")
    return Trained(weights, ValueNetwork.of(weights))
