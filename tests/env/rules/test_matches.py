"""A scenario for each rule of a match, played on both engines."""

import random

import pytest

import rummy_env
from tests.env.rules.players import play_out, sensibly
from tests.env.rules.scenario import dealt

GIN_FOR_30 = ["AS 2S 3S 4S 7C 7D 7H JD QD KD", "AH 2H 3H 8C 8D 8S JC QC KC 5S"]


def after_gin(**options):
    return dealt("gin", GIN_FOR_30, stock="9H", match=True, **options).play("draw", "knock 9H")


def test_a_gin_match_counts_only_the_winners_points_and_the_deal_moves_left():
    game = after_gin().game
    assert (game.totals, game.is_over, game.view(0).dealer) == ((30, 0), False, 0)


@pytest.mark.parametrize(("target", "winners"), [(30, (0,)), (31, ())])
def test_a_gin_match_ends_at_the_target(target, winners):
    assert after_gin(target=target).game.winners == winners


def test_box_and_game_bonuses_come_only_at_the_end():
    assert after_gin(target=31, box_bonus=25, game_bonus=100).game.totals == (30, 0)
    assert after_gin(target=30, box_bonus=25, game_bonus=100).game.totals == (155, 0)


def test_after_a_void_hand_the_same_player_deals():
    game = dealt("gin", ["", ""], match=True, wall=29).idle(2).game
    assert (game.outcomes[0].ending, game.view(0).dealer) == ("void", 1)


def test_void_hands_count_toward_max_hands_and_equal_totals_share():
    game = dealt("gin", ["", ""], match=True, wall=29, max_hands=3, game_bonus=100).idle(6).game
    assert (game.winners, game.totals) == ((0, 1), (50, 50))


def test_after_max_hands_the_highest_total_wins():
    assert after_gin(max_hands=2, wall=29).idle(2).game.winners == (0,)


@pytest.mark.parametrize("preset", ["knock", "traditional", "kalooki-51"])
def test_other_matches_are_ten_hands_truncated_ones_included(preset):
    game = dealt(preset, ["", ""], match=True, turn_limit=1).idle(20).game
    assert [outcome.ending for outcome in game.outcomes] == ["truncated"] * 10
    assert game.winners == (0, 1)


def test_their_totals_count_losses_too():
    game = play_out(dealt("knock", [""] * 3, match=True), sensibly, random.Random(0)).game
    assert game.totals == pytest.approx([sum(scores) for scores in zip(*game.hand_scores, strict=True)])
    assert min(game.totals) < 0


def test_a_kentucky_game_is_its_ten_contracts_in_order():
    match = dealt("kentucky", [""] * 3, match=True, turn_limit=1)
    cards = []
    while not match.game.is_over:
        contract = match.game.view().contract
        cards.append(sum(contract.sets + contract.runs))
        match.idle(3)
    assert cards == [6, 7, 8, 9, 11, 10, 12, 13, 11, 15]


def test_money_is_points_times_the_stake():
    assert rummy_env.showdown(rummy_env.rules("gin", stake=0.5), GIN_FOR_30, knocker=0).money == (15, -15)


@pytest.mark.parametrize(("upcard", "points"), [("9S", 60), ("9D", 30)])
def test_a_spade_turned_up_doubles_the_hand_and_its_bonus(upcard, points):
    assert after_gin(upcard=upcard, spades_double=True).game.totals == (points, 0)


def test_a_shutout_doubles_the_game_bonus_only():
    assert after_gin(target=30, box_bonus=25, game_bonus=100, shutout_doubles=True).game.totals == (255, 0)
