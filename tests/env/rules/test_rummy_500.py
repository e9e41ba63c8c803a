"""A scenario for each rule and reading of 500 Rummy, played on both engines."""

import pytest

from tests.env.rules.scenario import cards_in, dealt

OTHER = "2D 4D 6D 8S TS"  # 30


def with_pile(cards, pile, other=OTHER, **options):
    """Seat 0 is to draw, and holds these five cards. The pile, top last, has an odd number."""
    upcard, *thrown = pile.split()
    return dealt("rummy-500", [cards, other], upcard=upcard, stock=" ".join(thrown), hand_size=5, **options).idle(
        len(thrown)
    )


@pytest.mark.parametrize(("players", "cards", "pack"), [(2, 13, 54), (3, 7, 54), (4, 7, 54), (5, 7, 108), (6, 7, 108)])
def test_the_deal(players, cards, pack):
    view = dealt("rummy-500", [""] * players).game.view(0)
    assert (view.hand_sizes, view.stock_size) == ((cards,) * players, pack - 1 - players * cards)


def test_the_top_card_is_free_and_a_deeper_one_must_be_able_to_reach_the_table():
    hand = with_pile("7C 7D 2S 9C KH", "QS 3D 7H 5S JC")
    assert hand.legal == {"draw", "take", "take 7H"}
    hand.refuses("take QS", "take 5S", "take AC").play("take").refuses("discard JC").play("discard KH")


def test_a_deep_take_brings_the_cards_above_and_any_of_those_may_be_discarded():
    hand = with_pile("7C 7D 2S 9C KH", "QS 3D 7H 5S JC").play("take 7H")
    assert (hand.game.view(1).discard_pile, sorted(hand.game.view(1).known[0])) == (("QS", "3D"), ["5S", "7H", "JC"])
    hand.refuses("discard JC", "discard KH").play("meld 7C 7D 7H", "discard JC")


def test_the_cards_above_may_make_the_meld():
    with_pile("AC 3H 6S 9C KH", "7H 7C 7D").play("take 7H", "meld 7C 7D 7H")


def test_no_play_may_keep_the_card_from_the_table():
    with_pile("8H 9H 9C 9S KH", "7H 3D JC").play("take 7H").refuses("meld 9C 9H 9S").play("meld 7H 8H 9H")


def test_the_card_may_reach_the_table_at_the_end_of_a_chain_of_layoffs():
    hand = dealt("rummy-500", ["6H 2C 9C KS QD", "3H 4H 5H 8S TS"], upcard="7H", stock="JC 2D", hand_size=5).idle()
    hand.play("draw", "meld 3H 4H 5H", "discard 2D", "take 7H", "layoff 6H 0").refuses("discard JC").play("layoff 7H 0")


def test_of_twins_the_upper_is_taken():
    assert with_pile("7C 7D 2S 9C KH", "7H 3D 7H 5S JC", packs=2).play("take 7H").game.view().discard_pile == (
        "7H",
        "3D",
    )


def test_no_take_brings_a_hand_above_40_cards():
    hand = dealt(
        "rummy-500",
        ["7C 7D", "7C 7D"],
        upcard="7H",
        stock=" ".join(rank + suit for rank in "9TJQKA2" for suit in "CDHS"),
        hand_size=15,
        packs=2,
        jokers=0,
    )
    assert "take 7H" in hand.idle(24).legal
    hand.idle().refuses("take 7H")


@pytest.mark.parametrize(
    ("meld", "points"),
    [("AS 2S 3S", 6), ("QS KS AS", 35), ("AS AC AD", 45), ("JK=AS 2S 3S", 20), ("3S 3C JK", 21), ("9S TS JS", 29)],
)
def test_what_cards_score_on_the_table(meld, points):
    hand = dealt("rummy-500", [cards_in(meld), ""]).play("draw", f"meld {meld}")
    assert hand.game.view().details["points_down"] == (points, 0)


def test_anyone_lays_off_and_scores_the_card_and_nobody_swaps():
    hand = dealt("rummy-500", ["2S JK 4S", "AS 3S 5S"], stock="9H").play(
        "draw", "meld 2S JK=3S 4S", "discard 9H", "draw"
    )
    hand.refuses("swap 3S 0").play("layoff AS 0", "layoff 5S 0")
    assert hand.game.view().details["points_down"] == (21, 6)


@pytest.mark.parametrize(("last_move", "points"), [("layoff 7H 0", 27), ("discard 7H", 20)])
def test_the_score_is_cards_down_less_cards_held_with_no_bonus(last_move, points):
    hand = dealt("rummy-500", ["2H 3H 4H 5H 6H", "AC JK KD 9S 2C"], stock="7H", hand_size=5)
    assert hand.play("draw", "meld 2H 3H 4H 5H 6H", last_move).scores == [points, -51]


def test_with_the_stock_empty_a_player_takes_or_passes_and_a_pass_ends_the_hand():
    hand = dealt("rummy-500", ["KS", "", ""], hand_size=15).idle(8)
    assert {"take", "pass"} <= hand.refuses("draw").legal
    hand.play("take").play(min(action for action in hand.legal if action.startswith("discard")))
    assert (hand.ending, hand.play("pass").ending) == (None, "stock")


@pytest.mark.parametrize(("totals", "winners"), [([472, 0], []), ([473, 0], [0])])
def test_the_match_is_to_500(totals, winners):
    match = dealt("rummy-500", ["2H 3H 4H 5H 6H", OTHER], stock="7H", hand_size=5, totals=totals)
    assert match.play("draw", "lay-down").winners == winners


@pytest.mark.parametrize(
    ("options", "winners"), [({}, []), ({"tie_plays_on": False}, [0, 1]), ({"max_hands": 1}, [0, 1])]
)
def test_a_tie_for_the_lead_plays_on(options, winners):
    match = dealt("rummy-500", ["KC KD KH 2C", "7S 8S 9S TS"], stock="4H 3D", hand_size=4, totals=[480, 474], **options)
    match.play("draw", "meld KC KD KH", "discard 4H", "draw", "meld 7S 8S 9S TS", "discard 3D")
    assert (match.game.totals, match.winners, match.game.is_over) == ((508, 508), winners, bool(winners))
