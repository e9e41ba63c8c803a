"""The Gymnasium and Stable-Baselines3 environments."""

import pickle
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import rummy_env
from rummy_agents import AgentError, gym_env, make, vec_env
from rummy_env import Deal, IllegalAction, RummyError

pytestmark = pytest.mark.filterwarnings("ignore:An illegal action was replaced")


class FirstMove:
    def act(self, view):
        return view.legal_actions()[0]


def episode(table, seed=None, agent="greedy"):
    """The rewards' sum and the last info."""
    _, info = table.reset(seed=seed)
    bot, paid, done = make(agent).bind(table.rules, info["seat"], seed=0), 0, False
    while not done:
        _, reward, terminated, truncated, info = table.step(bot.act(table.view()).id)
        paid, done = paid + reward, terminated or truncated
    return paid, info


@pytest.mark.parametrize("game", rummy_env.games())
def test_every_preset_is_registered_and_passes_both_checkers(game):
    from stable_baselines3.common.env_checker import check_env as sb3_check_env

    table = gymnasium.make(f"rummy/{game}-v0")
    check_env(table.unwrapped, skip_render_check=game not in ("gin", "kentucky"))
    sb3_check_env(table)


@pytest.mark.parametrize(("game", "match"), [("gin", False), ("gin", True), ("kentucky", False)])
def test_an_episode_is_the_game_that_the_same_agents_would_play(game, match):
    played, bot = rummy_env.Game(game, players=3, seed=4, match=match), make("greedy")
    while not played.is_over:
        played.play(bot.bind(played.rules, played.seat).act(played.view()))
    for seat in range(3):
        paid, info = episode(gym_env(game, players=3, match=match, seat=seat), seed=4)
        assert paid == info["score"] == pytest.approx(np.sum(played.hand_scores, axis=0)[seat])
        assert (info["won"] > 0) == (seat in played.winners)
        assert set(info) == {"action_mask", "seat", "score", "won", "illegal_actions"}


def test_the_seat_rotates():
    table = gym_env("gin", players=3, seed=0)
    assert [table.reset()[1]["seat"] for _ in range(6)] == [0, 1, 2, 0, 1, 2]


def test_a_pool_is_drawn_from_by_weight_and_a_list_sits_in_order():
    seated = Counter()

    def named(name):
        return type(name, (FirstMove,), {"reset": lambda self, rules, seat, rng: seated.update([(name, seat)])})

    def start(opponents, count, **options):
        tables = vec_env("gin", opponents, count, seed=0, seat=0, **options)
        tables.reset()
        for _ in range(2):
            tables.step(tables.action_masks().argmax(axis=1))

    start({named("often"): 3, named("seldom"): 1, named("never"): 0}, 400)
    assert seated.keys() == {("often", 1), ("seldom", 1)}
    assert 270 < seated["often", 1] < 330
    seated.clear()
    start([named("left"), named("right")], 5, players=3)
    assert seated == {("left", 1): 5, ("right", 2): 5}


def test_python_and_compiled_opponents_play_alike():
    class Wrapped:
        def reset(self, rules, seat, rng):
            self.act = make("greedy").bind(rules, seat).act

        def act(self, view): ...

    assert episode(gym_env("gin", Wrapped, match=True), 2)[0] == episode(gym_env("gin", "greedy", match=True), 2)[0]


def test_a_model_is_asked_for_all_its_moves_at_once():
    class Network:
        observation_space, batches = gym_env("gin").observation_space, []

        def predict(self, observations, action_masks, deterministic):
            self.batches.append(len(observations))
            return action_masks.argmax(axis=1), None

    ours, theirs = (vec_env("gin", opponent, 20, seed=0) for opponent in (Network(), FirstMove))
    assert np.array_equal(ours.reset(), theirs.reset())
    assert len(Network.batches) == 2 and Network.batches[0] > 1


