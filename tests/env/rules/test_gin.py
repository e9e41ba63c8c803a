"""A scenario for each rule and reading of Gin, played on both engines."""

import pytest

from tests.env.rules.scenario import dealt, knocked

NINE_MELDED = "AS 2S 3S 7C 7D 7H JD QD KD"
OTHER_NINE = "AH 2H 3H 8C 8D 8S JC QC KC"


@pytest.mark.parametrize(("players", "cards"), [(2, 10), (3, 7), (4, 7)])
def test_the_deal(players, cards):
    view = dealt("gin", [""] * players).game.view(0)
    assert list(view.hand_sizes) == [cards] * players
    assert view.stock_size == 52 - players * cards - 1


def test_play_starts_on_the_dealers_left_and_goes_clockwise():
    hand = dealt("gin", [""] * 4, dealer=1)
    assert [hand.seat] + [hand.idle().seat for _ in range(4)] == [2, 3, 0, 1, 2]


def test_a_turn_is_one_draw_and_then_one_discard():
    hand = dealt("gin", ["2C", ""], stock="5H")
    assert hand.legal == {"draw", "take"}
    hand.refuses("discard 2C", "pass").play("draw").refuses("draw", "take").play("discard 5H")
    assert hand.seat == 1


def test_the_card_just_taken_can_be_neither_discarded_nor_knocked_with():
    hand = dealt("gin", [f"{NINE_MELDED} 4C", ""], upcard="5H").play("take")
    hand.refuses("discard 5H", "knock 5H").play("discard 4C").idle().play("draw", "discard 5H")


def test_rediscard_lifts_that_ban():
    hand = dealt("gin", [f"{NINE_MELDED} 4C", ""], upcard="5H", rediscard=True).play("take")
    assert {"discard 5H", "knock 5H"} <= hand.legal


@pytest.mark.parametrize(
    ("preset", "kept", "allowed"),
    [("gin", "9C", True), ("gin", "TC", False), ("gin-standard", "TC", True)],
)
def test_the_knock_limit(preset, kept, allowed):
    hand = dealt(preset, [f"{NINE_MELDED} KH", ""], upcard=kept).play("take")
    assert ("knock KH" in hand.legal) == allowed


@pytest.mark.parametrize("ace_run", ["QS KS AS", "KS AS 2S"])
def test_the_ace_is_only_low(ace_run):
    dealt("gin", [f"{ace_run} 7C 7D 7H JD QD KD AC", ""], stock="5H").play("draw").refuses("knock 5H")


def test_knocking_is_never_forced():
    hand = dealt("gin", [f"{NINE_MELDED} 4S", ""], stock="5H").play("draw", "discard 5H")
    assert hand.ending is None


def test_the_knocker_wins_the_difference():
    hand = knocked("gin", [f"{NINE_MELDED} 4C", f"{OTHER_NINE} 9H"])
    assert (hand.ending, hand.scores) == ("knock", [5, -5])


def test_layoffs_chain():
    hand = knocked("gin", [f"{NINE_MELDED} 4C", "4S 5S 6S AH 2H 3H JC QC KC 9H"])
    assert hand.scores == [5, -5]


def test_a_defender_breaks_a_meld_when_that_leaves_less():
    # The three fours are a set, but the 4S lets the 5S and 6S follow it: 4 + 4 is less than 5 + 6.
    hand = knocked("gin", [f"{NINE_MELDED} 2C", "4S 4D 4H 5S 6S JC QC KC TC TH"])
    assert hand.scores == [16, -16]


def test_defenders_cannot_build_on_each_others_layoffs():
    hand = knocked("gin", ["AS 2S 3S JD QD KD AC", "4S 8C 8D 8H 9C 9D 9H", "5S 6C 6D 6H TC TH TS"])
    assert (hand.ending, hand.scores) == ("undercut", [-26, 31, -5])


def test_of_equal_layouts_the_knocker_shows_the_one_that_takes_fewest_cards():
    # Three sets take 4S, 5S and 6S. Three runs of the same cards would take six, among them the 7C.
    knocker = "4C 5C 6C 4D 5D 6D 4H 5H 6H AS"
    assert knocked("gin", [knocker, f"{OTHER_NINE} 7C"]).scores == [6, -6]
    assert knocked("gin", [knocker, f"{OTHER_NINE} 6S"]).ending == "undercut"


def test_of_layouts_equal_in_that_too_the_knocker_shows_the_lowest():
    # J-Q-K of clubs and three kings both leave 20 and take one card. The run is lower, so TC goes on and KS does not.
    knocker, defender = "JC QC KC KD KH 2S 3S 4S 5S 6S", "AH 2H 3H 8C 8D 8H 4C 4D 4H"
    assert knocked("gin", [knocker, f"{defender} TC"], knock_limit=20).scores == [-45, 45]
    assert knocked("gin", [knocker, f"{defender} KS"], knock_limit=20).scores == [-35, 35]


