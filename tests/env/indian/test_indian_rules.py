"""A scenario for each rule and reading of Indian Rummy, played on both engines. Sevens are wild unless it says not."""

import pytest

import rummy_env
from tests.env.rules.scenario import dealt

VALID = "2H 3H 4H 9C TC 7D KS KD KC 5S 5D 5C 5H"
NO_RUN = "AC AD 3C 4D 6S 8H 8S 9D JH QC QD 7C JK"  # 88
ONE_RUN = "AS 2S 3S 8C 8D 8H 4C 4D 6H 6C 2D 2C AD"  # 58, its set included
THREE_LEFT = "AS 2S 3S 8C 8D 8H JH QH JK 6C 6D 6H 3D"


def indian(*hands, cut="7H", upcard="9H", **more):
    return dealt("indian", list(hands), cut=cut, upcard=upcard, **more)


def declared(hand):
    return hand.play("draw").play(f"declare {hand.drawn}")


@pytest.mark.parametrize(("cut", "rank"), [("7H", "7"), ("JK", "A")])
def test_the_cut_card_is_out_of_play_and_names_the_wild_rank(cut, rank):
    view = indian(*[""] * 6, cut=cut).game.view(0)
    assert (view.hand_sizes, view.stock_size) == ((13,) * 6, 106 - 78 - 2)
    assert (view.details["cut"], view.details["wild_rank"]) == (cut, rank)


@pytest.mark.parametrize("wild", ["7C", "JK"])
def test_a_wild_card_is_taken_only_as_the_first_upcard(wild):
    assert "take" in indian("", "", "", upcard=wild).play("drop").legal
    indian("", "", stock=wild).idle().refuses("take")


def test_the_card_taken_is_neither_discarded_nor_declared_with():
    indian(VALID, "").play("take").refuses("discard 9H", "declare 9H", "drop")
    assert indian(VALID, "", rediscard=True).play("take", "declare 9H").ending == "declare"


def test_declaring_is_never_forced_and_never_false():
    assert indian(VALID, "").idle().ending is None
    indian(VALID, "", stock="QS").play("draw").refuses("declare 2H", "declare KS")


@pytest.mark.parametrize(
    ("cards", "options", "after_a_turn", "with_no_turn"),
    [
        (NO_RUN, {}, 80, 40),
        (NO_RUN, {"max_count": 101}, 88, 44),
        (ONE_RUN, {}, 58, 29),
        (THREE_LEFT, {}, 3, 2),
        (VALID, {}, 2, 2),
    ],
)
def test_what_a_loser_pays(cards, options, after_a_turn, with_no_turn):
    assert declared(indian(VALID, cards, **options).idle(2)).scores == [after_a_turn, -after_a_turn]
    assert declared(indian(VALID, cards, **options)).scores == [with_no_turn, -with_no_turn]
    shown = rummy_env.showdown(rummy_env.rules("indian", **options), [VALID, cards], knocker=0, cut="7H")
    assert shown.scores == (after_a_turn, -after_a_turn)


def test_a_dropped_seat_is_skipped_shows_nothing_and_pays_the_winner():
    hand = indian("", "", VALID, ONE_RUN).play("drop").idle(3)
    assert hand.seat == 1
    assert declared(hand.play("drop")).scores == [-20, -40, 118, -58]
    assert [len(cards) for cards in hand.game.view(2).known] == [0, 0, 13, 13]


def test_the_last_player_left_wins():
    hand = indian("", "", "", first_drop=25, middle_drop=50).idle().play("drop").idle().play("drop")
    assert (hand.ending, hand.winners, hand.scores) == ("drop", [2], [-50, -25, 75])


def test_when_the_last_stock_runs_out_not_even_a_drop_is_paid():
    hand = indian(*[""] * 6, reshuffles=1).play("drop").idle(26)
    assert (hand.ending, hand.game.view(0).stock_size) == (None, 26)
    assert (hand.idle(26).ending, hand.scores) == ("void", [0] * 6)
