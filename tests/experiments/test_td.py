import numpy as np
import pytest
from safetensors.numpy import load_file

import rummy_agents
import rummy_env
import rummy_experiments
from rummy_agents._td.learner import TdLearner
from rummy_agents._td.player import value_policy
from rummy_agents._td.starts import starting_network

SMALL = {"eval_hands": 2, "checkpoints": 1, "progress": False}


@pytest.fixture(autouse=True)
def short_rounds(monkeypatch):
    monkeypatch.setattr("rummy_agents._td.learner.CHUNKS_A_ROUND", 2)


def train(out, game="gin", **keys):
    return rummy_experiments.train(game, "td", out=out, **SMALL | {"opponents": "greedy"} | keys)


def same_weights(run, other):
    ours, theirs = load_file(run.weights), load_file(other.weights)
    return all(np.array_equal(ours[name], theirs[name]) for name in ours)


def test_it_learns_gin_from_nothing(tmp_path):
    run = train(tmp_path / "run", steps=12_000, against="random", eval_hands=200)
    assert run.curve["hand_win_rate"].iloc[-1] > 0.8


def test_it_learns_what_a_changed_rule_rewards(tmp_path):
    """Two runs differ only in the bonus for gin. A version 1 network cannot read that, so it must learn it."""

    def share_of_gins(bonus):
        keys = {"steps": 15_000, "opponents": "greedy:knock=0", "start": "champion", "version": 1}
        run = train(tmp_path / str(bonus), rummy_env.rules("gin", gin_bonus=bonus), learning_rate=0.003, **keys)
        hands = rummy_experiments.simulate("gin", [run.agent, "greedy:knock=0"], hands=600, seed=9).hands
        return (hands[hands["knocker"] == 0]["ending"] == "gin").mean()

    assert share_of_gins(0) + 0.12 < share_of_gins(100)


def test_a_league_with_other_rules_makes_one_network_for_the_family(tmp_path):
    run = train(tmp_path / "run", steps=3_000, checkpoints=2, other_rules=1, mirror=0.5, exploiter_rounds=1)
    rummy_agents.check_agent(run.agent, rummy_env.rules("knock", players=5), hands=2)
    with pytest.raises(rummy_agents.AgentError, match="not traditional"):
        run.agent.bind("traditional")


def test_workers_and_interruptions_change_nothing_but_the_seed_does(tmp_path, monkeypatch):
    keys = {"steps": 2_000, "checkpoints": 2}
    whole = train(tmp_path / "whole", workers=1, **keys)
    learn = TdLearner.learn

    def interrupted(self, progress):
        found = learn(self, progress)
        if progress >= 0.5:
            raise KeyboardInterrupt
        return found

    with monkeypatch.context() as patch:
        patch.setattr(TdLearner, "learn", interrupted)
        with pytest.raises(KeyboardInterrupt):
            train(tmp_path / "broken", workers=2, **keys)
    assert same_weights(whole, train(tmp_path / "broken", workers=2, **keys))
    assert not same_weights(whole, train(tmp_path / "other", seed=1, **keys))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("gin-oklahoma", {"players": 3, "big_gin_bonus": 31}),
        ("knock", {"players": 4}),
        ("traditional", {"players": 3}),
        ("kalooki-40-standard", {}),
        ("kentucky", {"players": 6, "wild_deuces": True}),
        ("indian", {"players": 3}),
    ],
)
def test_it_trains_under_other_rules_and_the_result_conforms(tmp_path, name, options):
    rules = rummy_env.rules(name, **options)
    run = train(tmp_path / "run", rules, steps=1, start="champion")
    rummy_agents.check_agent(run.agent, rules, hands=2)
    with pytest.raises(rummy_agents.AgentError, match=f"is for {name} with {rules.players} players, not gin with 2"):
        run.agent.bind("gin")


class FirstMove:
    def act(self, view):
        moves = view.legal_actions()
        return moves[-1] if view.phase == "discard" else moves[0]


class Broken:
    def act(self, view):
        return 1 / 0


def test_it_trains_against_plain_python_and_names_an_opponent_that_fails(tmp_path, monkeypatch):
    monkeypatch.setattr("rummy_agents._td.learner.CHUNKS_A_ROUND", 1)
    assert train(tmp_path / "run", "knock", steps=1, opponents=FirstMove, start="champion").steps > 100
    with pytest.raises(rummy_agents.AgentError, match=r"'Broken' in seat . raised ZeroDivisionError"):
        train(tmp_path / "broken", steps=1, opponents=Broken)


def test_a_start_from_the_other_family_is_refused_before_the_folder_is_made(tmp_path):
    weights = train(tmp_path / "gin", steps=1).weights
    with pytest.raises(rummy_agents.AgentError, match="of another family"):
        train(tmp_path / "run", "traditional", start=str(weights))
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("name", ["gin-standard", "kalooki-40"])
def test_a_widened_network_starts_with_the_values_of_version_1(name):
    rules = rummy_env.rules(name)
    network = starting_network(rules, "champion:version=1", 2, seed=0)
    agents = value_policy(rules.family, lambda rules: network), "champion:version=1"
    wide, first = (rummy_agents.make(agent).bind(rules) for agent in agents)
    for seed in range(20):
        game = rummy_env.Game(rules, seed=seed)
        while game.view().phase != "discard":
            game.play(game.legal_actions()[0])
        assert wide.values(game.view()) == pytest.approx(first.values(game.view()), abs=0.01)


@pytest.mark.parametrize(
    ("name", "start", "version"), [("kentucky", "champion:version=1", 2), ("indian", "champion", 1)]
)
def test_a_start_that_cannot_become_the_version_asked_for_is_refused(tmp_path, name, start, version):
    with pytest.raises(rummy_agents.AgentError, match=f"version={version} cannot start from {start}"):
        train(tmp_path / "run", name, start=start, version=version)


def test_exploit_finds_a_response_that_is_an_agent(rummy, tmp_path):
    found = rummy.json("exploit", "gin", "greedy:knock=3", "--steps", 1, "--hands", 400, "--out", tmp_path / "run")
    assert found["bound"][0]["mean_score_low"] > 0
    assert rummy_experiments.load(tmp_path / "run").bound["against"].tolist() == ["greedy:knock=3"]
    rummy_agents.check_agent(found["weights"], "gin", hands=1)
    assert "not both" in rummy.refusal(
        "exploit", "gin", "greedy", "--hands", 2, "--matches", 2, "--out", tmp_path / "b"
    )
    assert not (tmp_path / "b").exists()
