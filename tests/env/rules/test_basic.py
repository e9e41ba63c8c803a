"""A scenario for each rule of Basic Rummy, played on both engines."""

import pytest

from tests.env.rules.scenario import dealt

MELDS = "AS 2S 3S / 7C 7D 7H / JD QD KD"
WAITING = "AS 2S 3S 7C 7D 7H JD QD KD 4S"
LOSER = "AC AH 2D 4C 5H 6D 8S 9C JH QS"  # 56


@pytest.mark.parametrize(("players", "cards"), [(2, 10), (3, 7), (4, 7), (5, 6), (6, 6)])
def test_the_deal_is_from_one_pack(players, cards):
    view = dealt("basic", [""] * players).game.view(0)
    assert (view.hand_sizes, view.stock_size) == ((cards,) * players, 51 - players * cards)


def test_the_ace_is_low():
    dealt("basic", ["QS KS AS 2S 3S", ""]).play("draw").refuses("meld QS KS AS").play("meld AS 2S 3S")


@pytest.mark.parametrize("last_move", ["layoff 7S 1", "discard 7S"])
def test_going_out_needs_no_discard_and_in_one_turn_doubles_the_payments(last_move):
    hand = dealt("basic", [WAITING, LOSER], stock="7S").play("draw", f"meld {MELDS}", "layoff 4S 0", last_move)
    assert (hand.ending, hand.scores) == ("one-turn", [112, -112])


def test_going_out_over_two_turns_does_not():
    hand = dealt("basic", [WAITING, LOSER], stock="9H 8H 7S").play("draw", f"meld {MELDS}", "discard 9H").idle()
    assert (hand.play("draw", "lay-down").ending, hand.scores) == ("out", [56, -56])


def test_the_stock_is_used_three_times():
    hand = dealt("basic", [""] * 6).idle(3 * 15 - 1)
    assert (hand.ending, hand.idle().ending) == (None, "stock")


@pytest.mark.parametrize(("won_so_far", "winners"), [(43, []), (44, [0])])
def test_the_match_is_to_100_and_counts_only_winnings(won_so_far, winners):
    match = dealt("basic", [WAITING, LOSER], stock="7S", totals=[won_so_far, 90], one_turn_doubles=False)
    assert (match.play("draw", "lay-down").game.totals, match.winners) == ((won_so_far + 56, 90), winners)
