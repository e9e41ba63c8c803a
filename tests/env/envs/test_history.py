"""Histories, hidden cards and compact observations, against what is seen by watching a `Game`'s hands."""

import pickle
from collections import Counter

import gymnasium
import numpy as np
import pytest

import rummy_agents
import rummy_env
from rummy_env import BatchEnv, Deal, Game, RummyError, observe_history, rules

CARDS = [rank + suit for suit in "CDHS" for rank in "A23456789TJQK"] + ["JK"]
RESHUFFLE = 511


def cards_in(plane):
    return Counter({CARDS[at]: int(plane[at]) for at in np.flatnonzero(plane)})


def watched(game, moves):
    """Play at random. Yield, after each move, the cards that each seat has gained from the stock."""
    rng, players = np.random.default_rng(0), game.rules.players
    drawn = [[] for _ in range(players)]
    while not game.is_over and (moves := moves - 1):
        before = [game.view(seat) for seat in range(players)]
        game.play(move := rng.choice(np.array([it for it in game.legal_actions() if it != "drop"], object)))
        for seat, view in enumerate(before if move in ("draw", "allow") else ()):
            gained = Counter(game.view(seat).hand) - Counter(view.hand)
            drawn[seat] += gained - Counter(view.discard_pile[-1:] * (move == "allow"))
        yield drawn


@pytest.mark.parametrize(
    "played", [rules("gin-standard"), rules("kentucky", players=6), rules("indian", players=6), rules("rummy-500")]
)
def test_a_seat_recalls_its_own_draws_and_every_public_move(played):
    game, players = Game(played, seed=3), played.players
    for number, drawn in enumerate(watched(game, 260)):
        view = game.view(seat := number % players)
        events = observe_history(view)
        assert [CARDS[card] for card in events[:, 3] if card >= 0] == drawn[seat] == list(view.draws)
        assert not events[events[:, 3] >= 0, 0].any()
        shared = [(it.seat, it.action, it.card) for it in view.history if it.action.kind == "discard"]
        thrown = [row for row in events.tolist() if 3 <= row[1] < 56]
        assert [
            ((seat + by) % players, f"discard {CARDS[id - 3]}", CARDS[card]) for by, id, card, _ in thrown
        ] == shared
        assert np.array_equal(observe_history(view, 5)[: len(events)], events[-5:])
        if number % 7 == 0:
            for same in (view.sample(number).view(seat), pickle.loads(pickle.dumps(view))):
                assert np.array_equal(observe_history(same), events)
    assert all(drawn)
    assert (RESHUFFLE in events[:, 1]) == (played.name == "indian")


def test_the_events_of_a_deep_take():
    hands = ["7C 7D 2S 3H 9D JC KS 4D 5C QH 6S 8H TD", "AC AD 2C 3D 4H 5S 6D 8C 9S TH JS QD KH"]
    game = Game("rummy-500", players=2, deal=Deal(dealer=0, hands=hands, upcard="7H", stock="2D"))
    for move in ("draw", "discard KH", "take 7H"):
        game.play(move)
    seven, king, two = map(CARDS.index, ("7H", "KH", "2D"))
    theirs = [[0, 0, seven, two], [0, 3 + king, king, -1], [1, 427, seven, -1]]
    assert observe_history(game.view(1)).tolist() == theirs
    assert observe_history(game.view(0), 4).tolist() == [
        [1, 0, seven, -1],
        [1, *theirs[1][1:]],
        [0, 427, seven, -1],
        [-1] * 4,
    ]


