"""Indian Rummy, as the agents' shared code sees it."""

from functools import partial

from rummy_agents._core.family import AgentFamily
from rummy_agents._core.policy import Policy
from rummy_agents._games.indian.greedy import GREEDY
from rummy_agents._games.indian.planner import PLANNER
from rummy_env._games.indian.kernel.state import STATE

FAMILY = AgentFamily(
    heuristics={"greedy": GREEDY, "planner": PLANNER},
    policy=partial(Policy, games=("indian",)),
    state=STATE,
    microseconds=500,
    master={"worlds": 0, "margin": 0.04},
    opponents=lambda rules: {"greedy": 1, "planner": 5},
    option_ranges={"max_count": [40, 130], "first_drop": [5, 50], "middle_drop": [10, 90]},
)
