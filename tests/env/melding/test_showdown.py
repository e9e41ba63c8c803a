"""Scoring typed hands and tables."""

import pytest

import rummy_env


def test_losers_pay_for_all_that_they_hold():
    outcome = rummy_env.showdown("kalooki-51", ["", "JK AS 2C", "7H 8H 9H"])
    assert (outcome.ending, outcome.scores, outcome.knocker) == ("out", (62, -38, -24), 0)
    assert outcome.kitty == pytest.approx((1.25, 0.75 * 24 / 62 - 1, 0.75 * 38 / 62 - 1))


def test_the_one_turn_bonus():
    outcome = rummy_env.showdown("traditional", ["KS 2C", ""], one_turn=True)
    assert (outcome.ending, outcome.scores) == ("one-turn", (-37, 37))


def test_equal_lowest_hands_share_when_the_stock_runs_out():
    outcome = rummy_env.showdown("traditional", ["5S", "2C 3C", "KS"])
    assert (outcome.ending, outcome.scores, outcome.winners) == ("stock", (2.5, 2.5, -5), (0, 1))


def test_going_out_beats_a_worthless_joker():
    assert rummy_env.showdown(rummy_env.rules("kalooki-51", joker_penalty=0), ["JK", ""]).winners == (1,)


def test_kentucky_scores_the_table_less_the_hand():
    table = ["3C 3D 3H / 4S 5S 6S 7S", "KS KD KC / TH JK=JH QH KH", ""]
    outcome = rummy_env.showdown("kentucky", ["", "AS", "JK 9C TC"], table=table)
    assert (outcome.scores, outcome.winners, outcome.knocker) == ((35, 90, -65), (1,), 0)
