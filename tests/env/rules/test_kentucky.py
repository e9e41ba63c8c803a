"""A scenario for each rule and reading of Kentucky Rummy, played on both engines."""

import pytest

from tests.env.rules.scenario import cards_in, dealt

TWO_SETS = "7C 7D 7H / KC KD KH"  # 45 points
OTHER_SETS = "4C 4D 4H / 9C 9D 9H"  # 30 points


def holding_sixteen(cards, **options):
    """Seat 0 has drawn, and holds these cards and some spades, having bought four with two calls of May I."""
    cards = [*cards.split(), *["8S", "6S", "QS", "TS", "3S", "4S", "5S"] * 2][:16]
    stock = "{} {} JS JS {} {} 9S {}".format(*cards[11:])
    hand = dealt("kentucky", [" ".join(cards[:11]), "", ""], dealer=0, stock=stock, **options)
    hand.idle().play("may-i", "allow").idle(3).play("may-i", "allow").idle()
    return hand.play("pass", "draw")


@pytest.mark.parametrize(("players", "cards"), [(3, 108), (5, 108), (6, 162)])
def test_the_deal_has_no_upcard_and_the_starter_draws(players, cards):
    hand = dealt("kentucky", [""] * players)
    view = hand.game.view(0)
    assert (list(view.hand_sizes), view.stock_size) == ([11] * players, cards - 11 * players)
    assert (hand.seat, hand.legal) == (0, {"draw"})


@pytest.mark.parametrize(
    ("contract", "melds", "allowed"),
    [
        (1, TWO_SETS, True),
        (1, "7C 7C 7D / KC KD KH", True),
        (1, "7C 7C 7D / 7D 7H 7H", True),
        (1, "7C 7D 7H", False),
        (1, "7C 7D 7H 7H / KC KD KH", False),
        (1, "7C 7D 7H / KC KD KH / 4C 4D 4H", False),
        (1, "7C 7D JK / KC KD KH", False),
        (1, "7C 7D 7H / JC QC KC", False),
        (2, "7C 7D 7H / AC 2C 3C 4C", True),
        (2, "7C 7D 7H / JC QC KC AC", True),
        (2, "7C 7D 7H / QC KC AC 2C", False),
        (2, "7C 7D 7H / AC 2C JK=3C 4C", False),
        (3, "2C 3C 4C 5C / 6C 7C 8C 9C", True),
        (3, "2C 3C 4C JK=5C / JK=3C 4C 5C 6C", True),
        (3, "2C JK=3C JK=4C 5C / 6D 7D 8D 9D", False),
        (3, "2C 3C 4C 5C 6C 7C 8C 9C", False),
        (4, f"{TWO_SETS} / 4C 4D 4H", True),
        (4, f"{TWO_SETS} / 4C 4D JK", False),
        (5, "7C JK JK / KC KD KH / 2D 3D 4D 5D 6D", True),
        (5, "7C 7D JK / KC KD JK / 2D 3D 4D 5D JK=6D", False),
        (6, "KC KD JK / 2D 3D 4D 5D 6D 7D 8D", True),
        (6, "KC KD JK / 2D 3D 4D 5D 6D 7D JK=8D", False),
        (7, "2C 3C 4C JK=5C / 2D 3D 4D JK=5D / 2H 3H 4H JK=5H", True),
        (7, "2C 3C 4C 5C / 2D 3D 4D 5D / 2H 3H JK=4H JK=5H", False),
        (8, "KC KD JK / 2D 3D 4D 5D 6D 7D 8D 9D JK=TD JK=JD", True),
        (8, "KC JK JK / 2D 3D 4D 5D 6D 7D 8D 9D JK=TD JK=JD", False),
        (9, "7C 7D 7H / KC KD KH / 2D 3D 4D JK=5D JK=6D", True),
        (9, "7C 7D JK / KC KD KH / 2D 3D 4D JK=5D JK=6D", False),
        (10, "2C 3C 4C JK=5C JK=6C / 2D 3D 4D JK=5D JK=6D / 2H 3H 4H 5H 6H", True),
        (10, "2C 3C JK=4C JK=5C JK=6C / 2D 3D 4D 5D 6D / 2H 3H 4H 5H 6H", False),
    ],
)
def test_the_contracts(contract, melds, allowed):
    hand = holding_sixteen(cards_in(melds), contract=contract)
    (hand.play if allowed else hand.refuses)(f"meld {melds}")


