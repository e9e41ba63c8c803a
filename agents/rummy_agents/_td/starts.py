"""The network from which a training run goes on."""

import numpy as np

from rummy_agents._core.agent import AgentError
from rummy_agents._td.features.table import feature_names
from rummy_agents._td.network import version_of, widened
from rummy_agents._td.policy import VERSION_1_SCALE, typical_score_of_first
from rummy_agents._td.shipped import network_to_borrow, oldest_network
from rummy_env._game.game import Game
from rummy_env._rules.options import Rules


def starting_network(rules: Rules, start: str, version: int | None, seed: int) -> np.ndarray:
    """`start` is a champion or a weights file. A version 1 network is widened if `version` asks for 2."""
    if start == "champion:version=1" or (start, version) == ("champion", 1):
        network = oldest_network(rules)
    else:
        network = network_to_borrow(rules, None if start == "champion" else start)
    if version in (None, found := version_of(network)):
        return network
    if found > 1 or rules.contracts:  # the two versions are told of a contract in different ways
        raise AgentError(f"version={version} cannot start from {start}, a version {found} network for {rules.name}")
    scale = VERSION_1_SCALE / typical_score_of_first(Game(rules, seed=0).view(0)._records)
    inputs = range(*map(feature_names(rules.family).index, ("shared.turn", "ranks.loose_rank_0")))
    return widened(network, inputs, scale, np.random.default_rng(seed))
