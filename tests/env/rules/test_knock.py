"""A scenario for each rule and reading of Knock Rummy, played on both engines."""

import pytest

from tests.env.rules.scenario import dealt, knocked

# Six melded cards for each seat, so that the seventh is its deadwood, or makes a run of four.
MELDED = ["JC QC KC JD QD KD", "JH QH KH JS QS KS", "7C 8C 9C 7D 8D 9D", "7H 8H 9H 7S 8S 9S"]


def holding(seventh_cards):
    return [f"{melded} {card}" for melded, card in zip(MELDED, seventh_cards.split(), strict=False)]


@pytest.mark.parametrize(("players", "cards"), [(2, 10), (3, 7), (5, 7)])
def test_the_deal(players, cards):
    assert list(dealt("knock", [""] * players).game.view(0).hand_sizes) == [cards] * players


def test_any_discard_may_be_a_knock_on_the_first_turn_but_not_the_card_just_taken():
    cards = "KC QD JH TS 9C 8D 7H"
    hand = dealt("knock", [cards, "", ""], upcard="2S").play("take")
    assert hand.legal == {f"{verb} {card}" for verb in ("discard", "knock") for card in cards.split()}


@pytest.mark.parametrize(
    ("preset", "cards", "ending", "scores", "winners"),
    [
        pytest.param("knock", "AC 3C 5C", "knock", [56, -27, -29], [0], id="lowest alone"),
        pytest.param("knock-standard", "AC 3C 5C", "knock", [6, -2, -4], [0], id="lowest alone, no knock bonus"),
        pytest.param("knock", "TC 3C 5C", "gin", [58, -28, -30], [0], id="the bonuses do not add up"),
        pytest.param("knock-standard", "TC 3C 5C", "gin", [58, -28, -30], [0], id="no deadwood"),
        pytest.param("knock", "TC TH 5C", "gin", [55, -25, -30], [0], id="no deadwood beats no deadwood"),
        pytest.param("knock", "4C AC 5C", "undercut", [-13, 17, -4], [1], id="undercut"),
        pytest.param("knock", "2C 2D 5C", "undercut", [0, 3, -3], [1], id="the knocker ties"),
        pytest.param("knock", "3C AC AD 4C", "undercut", [-12, 7.5, 7.5, -3], [1, 2], id="two share"),
        pytest.param("knock", "AH AC AD 4C", "undercut", [0, 1.5, 1.5, -3], [1, 2], id="the knocker ties with two"),
        pytest.param("knock", "AC TC 5C", "knock", [63, -34, -29], [0], id="no lay-offs"),
    ],
)
def test_the_showdown(preset, cards, ending, scores, winners):
    hand = knocked(preset, holding(cards))
    assert (hand.ending, hand.scores, hand.winners) == (ending, scores, winners)


def test_when_the_stock_is_empty_the_hand_ends_once_all_but_the_discarder_pass():
    hand = dealt("knock", holding("2C 2D 5C")).idle(30)
    for seat in (0, 1):
        assert (hand.seat, hand.legal) == (seat, {"take", "pass"})
        hand.play("pass")
    assert (hand.ending, hand.scores, hand.winners) == ("stock", [1.5, 1.5, -3], [0, 1])


def test_taking_the_last_discard_starts_the_passing_again():
    hand = dealt("knock", holding("2C 2D 5C")).idle(30).play("pass", "take", "discard 2D", "pass")
    assert (hand.seat, hand.ending) == (0, None)
    assert hand.play("pass").ending == "stock"


def test_a_player_may_still_knock_after_the_stock_is_empty():
    assert "knock 2C" in dealt("knock", holding("2C 2D 5C")).idle(30).play("take").legal
