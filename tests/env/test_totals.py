"""Matches that start at a score."""

import numpy as np
import pytest

import rummy_agents
from rummy_env import Game, Position, Record, RummyError, rules
from rummy_env._game.totals import at_score

HAND = "7H 8H 9H KS KD KC 2C 3C AD 2S QD"


def finished(game):
    player = rummy_agents.make("greedy").bind(game.rules, seed=0)
    while not game.is_over:
        game.play(player.act(game.view()))
    return game


@pytest.mark.parametrize(
    "totals", [(85, 60), [85.0, 60], np.array([85, 60]), "85,60", " 85, 60\r\n", "85 60"], ids=repr
)
def test_totals_as_people_give_them(totals):
    assert Game("gin", totals=totals).totals == (85, 60)


def test_a_match_goes_on_from_the_score_and_its_record_replays():
    game = finished(Game("gin", seed=3, totals=(85, 60)))
    won = np.maximum(game.hand_scores, 0).cumsum(axis=0) + np.array([85, 60])
    assert game.totals == tuple(won[-1])
    assert (won.max(axis=1) >= 100).tolist() == [False] * (len(won) - 1) + [True]
    assert game.record().hands[0].deal == Game("gin", seed=3, match=True).record().hands[0].deal
    assert Record.parse(str(game.record())).replay().totals == game.totals


def test_kentucky_goes_on_from_a_contract():
    game = finished(Game("kentucky", seed=0, contract=9, totals=(100, -40, 0, 7)))
    assert [hand.contract for hand in game.record().hands] == [9, 10]
    assert game.totals == tuple(np.sum([(100, -40, 0, 7), *game.hand_scores], axis=0))
    assert game.record().replay().totals == game.totals


@pytest.mark.parametrize(("game", "told"), [("gin", {"pile": "4S"}), ("kentucky", {"contract": 3})])
def test_a_position_at_a_score(game, told):
    totals = (85, 60, 5, 0)[: rules(game).players]
    view = Position(game, HAND, totals=totals, **told).view()
    assert view.totals == view.sample(0).totals == totals
    assert view == at_score(Position(game, HAND, **told).view(), totals)
    assert view._record["rules"] == at_score(Position(game, HAND, **told).view(), totals)._record["rules"]


@pytest.mark.parametrize(
    ("totals", "reason"),
    [
        *[(bad, "must be 2 numbers") for bad in (85, (85,), (1, 2, 3), "85-60", "nan,1", (True, 1), ("8", "6"), b"85")],
        ((100, 60), "the match is won at 100"),
        ((-5, 60), "at least 0"),
    ],
)
def test_refusals(totals, reason):
    with pytest.raises(RummyError, match=reason):
        Game("gin", totals=totals)
