"""A scenario for each rule and reading of Traditional Rummy, played on both engines."""

import pytest

from tests.env.rules.scenario import dealt

THREE_MELDS = "2C 3C 4C 7C 7D 7H JD QD KD"
WORTH_55 = "AS 2S 3S 4S 5S 6S 2H 3H 9H TH"


def test_the_deal():
    view = dealt("traditional", [""] * 6).game.view(0)
    assert (list(view.hand_sizes), view.stock_size) == ([10] * 6, 104 - 61)


def test_melding_comes_after_the_draw():
    hand = dealt("traditional", ["2C 3C 4C", ""])
    hand.refuses("meld 2C 3C 4C").play("draw", "meld 2C 3C 4C")


def test_a_set_has_different_suits():
    hand = dealt("traditional", ["7C 7C 7D 7H 7S", ""]).play("draw")
    hand.refuses("meld 7C 7C 7D", "meld 7C 7D", "meld 7C 7C 7D 7H 7S").play("meld 7C 7D 7H")
    hand.refuses("layoff 7C 0").play("layoff 7S 0").refuses("layoff 7C 0")


def test_a_run_is_consecutive_in_one_suit():
    dealt("traditional", ["4C 5C 6D 7C 5C", ""]).play("draw").refuses("meld 4C 5C 6D", "meld 4C 5C 7C", "meld 4C 5C 5C")


def test_an_ace_runs_low_or_high_but_turns_no_corner():
    hand = dealt("traditional", ["AC AC 2C 3C QC KC 2C KC", ""]).play("draw").refuses("meld KC AC 2C")
    hand.play("meld AC 2C 3C", "meld QC KC AC").refuses("layoff KC 0", "layoff 2C 1")


def test_an_ace_that_fits_both_ends_goes_high_and_a_run_stops_at_thirteen():
    hand = dealt("traditional", ["2H 3H 4H 5H 6H 7H 8H 9H TH", "JH QH KH AH AH"], stock="2C")
    hand.play("draw", "meld 2H 3H 4H 5H 6H 7H 8H 9H TH", "discard 2C")
    hand.play("draw", "layoff JH 0", "layoff QH 0", "layoff KH 0", "layoff AH 0").refuses("layoff AH 0")
    assert hand.table == ["2H 3H 4H 5H 6H 7H 8H 9H TH JH QH KH AH"]


def test_a_player_may_lay_off_without_having_melded():
    hand = dealt("traditional", ["2C 3C 4C", "5C"], stock="KS")
    hand.play("draw", "meld 2C 3C 4C", "discard KS", "draw", "layoff 5C 0")
    assert hand.table == ["2C 3C 4C 5C"]


def test_one_card_must_be_kept_for_the_discard():
    hand = dealt("traditional", [f"{THREE_MELDS} 5C", ""], stock="6C").play("draw")
    hand.refuses("meld 2C 3C 4C 5C 6C / 7C 7D 7H / JD QD KD")
    hand.play("meld 2C 3C 4C 5C / 7C 7D 7H / JD QD KD").refuses("layoff 6C 0")


def test_the_twin_of_the_card_just_taken_cannot_be_discarded():
    dealt("traditional", ["9S", ""], upcard="9S").play("take").refuses("discard 9S")


def test_the_card_just_taken_may_be_discarded_when_nothing_else_is_held():
    hand = dealt("traditional", [f"{THREE_MELDS} 9S", ""], upcard="9S")
    assert hand.play("take", "meld 2C 3C 4C / 7C 7D 7H / JD QD KD").legal == {"discard 9S"}


def test_losers_pay_for_all_that_they_hold_melds_or_not():
    hand = dealt("traditional", [f"{THREE_MELDS} 5C", WORTH_55], stock="KS KS 9S")
    hand.play("draw", "meld 2C 3C 4C 5C", "discard KS").idle()
    hand.play("draw", "meld 7C 7D 7H / JD QD KD", "discard 9S")
    assert (hand.ending, hand.scores) == ("out", [55, -55])


def test_dry_rummy_costs_each_loser_25_more():
    hand = dealt("traditional", [f"{THREE_MELDS} 5C", WORTH_55, WORTH_55], stock="KS")
    hand.play("draw", "meld 2C 3C 4C 5C", "meld 7C 7D 7H / JD QD KD", "discard KS")
    assert (hand.ending, hand.scores) == ("one-turn", [160, -80, -80])
    assert hand.kitty == [2, -1, -1]  # 80 is not under the cut-off, so the winner takes all


@pytest.mark.parametrize(("early", "late", "ending"), [([], ["layoff 7S 0"], "one-turn"), (["layoff 7S 0"], [], "out")])
def test_dry_rummy_allows_layoffs_but_not_in_an_earlier_turn(early, late, ending):
    hand = dealt("traditional", [WORTH_55, f"{THREE_MELDS} 7S"], stock="KS KH QS QH")
    hand.play("draw", "meld 4S 5S 6S", "discard KS", "draw", *early, "discard KH").idle()
    hand.play("draw", *late, "meld 2C 3C 4C / 7C 7D 7H / JD QD KD", "discard QH")
    assert hand.ending == ending


def test_only_losers_under_the_cutoff_share_the_kitty():
    hand = dealt("traditional", [f"{THREE_MELDS} 5C", WORTH_55, WORTH_55.replace("TH", "9D")], stock="KS")
    hand.play("draw", "meld 2C 3C 4C 5C / 7C 7D 7H / JD QD KD", "discard KS")
    assert (hand.scores, hand.kitty) == ([159, -80, -79], [1.25, -1, -0.25])


def test_the_discards_are_reshuffled_once_and_then_the_lowest_total_wins():
    hand = dealt("traditional", [WORTH_55, WORTH_55, f"{THREE_MELDS} 5C"]).idle(73)
    view = hand.game.view(0)
    assert (view.stock_size, len(view.discard_pile)) == (73, 1)
    assert hand.idle(72).ending is None
    hand.idle()
    assert (hand.ending, hand.scores, hand.winners) == ("stock", [5, 5, -10], [0, 1])
    assert hand.kitty == [0.125, 0.125, -0.25]


def test_without_reshuffles_the_hand_ends_with_the_stock():
    assert dealt("traditional", [""] * 6, reshuffles=0).idle(43).ending == "stock"
