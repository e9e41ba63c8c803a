"""A scenario for each rule and reading of Kalooki 51 and Kalooki 40, played on both engines."""

import pytest

from tests.env.rules.scenario import cards_in, dealt

OPENING = "KC KD KH / 8S 9S TS"  # 57
HOLDS_OPENING = cards_in(OPENING)
NO_MELDS = "2C 2D 3H 3S 5C 5D 6H 6S 8C 8D 9H JH QS"  # worth 77


def test_the_deal():
    view = dealt("kalooki-51", [""] * 5).game.view(0)
    assert (list(view.hand_sizes), view.stock_size) == ([13] * 5, 106 - 66)


@pytest.mark.parametrize(
    ("preset", "melds", "opens"),
    [
        pytest.param("kalooki-51", "KC KD KH / 6S 7S 8S", True, id="51"),
        pytest.param("kalooki-51", "KC KD KH / 2S 3S 4S 5S 6S", False, id="50"),
        pytest.param("kalooki-51", "KC KD KH / 6S 7S JK=8S", True, id="a joker counts as its card: 51"),
        pytest.param("kalooki-51", "KC KD KH / JK=5S 6S 7S", False, id="a joker counts as its card: 48"),
        pytest.param("kalooki-51", "AC AD JK / 6C 6D 6S", True, id="aces in a set count 11"),
        pytest.param("kalooki-51", "QC KC AC / 5C 5D 5H 5S", True, id="a high ace counts 11"),
        pytest.param("kalooki-51", "AC 2C 3C / KC KD KH KS", False, id="a low ace counts 1"),
        pytest.param("kalooki-51", "JK=AC 2C 3C / KC KD KH KS", False, id="a joker as a low ace counts 1"),
        pytest.param("kalooki-51", "KC JK JK / 6S 7S 8S", True, id="one natural card is enough"),
        pytest.param("kalooki-51", "AC AD AH AS JK", False, id="a joker makes no fifth card in a set"),
        pytest.param("kalooki-40", "KC KD KH KS", True, id="40"),
        pytest.param("kalooki-40", "KC KD KH / 2S 3S 4S", False, id="39"),
        pytest.param("kalooki-40", "JC QC KC AC", True, id="the ace is high"),
        pytest.param("kalooki-40", "KC KD KH KS / AC 2C 3C", False, id="the ace is never low"),
        pytest.param("kalooki-40", "KC KD KH KS / JK=AC 2C 3C", False, id="not even as a joker"),
    ],
)
def test_the_opening(preset, melds, opens):
    hand = dealt(preset, [cards_in(melds), ""]).play("draw")
    (hand.play if opens else hand.refuses)(f"meld {melds}")


def test_once_open_a_player_may_meld_anything_and_lay_off_in_the_same_turn():
    hand = dealt("kalooki-51", [f"{HOLDS_OPENING} 2C 2D 2H JS", ""])
    hand.play("draw", f"meld {OPENING}", "meld 2C 2D 2H", "layoff JS 1")


def test_layoffs_and_swaps_wait_for_the_opening_and_do_not_count_toward_it():
    hand = dealt("kalooki-51", ["KC KD KH 8S JK TS", "KS 9S QC QD QH 4H 5H 6H"], stock="2C")
    hand.play("draw", "meld KC KD KH / 8S JK=9S TS", "discard 2C", "draw")
    hand.refuses("layoff KS 0", "swap 9S 1", "meld QC QD QH / 4H 5H 6H")


def test_a_joker_is_laid_off_at_the_end_that_the_player_names_and_stays_there():
    hand = dealt("kalooki-51", [f"{HOLDS_OPENING} JK JS 6S 7S", ""]).play("draw", f"meld {OPENING}")
    hand.refuses("layoff JK=QS 1").play("layoff JK=7S 1").refuses("layoff 7S 1", "swap JS 1").play("layoff 6S 1")
    assert hand.table[1] == "6S JK=7S 8S 9S TS"


def test_a_swapped_joker_goes_to_the_hand_and_may_be_kept():
    hand = dealt("kalooki-51", ["KC KD KH 8S JK TS 9S", ""], stock="2C")
    hand.play("draw", "meld KC KD KH / 8S JK=9S TS", "swap 9S 1", "discard 2C")
    assert hand.table[1] == "8S 9S TS"
    assert "JK" in hand.game.view(0).hand


