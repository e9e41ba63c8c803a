"""The names of a value network's inputs in Indian Rummy."""

from rummy_agents._td.features.table import MATCH_AND_TABLE, numbered
from rummy_env._kernel.cards import RANKS

SITUATION_BLOCKS = MATCH_AND_TABLE | {
    "rules": "max_count first_drop middle_drop reshuffles_left wild_rank_value wild_rank_is_central",
    "table": f"""
        turn early_turn late_turn draws_left has_drawn wild_chance dropped owed_by_dropped yet_to_draw
        {numbered("at_most_#_opponents", 5)} most_taken taken next_took next_known next_has_drawn
        mean_thrown_value next_thrown_value last_discard discard_before thrown_after_taking wilds_thrown
    """,
}
POSITION_BLOCKS = {
    "hand": f"""
        {numbered("distance_#", 8)} {numbered("at_most_#_wilds", 5)} count capped_count count_to_20 count_to_8
        hand_value saved has_pure_run loose pure_cards duplicates adjacent ranks_paired ranks_tripled
        {numbered("suit_#_length", 4)}
    """,
    "draws": """
        out_chance root_out_chance outs outs_held declare_chance near_declare_chance pure_chance
        first_pure_chance root_first_pure_chance near_run_chance set_chance loose_run_chance loose_set_chance
        loose_meld_value company_chance
    """,
    "loose_cards": numbered("loose_#_value loose_#_outs loose_#_company loose_#_wanted", 6),
    "discard": """
        discards discard_value discard_wanted discard_extends discard_is_wild discard_thrown_before
        discard_beside_known discard_twin_held discard_beside_wild_rank
    """,
    "ranks": numbered("loose_rank_#", RANKS),
}
