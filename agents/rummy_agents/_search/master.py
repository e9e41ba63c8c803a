"""`master`: the champion, with a search that looks one draw ahead."""

import numpy as np

from rummy_agents._core.policy import Policy
from rummy_agents._search.lookahead import KINDS_OF_CARD, MOST_RIVALS, play, work_struct
from rummy_agents._td.champion import champions_digest, champions_network
from rummy_agents._td.player import MICROSECONDS, value_policy
from rummy_env._kernel.indian import state as indian
from rummy_env._kernel.knocking import state as knocking
from rummy_env._kernel.melding import state as melding

_COST = 40  # in moves of the champion


def _policy(family: str, state: np.dtype) -> Policy:
    return value_policy(
        family,
        champions_network,
        function=play,
        params={"samples": KINDS_OF_CARD, "moves": 3, "margin": 0.04, "trust": 0.8},
        limits={"samples": (1, KINDS_OF_CARD), "moves": (1, MOST_RIVALS), "margin": (0, 10), "trust": (0, 1)},
        memory=work_struct(state),
        player=None,
        fingerprint=champions_digest,
        microseconds=_COST * MICROSECONDS[family],
    )


KNOCKING = _policy("knocking", knocking.STATE)
MELDING = _policy("melding", melding.STATE)
INDIAN = _policy("indian", indian.STATE)