@pytest.mark.parametrize(
    ("contract", "melds", "allowed"),
    [
        pytest.param(3, "4C 5C 2H=6C 7C / 6D 7D 8D 9D", True, id="a two is wild"),
        pytest.param(3, "AC 2C=2C 3C 4C / 6D 7D 8D 9D", True, id="a two may stand in its own place"),
        pytest.param(3, "AC 2C=2C 3C JK=4C / 6D 7D 8D 9D", False, id="and counts as wild there"),
        pytest.param(1, "2C 2D 2H / KC KD KH", False, id="twos are not natural"),
        pytest.param(5, "2C 2D 7H / KC KD KH / 5D 6D 7D 8D 9D", True, id="twos in a set"),
        pytest.param(8, "2C 2D 2H / 3D 4D 5D 6D 7D 8D 9D TD JD QD", False, id="twos form no set"),
    ],
)
def test_wild_deuces(contract, melds, allowed):
    hand = holding_sixteen(cards_in(melds), contract=contract, wild_deuces=True)
    (hand.play if allowed else hand.refuses)(f"meld {melds}")


def test_twelve_cards_cannot_lay_a_contract_of_twelve():
    melds = "2C 3C 4C 5C / 2D 3D 4D 5D / 2H 3H 4H 5H"
    *held, last = cards_in(melds).split()
    dealt("kentucky", [" ".join(held), "", ""], stock=last, contract=7).play("draw").refuses(f"meld {melds}")


def test_after_the_contract_come_layoffs_of_any_length_and_wild_but_no_more_melds():
    hand = dealt("kentucky", [f"{cards_in(TWO_SETS)} 7C 7S 4C 4D 4H", "", ""], stock="JK")
    hand.play("draw", f"meld {TWO_SETS}").refuses("meld 4C 4D 4H").play("layoff 7C 0", "layoff 7S 0", "layoff JK 0")


def test_wild_cards_are_never_swapped():
    melds = "2C 3C JK=4C 5C / 6D 7D 8D 9D"
    hand = dealt("kentucky", [f"{cards_in(melds)} 4C", "", ""], contract=3)
    hand.play("draw", f"meld {melds}").refuses("swap 4C 0")


def test_layoffs_wait_for_the_contract():
    hand = dealt("kentucky", [cards_in(TWO_SETS), "7S", ""], stock="2C")
    hand.play("draw", f"meld {TWO_SETS}", "discard 2C", "pass", "draw").refuses("layoff 7S 0")


def test_may_i_is_asked_clockwise_of_all_but_the_discarder_and_the_next_player():
    hand = dealt("kentucky", [""] * 5).idle()
    for seat in (2, 3, 4):
        assert (hand.seat, hand.legal) == (seat, {"may-i", "pass"})
        hand.play("pass")
    assert (hand.seat, hand.legal) == (1, {"take", "draw"})


def test_an_allowed_caller_gains_the_card_and_one_more_and_the_next_player_draws():
    hand = dealt("kentucky", [""] * 4, stock="KS QS JS").idle().play("may-i")
    assert (hand.seat, hand.legal) == (1, {"take", "allow"})
    hand.play("allow")
    assert (hand.seat, hand.legal) == (1, {"draw"})
    assert {"KS", "QS"} <= set(hand.game.view(2).hand)
    assert list(hand.game.view(0).hand_sizes) == [11, 11, 13, 11]