@pytest.mark.parametrize("game", [rules("gin", players=3, turn_limit=4), rules("rummy-500", packs=3, turn_limit=3)])
def test_a_batch_gives_them_for_the_seat_to_move(game):
    batch, ends = BatchEnv(game, 3, seed=0, history=True, hidden=True, compact=True), 0
    step = batch.reset()
    buffers = step.observation, step.action_mask
    for _ in range(30):
        games, actions = [batch.game(row) for row in range(3)], batch.random_actions()
        for row, played in enumerate(games):
            view, events = played.view(), step.history[row]
            assert np.array_equal(batch.layout.expand(step.observation[row]), rummy_env.observe(view))
            assert np.flatnonzero(step.action_mask[row]).tolist() == [move.id for move in view.legal_actions()]
            assert np.array_equal(events, observe_history(view, len(events)))
            others = [played.view((view.seat + place) % game.players).hand for place in range(1, game.players)]
            assert list(map(cards_in, step.hidden_hands[row])) == list(map(Counter, others))
            assert (step.stock[row] >= 0).sum() == view.stock_size
            played.play(actions[row])
            if actions[row] == 0:
                assert played.view().drawn == CARDS[step.stock[row, 0]]
        step = batch.step(actions, out=buffers)
        assert step.observation is buffers[0]
        for row in np.flatnonzero(step.done):
            finals, ends = step.final_histories[row], ends + 1
            assert np.array_equal(
                finals, [observe_history(games[row].view(seat), len(finals[0])) for seat in range(game.players)]
            )
    assert ends


def test_every_environment_has_history_and_hidden_cards():
    options = {"history": 6, "hidden": True}
    aec = rummy_env.env("gin", **options)
    aec.reset(seed=1)
    for move in ("draw", None):
        for seat, agent in enumerate(aec.agents):
            assert aec.observation_space(agent).contains(seen := aec.observe(agent))
            assert np.array_equal(seen["history"], observe_history(aec.game.view(seat), 6))
            assert cards_in(aec.infos[agent]["hidden_hands"][0]) == Counter(aec.game.view(1 - seat).hand)
        aec.step(move or aec.game.legal_actions()[0])

    single = rummy_agents.gym_env("gin", **options)
    vector = gymnasium.make_vec("rummy/gin-v0", 1, **options)
    sb3 = rummy_agents.vec_env("gin", num_envs=1, seed=1, **options)
    (seen, info), (batched, infos), sb3_seen = single.reset(seed=1), vector.reset(seed=1), sb3.reset()
    sb3_info, done = sb3.reset_infos[0], False
    while not done:
        assert single.observation_space.contains(seen)
        view = single.view()
        assert np.array_equal(seen["history"], observe_history(view, 6))
        shown = Counter(view.hand + view.discard_pile) + Counter(CARDS[card] for card in info["stock"] if card >= 0)
        assert shown + cards_in(info["hidden_hands"][0]) == Counter(CARDS[:52])
        assert np.array_equal(batched["history"], [seen["history"]]) and np.array_equal(
            sb3_seen["history"], [seen["history"]]
        )
        assert np.array_equal(infos["stock"], [info["stock"]]) and np.array_equal(sb3_info["stock"], info["stock"])
        action = info["action_mask"].argmax()
        seen, _, done, _, info = single.step(action)
        batched, *_, infos = vector.step([action])
        sb3_seen, *_, [sb3_info] = sb3.step(np.array([action]))
    assert np.array_equal(infos["final_obs"][0]["history"], seen["history"])
    assert np.array_equal(sb3_info["terminal_observation"]["history"], seen["history"])


def test_hidden_cards_leave_a_text_prompt_as_it_is():
    shown, plain = (rummy_agents.TextEnv("gin", num_envs=2, seed=1, hidden=it).reset() for it in (True, False))
    assert (shown.prompts, plain.stock) == (plain.prompts, None)
    _, infos = gymnasium.make_vec("rummy/gin-v0", 2, hidden=True).reset(seed=1)
    assert np.array_equal(shown.hidden_hands, infos["hidden_hands"])


def test_bad_input():
    with pytest.raises(RummyError, match="history must be True, False or a number of events"):
        BatchEnv("gin", 1, history=0)
    batch = BatchEnv("gin", 2, seed=0)
    step = batch.reset()
    good, frozen = step.observation, step.observation.copy()
    frozen.flags.writeable = False
    for bad in (good[:1], good.astype(float), np.asfortranarray(good), frozen, good.tolist()):
        with pytest.raises(RummyError, match=r"out needs .* float32, of shape \(2, 642\)"):
            batch.step([0, 0], out=(bad, step.action_mask))
    assert batch.game(0).view().phase == "draw"
    with pytest.raises(RummyError, match="696 of uint8"):
        batch.layout.expand(good)
