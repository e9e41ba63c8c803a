"""Indian Rummy, as the agents' shared code sees it."""

from functools import partial

from rummy_agents._core.family import AgentFamily
from rummy_agents._core.policy import Policy
from rummy_agents._games.indian.feature_names import POSITION_BLOCKS, SITUATION_BLOCKS
from rummy_agents._games.indian.greedy import GREEDY
from rummy_agents._games.indian.planner import PLANNER
from rummy_agents._td.features.table import length_of
from rummy_env._games.indian.kernel.state import STATE
from rummy_env._rules.options import Rules


def _stakes(rules: Rules) -> dict[str, float]:
    """What one player pays, the winner gains. So of two players, one who drops at once gives up twice the cost."""
    most_paid = max(rules.max_count, rules.first_drop, rules.middle_drop)
    return {"greatest_swing": rules.players * most_paid} | (
        {"safe_lead": 2 * rules.first_drop} if rules.players == 2 else {}
    )


FAMILY = AgentFamily(
    heuristics={"greedy": GREEDY, "planner": PLANNER},
    policy=partial(Policy, games=("indian",)),
    state=STATE,
    inputs=(length_of(SITUATION_BLOCKS), length_of(POSITION_BLOCKS)),
    microseconds=500,
    master={"worlds": 0, "margin": 0.04},
    opponents=lambda rules: {"greedy": 1, "planner": 5},
    option_ranges={"max_count": [40, 130], "first_drop": [5, 50], "middle_drop": [10, 90]},
    stakes=_stakes,
)
