"""`champion`: shipped networks that play every game, at every table size and under any house rules."""

import numpy as np

from rummy_agents._td.player import value_policy
from rummy_agents._td.shipped import champion_for, warn_if_beyond
from rummy_env._rules.options import Rules


def champions_network(rules: Rules) -> np.ndarray:
    found = champion_for(rules)
    warn_if_beyond(found.weights, rules, "champion")
    return found.network


def champions_digest(rules: Rules) -> str:
    return champion_for(rules).weights.digest()


KNOCKING, MELDING, INDIAN = (
    value_policy(family, champions_network, fingerprint=champions_digest)
    for family in ("knocking", "melding", "indian")
)
