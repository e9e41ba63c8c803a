import multiprocessing
import os
import pickle

import numpy as np
import pytest

from rummy_env import BatchEnv, IllegalAction, RummyError, observe, rules


@pytest.mark.parametrize(
    ("game", "options"),
    [
        (rules("gin", turn_limit=8), {"features": True}),
        (rules("knock", players=3, rounds=2), {"match": True}),
        (rules("kentucky", turn_limit=2), {}),
    ],
)
def test_each_row_plays_as_a_game_does(game, options):
    batch, ended = BatchEnv(game, 4, seed=0, **options), 0
    step, features = batch.reset(), batch.layout.features
    for _ in range(80):
        games, actions, movers = [batch.game(row) for row in range(4)], batch.random_actions(), step.seat
        for row, played in enumerate(games):
            assert step.seat[row] == played.seat
            assert np.array_equal(step.observation[row], observe(played.view(), features=features))
            assert np.flatnonzero(step.action_mask[row]).tolist() == [action.id for action in played.legal_actions()]
            played.play(actions[row])
        step = batch.step(actions)
        for row, played in enumerate(games):
            assert step.rewards[row] == pytest.approx(played.hand_scores[-1] if played.outcomes else 0)
            assert step.terminated[row] + step.truncated[row] == played.is_over
            if played.is_over:
                ended += 1
                finals = [observe(played.view(seat), features=features) for seat in range(game.players)]
                assert np.array_equal(step.final_observations[row], finals)
                assert np.array_equal(step.final_observation[row], finals[movers[row]])
                assert step.truncated[row] == (played.outcomes[-1].ending == "truncated" and "match" not in options)
    assert ended


def test_a_seed_fixes_the_deals_and_no_two_are_alike():
    batch = BatchEnv("gin", 50, seed=3)
    first, second = batch.reset().observation, batch.reset().observation
    assert len(np.unique(np.vstack([first, second]), axis=0)) == 100
    assert np.array_equal(batch.reset(seed=3).observation, first)
    assert not np.array_equal(batch.reset(seed=4).observation, first)


def test_kentucky_goes_through_its_contracts():
    batch = BatchEnv("kentucky", 10, seed=0)
    batch.reset()
    assert tuple(batch.game(row).view().contract for row in range(10)) == batch.rules.contracts


def test_shaping_is_the_change_in_potential():
    batch = BatchEnv("gin", 3, seed=0, shaping=lambda view: len(view.hand), gamma=0.5)
    seats = batch.reset().seat
    rewards = batch.step([0, 0, 0]).rewards
    assert rewards.tolist() == [[0.5 * (10 + (seat == mover)) - 10 for seat in range(2)] for mover in seats]


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([0, 0, 2], "environment 2: cannot pass"),
        ([0, 500, 0], "environment 1: there is no action 500"),
        ([0, 0], r"shape \(3,\)"),
        ([0.0, 0.0, 0.0], "whole numbers"),
        ([0, [0], 0], "whole numbers"),
    ],
)
def test_an_illegal_action_raises_and_no_game_changes(actions, message):
    batch = BatchEnv("gin", 3, seed=0)
    batch.reset()
    before = [batch.game(row).view() for row in range(3)]
    with pytest.raises(IllegalAction, match=message):
        batch.step(actions)
    assert [batch.game(row).view() for row in range(3)] == before


def test_illegal_actions_may_be_replaced():
    batch = BatchEnv("gin", 3, seed=0, illegal="random")
    batch.reset()
    with pytest.warns(UserWarning, match="random legal move"):
        assert batch.step([0, 2, 0]).illegal.tolist() == [False, True, False]
    assert {batch.game(row).view().phase for row in range(3)} == {"discard"}


def test_a_pickled_batch_goes_on_alike_and_earlier_steps_are_kept():
    batch = BatchEnv("knock", 8, seed=0)
    first = batch.reset()
    kept, twin = pickle.dumps(first), pickle.loads(pickle.dumps(batch))
    for _ in range(20):
        ours, theirs = (each.step(each.random_actions()) for each in (batch, twin))
        assert np.array_equal(ours.observation, theirs.observation)
    assert pickle.dumps(first) == kept


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_has_its_own_games():
    batch = BatchEnv("gin", 4, seed=0)
    batch.reset()
    batch.step(batch.random_actions())
    before = [batch.game(row).view() for row in range(4)]
    child = multiprocessing.get_context("fork").Process(target=lambda: batch.step(batch.random_actions()))
    child.start()
    child.join()
    assert child.exitcode == 0
    assert [batch.game(row).view() for row in range(4)] == before


def test_limits():
    with pytest.raises(RummyError, match="num_envs must be a whole number from 1 to 65,536"):
        BatchEnv("gin", 10**9)
    with pytest.raises(RummyError, match=r"call reset\(\) first"):
        BatchEnv("gin", 1).step([0])
