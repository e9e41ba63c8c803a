import itertools

import numpy as np
import pandas as pd
import pytest

import rummy_env
from rummy_env import RummyError
from rummy_experiments import load, run, simulate, sweep
from rummy_experiments._stats.intervals import BATCHES, Measured, batched
from rummy_experiments._studies.sweep import grid_of

AGENTS = ["greedy", "simple"]


def test_each_setting_has_the_figures_that_simulate_gives():
    found = sweep("gin", AGENTS, vary={"knock": [0, 9]}, vary_rules={"players": [2, 3]}, matches=60, seed=4, workers=1)
    assert found.varied == ["knock", "players"]
    for number, (knock, players) in enumerate(itertools.product([0, 9], [2, 3])):
        agents = {"greedy": f"greedy:knock={knock}", "simple": "simple"}
        expected = simulate("gin", agents, players=players, matches=60, seed=4, workers=1).summary
        rows = found.every_agent.query("knock == @knock and players == @players").reset_index(drop=True)
        pd.testing.assert_frame_equal(rows[expected.columns], expected)
        gain = expected["match_win_rate"][0] - found.summary["match_win_rate"][0]
        assert found.summary["gain"][number] == pytest.approx(gain)


def test_the_gain_is_paired_over_the_deals():
    found = sweep("gin", AGENTS, vary_rules={"undercut_bonus": [25, 35]}, hands=20_000, workers=1).summary.iloc[1]
    scores = [
        simulate(rummy_env.rules("gin", undercut_bonus=bonus), AGENTS, hands=20_000, workers=1).hands
        for bonus in (25, 35)
    ]
    gains = (scores[1]["score_0"] - scores[0]["score_0"]).groupby(scores[0]["deal"]).mean()
    assert found["gain"] == pytest.approx(gains.mean())
    assert found["gain_high"] - found["gain"] == pytest.approx(1.96 * gains.sem(), rel=0.2)
    assert found["gain_high"] - found["gain"] < (found["mean_score_high"] - found["mean_score"]) / 3


@pytest.mark.parametrize("deals", [20, 1000])
def test_intervals_over_batches_cover_the_truth(deals):
    chance, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        hands = chance.integers(5, 12, (2, deals))
        points = hands * (chance.normal(0, 3, deals) + chance.normal([[1], [3]], 1, (2, deals)))
        first, second = (Measured.ratio(*batched(np.array([points[at], hands[at]]), 7)) for at in range(2))
        _, low, high = (second - first).estimate
        covered += low < 2 < high
    assert 930 <= covered <= 970


def test_batches_do_not_depend_on_where_chunks_end():
    columns = np.arange(600.0).reshape(2, 300)
    expected = [[row[batch::BATCHES].sum() for batch in range(BATCHES)] for row in columns]
    assert (batched(columns[:, :130], 0) + batched(columns[:, 130:], 130)).tolist() == expected


@pytest.mark.parametrize(
    ("given", "values"),
    [
        ("knock=0,5", [0, 5]),
        (" knock = 0 , 5 ,", [0, 5]),
        ("knock=0..4..2,9", [0, 2, 4, 9]),
        ("knock=-1 .. 1", [-1, 0, 1]),
        ("knock=0..0.3..0.1", [0, 0.1, 0.2, 0.3]),
        ("knock=None,TRUE,low", [None, True, "low"]),
        ('knock=[[{"sets": [3]}], 2]', [[{"sets": [3]}], 2]),
        ({"knock": np.arange(2)}, [0, 1]),
        ({"knock": ["none", 3]}, [None, 3]),
        ({"knock": "1..2"}, [1, 2]),
    ],
)
def test_values_as_people_write_them(given, values):
    assert grid_of(given, str) == {"knock": values}


