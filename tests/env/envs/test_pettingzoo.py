import pickle
import random

import numpy as np
import pettingzoo
import pytest
from packaging.version import Version
from pettingzoo.test import api_test, render_test, seed_test

import rummy_agents
import rummy_env
from rummy_env import Deal, IllegalAction, RummyError, env

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")

GIN_IN_ONE = Deal(dealer=1, hands=["AS 2S 3S 7C 7D 7H JD QD KD 4C", "2C 3D 5H 6S 8C 9D JH QS KC AH"], upcard="4S")


def play(table, seed=0):
    """What `last` pays each seat over an episode of greedy play."""
    table.reset(seed=seed)
    bots = [rummy_agents.make("greedy").bind(table.rules, seat, seed=0) for seat in range(table.rules.players)]
    paid = np.zeros(table.rules.players)
    for agent in table.agent_iter():
        _, reward, terminated, truncated, _ = table.last()
        seat = table.possible_agents.index(agent)
        paid[seat] += reward
        table.step(None if terminated or truncated else bots[seat].act(table.game.view(seat)).id)
    return paid


@pytest.mark.parametrize("game", rummy_env.games())
def test_every_preset_is_registered_and_passes_the_api_test(game):
    has_ids = Version(pettingzoo.__version__) >= Version("1.28")
    api_test(pettingzoo.make("aec", f"rummy/{game}-v0") if has_ids else rummy_env.env(game), num_cycles=30)


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("gin", {"players": 4, "match": True, "shaping": 0.5}),
        ("knock", {"players": 5, "features": True}),
        ("kalooki-51", {"players": 5, "melding": "manual"}),
        ("kentucky", {"players": 6, "contract": 3, "illegal": "random"}),
    ],
)
def test_other_tables_pass_the_api_and_seed_tests(game, options):
    api_test(env(game, **options), num_cycles=30)
    seed_test(lambda: env(game, **options), num_cycles=20)


@pytest.mark.parametrize("game", ["gin", "kentucky", "indian"])
def test_the_render_test(game, capsys):
    render_test(lambda render_mode: env(game, render_mode=render_mode))
    assert "Stock:" in capsys.readouterr().out


@pytest.mark.parametrize(("game", "match"), [("gin", False), ("gin", True), ("knock", True), ("kentucky", False)])
def test_the_reward_is_the_score(game, match):
    table = env(game, players=3, match=match)
    assert play(table) == pytest.approx(np.sum(table.game.hand_scores, axis=0))
    assert (len(table.game.hand_scores) > 1) == match
    assert table.game.record().replay().hand_scores == table.game.hand_scores


def test_other_rewards_survive_a_seeded_reset_and_leave_the_score_alone():
    scored, won, kitty = env("gin"), env("gin", reward="win"), env("gin", reward="kitty")
    own = env("gin", reward=lambda outcome, seat: -outcome.hands[seat].deadwood)
    for seed in (1, 2):
        scores = play(scored, seed)
        [outcome] = scored.game.outcomes
        assert play(won, seed).tolist() == np.sign(scores).tolist()
        assert play(kitty, seed) == pytest.approx(outcome.kitty)
        assert play(own, seed).tolist() == [-hand.deadwood for hand in outcome.hands]
        assert own.game.outcomes == [outcome]


def test_a_match_is_won_once():
    table = env("gin", match=True, reward="win")
    assert play(table).tolist() == [1 if seat in table.game.winners else -1 for seat in range(2)]


@pytest.mark.parametrize("shaping", [1.0, lambda view: -rummy_env.arrange("gin", view.hand).deadwood])
def test_shaping_adds_up_to_the_potential_at_the_deal(shaping):
    table = env("gin", shaping=shaping)
    table.reset(seed=0)
    dealt = [rummy_env.arrange("gin", table.game.view(seat).hand).deadwood for seat in range(2)]
    assert play(table) - table.game.hand_scores[0] == pytest.approx(dealt)


def test_a_chosen_deal_and_what_each_seat_sees():
    table = env("gin")
    table.reset(options={"deal": GIN_IN_ONE})
    for seat, agent in enumerate(table.agents):
        assert np.array_equal(table.observe(agent)["observation"], rummy_env.observe(table.game.view(seat)))
    assert not table.observe("player_1")["action_mask"].any()
    table.step("take")
    knocks = np.flatnonzero(table.observe("player_0")["action_mask"][56:108])
    assert knocks.tolist() == [3, 39]  # 4C and AS; 4S has just been taken
    table.step(56 + 3)
    assert table.rewards == {"player_0": 25 + 64, "player_1": -25 - 64}


def test_the_state_has_every_hand_and_the_stock():
    table = env("gin")
    table.reset(options={"deal": Deal(stock="2C 3C")})
    state, size = table.state(), table.layout.size
    assert table.state_space.contains(state)
    assert np.array_equal(state[size : 2 * size], table.observe("player_1")["observation"])
    assert state[2 * size :][[1, 2]].tolist() == [1, 1 / 2]
    assert np.count_nonzero(state[2 * size :]) == 31


def test_a_hand_cut_off_is_truncated():
    table = env(rummy_env.rules("gin", turn_limit=1))
    play(table)
    table.reset(seed=0)
    while not table.game.is_over:
        table.step(table.game.legal_actions()[0])
    assert (set(table.truncations.values()), set(table.terminations.values())) == ({True}, {False})


@pytest.mark.parametrize("action", [2, 60, -1, 109, None, 1.0, True, "discard"])
def test_an_illegal_action_raises_and_changes_nothing(action):
    table = env("gin")
    table.reset(seed=1)
    before = table.state(), table.agent_selection
    with pytest.raises(IllegalAction):
        table.step(action)
    assert np.array_equal(table.state(), before[0]) and table.agent_selection == before[1]


def test_illegal_actions_may_be_replaced():
    table = env("gin", illegal="random")
    table.reset(seed=1)
    agent = table.agent_selection
    with pytest.warns(UserWarning, match="replaced by a random legal move") as caught:
        table.step(2)
        table.step(2)
    assert (len(caught), table.infos[agent]) == (1, {"illegal_actions": 2})


def test_it_pickles_in_mid_hand_and_uses_no_global_state():
    before = random.getstate(), np.random.get_state()[1].tolist()
    table = env("gin", reward=lambda outcome, seat: 7)
    table.reset(options={"deal": GIN_IN_ONE})
    table.step("take")
    twin = pickle.loads(pickle.dumps(table))
    twin.step("knock 4C")
    assert (twin.rewards["player_1"], table.game.is_over) == (7, False)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reward": "scores"}, "did you mean 'score'"),
        ({"reward": "kitty"}, "knock has no kitty"),
        ({"illegal": "lose"}, "the choices are raise, random"),
        ({"render_mode": "rgb"}, "unknown render mode"),
        ({"shaping": "deadwood"}, "shaping must be"),
        ({"gamma": 0}, "gamma must be"),
        ({"contract": 1}, "has no contracts"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(RummyError, match=message):
        env("knock", **options)
