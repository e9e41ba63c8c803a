"""The slices of an observation in the games with a table."""

from rummy_env._games.melding.kernel.actions import MAX_MELDS
from rummy_env._games.melding.kernel.state import PHASES
from rummy_env.envs._slices import PLANES, STANDING

LENGTHS = {"cards": 53, "phases": len(PHASES), "melds": MAX_MELDS}
PLAIN = (
    PLANES
    | {"table layoffs swaps must_meld in_progress": "cards", "melds": "melds 6", "aim": "3"}
    | STANDING
    | {"opened points_down calls_left caller": "seats", "sets_needed runs_needed": "11"}
    | {"wilds_allowed wilds_in_each points_needed reshuffles_left": "1"}
)
FEATURES = {
    "melded value wild discard_cost partners outs_lost open_partners feeds": "cards",
    "deadwood loose_cards meld_points distance outs lay_down_leaves lay_down_value fewest_cards cards_short": "1",
    "take_melds take_gain take_distance": "1",
}