def test_a_refused_call_is_the_next_players_draw_and_is_not_counted():
    hand = dealt("kentucky", ["", "2C", ""], stock="KS").idle().play("may-i", "take")
    hand.refuses("discard KS").play("discard 2C").idle(2)
    for _ in range(3):
        assert hand.seat == 2
        hand.play("may-i", "allow").idle(3)


def test_a_player_has_three_allowed_calls():
    hand = dealt("kentucky", [""] * 3).idle()
    for _ in range(3):
        hand.play("may-i", "allow").idle(3)
    assert (hand.seat, hand.legal) == (1, {"take", "draw"})


def test_a_call_needs_two_cards_in_the_stock_and_the_hand_ends_with_the_last():
    hand = dealt("kentucky", [""] * 3).idle(73)
    assert "may-i" in hand.legal
    assert hand.idle().legal == {"take", "draw"}
    assert hand.idle().ending == "stock"


def two_players_down(stock):
    """Seats 0 and 1 have laid their contracts, and seat 2 of four is about to take its turn."""
    hands = [f"{cards_in(TWO_SETS)} 2C 3D 5H 6S 8C", f"{cards_in(OTHER_SETS)} 2D 3H 5S 6C 8D", "", ""]
    hand = dealt("kentucky", hands, stock=f"JS JS {stock}")
    hand.play("draw", f"meld {TWO_SETS}", "discard JS", "pass", "pass")
    return hand.play("draw", f"meld {OTHER_SETS}", "discard JS")


def test_kentucky_is_asked_first_and_only_of_players_who_are_down():
    hand = two_players_down("KS").idle()
    for seat in (0, 1):
        assert (hand.seat, hand.legal) == (seat, {"kentucky KS 1", "pass"})
        hand.play("pass")
    assert (hand.seat, hand.legal) == (0, {"may-i", "pass"})


def test_the_next_player_may_call_kentucky_but_not_the_discarder():
    hand = two_players_down("QS QS KS").idle(3)
    assert (hand.seat, hand.legal) == (1, {"kentucky KS 1", "pass"})
    assert (hand.play("pass").seat, hand.legal) == (2, {"may-i", "pass"})


def test_after_a_kentucky_call_the_next_player_draws_from_the_stock():
    hand = two_players_down("KS").idle().play("kentucky KS 1")
    assert (hand.seat, hand.legal, hand.table[1]) == (3, {"draw"}, "KC KD KH KS")


def test_a_called_card_scores_for_the_caller_whoever_owns_the_meld():
    hand = two_players_down("KS").idle().play("pass", "kentucky KS 1").idle(61)
    assert (hand.ending, hand.scores[:2]) == ("stock", [45 - 25, 30 + 10 - 25])


def test_scores_are_cards_down_less_cards_held_and_the_highest_wins_whoever_went_out():
    hands = ["AC AD AH KC KD KH JK JK AS 2C 3D", "4C 4D 4H 9C 9D 9H 4S 4S 9S 9S KS", "JK AS TS QH 2S 3S 5S 6S 8S 2H 7D"]
    hand = dealt("kentucky", hands, stock="JS 5C")
    hand.play("draw", "meld AC AD AH / KC KD KH", "layoff JK 0", "layoff JK 1", "discard JS", "pass")
    hand.play("draw", f"meld {OTHER_SETS}", *["layoff 4S 2", "layoff 9S 3"] * 2, "layoff KS 1", "discard 5C")
    assert (hand.ending, hand.scores, hand.winners) == ("out", [190 - 30, 60, -125], [0])


def test_a_player_goes_out_only_by_discarding():
    hand = dealt("kentucky", ["4C 4D 4H 9C 9D 9H 4S 4S 9S 9S 4C", "", ""], stock="9C")
    hand.play("draw", f"meld {OTHER_SETS}", *["layoff 4S 0", "layoff 9S 1"] * 2, "layoff 4C 0").refuses("layoff 9C 1")
    assert hand.play("discard 9C").ending == "out"
