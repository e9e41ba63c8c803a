"""The slices of an observation in Indian Rummy."""

from rummy_env._games.indian.kernel.state import PHASES
from rummy_env.envs._slices import PLANES, STANDING

LENGTHS = {"cards": 53, "phases": len(PHASES)}
PLAIN = PLANES | {"cut wild": "cards"} | STANDING | {"dropped has_drawn": "seats", "reshuffles_left": "1"}
FEATURES = {
    "melded value spare improves outs_left count_left": "cards",
    "deadwood distance pure_run wilds outs take_gain take_distance": "1",
}