@pytest.mark.parametrize("card", ["KH", "KS"])
def test_any_missing_suit_takes_a_joker_from_a_set_even_a_full_one(card):
    hand = dealt("kalooki-51", ["KC KD JK JK 8S 9S TS KC KH KS", ""]).play("draw", "meld KC KD JK JK / 8S 9S TS")
    hand.refuses("swap KC 0", f"layoff {card} 0").play(f"swap {card} 0")


def test_all_jokers_are_identical_to_the_one_just_taken():
    dealt("kalooki-51", ["JK", ""], upcard="JK").play("take").refuses("discard JK")


def test_going_kalooki_costs_25_more_and_a_joker_in_hand_costs_25():
    hands = [f"{HOLDS_OPENING} 2H 3H 4H 4C 4D 4S JS", NO_MELDS, NO_MELDS.replace("2C", "JK").replace("3H", "3D")]
    hand = dealt("kalooki-51", hands, stock="AC")
    hand.play("draw", f"meld {OPENING} / 2H 3H 4H / 4C 4D 4S", "layoff JS 1", "discard AC")
    assert (hand.ending, hand.scores) == ("one-turn", [227, -102, -125])


def test_the_kitty_cutoff_is_100():
    hands = [f"{HOLDS_OPENING} 2H 3H 4H 4C 4D 4S JS", NO_MELDS, NO_MELDS.replace("2C", "JK").replace("3H", "3D")]
    hand = dealt("kalooki-51", hands, stock="AC", one_turn_bonus=0)
    hand.play("draw", f"meld {OPENING} / 2H 3H 4H / 4C 4D 4S", "layoff JS 1", "discard AC")
    assert (hand.scores, hand.kitty) == ([177, -77, -100], [1.25, -0.25, -1])


@pytest.mark.parametrize(
    ("preset", "legal"),
    [("kalooki-51", {"draw", "take"}), ("kalooki-40", {"draw"}), ("kalooki-40-standard", {"draw"})],
)
def test_who_may_take_a_useless_discard(preset, legal):
    assert dealt(preset, [NO_MELDS, ""], upcard="KC").legal == legal


def test_kalooki_40_never_takes_the_discard_even_to_open():
    dealt("kalooki-40", [HOLDS_OPENING, ""], upcard="KS").refuses("take")


def test_to_meld_needs_the_opening_met():
    dealt("kalooki-40-standard", [NO_MELDS, ""], upcard="8H").refuses("take")


def test_a_card_taken_to_meld_must_reach_the_table_before_the_discard():
    hand = dealt("kalooki-40-standard", [f"{HOLDS_OPENING} 2C", ""], upcard="KS").play("take").refuses("discard 2C")
    hand.play(f"meld {OPENING}").refuses("discard 2C").play("layoff KS 0", "discard 2C")


def test_no_play_may_keep_a_card_taken_to_meld_from_the_table():
    hand = dealt("kalooki-40-standard", [f"{HOLDS_OPENING} 2C 3C 3D 3H 6D 7H QD", ""], upcard="4C")
    hand.play("take", f"meld {OPENING}").refuses("meld 3C 3D 3H").play("meld 2C 3C 4C", "discard QD")


def test_a_card_taken_to_meld_may_reach_the_table_by_a_swap():
    hand = dealt("kalooki-40-standard", ["KC KD KH 8S JK TS 2C 2D 4H 4S 6C 6D QH", ""], stock="AC 9S")
    hand.play("draw", "meld KC KD KH / 8S JK=9S TS", "discard AC").idle().play("take", "swap 9S 1", "discard 2C")


def test_a_card_cannot_be_taken_to_meld_if_no_discard_would_be_left():
    melds = f"{OPENING} / 2H 3H 4H 5H 6H"
    hand = dealt("kalooki-40-standard", [f"{HOLDS_OPENING} 2H 3H 4H 5H 6H 4C 4D", ""], stock="AC 4S")
    hand.play("draw", f"meld {melds}", "discard AC").idle().refuses("take")
