"""Intervals keep to the range of what they measure, and a lead says what it is over."""

import numpy as np
import pytest

from rummy_experiments import compare, knock_study, review, simulate, sweep
from rummy_experiments._stats.intervals import positive, student


def test_a_lead_names_the_agent_that_it_is_over(rummy):
    result = simulate("gin", ["greedy", "simple"], hands=20, workers=1)
    lead = 2 * result.summary["mean_score"][0]
    words = "simulate", "gin", "greedy", "simple", "--hands", 20
    assert f"greedy's lead over simple is {lead:+.3f} points a hand" in rummy(*words)
    assert rummy.json(*words)["difference_of"] == ["greedy", "simple"]


def test_intervals_for_shares_keep_to_their_range_in_tiny_runs():
    study = knock_study("gin", base="greedy", knocks=[0, 9], panel=["simple"], matches=4, chart_hands=4, totals=[90, 0])
    assert study.summary.filter(regex="win_rate").stack().between(0, 1).all()
    assert study.chart_scores.filter(regex="^(at_once|gin_only|by_the)").stack().between(0, 100).all()
    gains = sweep("gin", ["greedy", "simple"], vary={"knock": [0, 9]}, matches=4).summary.filter(like="gain")
    looks = compare("gin", "greedy", "simple", matches=100).looks.filter(like="difference")
    for leads in (study.best_replies.filter(like="lead"), gains, looks):
        assert leads.stack().between(-1, 1).all()


def test_the_interval_for_an_error_rate_is_above_zero():
    players = review(simulate("gin", ["greedy", "simple"], hands=4)).players
    assert (players["error_rate_low"] > 0).all() and (players["error_rate_low"] < players["error_rate"]).all()
    assert positive(5, 0.01, 1_000) == pytest.approx(student(5, 0.01, 1_000), abs=1e-4)


def test_that_interval_covers_the_mean_of_rare_losses():
    rng = np.random.default_rng(0)
    runs = rng.exponential(4, (1_000, 40)) * (rng.random((1_000, 40)) < 0.25)
    intervals = [positive(run.mean(), run.std(ddof=1) / 40**0.5, 40) for run in runs]
    assert 900 <= sum(low < 1 < high for _, low, high in intervals) <= 980
