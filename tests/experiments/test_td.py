import shutil
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

import rummy_agents
import rummy_env
import rummy_experiments
from rummy_agents._core.weights import SHIPPED, read_weights
from rummy_agents._td.learner import TdLearner

SMALL = {"eval_hands": 2, "checkpoints": 1, "progress": False}


@pytest.fixture(autouse=True)
def short_rounds(monkeypatch):
    monkeypatch.setattr("rummy_agents._td.learner.SESSIONS_A_ROUND", 2)


def train(out, game="gin", **keys):
    return rummy_experiments.train(game, "td", out=out, **SMALL | {"opponents": "greedy"} | keys)


def same_weights(run, other):
    ours, theirs = load_file(run.weights), load_file(other.weights)
    return all(np.array_equal(ours[name], theirs[name]) for name in ours)


def test_it_learns_gin_and_beliefs_from_nothing(tmp_path):
    """Even an untrained network beats `random`, so the rival is `greedy` and the control is a run of one round."""
    keys = {"steps": 12_000, "against": "greedy", "eval_hands": 1_000}
    run, control = train(tmp_path / "run", **keys), train(tmp_path / "control", **keys | {"steps": 1})
    assert control.curve["mean_score_high"].iloc[-1] < -10 < -5 < run.curve["mean_score_low"].iloc[-1]

    hands = ["AC 2C 3C 4C AD 2D 3D 4D KS QD", "8C 8D KH 2H 5H 7S 9S JS TC 6D"]
    game = rummy_env.Game("gin", deal=rummy_env.Deal(dealer=0, hands=hands, upcard="8H"))
    game.play("take")
    game.play("discard KH")
    learned, untaught = (rummy_agents.beliefs(game.view(0), each.weights)[1] for each in (run, control))
    assert untaught["8S"] / untaught["KD"] < 1.2 < 2 < learned["8S"] / learned["KD"]


def test_it_learns_what_a_changed_rule_rewards(tmp_path):
    """Two runs differ only in the bonus for gin. Both are rated with the usual one, so only learning parts them."""

    def share_of_gins(bonus):
        keys = {
            "steps": 15_000,
            "opponents": "greedy:knock=0",
            "start": SHIPPED / "champion-2-gin-standard.safetensors",
        }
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
    so_far = rummy_experiments.load(tmp_path / "broken")
    assert (so_far.curve["steps"].tolist(), so_far.notes[-1]) == ([whole.curve["steps"][0]], "The run is unfinished.")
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
    monkeypatch.setattr("rummy_agents._td.learner.SESSIONS_A_ROUND", 1)
    assert train(tmp_path / "run", "knock", steps=1, opponents=FirstMove, start="champion").steps > 100
    with pytest.raises(rummy_agents.AgentError, match=r"'Broken' in seat . raised ZeroDivisionError"):
        train(tmp_path / "broken", steps=1, opponents=Broken)


class Listener(FirstMove):
    hands = []  # for each game, the ends of hands that it was told of  # noqa: RUF012

    def __init__(self):
        self.hands.append([])

    def end(self, outcome):
        self.hands[-1].append(outcome.ending)


def test_a_python_opponent_keeps_its_seat_through_a_match_and_hears_each_hand_end(tmp_path, monkeypatch):
    monkeypatch.setattr("rummy_agents._td.learner.SESSIONS_A_ROUND", 1)
    run = train(tmp_path / "run", steps=1, opponents=Listener, self_play=0, start="champion")
    counts = [len(game) for game in Listener.hands]
    assert sum(counts) == run.steps
    assert 1 in counts
    assert max(counts) > 1


@rummy_agents.policy()
def cheat(view, params, memory, rng):
    return 10_000


def test_a_compiled_opponent_that_fails_is_named(tmp_path):
    with pytest.raises(rummy_agents.AgentError, match=r"'cheat' in seat . moved illegally"):
        train(tmp_path / "run", steps=1, opponents=cheat)


