"""Cards and actions as people type them."""

import pickle

import pytest

import rummy_env
from rummy_env import Action, CardError, IllegalAction


@pytest.mark.parametrize(
    "typed",
    [
        "8H 9H TH KS",
        "8h 9h 10h ks",
        "8H,9H,Th,Ks",
        " 8H, 9H; 10H\tKS\r\n",
        "8♥ 9♥ 10♥ K♠",
        "8♡ 9♡ T♡ K♤",
        "8♥\ufe0f 9♥\ufe0f 10♥\ufe0f K♠\ufe0f",
        "\ufeff8H\xa09H TH KS",
        ["8H", "9h", "10♥", "KS"],
        ("8H 9H", "TH KS"),
    ],
)
def test_cards_however_they_are_typed(typed):
    assert rummy_env.arrange("gin", typed) == rummy_env.Arrangement((("8H", "9H", "TH"),), ("KS",), 10)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("8H 1H", "'1H' is not a card"),
        ("H8", "'H8' is not a card: write the rank and then the suit"),
        ("8H9H", "'8H9H' is not a card"),
        ("JK", "JK is not in this game's pack"),
        ("TH 10h", "TH is there 2 times, and the pack has only 1"),
        (7, "one string or a list of strings"),
        ([7], "one string or a list of strings"),
        ("8H " * 5000, "the limit is 10,000"),
        (rummy_env.rules("gin").pack, "cannot arrange 52 cards: the limit is 20"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_not_cards(typed, reason):
    with pytest.raises(CardError, match=reason):
        rummy_env.arrange("gin", typed)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        (" Draw\r\n", "draw"),
        ("DISCARD 10h", "discard TH"),
        ("knock 7♣", "knock 7C"),
        ("discard joker", "discard JK"),
        ("Big Gin", "big-gin"),
        ("lay_down", "lay-down"),
        ("May I?", "may-i"),
        ("lay off 6h 02", "layoff 6H 2"),
        ("layoff jk = 5h, 2", "layoff JK=5H 2"),
        ("meld 7h,8h,jk=9h/ks,kd,kc", "meld 7H 8H JK=9H / KS KD KC"),
        ("Kentucky 6♥ 2", "kentucky 6H 2"),
    ],
)
def test_actions_however_they_are_typed(typed, clean):
    assert Action(typed) == clean == Action(clean)


def test_an_action_has_parts_and_keeps_them_when_pickled():
    action = pickle.loads(pickle.dumps(Action("layoff JK=5H 2", id=9)))
    assert (action.kind, action.card, action.stands_for, action.place, action.id) == ("layoff", "JK", "5H", 2, 9)
    assert Action("meld 7H 8H JK=9H / KS KD KC").melds == (("7H", "8H", "JK=9H"), ("KS", "KD", "KC"))
    with pytest.raises(AttributeError):
        action.card = "2C"


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("", "unknown action ''"),
        ("discrad 7H", "did you mean 'discard'"),
        ("discard", "write it as discard CARD"),
        ("discard 7H 8H", "write it as discard CARD"),
        ("discard 7X", "'7X' is not a card"),
        ("draw 7H", "write it as draw"),
        ("layoff 6H", r"write it as layoff CARD\[=CARD\] MELD"),
        ("layoff 6H -1", "write it as layoff"),
        ("meld 7H 8H 9H /", "write it as meld"),
    ],
)
def test_what_is_not_an_action(typed, reason):
    with pytest.raises(IllegalAction, match=reason):
        Action(typed)


def test_melds_may_be_pasted_as_they_are_printed():
    assert rummy_env.Action("meld [7H 8H JK=9H] [KS KD KC]") == "meld 7H 8H JK=9H / KS KD KC"
    assert rummy_env.arrange("gin", "[7C 7D 7H] [JD QD KD] 4C").deadwood == 4


def test_an_option_may_be_in_any_case():
    assert rummy_env.rules("kalooki-40", ace="HIGH").ace == "high"
