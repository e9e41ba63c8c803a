import shlex

import numba
import numpy as np
import pytest

import rummy_agents
import rummy_env
import rummy_experiments
from rummy_agents._core.nn import hidden_layer, output_layer
from rummy_agents._core.weights import SHIPPED, read_weights
from rummy_agents._td.match_equity import STEPS, winning_chances
from rummy_experiments._simulation.rule_flags import chosen_rules

GAMES = ["gin", "gin-standard", "knock", "traditional", "kalooki-51", "kalooki-40", "kentucky"]


def test_weights_are_small_and_carry_their_recipes():
    files = [SHIPPED / f"champion-{name}.safetensors" for name in GAMES]
    assert sum(file.stat().st_size for file in files) < 20e6
    for name, file in zip(GAMES, files, strict=True):
        about = read_weights(file).about
        assert (about.game, about.rules) == (name, rummy_env.rules(name).options)
        assert about.recipe["steps_made"] >= about.recipe["steps"]


@pytest.mark.parametrize("name", GAMES)
def test_it_beats_greedy(name):
    players = rummy_env.rules(name).players
    result = rummy_experiments.simulate(name, ["champion", "greedy"], hands=600, players=players, seed=11)
    assert result.difference(0, 1).low > 0


def test_without_weights_it_gives_the_command_for_just_those_rules():
    rules = rummy_env.rules("kentucky", players=3, wild_deuces=True, contracts=[{"sets": [3, 3]}])
    with pytest.raises(rummy_agents.AgentError, match="no weights") as refusal:
        rummy_agents.make("champion").bind(rules)
    words = shlex.split(str(refusal.value).partition("run: ")[2])
    assert words[:5] == ["rummy", "train", "kentucky", "--algo", "td"]
    changes = [words[at + 1] for at, word in enumerate(words) if word == "--rule"]
    assert chosen_rules("kentucky", int(words[words.index("--players") + 1]), changes) == rules


@pytest.mark.parametrize("name", ["kalooki-51", "kentucky"])
def test_it_plays_whole_hands_under_manual_melding(name):
    for seed in range(3):
        game = rummy_env.Game(name, seed=seed, melding="manual")
        seats = [rummy_agents.make("champion").bind(name, seat) for seat in range(game.rules.players)]
        while not game.is_over:
            game.play(seats[game.seat].act(game.view()))
        assert game.outcomes[0].ending in ("out", "one-turn", "stock")


def test_layers_agree_with_numpy():
    shapes = {"inputs": (6, 20), "first": (21, 96), "middle": (6, 96), "last": (97, 4), "out": (6, 4)}
    nets = np.zeros(1, [(name, np.float32, shape) for name, shape in shapes.items()])
    net, rng = nets[0], np.random.default_rng(0)
    for name in ("inputs", "first", "last"):
        net[name] = rng.normal(size=shapes[name])

    @numba.njit
    def run(nets):
        hidden_layer(nets[0].inputs, nets[0].first, nets[0].middle, 5)
        output_layer(nets[0].middle, nets[0].last, nets[0].out, 5)

    run(nets)
    middle = np.maximum(net["inputs"] @ net["first"][:-1] + net["first"][-1], 0)
    assert net["out"][:5] == pytest.approx((middle @ net["last"][:-1] + net["last"][-1])[:5], abs=1e-3)


def test_winning_chances_are_those_of_a_coin_tossed_for_half_the_target():
    gains = np.zeros((2, STEPS + 1))
    gains[:, STEPS // 2] = 3, 1
    chances = winning_chances(gains)
    assert chances[0, 0] == pytest.approx(0.75**2 * (1 + 2 * 0.25))
    assert chances[0, STEPS // 2] == pytest.approx(0.75**2)
