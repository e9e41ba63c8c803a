"""`master`: the champion, with a short search."""

from functools import cache

import numpy as np

from rummy_agents._core.function_pointers import CompiledPolicy
from rummy_agents._core.policy import Policy
from rummy_agents._search.lookahead import MOST_RIVALS, play, work_struct
from rummy_agents._search.residuals import KINDS_OF_CARD
from rummy_agents._td import champion
from rummy_agents._td.player import MICROSECONDS, value_policy
from rummy_env._games.indian.kernel import state as indian
from rummy_env._games.knocking.kernel import state as knocking
from rummy_env._games.melding.kernel import state as melding
from rummy_env._rules.options import Rules

_MOST_WORLDS = 100_000
_COST, _COST_A_WORLD = 40, 2  # in moves of the champion


@cache
def _compiled(base: Policy, rules: Rules) -> CompiledPolicy:
    """It is kept, as the master's parameters hold its addresses."""
    return base._compiled(rules, {})


def _policy(family: str, base: Policy, state: np.dtype, worlds: int, margin: float) -> Policy:
    def seated(rules: Rules) -> dict[str, int]:
        """The champion, for the other seats. It remembers nothing between moves, so it has no memory to clear."""
        compiled = _compiled(base, rules)
        return {"base_code": compiled.code, "base_params": compiled.params.ctypes.data, "base_memory_size": 0}

    return value_policy(
        family,
        champion.champions_network,
        seated,
        function=play,
        params={"samples": KINDS_OF_CARD, "worlds": worlds, "moves": 3, "margin": margin, "trust": 0.8},
        limits={
            "samples": (1, KINDS_OF_CARD),
            "worlds": (0, _MOST_WORLDS),
            "moves": (1, MOST_RIVALS),
            "margin": (0, 10),
            "trust": (0, 1),
        },
        memory=work_struct(state),
        player=None,
        fingerprint=champion.champions_digest,
        microseconds=(_COST + _COST_A_WORLD * worlds) * MICROSECONDS[family],
    )


KNOCKING = _policy("knocking", champion.KNOCKING, knocking.STATE, worlds=192, margin=0.1)
MELDING = _policy("melding", champion.MELDING, melding.STATE, worlds=0, margin=0.04)
INDIAN = _policy("indian", champion.INDIAN, indian.STATE, worlds=0, margin=0.04)
