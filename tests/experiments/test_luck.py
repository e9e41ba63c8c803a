import numpy as np
import pytest

import rummy_env
from rummy_agents._core.nn.network import Network
from rummy_env import RummyError
from rummy_experiments import compare, load, review, simulate, tournament
from rummy_experiments._luck.meter import shipped_network

PAIR = ["greedy", "greedy:knock=0"]
BOUNDS = ["adjusted_score_low", "adjusted_score_high"]


def width(row, column):
    return row[f"{column}_high"] - row[f"{column}_low"]


def test_its_intervals_cover_the_mean_of_a_long_run_95_times_in_100():
    truth = simulate("gin", PAIR, hands=600_000, seed=1_000).summary["mean_score"][0]
    rows = [simulate("gin", PAIR, hands=100, seed=seed, luck=True, workers=1).summary.iloc[0] for seed in range(200)]
    assert 180 <= sum(row["adjusted_score_low"] < truth < row["adjusted_score_high"] for row in rows) <= 198


def test_in_gin_it_needs_fewer_hands_and_changes_nothing_else():
    plain, adjusted = (simulate("gin", PAIR, hands=3_000, seed=3, luck=luck) for luck in (False, True))
    row = adjusted.summary.iloc[0]
    assert width(row, "mean_score") ** 2 > 1.4 * width(row, "adjusted_score") ** 2
    assert adjusted.hands[plain.hands.columns].equals(plain.hands)
    assert "adjusted_score" not in plain.summary


@pytest.mark.parametrize("name", ["gin", "knock", "traditional", "kalooki-51", "kentucky", "rummy-500", "indian"])
def test_luck_has_mean_zero_even_if_the_network_is_nonsense(name, monkeypatch):
    rules, rng = rummy_env.rules(name), np.random.default_rng(0)
    nonsense = Network(rng.normal(0.02, 0.3, layer.shape) for layer in shipped_network(rules.game).layers)
    monkeypatch.setattr("rummy_experiments._luck.meter.shipped_network", lambda game: nonsense)
    hands = simulate(rules, ["greedy", "greedy"], hands=1_200, players=rules.players, seed=5, luck=True).hands
    by_deal = hands["luck_0"].where(hands["seat_0"] == 0).dropna()
    assert 0 < abs(by_deal.mean()) < 3.5 * by_deal.sem()


@pytest.mark.parametrize("name", ["gin", "traditional", "kentucky", "rummy-500", "contract-rummy", "indian"])
def test_a_record_has_the_luck_that_its_simulation_measured(name):
    rules = rummy_env.rules(name)
    result = simulate(rules, ["random", "greedy"], hands=4, players=rules.players, seed=2, luck=True)
    for number, hand in result.hands.head(4).iterrows():
        [luck] = review(result.record(number), seats=[hand["seat_0"]]).hands["luck"]
        assert luck == pytest.approx(hand["luck_0"], abs=0.01) and abs(luck) < 500


def test_workers_and_a_folder_change_nothing(tmp_path):
    alone = simulate("gin", PAIR, hands=1_000, luck=True, workers=1).summary
    simulate("gin", PAIR, hands=1_000, luck=True, workers=2, out=tmp_path / "run")
    assert load(tmp_path / "run").summary.equals(alone)


def test_tournaments_and_comparisons_take_it(rummy):
    standings = tournament("gin", [*PAIR, "simple"], hands=400, luck=True).standings
    assert (width(standings, "adjusted_score") < width(standings, "mean_score")).all()
    plain, adjusted = (compare("gin", "greedy", "greedy:knock=8", margin=1.5, luck=luck) for luck in (False, True))
    assert adjusted.games < plain.games
    assert set(BOUNDS) <= rummy.json("simulate", "gin", *PAIR, "--hands", 20, "--luck")["summary"][0].keys()
    with pytest.raises(RummyError, match="luck: input should be a valid boolean"):
        simulate("gin", PAIR, hands=2, luck="maybe")
