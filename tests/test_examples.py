"""The examples that need only torch, at small sizes."""

import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import rummy_env


@pytest.fixture
def run(monkeypatch):
    def example(name, *sizes):
        monkeypatch.setattr(sys, "argv", [name, *map(str, sizes)])
        return runpy.run_path(str(Path(__file__).parents[1] / "examples" / name))

    return example


def test_self_play_credits_each_seat_with_its_own_rewards(run, capsys):
    example = run("recurrent_self_play.py", 2, 4)
    assert "against greedy" in capsys.readouterr().out
    rewards = np.array([[[0, 0], [7, -7]], [[-30, 30], [0, 0]]])  # game 1 ends at once, and seat 1 then ends game 0
    credited = example["returns"](rewards, [[0, 1], [0]], [[0, 0], [1]])
    assert credited.tolist() == [-30, 7, 30]


def test_the_search_values_a_gin_by_the_rules_and_makes_it(run, capsys):
    searcher = run("value_search.py", 100, 2)["Searcher"]()
    assert "against greedy" in capsys.readouterr().out
    deal = rummy_env.Deal(dealer=1, hands=["AS 2S 3S 7C 7D 7H 9H TH JH KD", None], upcard="QH")
    game = rummy_env.Game("gin", deal=deal, seed=0)
    game.play("take")
    searcher.reset(game.rules, 0, np.random.default_rng(0))
    assert searcher.act(game.view()) == "knock KD"
    assert searcher.values(game.view())["knock KD"] > game.rules.gin_bonus