def test_a_start_from_the_other_family_is_refused_before_the_folder_is_made(tmp_path):
    weights = train(tmp_path / "gin", steps=1).weights
    with pytest.raises(rummy_env.RummyError, match="of another family"):
        train(tmp_path / "run", "traditional", start=str(weights))
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"version": 1}, "no longer trained: leave out the setting version"),
        ({"start": "champion:version=1"}, "no longer trained: start from champion"),
        ({"start": SHIPPED / "champion-gin.safetensors"}, "no longer trained: start from champion"),
        ({"start": SHIPPED / "ppo-gin-standard.safetensors"}, "trained by ppo, not td"),
        ({"start": "champion", "widths": [32]}, r"champion has the widths \[160, 64\]"),
        ({"start": 3}, "give champion or a weights file"),
    ],
)
def test_a_start_that_cannot_be_trained_is_refused_with_the_step_to_take(tmp_path, settings, reason):
    with pytest.raises(rummy_env.RummyError, match=reason):
        train(tmp_path / "run", **settings)
    assert not (tmp_path / "run").exists()


def test_the_widths_are_in_the_weights_file_and_a_later_run_keeps_them(tmp_path):
    first = train(tmp_path / "first", steps=1, widths=[24, 10, 7])
    second = train(tmp_path / "second", steps=1, start=first.weights)
    assert read_weights(second.weights).about.architecture["value"] == [241, 24, 10, 7, 16]
    rummy_agents.check_agent(second.agent, "gin", hands=2)


def test_an_older_start_grows_new_inputs_and_thinks_as_it_did_until_it_learns(tmp_path):
    older = SHIPPED / "champion-2-gin-standard.safetensors"
    grown = train(tmp_path / "run", "gin-standard", steps=1, start=older, learning_rate=1e-12).weights
    assert read_weights(grown).about.architecture["value"][0] > 224
    view = rummy_env.Game("gin-standard", seed=4).view()
    before, after = (rummy_agents.make(file).bind("gin-standard").values(view) for file in (older, grown))
    assert after == pytest.approx(before, abs=0.3)  # its beliefs have learned for a moment


def test_a_run_notices_that_its_start_was_replaced(tmp_path):
    start = shutil.copy(SHIPPED / "champion-2-knocking.safetensors", tmp_path / "start.safetensors")
    steps = train(tmp_path / "run", steps=1, start=start).steps
    assert train(tmp_path / "run", steps=1, start=start).steps == steps
    shutil.copy(SHIPPED / "champion-2-knock.safetensors", start)
    with pytest.raises(rummy_env.RummyError, match="whose code or weights have changed"):
        train(tmp_path / "run", steps=1, start=start)


def test_an_unfinished_run_of_an_earlier_release_opens_and_does_not_go_on(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "stored" / "training-1-td-half", tmp_path / "run")
    with pytest.raises(rummy_env.RummyError, match=r"earlier release.*new folder"):
        train(folder, "gin-standard", steps=6_000)
    run = rummy_experiments.load(folder)
    assert (run.steps, run.curve["against"].tolist()) == (4_078, ["champion"])
    rummy_agents.check_agent(run.agent, "gin-standard", hands=2)


UNCOMPILABLE = """
import rummy_agents

@rummy_agents.policy()
def bad(view, params, memory, rng):
    return view.nonsense
"""


@pytest.mark.parametrize(
    ("algo", "option"), [("td", "--opponent"), ("td", "--against"), ("ppo", "--opponent"), ("ppo", "--imitate")]
)
def test_an_agent_that_does_not_compile_is_refused_before_the_run_begins(rummy, tmp_path, algo, option):
    (tmp_path / "bad.py").write_text(UNCOMPILABLE)
    words = "train", "gin", "--algo", algo, option, tmp_path / "bad.py", "--steps", 1, "--out", tmp_path / "run"
    assert "bad cannot be compiled" in rummy.refusal(*words)
    assert not (tmp_path / "run").exists()


def test_exploit_finds_a_response_that_is_an_agent(rummy, tmp_path):
    found = rummy.json("exploit", "gin", "greedy:knock=3", "--steps", 1, "--hands", 400, "--out", tmp_path / "run")
    assert found["bound"][0]["mean_score_low"] > 0
    assert rummy_experiments.load(tmp_path / "run").bound["against"].tolist() == ["greedy:knock=3"]
    rummy_agents.check_agent(found["weights"], "gin", hands=1)
    assert "not both" in rummy.refusal(
        "exploit", "gin", "greedy", "--hands", 2, "--matches", 2, "--out", tmp_path / "b"
    )
    assert not (tmp_path / "b").exists()
