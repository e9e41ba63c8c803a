"""A scenario for Rommé, and for each option of the games with a table that no preset's own scenarios show."""

import pytest

import rummy_env
from tests.env.rules.lockstep import kernel_options
from tests.env.rules.scenario import cards_in, dealt
from tests.reference import Contract

KINGS = "KC KD KH KS"
LOSER = "AC JK 9D 2C"


def test_romme_has_six_jokers_and_opens_with_40():
    hand = dealt("romme", [f"{KINGS} 2S 3S 4S", *[""] * 5])
    assert (hand.game.rules.pack.count("JK"), hand.game.view().stock_size) == (6, 110 - 79)
    hand.play("draw").refuses("meld KC KD KH / 2S 3S 4S").play(f"meld {KINGS}")


@pytest.mark.parametrize(("turns", "ending", "penalty"), [(1, "one-turn", -84), (2, "out", -42)])
def test_in_romme_going_out_in_one_turn_doubles_the_penalties(turns, ending, penalty):
    hand = dealt("romme", [f"{KINGS} 3S 4S 5S", "AC JK 2C 2C 2D 2D 3D"], stock="9H 8H 7H", hand_size=7)
    hand.play("draw", f"meld {KINGS}")
    if turns == 2:
        hand.play("discard 9H").idle().play("draw")
    hand.play("meld 3S 4S 5S", f"discard {hand.drawn}")
    assert (hand.ending, hand.scores) == (ending, [0, penalty])


def with_a_joker_down(cards, **options):
    """In Rommé, seat 0 has opened with three kings and a joker, and holds the fourth king, 9H and two more cards."""
    hand = dealt("romme", [f"KC KD KH JK KS {cards}", ""], stock="9H", hand_size=7, **options)
    return hand.play("draw", "meld KC KD KH JK")


def test_a_swapped_joker_must_be_replayed_before_the_discard():
    with_a_joker_down("3S 4S").play("swap KS 0").refuses("discard 9H").play("meld 3S 4S JK=5S", "discard 9H")


@pytest.mark.parametrize(("swaps", "allowed"), [("replay", False), ("keep", True), ("never", False)])
def test_a_joker_with_nowhere_to_go_is_swapped_only_if_it_may_be_kept(swaps, allowed):
    hand = with_a_joker_down("3S 6D", swaps=swaps)
    (hand.play if allowed else hand.refuses)("swap KS 0")


def test_no_play_may_strand_a_swapped_joker():
    hand = dealt("romme", ["KC KD KH JK KS 3C 3D 3H", ""], stock="3S", hand_size=8).play("draw", "meld KC KD KH JK")
    hand.play("swap KS 0").refuses("meld 3C 3D 3H 3S").play("meld 3C 3D 3H JK", "discard 3S")


def test_a_wild_two_is_swapped_like_a_joker():
    hand = dealt("kalooki-51", ["KC KD 2S KH 9C", ""], stock="5D", hand_size=5, wild_deuces=True, opening=30)
    assert "2S" in hand.play("draw", "meld KC KD 2S", "swap KH 0").game.view().hand


@pytest.mark.parametrize(
    ("options", "meld", "allowed"),
    [
        ({}, "7C 7C 7D", False),
        ({"repeat_suits": True}, "7C 7C 7D 7D 7H", True),
        ({"min_run": 4}, "4S 5S 6S", False),
        ({"min_run": 4}, "4S 5S 6S 7S", True),
        ({"min_run": 4}, "7C 7D 7H", True),
        ({"packs": 3, "repeat_suits": True}, "7C 7C 7C", True),
        ({"jokers": 8}, "7C JK JK JK", True),
        ({"jokers": 8}, "JK JK JK", False),
        ({"wild_deuces": True}, "4S 2C=5S 6S", True),
    ],
)
def test_what_makes_a_meld(options, meld, allowed):
    hand = dealt("traditional", [cards_in(meld), ""], **options).play("draw")
    (hand.play if allowed else hand.refuses)(f"meld {meld}")


