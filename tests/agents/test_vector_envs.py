"""The vector environments, against what their libraries make from single environments."""

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as wrappers

import rummy_env
from rummy_agents import gym_env, vec_env
from rummy_env import Deal, RummyError


class Sampler:
    def act_batch(self, observations, masks):
        return masks.astype(float)


class Chooser:
    def reset(self, rules, seat, rng):
        self.rng = rng

    def act(self, view):
        return self.rng.choice(view.legal_actions())


def assert_alike(ours, theirs):
    """Compare two results of `reset` or `step`. An entry of `info` counts only where it is flagged as present."""
    for mine, other in zip(ours, theirs, strict=True):
        if not isinstance(other, dict):
            np.testing.assert_array_equal(mine, other)
            continue
        for name in (name for name in other if not name.startswith("_")):
            if name == "final_info":
                assert_alike([mine[name]], [other[name]])
            else:
                present = other[f"_{name}"]
                assert mine[f"_{name}"][present].all()
                np.testing.assert_array_equal(np.stack(mine[name][present]), np.stack(other[name][present]))


@pytest.mark.parametrize("limit", [None, 9])
@pytest.mark.parametrize("mode", AutoresetMode)
def test_it_goes_step_for_step_as_gymnasiums_own_vector_environment(mode, limit):
    options = {"opponents": ["greedy", "random", Sampler, Chooser], "shaping": 0.5, "max_episode_steps": limit}
    ours = gymnasium.make_vec("rummy/gin-v0", 3, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec("rummy/gin-v0", 3, "sync", {"autoreset_mode": mode}, **options)
    assert ours.metadata["autoreset_mode"] == mode

    def both(call):
        results = call(ours), call(theirs)
        assert_alike(*results)
        return results[0]

    rng, endings = np.random.default_rng(0), 0
    both(lambda envs: envs.reset(seed=[5, 1, 5]))
    for step in range(120):
        masks = ours.action_masks()
        actions = (masks * (1 + rng.random(masks.shape))).argmax(axis=1)
        _, _, terminated, truncated, _ = both(lambda envs: envs.step(actions))  # noqa: B023
        done = terminated | truncated
        endings += done.sum()
        if mode == AutoresetMode.DISABLED and done.any():
            with pytest.raises(RummyError, match="is over: reset it"):
                ours.step(actions)
            both(lambda envs: envs.reset(options={"reset_mask": done}))  # noqa: B023
        if step == 50:
            both(lambda envs: envs.reset(seed=8, options={"reset_mask": np.array([False, True, False])}))
    assert endings > 3


def test_a_mask_restarts_only_its_own_games_and_a_bad_reset_none():
    envs = gymnasium.make_vec("rummy/gin-v0", 2)
    with pytest.raises(RummyError, match=r"call reset\(\) first"):
        envs.reset(options={"reset_mask": np.array([True, False])})
    before, _ = envs.reset(seed=0)
    for bad in ({"seed": [1]}, {"seed": [1, -1]}, *({"options": {"reset_mask": mask}} for mask in ([1, 0], before))):
        with pytest.raises(RummyError, match=r"seed|reset_mask"):
            envs.reset(**bad)
    after, _ = envs.reset(options={"reset_mask": np.array([True, False])})
    assert (before != after).any(axis=1).tolist() == [True, False]


def test_gymnasiums_wrappers_work_with_next_step_autoreset():
    envs = gymnasium.make_vec("rummy/gin-v0", 4, autoreset_mode="NextStep")
    envs = wrappers.RecordEpisodeStatistics(wrappers.NormalizeObservation(envs))
    _, info = envs.reset(seed=0)
    while "episode" not in info:
        observations, *_, info = envs.step(info["action_mask"].argmax(axis=1))
    assert observations.min() < 0
    assert info["episode"]["r"][info["_episode"]].tolist() == info["score"][info["_episode"]].tolist()


def test_sb3_gives_each_environment_its_own_options():
    hands = ["AS 2S 3S 4S 5S 6S 7S 8S 9S KD", "AH 2H 3H 4H 5H 6H 7H 8H 9H KC"]
    envs = vec_env("gin", num_envs=3, seat=0, seed=0)
    envs.set_options([{}, *({"deal": Deal(hands=order, dealer=1)} for order in (hands, hands[::-1]))])
    envs.reset()
    dealt = [set(view.hand) for view in envs.env_method("view")]
    assert dealt[1:] == [set(hand.split()) for hand in hands] and dealt[0] not in dealt[1:]


def test_sb3_sets_the_rewards_and_refuses_what_it_cannot_change():
    changed, shaped = (vec_env("gin", num_envs=4, seed=0, shaping=weight) for weight in (0.0, 1.0))
    changed.reset(), shaped.reset()
    changed.set_attr("shaping", 1.0)
    paid = []
    for _ in range(5):
        actions = shaped.action_masks().argmax(axis=1)
        paid += shaped.step(actions)[1].tolist()
        assert changed.step(actions)[1].tolist() == paid[-4:]
    assert any(paid)
    for name, value in (("shaping", "much"), ("opponents", "random"), ("render_mode", "3d")):
        with pytest.raises(RummyError, match=name.replace("_", ".")):
            changed.set_attr(name, value)
    assert changed.get_attr("shaping") == [1.0] * 4


def test_an_environment_that_was_never_reset_says_so():
    for call in (rummy_env.env("gin").last, rummy_env.env("gin").agent_iter, gym_env("gin").action_masks):
        with pytest.raises(RummyError, match=r"call reset\(\) first"):
            call()
