"""The names of a value network's inputs in the games with a table."""

from rummy_agents._td.features.table import MATCH_AND_TABLE, for_opponents, numbered
from rummy_env._kernel.cards import RANKS

SITUATION_BLOCKS = MATCH_AND_TABLE | {
    "rules": """
        by_contract opening has_opening has_wilds wild_deuces joker_value never_take take_to_meld no_low_ace
        no_high_ace one_turn_bonus reshuffles_left may_i_limit
    """,
    "contract": "sets runs set_cards run_cards longest_set longest_run wilds_in_all wilds_in_each",
    "opponents": for_opponents("size one_over_size opened laying laid known calls"),
    "table": "top_value top_fits unseen_wilds next_known_wilds stock",
    "progress": """
        turn early_turn draws_left few_draws_left wild_chance fewest one_over_fewest fewest_is_2 fewest_is_3
        opened laying laid held_value calls next_size one_over_next_size next_known next_took next_opened
        last_discard discard_before answering turns_away reshuffled
    """,
    "options": """
        tabled penalty one_turn_doubles no_last_discard deep_takes one_pack three_packs wild_share repeat_suits
        longer_runs early_lay_offs late_lay_offs replayed_swaps no_swaps table_call whole_hand ace_value low_value
        take_or_pass
    """,
    "signs": """
        next_recent_value least_recent_value next_recent_takes recent_takes next_broke_up broke_up most_known
        most_known_melded concealed most_laid largest_hand known_value melds
    """,
}
POSITION_BLOCKS = {
    "hand": f"""
        {numbered("at_most_#_loose", 8)} loose loose_value ready_value ready concealed wilds any_wild banked
        too_few_to_meld any_ready fits_held swap_chance
    """,
    "discard": """
        discards discard_wanted discard_extends discard_seen_to_meld discard_thrown_before discard_fits
        discard_fit_value discard_gives_wild
    """,
    "fits": "fit_chance free_chance chain_chance fitting fitting_value near near_value chain_held",
    "melding": f"""
        meld_chance borrow_chance out_chance root_out_chance out_held short_of_opening shortfall
        shortfall_to_12 toward_opening opening_chance lendable any_lendable extend_chance
        {numbered("loose_#_value loose_#_outs loose_#_company", 4)}
        lone lone_value hopes company dear_company value_saved loose_wanted duplicates
    """,
    "contract": """
        contract_run_cards calls_left no_calls_left buying needs_contract log_chance root_chance
        fourth_root_chance chance_lost distance within_one within_two cards_short is_short needed_chance
        relied_value idle idle_value cannot_buy_enough spare_fit_value spare_near_value spare_fitting spare
    """,
    "ranks": numbered("loose_rank_#", RANKS),
    "detail": f"""
        {numbered("suit_#_length", 4)} ranks_paired ranks_tripled adjacent opened_after ready_fitting
        ready_fitting_value loose_wilds hand_value discard_value discard_twin_held discard_twins_live
        discard_company_live discard_nearly_fits discard_melds_for_others table_fit_chance loose_to_3_outs
        safest_discard cheapest_loose near_live
    """,
    "going_out": f"""
        searched distance {numbered("within_#", 5)} setback outs_at_1 root_outs_at_1 outs_at_2 outs_at_3 outs_further
        weight_near weight_far next_weight_near next_weight_far outs_to_take
    """,
    "contract_ways": "distance within_1 within_2 setback outs_at_1 outs_at_2 outs_further",
    "pile": "size value next_gain next_depth next_hope my_gain my_depth my_hope discard_gives",
    "stakes": "tabled_hope buying exposed_to_others goes_out could_double doubled_value",
}
