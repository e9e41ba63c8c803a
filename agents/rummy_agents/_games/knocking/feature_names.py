"""The names of a value network's inputs in Gin and Knock Rummy."""

from rummy_agents._td.features.table import MATCH_AND_TABLE, for_opponents, numbered
from rummy_env._kernel.cards import RANKS

SITUATION_BLOCKS = MATCH_AND_TABLE | {
    "rules": "no_layoffs gin_bonus knock_bonus undercut_bonus has_big_gin big_gin_bonus tie_is_safe high_limit",
    "opponents": for_opponents("took known_value thrown_value thrown_low believed_value"),
    "last_moves": numbered("discard_#_value discard_#_rank_thrown_before turn_#_took", 3),
    "stock": "last_draw_is_mine",
    "habits": """
        familiar gins knocks late_knocks knock_deadwood waits deadwood_caught idle_takes early_discard_value
        early_echoes
    """,
    "progress": """
        turn early_turn draws_left few_draws_left last_draw racing my_total their_total my_total_late
        their_total_late most_taken any_taken known_cards known_value known_melded mean_draw_value held_value
        mean_thrown_value thrown_under_6 thrown_under_4 last_discard discard_before lower_of_last_two
        ranks_thrown thrown_after_taking knock_limit upcard_offered passes
    """,
    "their_hand": "loose_cards loose_value loose_high_cards mean_wanted",
}
POSITION_BLOCKS = {
    "hand": f"""
        {numbered("at_most_#_loose", 7)} deadwood deadwood_to_20 deadwood_to_10 deadwood_to_4 less_worst
        can_knock less_worst_to_10 open_to_layoffs in_runs shown shown_loose runs extension_chance
    """,
    "draws": """
        meld_chance mean_gain squared_gain swap_gain knock_chance low_chance gin_chance gin_outs fewer_loose
        two_fewer_loose to_one_loose to_two_loose to_three_loose then_one_loose then_two_loose then_more_loose
        outs gin_is_live
    """,
    "loose_cards": f"""
        {numbered("loose_#_value loose_#_outs loose_#_company loose_#_wanted loose_#_lays_off", 5)}
        lone lone_value layoff_value loose_wanted company outs_held outs_known outs_near_my_discards
    """,
    "discard": """
        discards discard_value discard_wanted discard_extends discard_gift discard_seen_to_meld
        discard_thrown_before discard_is_low
    """,
    "ranks": f"{numbered('loose_rank_#', RANKS)} {numbered('out_chance_rank_#', RANKS)}",
    "detail": f"""
        deadwood_0 deadwood_1 deadwood_to_2 deadwood_to_3 deadwood_to_5 deadwood_to_7 over_limit
        {numbered("suit_#_length", 4)} sets_of_four safest_discard gin_before_wall outs_shunned
        run_mates_held set_mates_held run_mates_live set_mates_live discard_beside_loose discard_beside_melds
        discard_melds_for_others discard_declined_beside
    """,
    "from_the_pile": """
        outs_loose outs_loose_value late_outs_loose pair_outs_loose outs_hinted outs_betrayed
        bait_for_sets bait_for_runs rank_piled rank_thrown run_mates_thrown discard_shown loose_mates
    """,
}