def test_with_no_upcard_the_starter_draws():
    assert dealt("traditional", ["", ""], upcard=False).legal == {"draw"}


@pytest.mark.parametrize(
    ("options", "scores"),
    [
        ({}, [47, -47]),
        ({"ace_value": 20, "joker_penalty": 50, "low_value": 5}, [80, -80]),
        ({"one_turn_bonus": 25}, [72, -72]),
        ({"one_turn_bonus": 25, "one_turn_doubles": True}, [119, -119]),
        ({"scoring": "penalty"}, [0, -47]),
        ({"scoring": "penalty", "one_turn_bonus": 25}, [0, -72]),
        ({"scoring": "tabled"}, [40, -47]),
        ({"scoring": "tabled", "one_turn_doubles": True}, [40, -94]),
    ],
)
def test_values_and_scoring(options, scores):
    options = {"hand_size": 4, "jokers": 1, "one_turn_bonus": 0} | options
    assert (
        dealt("traditional", [KINGS, LOSER], stock="5H", **options).play("draw", "lay-down", "discard 5H").scores
        == scores
    )


@pytest.mark.parametrize(
    ("lay_off", "before", "after"), [("any", True, True), ("opened", False, True), ("next-turn", False, False)]
)
def test_when_layoffs_begin(lay_off, before, after):
    hand = dealt("traditional", ["4S 5S 6S", "3S 7S KC KD KH"], stock="9H", opening=15, lay_off=lay_off)
    hand.play("draw", "meld 4S 5S 6S", "discard 9H", "draw")
    (hand.play if before else hand.refuses)("layoff 3S 0")
    hand.play("meld KC KD KH")
    (hand.play if after else hand.refuses)("layoff 7S 0")


def test_a_deep_take_must_meet_the_opening():
    options = {"upcard": "7H", "stock": "2C 9D", "hand_size": 5, "take_discard": "deep"}
    dealt("kalooki-51", ["7C 7D KC KD 4S", ""], **options).idle(2).refuses("take 7H")
    dealt("kalooki-51", ["7C 7D KC KD KH", ""], **options).idle(2).play("take 7H", "meld 7C 7D 7H / KC KD KH")


def test_a_player_who_may_not_take_the_card_must_allow_a_may_i():
    hand = dealt("traditional", [""] * 3, may_i_limit=1, take_discard="never").idle().play("may-i")
    assert (hand.seat, hand.legal) == (1, {"allow"})


def test_a_card_tabled_by_a_call_spoils_going_out_in_one_turn():
    hands = ["4S 5S 6S 9C", "2D 3C 8H JD", KINGS]
    hand = dealt("traditional", hands, stock="7S 2H 3H", hand_size=4, table_call=True)
    hand.play("draw", "meld 4S 5S 6S", "discard 7S", "pass", "kentucky 7S 0").idle()
    assert hand.play("draw", "lay-down", "discard 3H").ending == "out"


@pytest.mark.parametrize(("target", "winners"), [(47, [0]), (48, [])])
def test_a_penalty_match_ends_when_a_total_falls_to_minus_the_target(target, winners):
    options = {"hand_size": 4, "jokers": 1, "one_turn_bonus": 0, "scoring": "penalty", "target": target}
    match = dealt("traditional", [KINGS, LOSER], stock="5H", match=True, **options)
    assert match.play("draw", "lay-down", "discard 5H").winners == winners


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"opening": 30, "contracts": [Contract(sets=(3,))]}, "opening"),
        ({"packs": 1, "players": 6}, "pack"),
        ({"min_run": 4, "contracts": [Contract(runs=(3,))]}, "min_run"),
        ({"contracts": [Contract(sets=(5,))]}, "repeat_suits"),
        ({"hand_size": 5, "contracts": [Contract(runs=(4, 4))]}, "cards"),
        ({"hand_size": 3, "opening": 51}, "opening"),
    ],
)
def test_a_mix_that_cannot_be_played_is_refused_with_its_cause(options, cause):
    with pytest.raises(rummy_env.RulesError, match=cause):
        rummy_env.rules("traditional", **kernel_options(options))
