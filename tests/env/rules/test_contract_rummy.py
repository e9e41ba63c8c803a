"""A scenario for each rule and reading of Contract Rummy, played on both engines."""

import pytest

from tests.env.rules.scenario import cards_in, dealt

SET_AND_RUN = "7C 7D JK / 4S JK=5S 6S 7S"
THREE_RUNS = "2C 3C 4C 5C / 2D 3D 4D 5D / 9H TH JH QH"


def contract(number, *hands, **options):
    return dealt("contract-rummy", [*hands, "", "", ""][:3], contract=number, **options)


def a_turn_after_laying(more, stock):
    """Seat 0 laid a set and a run in its last turn, holds three more cards, and has drawn the last of `stock`."""
    hand = contract(2, f"{cards_in(SET_AND_RUN)} {more}", stock=f"KH QH JH {stock}", may_i_limit=0)
    return hand.play("draw", f"meld {SET_AND_RUN}", "discard KH").idle(2).play("draw")


@pytest.mark.parametrize("players", [3, 4, 5])
def test_there_is_an_upcard_and_one_joker_fewer_than_players(players):
    view = dealt("contract-rummy", [""] * players).game.view(0)
    assert (len(view.discard_pile), view.stock_size) == (1, 104 + players - 1 - 10 * players - 1)


def test_a_match_is_the_seven_contracts_with_ten_cards_and_then_twelve():
    match, hands = dealt("contract-rummy", [""] * 3, match=True, turn_limit=1), []
    while not match.game.is_over:
        view = match.game.view()
        hands.append((len(view.contract.sets), len(view.contract.runs), len(view.hand)))
        match.idle(3)
    assert hands == [(2, 0, 10), (1, 1, 10), (0, 2, 10), (3, 0, 12), (2, 1, 12), (1, 2, 12), (0, 3, 12)]


@pytest.mark.parametrize(
    ("number", "melds", "allowed"),
    [
        pytest.param(1, "7C 7C 7D / KC JK JK", True, id="twins, and any number of jokers"),
        pytest.param(1, "7C 7C 7D 7H / KC KD KH", False, id="a set too long"),
        pytest.param(2, "7C 7C 7D / 2S 3S 4S", False, id="a run too short"),
        pytest.param(2, "7C 7C 7D / 2S 3S 4S 5S 6S", False, id="a run too long"),
        pytest.param(3, "2S 3S 4S 5S / 6S 7S 8S 9S", False, id="runs that touch"),
        pytest.param(3, "2S 3S 4S JK=5S / 6S 7S 8S 9S", False, id="runs that touch at a joker"),
        pytest.param(3, "2S 3S 4S 5S / 7S 8S 9S TS", True, id="a gap"),
        pytest.param(3, "2S 3S 4S 5S / 5S 6S 7S 8S", True, id="an overlap"),
        pytest.param(3, "2S 3S 4S 5S / 6H 7H 8H 9H", True, id="two suits"),
        pytest.param(3, "AS 2S 3S 4S / TS JS QS KS", True, id="a king does not touch a low ace"),
    ],
)
def test_the_contract(number, melds, allowed):
    hand = contract(number, cards_in(melds)).play("draw")
    (hand.play if allowed else hand.refuses)(f"meld {melds}")


def test_layoffs_and_swaps_begin_in_the_next_turn():
    hand = contract(2, f"{cards_in(SET_AND_RUN)} 8S 5S").play("draw", f"meld {SET_AND_RUN}")
    assert "lay-down" not in hand.refuses("layoff 8S 1", "swap 5S 1").legal
    a_turn_after_laying("8S 2C 2D", "2H").play("layoff 8S 1").refuses("meld 2C 2D 2H")


def test_a_joker_is_swapped_only_out_of_a_run_and_must_be_replayed():
    hand = a_turn_after_laying("5S 7H 2D", "9D").refuses("swap 7H 0").play("swap 5S 1")
    hand.refuses("discard 2D", "discard JK").play("layoff JK 0", "discard 2D")


def test_going_out_needs_no_discard_and_the_others_lose_what_they_hold():
    others = ["AC AD KC QC TC 9C 2C 2C 3C 3C", "2H 2H 3H 3H 4H 4H 5H 5H 6H 6H"]
    hand = contract(1, "7C 7D 7H KD KD KS 7S 7S KS KH", *others, stock="4D 5D 6D 7C", may_i_limit=0)
    hand.play("draw", "meld 7C 7D 7H / KD KD KS", "discard 4D").idle(2).play("draw", "lay-down")
    assert (hand.ending, hand.scores, hand.winners) == ("out", [0, -79, -40], [0])


def test_a_joker_in_the_hand_counts_15():
    hand = contract(1, "7C 7D 7H KD KD KS", "JK 2C 2C 2D 2D 2H", hand_size=6, stock="4D").play(
        "draw", "lay-down", "discard 4D"
    )
    assert hand.scores[:2] == [0, -25]


def test_the_last_contract_uses_every_card_and_ends_the_hand():
    contract(7, cards_in(THREE_RUNS), stock="8S").play("draw").refuses(f"meld {THREE_RUNS}")
    hand = contract(7, cards_in(THREE_RUNS), stock="KH").play("draw").refuses(f"meld {THREE_RUNS}")
    assert hand.play(f"meld {THREE_RUNS} KH").winners == [0]


@pytest.mark.parametrize(("drawn", "can_lay"), [("JC", True), ("6C", False)])
def test_its_runs_may_not_touch_either(drawn, can_lay):
    hand = contract(7, "2C 3C 4C 5C 7C 8C 9C TC 9H TH JH QH", stock=drawn).play("draw")
    assert ("lay-down" in hand.legal) == can_lay


def test_may_i_is_asked_and_the_table_call_is_not():
    hand = contract(1, "7C 7D 7H KD KD KS", "4C 4D 4H 9C 9D 9H", stock="2C 7S")
    hand.play(
        "draw", "meld 7C 7D 7H / KD KD KS", "discard 2C", "pass", "draw", "meld 4C 4D 4H / 9C 9D 9H", "discard 7S"
    )
    assert (hand.seat, hand.legal) == (0, {"may-i", "pass"})


def test_the_lowest_penalty_wins_the_match():
    match = contract(7, cards_in(THREE_RUNS), stock="KH", totals=[-300, -20, -900])
    assert match.play("draw", "lay-down").winners == [1]