def test_a_tie_goes_to_the_knocker_for_nothing():
    hand = knocked("gin", [f"{NINE_MELDED} 4C", f"{OTHER_NINE} 4D"])
    assert (hand.ending, hand.scores, hand.winners) == ("knock", [0, 0], [0])


def test_with_tie_undercuts_a_tie_is_an_undercut():
    hand = knocked("gin", [f"{NINE_MELDED} 4C", f"{OTHER_NINE} 4D"], tie_undercuts=True)
    assert (hand.ending, hand.scores, hand.winners) == ("undercut", [-25, 25], [1])


def test_of_equal_undercutters_the_first_on_the_knockers_left_wins():
    hands = ["4C 4D 4H 6C 6D 6H 2C", "TC TD TH QC QD QH 9S", "JC JD JH KC KD KH 5S", "7C 7D 7H 8C 8D 8H 2D"]
    hand = knocked("gin", hands, knocker=2)
    assert (hand.ending, hand.scores, hand.winners) == ("undercut", [0, -7, -28, 35], [3])


def test_gin_allows_no_layoffs_and_earns_the_bonus():
    hand = knocked("gin", [f"{NINE_MELDED} 4S", f"{OTHER_NINE} 5S"])
    assert (hand.ending, hand.scores) == ("gin", [30, -30])


def test_gin_cannot_be_undercut():
    hand = knocked("gin", [f"{NINE_MELDED} 4S", f"{OTHER_NINE} 4H"], tie_undercuts=True)
    assert (hand.ending, hand.scores) == ("gin", [25, -25])


def test_big_gin_is_off_by_default_and_replaces_the_gin_bonus():
    hands = [f"{NINE_MELDED} 4S", f"{OTHER_NINE} 6S"]
    dealt("gin", hands, stock="5S").play("draw").refuses("big-gin")
    dealt("gin", hands, stock="5H", big_gin_bonus=31).play("draw").refuses("big-gin")
    hand = dealt("gin", hands, stock="5S", big_gin_bonus=31).play("draw", "big-gin")
    assert (hand.ending, hand.scores) == ("gin", [37, -37])


@pytest.mark.parametrize(("options", "turns"), [({}, 29), ({"wall": 0}, 31), ({"wall": 10}, 21)])
def test_the_hand_is_void_at_the_wall(options, turns):
    hand = dealt("gin", ["", ""], **options).idle(turns - 1)
    assert hand.ending is None
    hand.idle()
    assert (hand.ending, hand.scores, hand.winners, hand.kitty) == ("void", [0, 0], [], [0, 0])


def test_the_turn_that_reaches_the_wall_may_still_knock():
    hand = dealt("gin", [f"{NINE_MELDED} 4C", f"{OTHER_NINE} 9H"]).idle(28).play("draw")
    assert hand.play(f"knock {hand.drawn}").scores == [5, -5]


def test_a_hand_is_cut_off_at_the_turn_limit():
    hand = dealt("gin", ["", "", ""], turn_limit=2).idle(5)
    assert hand.ending is None
    hand.idle()
    assert (hand.ending, hand.scores, hand.winners, hand.kitty) == ("truncated", [0, 0, 0], [], [0, 0, 0])


def test_the_upcard_is_offered_to_each_player_and_then_the_starter_must_draw():
    hand = dealt("gin-standard", ["", "", ""], turn_limit=1)
    for seat in range(3):
        assert (hand.seat, hand.legal) == (seat, {"take", "pass"})
        hand.play("pass")
    assert (hand.seat, hand.legal) == (0, {"draw"})
    assert hand.idle(2).ending is None  # the passes were not turns


def test_play_goes_on_from_whoever_takes_the_upcard():
    hand = dealt("gin-standard", ["", "2C", ""]).play("pass", "take", "discard 2C")
    assert (hand.seat, hand.legal) == (2, {"draw", "take"})


@pytest.mark.parametrize(
    ("upcard", "kept", "allowed"),
    [("5H", "5C", True), ("5H", "6C", False), ("QH", "TC", True), ("AH", "AC", False), ("AH", "4S", True)],
)
def test_in_oklahoma_the_first_upcard_sets_the_limit_for_the_whole_hand(upcard, kept, allowed):
    hand = dealt("gin-oklahoma", [f"{NINE_MELDED} {kept}", ""], upcard=upcard, stock="2C 3D KH")
    hand.play("pass", "pass").idle(2).play("draw")
    assert ("knock KH" in hand.legal) == allowed


def test_the_kitty_favours_the_losers_who_paid_least():
    hand = knocked("gin", ["JC JD JH KC KD KH 2S", "4C 4D 4H 6C 6D 6H 2C", "7C 7D 7H 8C 8D 8H 5S"])
    assert hand.scores == [3, 0, -3]
    assert hand.kitty == pytest.approx([2.25 - 1, 0.75 * 3 / 4 - 1, 0.75 / 4 - 1])


def test_a_hand_won_for_no_points_takes_the_kitty():
    assert knocked("gin", [f"{NINE_MELDED} 4C", f"{OTHER_NINE} 4D"]).kitty == [0.5, -0.5]
