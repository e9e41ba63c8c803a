"""Evidence that the intervals, the ratings and the sequential test mean what they say."""

import itertools
import math
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp

from rummy_env import rules
from rummy_experiments import compare, load, simulate, tournament
from rummy_experiments._simulation.playing.played_hands import PlayedHands
from rummy_experiments._simulation.playing.python_play import heavy_loss
from rummy_experiments._stats.ratings import Ratings
from rummy_experiments._studies.contests.comparison import running_interval, verdict_of
from rummy_experiments._studies.contests.totals import TableSums, Totals

ELO = 400 / math.log(10)
SWING = heavy_loss(rules("gin"))
FIELD = ["greedy", "greedy:knock=0", "greedy:knock=5"]


def covers(rows, truth, column):
    return (rows[f"{column}_low"] <= truth[column]) & (truth[column] <= rows[f"{column}_high"])


def assert_about_95_per_cent(hits):
    assert abs(np.mean(hits) - 0.95) < 3 * math.sqrt(0.95 * 0.05 / len(hits))


@pytest.fixture(scope="module")
def long_run():
    return simulate("gin", FIELD[:2], hands=300_000, seed=10**6, workers=1)


def test_a_simulations_intervals_cover_the_truth(long_run):
    truth = long_run.summary.iloc[0]
    runs = [simulate("gin", FIELD[:2], hands=400, seed=seed, workers=1).summary.iloc[0] for seed in range(300)]
    for column in ("mean_score", "hand_win_rate", "mean_kitty"):
        assert_about_95_per_cent([covers(run, truth, column) for run in runs])


def test_a_tournaments_intervals_cover_the_truth_though_its_tables_share_deals():
    def standing(hands, seed):
        found = tournament("gin", FIELD, hands=hands, seed=seed, anchor="greedy", workers=1)
        return found.standings.set_index("agent").loc[FIELD[1]]

    truth, runs = standing(60_000, 10**6), [standing(400, seed) for seed in range(120)]
    for column in ("rating", "mean_score", "hand_win_rate"):
        assert_about_95_per_cent([covers(run, truth, column) for run in runs])


def invented_ratings(strengths, seats, deals, rng):
    """Ratings from games that follow Plackett-Luce exactly. An entrant has the same luck in all its games of a deal."""
    luck, totals = rng.gumbel(size=(len(strengths), deals)), Totals(len(strengths))
    for table in itertools.combinations(range(len(strengths)), seats):
        scores = np.repeat((strengths[:, None] + luck)[list(table)], seats, axis=1)
        hands = {"deal": np.repeat(np.arange(deals), seats)}
        for place, score in enumerate(scores):
            hands |= {f"score_{place}": score, f"win_{place}": 1.0 * (score == scores.max(0)), f"kitty_{place}": score}
        sums = TableSums(SimpleNamespace(match=False, luck=False), table, first=0)
        sums.add(PlayedHands(hands, {}))
        totals.add(sums)
    return Ratings(len(strengths), totals.choices)


@pytest.mark.parametrize("seats", [2, 4])
def test_ratings_recover_known_strengths(seats):
    rng, elos = np.random.default_rng(seats), np.array([0, 40, -100, 250, 400])
    exact = invented_ratings(elos / ELO, seats, 50_000, rng)
    assert [exact.lead(entrant, 0).mean for entrant in range(5)] == pytest.approx(elos, abs=6)
    leads = [invented_ratings(elos / ELO, seats, 300, rng).lead(3, 0) for _ in range(150)]
    assert_about_95_per_cent([low <= 250 <= high for _, low, high in leads])


def test_ratings_are_the_most_likely_given_the_rows(tmp_path):
    agents = ["greedy", "simple", "greedy:knock=8", "random"]
    found = tournament("knock", agents, players=3, hands=120, anchor="greedy", workers=1, out=tmp_path)
    orders, weights = [], []
    for folder in (tmp_path / "tables").iterdir():
        result = load(folder)
        seated = [agents.index(name) for name in result.summary["agent"]]
        for row in result.hands.to_dict("records"):
            merit = {agent: (row[f"win_{at}"] > 0, row[f"score_{at}"]) for at, agent in enumerate(seated)}
            fits = [(a, b, c) for a, b, c in itertools.permutations(seated) if merit[a] >= merit[b] >= merit[c]]
            orders, weights = orders + fits, weights + [1 / len(fits)] * len(fits)
    assert min(weights) < 1

    def surprise(strengths):
        ranked = strengths[np.array(orders)]
        likelihood = sum(ranked[:, at] - logsumexp(ranked[:, at:], axis=1) for at in range(2)) @ weights
        return -likelihood + (np.logaddexp(0, strengths) + np.logaddexp(0, -strengths)).sum() / 2

    best = minimize(surprise, np.zeros(4)).x
    assert found.standings.set_index("agent")["rating"][agents].tolist() == pytest.approx(
        ELO * (best - best[0]), abs=0.05
    )


def verdicts(differences, alpha, margin, runs, deals, rng):
    """The test's verdicts on deals drawn from these, with a look every 2% from the fiftieth."""
    looks = np.unique(np.geomspace(50, deals, round(math.log(deals / 50, 1.02))).astype(int))
    for _ in range(runs):
        drawn = rng.choice(differences, deals)
        means = drawn.cumsum()[looks - 1] / looks
        errors = np.sqrt(np.maximum(0, np.square(drawn).cumsum()[looks - 1] / looks - means**2) / (looks - 1))
        steps = zip(means.tolist(), errors.tolist(), looks.tolist(), strict=True)
        found = (verdict_of(running_interval(*step, alpha, SWING), margin) for step in steps)
        yield next((verdict for verdict in found if verdict != "undecided"), "undecided")


@pytest.mark.parametrize("alpha", [0.05, 0.2])
def test_the_sequential_test_keeps_its_error_rates(long_run, alpha):
    rng, hands = np.random.default_rng(1), long_run.hands
    real = (hands["score_0"] - hands["score_1"]).groupby(hands["deal"]).mean().to_numpy()
    level = real - real.mean()
    false_claims = np.mean([found != "undecided" for found in verdicts(level, alpha, 0, 600, 20_000, rng)])
    assert 0 < false_claims <= alpha
    missed = np.mean([found != "better" for found in verdicts(level + 2, alpha, 2, 400, 30_000, rng)])
    assert missed <= alpha


@pytest.mark.parametrize("swing", [100, 200])
def test_a_rare_large_difference_does_not_pass_for_none(swing):
    rare = np.array([0.0] * (2 * swing - 1) + [swing])  # worth the margin
    found = list(verdicts(rare, 0.05, 0.5, 400, 20_000, np.random.default_rng(2)))
    assert found.count("equal") <= 0.05 * len(found)


def test_rare_swings_that_cancel_do_not_pass_for_a_difference():
    rare = np.array([-0.5] * 400 + [200.0])
    found = list(verdicts(rare, 0.05, 0, 400, 20_000, np.random.default_rng(3)))
    assert found.count("undecided") >= 0.95 * len(found)


def test_the_interval_at_the_stop_covers_the_truth(long_run):
    truth = long_run.difference().mean
    runs = [compare("gin", *FIELD[:2], seed=seed, workers=1) for seed in range(60)]
    assert {run.verdict for run in runs} == {"worse"}
    assert np.mean([run.low <= truth <= run.high for run in runs]) >= 0.95