def test_a_game_with_a_table_and_values_that_are_not_numbers(tmp_path):
    file, out = tmp_path / "study.toml", tmp_path / "out"
    keys = 'kind = "sweep"\ngame = "traditional"\nagents = ["greedy", "greedy", "random"]\nhands = 12\n'
    file.write_text(f'{keys}[vary_rules]\nAce = ["Low", "high"]\nkitty_cutoff = ["none", 20]\n')
    found = run(file, out=out, workers=1)
    settings = [["low", "none"], ["low", "20"], ["high", "none"], ["high", "20"]]
    assert found.summary[["ace", "kitty_cutoff"]].to_numpy().tolist() == settings
    assert len(found.every_agent) == 12
    pd.testing.assert_frame_equal(load(out).summary, found.summary)
    assert (out / "sweep.png").exists()


def test_a_parameter_may_share_its_name_with_an_option():
    class Bot:
        def __init__(self, wall=0):
            self.wall = wall

        def act(self, view):
            return view.legal_actions()[self.wall]

    found = sweep("gin", [Bot, "greedy"], vary={"wall": [0, -1]}, vary_rules={"wall": [20]}, hands=2, workers=1)
    assert found.summary[["agent_wall", "wall"]].to_numpy().tolist() == [[0, 20], [-1, 20]]


def test_a_folder_is_not_resumed_once_a_varied_file_has_changed(tmp_path):
    (rule := tmp_path / "rule.py").write_text("def low(view, deadwood):\n    return deadwood <= 4\n")
    keys = {"vary": {"knock_rule": [f"{rule}::low"]}, "hands": 2, "out": tmp_path / "out", "workers": 1}
    sweep("gin", AGENTS, **keys)
    rule.write_text(rule.read_text().replace("4", "5"))
    with pytest.raises(RummyError, match="holds another run"):
        sweep("gin", AGENTS, **keys)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, "vary: name a parameter"),
        ({"vary": {"knok": [1]}}, "vary: .*did you mean 'knock'"),
        ({"vary": {"knock": 1}}, "vary: knock needs a list of values"),
        ({"vary": {"knock": []}}, "vary: knock needs from 1 to 2,000 values"),
        ({"vary": {"knock": [1, 1]}}, "vary: knock has the value 1 twice"),
        ({"vary": {"knock": [1, 0.5]}}, "vary: .*must be a whole number"),
        ({"vary": {"knock": "9..0"}}, "vary: '9..0' must count upward"),
        ({"vary": {"knock": "0..999999999999"}}, "vary: knock needs from 1 to 2,000 values"),
        ({"vary": {"knock": "[1,"}}, "vary: .*is not valid JSON"),
        ({"vary": ["knock=1", "knock=2"]}, "vary: knock is given twice"),
        ({"vary": {"knock": range(50), "early": range(50)}}, "vary: this sweep has 2,500 settings"),
        ({"vary_rules": {"wall": [2, 60]}}, "vary_rules: .*above a wall of 60"),
        ({"vary_rules": {"opening": [30]}}, "vary_rules: gin has no option 'opening'"),
        ({"vary_rules": {"players": [3, 4]}, "agents": ["greedy"] * 3}, "agents: 3 agents cannot fill 4 seats"),
        ({"vary": {"knock": [1]}, "agents": ["greedy", "planner"]}, "agents: planner cannot play gin"),
        ({"vary": {"knock": [1]}, "matches": 5}, "hands: .*not both"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(keys, message, tmp_path):
    with pytest.raises(RummyError, match=f"^{message}"):
        sweep(**{"game": "gin", "agents": AGENTS, "hands": 10, "out": tmp_path / "out"} | keys)
    assert not (tmp_path / "out").exists()


def test_the_command(rummy):
    words = ("sweep", "gin", *AGENTS, "--hands", 100, "--workers", 1)
    found = rummy.json(*words, "--vary", "knock=0..9..9", "--vary-rule", "Gin-Bonus=20,30")
    assert [(row["knock"], row["gin_bonus"]) for row in found["summary"]] == [(0, 20), (0, 30), (9, 20), (9, 30)]
    assert "which the figures cannot tell from" in rummy(*words, "--vary", "knock=0,9")
    bonuses = rummy(*words, "--vary", "knock=0", "--vary-rule", "gin_bonus=0,900")
    assert "greedy does best at knock=0, gin_bonus=900" in bonuses
    assert "write it as a key and its values" in rummy.refusal(*words, "--vary", "knock")
