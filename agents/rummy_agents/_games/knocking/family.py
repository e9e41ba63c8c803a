"""Gin and Knock Rummy, as the agents' shared code sees them."""

from rummy_agents._core.family import AgentFamily
from rummy_agents._games.knocking.expert import EXPERT
from rummy_agents._games.knocking.feature_names import POSITION_BLOCKS, SITUATION_BLOCKS
from rummy_agents._games.knocking.greedy import GREEDY
from rummy_agents._games.knocking.knock_rules import RuledPlayer, knocking_policy
from rummy_agents._games.knocking.simple import SIMPLE
from rummy_agents._td.features.table import length_of
from rummy_env._games.knocking.kernel.state import STATE

# Hasty players and patient ones.
_OPPONENTS = {
    "gin": {"simple": 7, "simple:knock=0": 1, "expert": 2},
    "knock": {"greedy": 1, "greedy:knock=5": 1, "expert": 6},
}

FAMILY = AgentFamily(
    heuristics={"greedy": GREEDY, "simple": SIMPLE, "expert": EXPERT},
    policy=knocking_policy,
    state=STATE,
    inputs=(length_of(SITUATION_BLOCKS), length_of(POSITION_BLOCKS)),
    microseconds=150,
    master={"worlds": 192, "margin": 0.1},
    opponents=lambda rules: _OPPONENTS[rules.game],
    option_ranges={
        "knock_limit": [0, 25],
        "oklahoma": [False, True],
        "upcard_offer": [False, True],
        "spades_double": [False, True],
        "tie_undercuts": [False, True],
        "gin_bonus": [0, 60],
        "big_gin_bonus": [0, 75],
        "knock_bonus": [0, 50],
        "undercut_bonus": [0, 60],
        "wall": [0, 10],
    },
    preset_weights={"gin": 2.0, "gin-standard": 0.5, "gin-tiny": 0.0, "knock": 1.5, "knock-standard": 0.5},
    suits_version_2=lambda rules: rules.game == "knock",
    ruled_player=RuledPlayer,
)
