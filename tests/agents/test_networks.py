"""Weights files as agents, against the torch models that they came from."""

import dataclasses
import json
import subprocess
import sys
import zipfile
from collections import Counter
from functools import partial

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecNormalize

from rummy_agents import AgentError, import_ppo, make, vec_env
from rummy_agents._core.weights import SHIPPED, read_weights
from rummy_agents._ppo.imitation import _action_id
from rummy_agents._ppo.learner import PpoLearner
from rummy_agents._ppo.settings import Tuning
from rummy_env import Action, Deal, Game, rules
from rummy_experiments import simulate

PPO = SHIPPED / "ppo-gin-standard.safetensors"


def stirred(model):
    """With weights large enough for every layer to sway the move."""
    with torch.no_grad():
        for parameter in model.policy.parameters():
            parameter.add_(0.2 * torch.randn_like(parameter))
    return model


def assert_same_moves(model, agent):
    tables, made = model.env, set()
    observations, player = tables.reset(), agent.bind(tables.rules)
    for _ in range(40):
        actions, _ = model.predict(observations, action_masks=tables.action_masks(), deterministic=True)
        assert [player.act(view).id for view in tables.env_method("view")] == actions.tolist()
        observations, made = tables.step(actions)[0], made | set(actions.tolist())
    assert len(made) > 10


@pytest.mark.parametrize("game", ["gin-standard", "knock", "kentucky"])
def test_a_card_network_moves_as_its_model_does(game, tmp_path):
    learner = PpoLearner(rules(game), Tuning(num_envs=8, batch_size=64), {make("greedy"): 1}, None, seed=0)
    stirred(learner.model)
    learner.weights({}).save(tmp_path / "net.safetensors")
    assert_same_moves(learner.model, make(tmp_path / "net.safetensors"))


@pytest.mark.parametrize(
    ("game", "options", "policy"),
    [
        ("gin", {}, {}),
        ("gin", {"features": True}, {"activation_fn": torch.nn.ReLU, "net_arch": {"pi": [16, 8, 8], "vf": [4]}}),
        ("gin", {}, {"activation_fn": torch.nn.LeakyReLU, "net_arch": [16]}),
        ("gin", {}, {"activation_fn": partial(torch.nn.ReLU, inplace=True)}),
        ("gin", {}, {"net_arch": []}),
        ("kalooki-51", {"melding": "manual"}, {"activation_fn": torch.nn.ELU}),
    ],
)
def test_an_imported_checkpoint_moves_as_its_model_does(game, options, policy, tmp_path):
    model = stirred(MaskablePPO("MlpPolicy", vec_env(game, num_envs=8, **options), policy_kwargs=policy, seed=0))
    model.save(tmp_path / "model")
    assert_same_moves(model, import_ppo(tmp_path / "model", game, tmp_path / "net.safetensors"))


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    path = tmp_path_factory.mktemp("sb3") / "model.zip"
    MaskablePPO("MlpPolicy", vec_env("gin", num_envs=2), seed=0).save(path)
    return path


def test_importing_reads_no_pickle(checkpoint, tmp_path, rummy):
    with zipfile.ZipFile(checkpoint) as source, zipfile.ZipFile(tmp_path / "bare.zip", "w") as bare:
        data = json.loads(source.read("data"))
        for entry in data.values():
            if isinstance(entry, dict):
                entry[":serialized:"] = "not a pickle"
        bare.writestr("data", json.dumps(data))
        bare.writestr("policy.pth", source.read("policy.pth"))
    rummy("import-ppo", "gin", tmp_path / "bare.zip", "--out", tmp_path / "net.safetensors")
    assert read_weights(tmp_path / "net.safetensors").about.architecture["trunk"] == [64, 64]


def trained_inside_vec_normalize(folder, **options):
    envs = VecNormalize(vec_env("gin", num_envs=4, seed=0), **options)
    model = stirred(MaskablePPO("MlpPolicy", envs, n_steps=16, n_epochs=1, seed=0).learn(64))
    model.save(folder / "model")
    envs.training = False
    return model, envs


def test_normalized_observations_are_carried_over_or_refused(tmp_path):
    model, envs = trained_inside_vec_normalize(tmp_path)
    loaded = MaskablePPO.load(tmp_path / "model")
    for source in (model, loaded, tmp_path / "model"):
        with pytest.raises(AgentError, match="scaled by VecNormalize"):
            import_ppo(source, "gin", tmp_path / "net.safetensors")
    with pytest.raises(AgentError, match="needs those statistics"):
        vec_env("gin", loaded)

    class Normalized:
        def act_batch(self, observations, masks):
            return model.predict(envs.normalize_obs(observations), action_masks=masks, deterministic=True)[0]

    tables = [vec_env("gin", opponent, 16, seed=0) for opponent in (model, Normalized())]
    assert np.array_equal(*(each.reset() for each in tables))
    for _ in range(6):
        assert np.array_equal(*(each.step(each.action_masks().argmax(axis=1))[0] for each in tables))


