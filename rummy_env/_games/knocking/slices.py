"""The slices of an observation in Gin and Knock Rummy."""

from rummy_env._games.knocking.kernel.state import PHASES
from rummy_env.envs._slices import PLANES, STANDING

LENGTHS = {"cards": 52, "phases": len(PHASES)}
PLAIN = PLANES | STANDING | {"knock_limit": "1"}
FEATURES = {
    "melded value draw_gain best_discard discard_cost outs_lost promise_lost gin_outs_left": "cards",
    "near_melds open_melds wanted feeds shunned": "cards",
    "deadwood low_deadwood is_gin loose_cards outs promise gin_outs mean_gain unseen_value": "1",
    "rival_known rival_thrown_value take_melds take_gain take_loose take_outs take_gins take_knocks": "1",
}