def test_the_two_vector_environments_agree_and_reuse_no_array():
    native = gymnasium.make_vec("rummy/knock-v0", 6, opponents="random")
    sb3 = vec_env("knock", "random", 6)
    sb3.seed(5)
    assert native.metadata["autoreset_mode"] == gymnasium.vector.AutoresetMode.SAME_STEP
    first, info = native.reset(seed=5)
    kept, ended = (sb3.reset(), sb3.action_masks()), 0
    for _ in range(30):
        assert np.array_equal(info["action_mask"], sb3.env_method("action_masks"))
        actions = info["action_mask"].argmax(axis=1)
        observations, rewards, terminated, truncated, info = native.step(actions)
        *theirs, infos = sb3.step(actions)
        assert all(map(np.array_equal, (observations, rewards, terminated | truncated), theirs))
        for row in np.flatnonzero(terminated):
            ended += 1
            assert np.array_equal(info["final_obs"][row], infos[row]["terminal_observation"])
            assert info["final_info"]["score"][row] == infos[row]["score"] == rewards[row]
            assert infos[row]["TimeLimit.truncated"] is False
    assert ended and np.array_equal(kept[0], first) and not kept[1][:, 3:].any()
    with pytest.raises(AttributeError):
        sb3.get_attr("nothing")


def test_it_pickles_in_mid_hand_and_works_in_a_subprocess():
    table = gym_env("gin", {"random": 1, "greedy": 1}, reward=lambda outcome, seat: outcome.scores[seat] / 2)
    table.reset(seed=1)
    table.step(0)
    twin = pickle.loads(pickle.dumps(table))
    remote = gymnasium.vector.AsyncVectorEnv([lambda: table], context="spawn")
    for _ in range(5):
        [mask] = remote.call("action_masks")
        assert np.array_equal(mask, twin.action_masks())
        assert np.array_equal(remote.step([mask.argmax()])[0][0], twin.step(mask.argmax())[0])
    remote.close()


def test_an_illegal_action_is_replaced_and_counted_with_one_warning():
    table = gym_env("gin")
    table.reset(seed=1)
    with pytest.warns(UserWarning, match="Use the action mask") as caught:
        counts = [table.step(2)[4]["illegal_actions"] for _ in range(3)]
    assert (counts, len(caught)) == ([1, 2, 3], 1)


def test_or_else_it_raises_and_changes_nothing():
    table = gym_env("gin", illegal="raise", seat=0)
    table.reset(options={"deal": Deal(dealer=1, upcard="7H")})
    before = table.view()
    with pytest.raises(IllegalAction, match="cannot pass"):
        table.step(2)
    assert table.view() == before and before.discard_pile == ("7H",)


def test_an_opponent_that_fails_is_named():
    class Careless:
        def act(self, view):
            return "pass"

    with pytest.raises(AgentError, match=r"agent 'Careless' in seat . moved illegally"):
        episode(gym_env("gin", Careless), 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponents": "gredy"}, "did you mean 'greedy'"),
        ({"opponents": "planner"}, "cannot play gin"),
        ({"opponents": []}, "at least one opponent"),
        ({"opponents": {"greedy": -1}}, "weights must be numbers from 0 up"),
        ({"seat": 2}, "seat must be a whole number from 0 to 1"),
        ({"knock_limit": 5}, "unknown option 'knock_limit'"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(RummyError, match=message):
        gym_env("gin", **options)


def test_a_game_that_ends_before_the_learners_first_move_is_an_episode_of_one_step():
    """Where both sides knock at once, the first to move ends the hand, and neither has an edge."""
    eager = make("greedy", knock=100)
    env, rewards, passes = gym_env("knock", eager, seed=0), [], 0
    for _ in range(400):
        env.reset()
        player, is_over = eager.bind("knock", env.view().seat), False
        if env.view().phase == "over":
            passes += 1
            assert (env.view().legal_actions(), env.action_masks().nonzero()[0].tolist()) == (["pass"], [2])
        while not is_over:
            _, reward, is_over, _, info = env.step(player.act(env.view()).id)
        assert reward == info["score"]
        rewards.append(reward)
    assert 150 < passes < 250
    assert abs(np.mean(rewards)) < 3 * np.std(rewards) / 20