def test_normalized_rewards_are_no_obstacle(tmp_path):
    model, envs = trained_inside_vec_normalize(tmp_path, norm_obs=False)
    vec_env("gin", MaskablePPO.load(tmp_path / "model"), 2).reset()
    model.env = envs.venv
    assert_same_moves(model, import_ppo(tmp_path / "model", "gin", tmp_path / "net.safetensors"))


def test_checkpoints_that_cannot_be_imported(checkpoint, tmp_path, rummy):
    out, cut = tmp_path / "net.safetensors", tmp_path / "cut.zip"
    cut.write_bytes(checkpoint.read_bytes()[:5000])
    assert "cut.zip: it is damaged" in rummy.refusal("import-ppo", "gin", cut, "--out", out)
    assert "reads observations of 642 entries" in rummy.refusal("import-ppo", "kentucky", checkpoint, "--out", out)
    assert "no checkpoint" in rummy.refusal("import-ppo", "gin", tmp_path / "none", "--out", out)
    assert "must end in .safetensors" in rummy.refusal("import-ppo", "gin", checkpoint, "--out", tmp_path / "net")
    for activation in (
        torch.nn.GELU,
        partial(torch.nn.LeakyReLU, negative_slope=0.2),
        type("ELU", (torch.nn.GELU,), {}),
    ):
        model = MaskablePPO("MlpPolicy", vec_env("gin", num_envs=2), policy_kwargs={"activation_fn": activation})
        with pytest.raises(AgentError, match=r"its activation is .*(gelu|negative_slope|ELU)"):
            import_ppo(model, "gin", out)
    assert not out.exists()
    out.write_text("mine")
    assert "exists already" in rummy.refusal("import-ppo", "gin", checkpoint, "--out", out)


def test_a_teachers_partial_lay_down_is_learnt_as_a_lay_down():
    game = Game("traditional", deal=Deal(dealer=1, hands=["AS 2S 3S 7C 7D 7H 9D JH KC 4D"] * 2))
    game.play("draw")
    [lay_down] = (action for action in game.legal_actions() if action == "lay-down")
    assert _action_id(game.view(), Action("lay-down keeping 7C")) == lay_down.id


def test_the_shipped_network_beats_simple():
    assert simulate("gin-standard", ["ppo", "simple"], matches=200, workers=1).summary["match_win_rate_low"][0] > 0.55


def test_it_plays_without_torch_and_training_says_what_to_install():
    code = """if True:
        import sys
        sys.modules.update(torch=None, stable_baselines3=None, sb3_contrib=None)
        import rummy_agents, rummy_env, rummy_experiments._cli
        game = rummy_env.Game("gin-standard")
        game.play(rummy_agents.make("ppo").bind(game.rules, game.seat).act(game.view()))
        rummy_experiments._cli.main(["train", "gin"])
    """
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert ran.returncode == 2
    assert ran.stderr.strip().endswith('from the rl extra: pip install "rummy-lab[rl]"')


def test_temperature_samples():
    game = Game("gin-standard", seed=1)
    game.play("take")

    def moves(temperature):
        player = make("ppo", temperature=temperature).bind(game.rules, game.seat, seed=0)
        return Counter(player.act(game.view()) for _ in range(300))

    assert len(moves(0)) == 1
    assert moves(1).most_common(1)[0][0] in moves(0)
    assert moves(1000).keys() == set(game.legal_actions())


@pytest.mark.parametrize("game", [rules("gin"), rules("gin-standard", players=3), rules("kentucky")])
def test_another_game_is_refused(game):
    with pytest.raises(AgentError, match=f"cannot play {game.name} for {game.players}: it was trained on gin-standard"):
        make(PPO).bind(game)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda about: {"observation_version": 7}, "it reads observation version 7"),
        (lambda about: {"architecture": {}}, "its metadata is damaged"),
        (lambda about: {"architecture": about.architecture | {"trunk": [64, 65]}}, "its tensor context.weight"),
        (lambda about: {"architecture": about.architecture | {"actions": 5}}, "it has 5 actions"),
        (lambda about: {"rules": {"players": 3}}, "its tensor scorer.0.weight"),
    ],
)
def test_weights_that_do_not_fit_are_refused_by_name(change, message, tmp_path):
    weights, path = read_weights(PPO), tmp_path / "odd.safetensors"
    dataclasses.replace(weights, about=weights.about.model_copy(update=change(weights.about))).save(path)
    with pytest.raises(AgentError, match=f"odd.safetensors: {message}"):
        make(path)


@pytest.mark.parametrize(
    "damage", [lambda raw: raw[:-9], lambda raw: raw[:-4] + np.float32(7).tobytes(), lambda _: b""]
)
def test_a_damaged_file_is_refused_by_name(damage, tmp_path):
    (tmp_path / "bad.safetensors").write_bytes(damage(PPO.read_bytes()))
    with pytest.raises(AgentError, match=r"cannot use .*bad\.safetensors: .*damaged"):
        make(tmp_path / "bad.safetensors")
