import pandas as pd
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import rummy_experiments
from rummy_agents import AgentError
from rummy_agents._core.weights import read_weights
from rummy_agents._ppo.learner import PpoLearner
from rummy_env import RummyError, rules
from rummy_experiments import train

TINY = {"num_envs": 16, "n_steps": 8, "batch_size": 64, "n_epochs": 1, "eval_hands": 8, "workers": 1}
SHORT_GIN = rules("gin", turn_limit=10)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    options = {"steps": 25_000, "checkpoints": 2, "num_envs": 128, "n_steps": 16, "batch_size": 256, "n_epochs": 2}
    out = tmp_path_factory.mktemp("run")
    return train("gin", out=out, against=["random", "greedy"], eval_hands=200, workers=1, **options)


def test_a_short_run_learns_to_beat_random(run):
    assert run.curve["against"].tolist() == ["random", "greedy"] * 2
    assert run.curve["mean_score_low"].iloc[2] > 20
    assert rummy_experiments.simulate("gin", [run.agent, "random"], hands=200, workers=1).difference().low > 0


def test_the_folder_has_weights_a_curve_and_charts(run):
    folder = run.weights.parent
    assert read_weights(folder / "checkpoints" / "002.safetensors").digest() == read_weights(run.weights).digest()
    assert read_weights(run.weights).about.recipe["settings"]["opponents"][0]["spec"] == "greedy"
    assert (folder / "curve.png").read_bytes().startswith(b"\x89PNG")
    stored = rummy_experiments.load(folder)
    pd.testing.assert_frame_equal(stored.curve, run.curve)
    assert stored.weights == run.weights
    charted = EventAccumulator(str(folder / "tensorboard")).Reload().Tags()["tensors"]
    assert {"train/entropy_loss", "against greedy/mean_score"} <= set(charted)


def test_a_run_that_is_interrupted_ends_as_an_unbroken_one(tmp_path, monkeypatch):
    options = TINY | {"steps": 1024, "checkpoints": 4, "self_play": 0.5, "pool_size": 2}
    options |= {"imitate": "greedy", "imitation_steps": 128}
    unbroken, learn, rounds = train(SHORT_GIN, out=tmp_path / "whole", **options), PpoLearner.learn, []

    def interrupted(self, progress):
        rounds.append(progress)
        if len(rounds) == 6:
            raise KeyboardInterrupt
        return learn(self, progress)

    monkeypatch.setattr(PpoLearner, "learn", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train(SHORT_GIN, out=tmp_path / "broken", **options)
    resumed = train(SHORT_GIN, out=tmp_path / "broken", **options)
    assert [8 * progress for progress in rounds] == [0, 1, 2, 3, 4, 5, 4, 5, 6, 7]
    assert read_weights(resumed.weights).digest() == read_weights(unbroken.weights).digest()
    pd.testing.assert_frame_equal(resumed.curve.drop(columns="minutes"), unbroken.curve.drop(columns="minutes"))

    alone = train(SHORT_GIN, out=tmp_path / "alone", **options | {"self_play": 0})
    assert read_weights(alone.weights).digest() != read_weights(unbroken.weights).digest()


def test_imitation_copies_a_python_agent(tmp_path):
    class Hasty:
        def act(self, view):
            knocks = [action for action in view.legal_actions() if action.kind == "knock"]
            return str(knocks[0]) if knocks else "take"

    options = TINY | {"steps": 1024, "checkpoints": 1, "n_epochs": 4, "opponents": "random"}
    agent = train("knock", out=tmp_path, imitate=Hasty, **options).agent
    record = rummy_experiments.simulate("knock", [agent, agent], hands=2, workers=1).record(0)
    assert [action.split()[0] for action in record.hands[0].actions] == ["take", "knock"]


def test_a_teacher_that_fails_is_named(tmp_path):
    class Careless:
        def act(self, view):
            return "pass"

    with pytest.raises(AgentError, match=r"'Careless' in seat . moved illegally: .*It answered 'pass'"):
        train("gin", out=tmp_path, imitate=Careless, **TINY)


def test_the_command_trains_for_minutes_and_keeps_its_folder(tmp_path, rummy, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = ["train", "kentucky", "--rule", "turn_limit=3", "--minutes", "1e-6", "--eval-hands", "1", "--workers", "1"]
    words += ["--set", "num_envs=8", "--set", "trunk=[8]", "--set", "batch-size=128"]
    found = rummy.json(*words)
    assert (found["steps"], found["weights"]) == (256, "runs/kentucky-ppo/weights.safetensors")
    assert "The agent is runs/kentucky-ppo/weights.safetensors" in rummy(*words)
    assert "holds another run, which differs in its seed" in rummy.refusal(*words, "--seed", "1")
    resume = tmp_path / "runs" / "kentucky-ppo" / "resume.safetensors"
    resume.write_bytes(resume.read_bytes()[:-1] + b"\x55")
    assert "resume.safetensors is damaged" in rummy.refusal(*words)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algo": "dqn"}, "algo: input should be 'ppo' or 'td', not 'dqn'"),
        ({"learning_rat": 1}, "did you mean 'learning_rate'"),
        ({"self_play": 2}, "self_play: input should be less than or equal to 1"),
        ({"steps": 0}, "steps: input should be greater"),
        ({"steps": 5, "minutes": 1}, "and not both"),
        ({"opponents": "planner"}, "opponents: planner cannot play gin"),
        ({"imitate": "gredy"}, "imitate: unknown agent 'gredy'"),
        ({"against": "ppo"}, "ppo cannot play gin"),
        ({"against": []}, "against: "),
        ({"num_envs": 4096, "n_steps": 256}, "a rollout is limited to"),
    ],
)
def test_bad_input_is_refused_before_a_folder_is_made(options, message, tmp_path):
    with pytest.raises(RummyError, match=message):
        train("gin", out=tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()
