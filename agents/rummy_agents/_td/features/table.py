"""The names of a value network's inputs, and where each lies in a row of them.

A row has two parts. The *situation* is the same for all of a decision's moves, so the network multiplies it out once.
The *position* is what one move would leave. Each feature is scaled to about 0 to 1, and is 0 where it does not apply.

Version 1 networks read `VERSION_1_INPUTS` features, from the last block of the situation on. The blocks that only
version 2 reads are left at zero for them.
"""

from itertools import accumulate

import numpy as np

from rummy_env._kernel.cards import RANKS, Cards, each
from rummy_env._kernel.compiler.jit import kernel

SITUATION, POSITION = 96, 128
FEATURES = SITUATION + POSITION
VERSION_1_INPUTS = 112


def _numbered(name: str, count: int) -> str:
    return " ".join(name.replace("#", str(number)) for number in range(count))


def _for_opponents(names: str) -> str:
    """The next player, the previous one, and the mean of any others."""
    return " ".join(f"{who}_{name}" for who in ("next", "previous", "others") for name in names.split())


_MATCH = """
    is_match is_race match_chance point_weight lead hands_left won_by_me won_by_others my_mean_win others_mean_win
    my_need_200 my_need_50 my_need_25 my_need_12 their_need_200 their_need_50 their_need_25 their_need_12
"""
_TABLE_RULES = "players three_or_more four_or_more five_or_more hand_size rediscard turns_before_cut_off"

