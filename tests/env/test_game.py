"""`Game`, `Deal` and `View` as a program uses them. The rules themselves are tested in rules/."""

import copy
import pickle
import random

import numpy as np
import pytest

import rummy_env
from rummy_env import Deal, Game, IllegalAction, RummyError

HANDS = ["AS 2S 3S 7C 7D 7H JD QD 4C 9S", "4S 5S AH 2H 3H TC JC QC KC 9H"]


def dealt():
    return Game("gin", deal=Deal(dealer=1, hands=HANDS, upcard="KD", stock="2C 3C"), seed=0)


def played_on(game, moves, seed=0):
    choose = random.Random(seed).choice
    for _ in range(moves):
        if not game.is_over:
            game.play(choose(game.legal_actions()))
    return game


def test_a_seed_deals_the_same_cards_in_every_release():
    assert vars(Game("gin", seed=0).record().hands[0].deal) == {
        "dealer": 0,
        "hands": ("3S 2D AD 4S QH 5C JC 3C 6H 7C", "5D 9S 7H 3D AC 7D 9C 8C AH KH"),
        "upcard": "JS",
        "stock": "9D 8D 2H JH 8H 5S JD AS 9H 7S 2C QD QS 6S 3H 4C KC TS 4H 5H 6C 2S KD TD 8S 6D TH QC KS 4D TC",
        "cut": None,
    }


def test_with_no_seed_one_is_drawn_and_kept():
    game = Game("gin")
    assert game.record() == Game("gin", seed=game.seed).record() != Game("gin").record()


def test_no_global_random_state_is_touched():
    before = pickle.dumps((random.getstate(), np.random.get_state()))
    played_on(Game("gin"), 10).view().sample()
    assert pickle.dumps((random.getstate(), np.random.get_state())) == before


def test_a_whole_hand():
    game = dealt()
    game.play("take")
    view = game.view()
    assert (view.seat, view.phase, view.drawn, view.hand_sizes, view.stock_size) == (0, "discard", "KD", (11, 10), 31)
    assert (view.known, view.discard_pile, view.history) == ((("KD",), ()), (), ((0, "take", "KD"),))
    assert (game.view(1).drawn, game.view(1).legal_actions()) == (None, [])
    assert (game.is_over, game.hand_scores, game.winners) == (False, [], ())
    game.play("knock 9S")
    assert (game.is_over, game.seat, game.legal_actions()) == (True, None, [])
    assert (game.hand_scores, game.totals, game.winners) == ([(5, -5)], (5, -5), (0,))
    assert game.outcomes == [rummy_env.showdown("gin", [HANDS[0].replace("9S", "KD"), HANDS[1]], knocker=0)]
    assert "Seat 0 knocks and wins." in str(game)
    assert view.phase == "discard", "a view stays as it was"


def test_text_actions_and_ids_are_the_same_moves():
    game = played_on(Game("knock", seed=1), 1)
    for action in game.legal_actions():
        records = set()
        for form in (action, action.lower(), action.id, np.int16(action.id)):
            twin = game.copy()
            twin.play(form)
            records.add(str(twin.record()))
        assert len(records) == 1


@pytest.mark.parametrize(
    ("before", "action", "reason"),
    [
        ([], "discard AS", "a turn begins with draw or take"),
        ([], 2, "cannot pass: a turn begins with draw or take"),
        ([], "lay-down", "gin has no such move"),
        ([], 109, "ids run from 0 to 108"),
        ([], -1, "there is no action -1"),
        ([], True, "text or an id, not True"),
        ([], 1.0, "text or an id, not 1.0"),
        (["take"], "draw", "you have drawn, so discard or knock"),
        (["take"], "discard 5H", "it is not in your hand"),
        (["take"], "discard KD", "it was taken from the discard pile in this turn"),
        (["take"], "knock 7H", "cannot knock with 7H: it leaves 27 deadwood, and the limit is 9"),
        (["take"], "big-gin", "these rules have no big_gin_bonus"),
        (["take", "knock 9S"], "draw", "the game is over"),
    ],
)
def test_an_illegal_action_says_why_and_changes_nothing(before, action, reason):
    game = dealt()
    for move in before:
        game.play(move)
    saved = game.copy()
    with pytest.raises(IllegalAction, match=reason):
        game.play(action)
    assert played_on(game, 6).record() == played_on(saved, 6).record()


@pytest.mark.parametrize("twin_of", [Game.copy, copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_is_independent_and_has_the_same_cards_to_come(twin_of):
    game = played_on(Game("knock", seed=2, match=True), 5)
    before, twin = game.record(), twin_of(game)
    played_on(twin, 500)
    assert twin.is_over and game.record() == before
    assert played_on(game, 500).record() == twin.record()


def test_a_view_is_a_value():
    game = played_on(Game("gin", seed=3), 7)
    view = game.view()
    assert {view, game.view(), pickle.loads(pickle.dumps(view))} == {view}
    assert view != game.view(1 - view.seat)


def test_a_printed_view_shows_no_hidden_card():
    text = str(dealt().view(0))
    assert all(card in text for card in HANDS[0].split())
    assert not any(card in text for card in HANDS[1].split())


def test_the_seed_fills_in_the_rest_of_a_deal():
    deal = Deal(hands=[None, HANDS[1].lower()], stock=["2C", "3c"])
    first, again, other = (Game("gin", deal=deal, seed=seed).record().hands[0].deal for seed in (1, 1, 2))
    assert first == again != other
    assert (first.hands[1], first.stock[:5]) == (HANDS[1], "2C 3C")
    assert sorted(" ".join([*first.hands, first.upcard, first.stock]).split()) == sorted(rummy_env.rules("gin").pack)


@pytest.mark.parametrize("preset", ["gin", "kentucky"])
def test_a_recorded_deal_can_be_played_again(preset):
    record = Game(preset, seed=4).record()
    assert Game(preset, deal=record.hands[0].deal).record() == record


@pytest.mark.parametrize(
    ("keywords", "reason"),
    [
        ({"seed": -1}, "seed must be a whole number"),
        ({"seed": "7"}, "seed must be a whole number"),
        ({"players": 5}, "2 to 4 players"),
        ({"match": "yes"}, "match must be True or False"),
        ({"melding": "manul"}, "did you mean 'manual'"),
        ({"contract": 1}, "gin has no contracts"),
        ({"deal": HANDS}, "deal must be a Deal"),
        ({"deal": Deal(dealer=2)}, "dealer must be a whole number from 0 to 1"),
        ({"deal": Deal(hands=HANDS[:1])}, "a list of 2 hands"),
        ({"deal": Deal(hands=["AS 2S", None])}, "seat 0 is dealt 2 cards, and needs 10"),
        ({"deal": Deal(hands=HANDS, upcard="AS")}, "AS is there 2 times"),
        ({"deal": Deal(upcard="AS 2S")}, "one up-card"),
        ({"deal": Deal(stock=rummy_env.rules("gin").pack[:32])}, "the deal leaves only 31"),
    ],
)
def test_a_game_that_cannot_be_made(keywords, reason):
    with pytest.raises(RummyError, match=reason):
        Game("gin", **keywords)


def test_a_seat_that_is_not_at_the_table_has_no_view():
    with pytest.raises(RummyError, match="seat must be a whole number from 0 to 1, not 2"):
        dealt().view(2)
