"""Agents with `act_batch`: in batches they must play just as they do one game at a time, through `Game`."""

import numpy as np
import pandas as pd
import pytest

import rummy_agents
import rummy_env
from rummy_agents import AgentError
from rummy_experiments import simulate, tournament


class Hashing:
    """Its move depends on every entry of the observation, in whole numbers so that no rounding can differ."""

    def __init__(self, batch_size=1024, features=False):
        self.batch_size, self.features = batch_size, features

    def act_batch(self, observations, masks):
        assert (observations.dtype, masks.dtype) == (np.float32, np.bool_)
        assert len(masks) <= self.batch_size
        code = observations.view(np.int32).astype(np.int64) @ np.arange(1, observations.shape[1] + 1) % 1009
        return (masks.cumsum(axis=1) > (code % masks.sum(axis=1))[:, None]).argmax(axis=1)


class OneAtATime:
    """The same bot, written against the public view."""

    def __init__(self, features=False):
        self.features = features

    def act(self, view):
        masks = np.zeros((1, 512), bool)
        masks[0, [action.id for action in view.legal_actions()]] = True
        return Hashing().act_batch(rummy_env.observe(view, features=self.features)[None], masks)[0]


class Dice:
    def act_batch(self, observations, masks):
        return np.ones(masks.shape)


def hands(game, agents, **options):
    labelled = {f"agent {number}": agent for number, agent in enumerate(agents)}
    return simulate(game, labelled, **{"workers": 1} | options).hands


@pytest.mark.parametrize(
    ("game", "others", "features", "size"),
    [
        ("gin", ["greedy"], True, {"hands": 30}),
        ("gin", ["greedy"], False, {"matches": 4}),
        ("knock", ["random", "greedy"], False, {"hands": 24}),
        ("kentucky", ["greedy"], False, {"hands": 8}),
    ],
)
def test_batches_play_as_single_games_do(game, others, features, size):
    alone = hands(game, [OneAtATime(features), *others], **size)
    for batch_size in (3, 1024):
        pd.testing.assert_frame_equal(hands(game, [Hashing(batch_size, features), *others], **size), alone)


class Remembering:
    """Its move depends on all that its seat has seen in the game, and on the hand's last events."""

    history = 3

    def __init__(self):
        self.codes = {}

    def act_batch(self, observations, masks, games, new, history):
        for game, is_new, seen, events in zip(games, new, observations, history, strict=True):
            self.codes[game] = hash((0 if is_new else self.codes[game], *seen.nonzero()[0], *events.ravel()))
        return np.array(
            [mask.nonzero()[0][self.codes[game] % mask.sum()] for game, mask in zip(games, masks, strict=True)]
        )


class RememberingAlone:
    code = 0

    def act(self, view):
        seen, events = rummy_env.observe(view), rummy_env.observe_history(view, 3)
        self.code = hash((self.code, *seen.nonzero()[0], *events.ravel()))
        return view.legal_actions()[self.code % len(view.legal_actions())]


@pytest.mark.parametrize("size", [{"hands": 12}, {"matches": 6}])
def test_a_state_follows_its_seat_through_a_game(size):
    game, shared = rummy_env.rules("knock", players=3, rounds=2), Remembering()
    alone = hands(game, [RememberingAlone, RememberingAlone, "random"], **size)
    pd.testing.assert_frame_equal(hands(game, [shared, shared, "random"], **size), alone)
    pd.testing.assert_frame_equal(hands(game, [shared, RememberingAlone, "random"], **size), alone)


def test_sampled_moves_do_not_depend_on_batches_records_or_workers():
    small = Dice()
    small.batch_size = 7
    whole = hands("gin", [Dice, "greedy"], hands=4200)
    pd.testing.assert_frame_equal(hands("gin", [small, "greedy"], hands=40, records=20), whole[:40])
    pd.testing.assert_frame_equal(hands("gin", [Dice, "greedy"], hands=4200, workers=2), whole)


def test_moves_are_sampled_in_proportion_to_their_probabilities():
    class Taker:
        def act_batch(self, observations, masks):
            return np.where(np.arange(masks.shape[1]) == 1, 3.0, np.ones(masks.shape))

    view, agent = rummy_env.Game("gin-standard", seed=0).view(), rummy_agents.make(Taker)
    moves = [agent.bind("gin-standard", view.seat, seed).act(view) for seed in range(800)]
    assert set(moves) == {"take", "pass"}
    assert moves.count("take") == pytest.approx(600, abs=40)


def test_many_games_share_a_call():
    class Counting(Hashing):
        def act_batch(self, observations, masks):
            sizes.append(len(masks))
            return super().act_batch(observations, masks)

    sizes = []
    simulate("gin", [Counting, "greedy"], hands=400, workers=1)
    assert max(sizes) > 390
    assert len(sizes) < 100


def test_it_passes_the_checks_and_enters_a_tournament():
    rummy_agents.check_agent(Dice, "gin", hands=2)
    found = tournament("gin", [Dice, Hashing, "greedy"], hands=40, workers=1)
    assert found.standings["agent"].iloc[0] == "greedy"


def test_it_is_an_opponent_in_environments():
    def rewards(opponent):
        env, paid = rummy_agents.vec_env("gin", opponent, num_envs=4, seed=1), []
        env.reset()
        for _ in range(80):
            masks = np.asarray(env.env_method("action_masks"))
            observations, reward, *_ = env.step(masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1))
            paid.append(np.c_[observations, reward])
        return paid

    np.testing.assert_array_equal(rewards(Hashing), rewards(OneAtATime))
    np.testing.assert_array_equal(rewards(Remembering), rewards(RememberingAlone))


def test_hidden_cards_reach_no_opponent():
    class Nosy:
        def act_batch(self, observations, masks, hidden_hands=None, stock=None, **others):
            heard.append((observations.shape[1], hidden_hands, stock, others))
            return masks.argmax(axis=1)

    heard = []
    rummy_agents.gym_env("gin", Nosy, hidden=True, seat=0).reset(options={"deal": rummy_env.Deal(dealer=0)})
    assert heard == [(642, None, None, {})] * 2


@pytest.mark.parametrize(
    ("answer", "said", "has_record"),
    [
        (lambda masks: masks.argmin(axis=1), "moved illegally: cannot draw", True),
        (lambda masks: np.full(len(masks), -1), "there is no action -1", True),
        (lambda masks: 1 / 0, "raised ZeroDivisionError", True),
        (lambda masks: None, "returned None from act_batch", True),
        (lambda masks: -np.ones(masks.shape), "For logits, return their argmax or softmax", True),
        (lambda masks: masks.argmax(axis=1)[:1], r"action ids of shape \(10,\)", False),
    ],
)
def test_a_fault_names_the_agent_and_the_cause(answer, said, has_record):
    class Faulty:
        def act_batch(self, observations, masks):
            return answer(masks)

    with pytest.raises(AgentError, match=said) as caught:
        simulate("gin-standard", [Faulty, "greedy"], hands=10, workers=1)
    assert (caught.value.agent, caught.value.record is not None) == ("Faulty", has_record)
