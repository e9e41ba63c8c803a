"""The benchmark suites, and the cards that are published for them."""

import hashlib

import numpy as np
import pandas as pd
import pytest

from rummy_env import RummyError, games, rules
from rummy_experiments import benchmark, load, report, review
from rummy_experiments._benchmark.benchmark import PUBLISHED
from rummy_experiments._benchmark.suites import SIZES, SUITES
from rummy_experiments._options.models import BenchmarkOptions
from rummy_experiments._options.option import declared

# Papers cite these suites, so never change a line: add a suite. Each has a hash of its definition, and the points that
# `greedy` makes against each opponent in the quick size, which also hold the deals, the rules and the opponents' play.
FROZEN = {
    "gin-v1": ("7f60efe2f4309240", [-37, -400, -613]),
    "kalooki-v1": ("6f544e95e7578ff2", [0, -1057, -350]),
    "indian-v1": ("1f9b882dfc0166a4", [0, -199, -362]),
}


def test_every_family_has_a_frozen_suite():
    hashes = {name: hashlib.sha256(repr(tuple(suite)).encode()).hexdigest()[:16] for name, suite in SUITES.items()}
    assert hashes == {name: digest for name, (digest, _) in FROZEN.items()}
    assert {rules(suite.preset).family for suite in SUITES.values()} == {rules(game).family for game in games()}
    assert all(name in declared(BenchmarkOptions)["suite"].option.help for name in SUITES)
    assert {*pd.read_csv(PUBLISHED).groupby(["suite", "size"]).groups} == {(a, b) for a in SUITES for b in SIZES}


@pytest.mark.parametrize("suite", FROZEN)
def test_a_suite_plays_as_it_did_and_gives_the_published_card(suite):
    card = benchmark(suite, "greedy:version=1", quick=True, workers=1)
    means = card.opponents.filter(regex="^against_[a-z]+$").iloc[0]
    assert (means * SUITES[suite].hands["quick"]).round().tolist() == FROZEN[suite][1]
    for table in card.tables.values():
        own, stored = table[table["agent"] == "greedy:version=1"].select_dtypes("number").to_numpy()
        assert own == pytest.approx(stored, abs=1e-4), "run experiments/cards.py"


def test_a_card_has_the_figures_of_the_hands_that_its_folder_keeps(rummy, tmp_path):
    """The agent is named as one of its opponents is."""
    words = ("benchmark", "Gin_v1", "simple:version=1", "--quick", "--workers", 1, "--out", tmp_path)
    printed = rummy.json(*words)
    [own, *others], results = printed["cards"], [load(table) for table in sorted(tmp_path.glob("tables/*"))]
    scores = np.array([result.hands["score_0"] for result in results])
    assert scores.shape == (3, 40) and own["mean_score"] == pytest.approx(scores.mean())
    by_deal = scores.reshape(3, 20, 2).mean(axis=(0, 2))
    assert own["mean_score_high"] - own["mean_score"] == pytest.approx(2.093 * by_deal.std(ddof=1) / 20**0.5, rel=1e-3)
    assert own["hand_win_rate"] == pytest.approx(np.mean([result.hands["win_0"] for result in results]))
    losses = []
    for result in results:
        moves = review(result, judge="champion:version=2").moves
        losses += moves["loss"][moves["seat"] == moves["hand"].map(result.hands["seat_0"])].tolist()
    assert own["error_rate_low"] < own["error_rate"] == pytest.approx(np.mean(losses))
    assert (own["source"], {card["source"] for card in others}) == ("this run", {"published"})
    assert {card["agent"].partition(":")[0] for card in others} >= {"random", "expert", "champion", "master"}

    text, paper = rummy(*words), rummy(*words, "--latex")
    assert printed["judge"] in text and printed["judge"] in paper and "version=" in printed["judge"]
    assert f" {own['error_rate']:.3f} " in text and f"& {own['error_rate']:.3f} " in paper
    assert paper == load(tmp_path).latex() and paper.startswith("% gin-v1, quick") and paper.endswith("{tabular}\n")
    assert "gin-v1, quick" in report(tmp_path).read_text()
    assert "holds another run" in rummy.refusal(*(word for word in words if word != "--quick"))


def test_nothing_of_a_suite_can_be_changed(rummy):
    assert "did you mean 'gin-v1'" in rummy.refusal("benchmark", "gin", "greedy")
    assert "cannot play" in rummy.refusal("benchmark", "indian-v1", "expert")
    assert "not both" in rummy.refusal("benchmark", "gin-v1", "greedy", "--json", "--latex")
    for flag in ("--seed", "--rule", "--players", "--hands"):
        assert "No such option" in rummy.refusal("benchmark", "gin-v1", "greedy", flag, 2)
    with pytest.raises(RummyError, match="unknown key 'seed'"):
        benchmark.model.of(suite="gin-v1", agent="greedy", seed=1)