# For each family, the situation's blocks and then the position's.
_BLOCKS = {
    "knocking": (
        {
            "match": _MATCH,
            "table_rules": _TABLE_RULES,
            "rules": "no_layoffs gin_bonus knock_bonus undercut_bonus has_big_gin big_gin_bonus tie_is_safe high_limit",
            "opponents": _for_opponents("took known_value thrown_value thrown_low believed_value"),
            "last_moves": _numbered("discard_#_value discard_#_rank_thrown_before turn_#_took", 3),
            "stock": "last_draw_is_mine",
            "habits": """
                familiar gins knocks late_knocks knock_deadwood waits deadwood_caught idle_takes early_discard_value
                early_echoes
            """,
            "shared": """
                turn early_turn draws_left few_draws_left last_draw racing my_total their_total my_total_late
                their_total_late most_taken any_taken known_cards known_value known_melded mean_draw_value held_value
                mean_thrown_value thrown_under_6 thrown_under_4 last_discard discard_before lower_of_last_two
                ranks_thrown thrown_after_taking knock_limit upcard_offered passes
            """,
        },
        {
            "hand": f"""
                {_numbered("at_most_#_loose", 7)} deadwood deadwood_to_20 deadwood_to_10 deadwood_to_4 less_worst
                can_knock less_worst_to_10 open_to_layoffs in_runs shown shown_loose runs extension_chance
            """,
            "draws": """
                meld_chance mean_gain squared_gain swap_gain knock_chance low_chance gin_chance gin_outs fewer_loose
                two_fewer_loose to_one_loose to_two_loose to_three_loose then_one_loose then_two_loose then_more_loose
                outs gin_is_live
            """,
            "loose_cards": f"""
                {_numbered("loose_#_value loose_#_outs loose_#_company loose_#_wanted loose_#_lays_off", 5)}
                lone lone_value layoff_value loose_wanted company outs_held outs_known outs_near_my_discards
            """,
            "discard": """
                discards discard_value discard_wanted discard_extends discard_gift discard_seen_to_meld
                discard_thrown_before discard_is_low
            """,
            "ranks": f"{_numbered('loose_rank_#', RANKS)} {_numbered('out_chance_rank_#', RANKS)}",
            "detail": f"""
                deadwood_0 deadwood_1 deadwood_to_2 deadwood_to_3 deadwood_to_5 deadwood_to_7 over_limit
                {_numbered("suit_#_length", 4)} sets_of_four safest_discard gin_before_wall outs_shunned
                run_mates_held set_mates_held run_mates_live set_mates_live discard_beside_loose discard_beside_melds
                discard_melds_for_others discard_declined_beside
            """,
        },
    ),
    "melding": (
        {
            "match": _MATCH,
            "table_rules": _TABLE_RULES,
            "rules": """
                by_contract opening has_opening has_wilds wild_deuces joker_value never_take take_to_meld no_low_ace
                no_high_ace one_turn_bonus reshuffles_left may_i_limit
            """,
            "contract": "sets runs set_cards run_cards longest_set longest_run wilds_in_all wilds_in_each",
            "opponents": _for_opponents("size one_over_size opened laying laid known calls"),
            "table": "top_value top_fits unseen_wilds next_known_wilds stock",
            "shared": """
                turn early_turn draws_left few_draws_left wild_chance fewest one_over_fewest fewest_is_2 fewest_is_3
                opened laying laid held_value calls next_size one_over_next_size next_known next_took next_opened
                last_discard discard_before answering turns_away reshuffled
            """,
        },
        {
            "hand": f"""
                {_numbered("at_most_#_loose", 8)} loose loose_value ready_value ready concealed wilds any_wild banked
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
                {_numbered("loose_#_value loose_#_outs loose_#_company", 4)}
                lone lone_value hopes company dear_company value_saved loose_wanted duplicates
            """,
            "contract": """
                contract_run_cards calls_left no_calls_left buying needs_contract log_chance root_chance
                fourth_root_chance chance_lost distance within_one within_two cards_short is_short needed_chance
                relied_value idle idle_value cannot_buy_enough spare_fit_value spare_near_value spare_fitting spare
            """,
            "ranks": _numbered("loose_rank_#", RANKS),
            "detail": f"""
                {_numbered("suit_#_length", 4)} ranks_paired ranks_tripled adjacent opened_after ready_fitting
                ready_fitting_value loose_wilds hand_value discard_value discard_twin_held discard_twins_live
                discard_company_live discard_nearly_fits discard_melds_for_others table_fit_chance loose_to_3_outs
                safest_discard cheapest_loose near_live
            """,
        },
    ),
    "indian": (
        {
            "match": _MATCH,
            "table_rules": _TABLE_RULES,
            "rules": "max_count first_drop middle_drop reshuffles_left wild_rank_value wild_rank_is_central",
            "table": f"""
                turn early_turn late_turn draws_left has_drawn wild_chance dropped owed_by_dropped yet_to_draw
                {_numbered("at_most_#_opponents", 5)} most_taken taken next_took next_known next_has_drawn
                mean_thrown_value next_thrown_value last_discard discard_before thrown_after_taking wilds_thrown
            """,
        },
        {
            "hand": f"""
                {_numbered("distance_#", 8)} {_numbered("at_most_#_wilds", 5)} count capped_count count_to_20 count_to_8
                hand_value saved has_pure_run loose pure_cards duplicates adjacent ranks_paired ranks_tripled
                {_numbered("suit_#_length", 4)}
            """,
            "draws": """
                out_chance root_out_chance outs outs_held declare_chance near_declare_chance pure_chance
                first_pure_chance root_first_pure_chance near_run_chance set_chance loose_run_chance loose_set_chance
                loose_meld_value company_chance
            """,
            "loose_cards": _numbered("loose_#_value loose_#_outs loose_#_company loose_#_wanted", 6),
            "discard": """
                discards discard_value discard_wanted discard_extends discard_is_wild discard_thrown_before
                discard_beside_known discard_twin_held discard_beside_wild_rank
            """,
            "ranks": _numbered("loose_rank_#", RANKS),
        },
    ),
}


def feature_names(family: str) -> list[str]:
    """A row's features in order, each as `block.name`. A place that the family leaves at zero has no name."""
    row = [""] * FEATURES
    blocks = [(block, names) for part in _BLOCKS[family] for block, names in part.items()]
    for (block, names), start in zip(blocks, block_starts(family), strict=True):
        for at, name in enumerate(names.split(), start):
            row[at] = f"{block}.{name}"
    return row


def block_starts(family: str) -> list[int]:
    """Where each block starts in a row: the situation's blocks, and then the position's."""
    starts: list[int] = []
    for first, part in zip((0, SITUATION), _BLOCKS[family], strict=True):
        starts += list(accumulate((len(names.split()) for names in part.values()), initial=first))[:-1]
    return starts


@kernel
def write_features(row: np.ndarray, at: int, numbers: tuple[float, ...]) -> int:
    """Write features from `at`, and return the next free place."""
    for number in numbers:
        row[at] = number
        at += 1
    return at


@kernel
def end_block(at: int, next_block: int) -> None:
    """Check that a block's writer stopped just where the table says that the block ends."""
    if at != next_block:
        raise AssertionError("a block of features does not match its names in the table")


@kernel
def sum_over(numbers: np.ndarray, cards: Cards) -> float:
    total = 0.0
    for card in each(cards):
        total += numbers[card]
    return total
