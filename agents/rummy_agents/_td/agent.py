"""Value networks as agents: any weights file from `rummy train --algo td`, and the shipped `champion`."""

import json
import os
import shlex
from functools import cache
from typing import Any

import numba
import numpy as np
from numba import types

from rummy_agents._core.agent import Agent, AgentError, Player
from rummy_agents._core.function_pointers import CompiledPolicy
from rummy_agents._core.policy import CompiledPlayer, compiled_address
from rummy_agents._core.weights import SHIPPED, Weights, read_weights
from rummy_agents._td.moves import MOVES, VERSION
from rummy_agents._td.network import network_from
from rummy_agents._td.policy import NETWORK, evaluate_first, play
from rummy_env._families import family_of
from rummy_env._game.view import View
from rummy_env._kernel.rng import RNG
from rummy_env._rules.actions import Action
from rummy_env._rules.options import Rules
from rummy_env._rules.presets import PRESETS

# Options that do not change how a hand is best played, or that the network is told of.
_NO_MATTER = ("stake", "kitty_cutoff", "rounds", "max_hands", "turn_limit", "box_bonus", "game_bonus")


def network_policy(network: np.ndarray, rules: Rules) -> CompiledPolicy:
    records = (family_of(rules).view_record, NETWORK, MOVES, RNG)
    return CompiledPolicy(compiled_address(play, types.int64, *map(numba.from_dtype, records)), network, MOVES)


def checked_network(weights: Weights) -> np.ndarray:
    about = weights.about
    if about.algo != "td":
        raise AgentError(f"cannot use {weights.source}: it was trained by {about.algo}, not td")
    if about.observation_version != VERSION:
        version = f"observation version {about.observation_version}, and this release has version {VERSION}"
        raise AgentError(f"cannot use {weights.source}: it is for {version}")
    return network_from(weights.tensors, weights.source)


@cache
def shipped(name: str) -> tuple[Weights, np.ndarray] | None:
    """The champion's weights for a preset, and their brain, if it has any."""
    path = SHIPPED / f"champion-{name}.safetensors"
    return (weights := read_weights(path), checked_network(weights)) if path.exists() else None


def network_to_borrow(rules: Rules, path: str | os.PathLike[str] | None = None) -> np.ndarray:
    """A file's network, or the champion's for this preset or another of its game, whatever options it had."""
    if path is not None:
        weights = read_weights(path)
        if weights.rules.family != rules.family:
            raise AgentError(f"cannot use {path} for {rules.name}: it is for {weights.rules.name}, of the other family")
        return checked_network(weights)
    names = [rules.name, *(name for name, (game, _, _) in PRESETS.items() if game == rules.game)]
    for found in filter(None, map(shipped, names)):
        return found[1]
    raise AgentError(f"the champion's weights for {rules.game} are missing from {SHIPPED}")


def differences(rules: Rules, others: Rules) -> dict[str, Any]:
    """The options of `rules` that are not as in other rules of the same game."""
    return {name: value for name, value in rules.options.items() if value != others.options[name]}


class _ByValue(Agent):
    def _network(self, rules: Rules) -> np.ndarray:
        """The network for these rules, or a refusal."""
        raise NotImplementedError

    def _check(self, rules: Rules) -> None:
        self._network(rules)

    def _compiled(self, rules: Rules) -> CompiledPolicy:
        return network_policy(self._network(rules), rules)

    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        return _ValuePlayer(self._compiled(rules), rules, key)

    def _microseconds(self, rules: Rules) -> float:
        return 100 if rules.family == "knocking" else 500


class ValueAgent(_ByValue):
    """Plays the preset that it was trained on, at that table size, with any other options."""

    def __init__(self, weights: Weights) -> None:
        self._own, self._rules, self._source = checked_network(weights), weights.rules, weights.source

    def _network(self, rules: Rules) -> np.ndarray:
        if (rules.name, rules.players) != (self._rules.name, self._rules.players):
            games = (f"{each.name} with {each.players} players" for each in (self._rules, rules))
            raise AgentError(f"{self._source} is for {', not '.join(games)}")
        return self._own


class Champion(_ByValue):
    """Version 1 of `champion`."""

    # Release 0.1.0 marked it by all of its files, and not by the one in play.
    _first_fingerprint = (
        "champion-gin-standard.safetensorsfcdc7beachampion-gin.safetensors3cbc42a2"
        "champion-kalooki-40.safetensorsab2c771fchampion-kalooki-51.safetensors14e58def"
        "champion-kentucky.safetensors9597b099champion-knock.safetensors7a6177d1"
        "champion-traditional.safetensors25e712d2"
    )

    def _fingerprint_for(self, rules: Rules) -> str:
        return found[0].digest() if (found := shipped(rules.name)) else ""

    def _network(self, rules: Rules) -> np.ndarray:
        found = shipped(rules.name)
        if found and differences(rules, found[0].rules).keys() <= set(_NO_MATTER):
            return found[1]
        raise AgentError(f"champion has no weights for {rules!r}; to train some, run: {training_command(rules)}")


def training_command(rules: Rules) -> str:
    return shlex.join(["rummy", "train", rules.name, "--algo", "td", *rule_flags(rules), "--out", "runs/td"])


def rule_flags(rules: Rules) -> list[str]:
    """The words of a command that turn the preset into these rules."""
    changed = {name: rules.options[name] for name in sorted(rules.chosen)}
    words = ["--players", str(changed.pop("players"))] if "players" in changed else []
    for name, value in changed.items():
        words += ["--rule", f"{name}={value if isinstance(value, str) else json.dumps(value, separators=(',', ':'))}"]
    return words


class _ValuePlayer(CompiledPlayer):
    has_values = True

    def values(self, view: View) -> dict[Action, float]:
        self._ready(view)
        memory = self._handles.memories[0]
        evaluate_first(view._records, self._handles.policies[0].params, memory)
        moves, found = memory[0], {}
        listed = zip(moves["values"][: moves["count"]].tolist(), moves["actions"].tolist(), strict=False)
        for value, id in sorted(listed):
            found[id] = value
        return {action: found[action.id] for action in view.legal_actions() if action.id in found}
