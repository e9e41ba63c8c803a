"""Loading, copying, stepping and sampling the rows of a batch, against `Game`s that do the same one by one."""

from collections import Counter

import numpy as np
import pytest

from rummy_env import BatchEnv, Game, RummyError, observe, observe_history, rules


def played(game, seed, moves, **options):
    game, rng = Game(game, seed=seed, **options), np.random.default_rng(seed)
    for _ in range(moves):
        if not game.is_over:
            game.play(str(rng.choice(game.legal_actions())))
    return game


def faces(game):
    return [game.view(seat) for seat in range(game.rules.players)]


@pytest.mark.parametrize(
    ("game", "options"),
    [(rules("knock", players=3), {}), (rules("knock", rounds=2), {"match": True}), ("rummy-500", {})],
)
def test_the_position_after_every_move(game, options):
    games = [played(game, seed, moves, **options) for seed, moves in enumerate((0, 1, 3, 40, 41))]
    batch, tried = BatchEnv.from_games(games, history=True), []
    places, actions, after = batch.after_moves(seat=1)
    for place, game in enumerate(games):
        for move in game.legal_actions():
            at, twin = len(tried), game.copy()
            twin.play(move)
            tried.append((place, move.id))
            assert np.array_equal(after.observation[at], observe(twin.view(1)))
            assert np.array_equal(after.history[at], observe_history(twin.view(1), after.history.shape[1]))
            assert (after.seat[at], after.done[at]) == (-1 if twin.is_over else twin.seat, twin.is_over)
            assert after.rewards[at] == pytest.approx(twin.hand_scores[-1] if twin.outcomes != game.outcomes else 0)
        assert faces(batch.game(place)) == faces(game)
    assert list(zip(places, actions, strict=True)) == tried


def test_rows_are_copied_stepped_and_left_over():
    games = [played("knock", seed, 1) for seed in range(3)]
    batch = BatchEnv.from_games(games)
    batch.copy_rows([0, 1, 0], [1, 0, 2])
    games = [games[1], games[0], games[0].copy()]
    knock = games[2].legal_actions()[-1]
    games[2].play(knock)
    step = batch.step([knock.id], rows=[2])
    assert (step.seat.tolist(), step.terminated.tolist()) == ([-1], [True])
    assert step.rewards[0] == pytest.approx(games[2].hand_scores[0])
    assert [faces(batch.game(row)) for row in range(3)] == list(map(faces, games))

    step = batch.step([games[0].legal_actions()[0].id, games[1].legal_actions()[0].id, 77])
    assert (step.done.tolist(), step.rewards.any(), step.action_mask[2].any()) == ([False, False, True], False, False)
    assert faces(batch.game(2)) == faces(games[2])
    seen = batch.observe([1, 0], rows=np.array([True, False, True])).observation
    assert np.array_equal(seen, [observe(batch.game(0).view(1)), observe(games[2].view(0))])


@pytest.mark.parametrize("game", [rules("gin", players=3), "kentucky"])
def test_sampled_worlds_fit_the_view_and_differ(game):
    view = played(game, 0, 25).view(1)
    batch = BatchEnv.from_view(view, 20, seed=0)
    assert all(batch.game(row).view(1) == view for row in range(20))
    assert len({batch.game(row).view(0).hand for row in range(20)}) == 20


def test_worlds_follow_the_beliefs():
    view = Game("gin", seed=0).view(0)
    unseen = [card for card in view.rules.pack if card not in view.hand + view.discard_pile]
    chances = dict(zip(unseen, [0.9] * 5 + [0.0] * 14 + [0.25] * 22, strict=True))
    for beliefs, expected in ((None, [10 / 41] * 41), ([{}, chances], list(chances.values()))):
        step = BatchEnv.from_view(view, 2000, beliefs, seed=0, hidden=True).observe(0)
        held = Counter(view.rules.pack[card] for card in step.hidden_hands[:, 0].nonzero()[1])
        assert [held[card] / 2000 for card in unseen] == pytest.approx(expected, abs=0.04)


def test_refusals_change_nothing():
    game = played("gin", 0, 2)
    batch = BatchEnv.from_games([game] * 3)
    for call, message in (
        (lambda: BatchEnv.from_games([]), "one Game or more"),
        (lambda: BatchEnv.from_games([game, Game("knock")]), "game 1 has rules="),
        (lambda: BatchEnv.from_games([game], match=True), "takes it from the game"),
        (lambda: BatchEnv.from_games([played("knock", 0, 99)], autoreset=True), "game 0 is over"),
        (lambda: batch.step([0, 0], rows=[1, 1]), "row 1 is given more than once"),
        (lambda: batch.step([0], rows=[3]), "numbers below 3"),
        (lambda: batch.step([0, 2], rows=[0, 2]), "environment 2: cannot pass"),
        (lambda: batch.copy_rows([0, 1], [2]), "give one source"),
        (lambda: batch.observe(2), "seat must be"),
        (lambda: batch.sample(game), "needs a View"),
        (lambda: batch.sample(game.view(), [{}]), "for each of 2 seats"),
        (lambda: batch.sample(game.view(), [{}, {"10h": 2}]), "must be from 0 to 1"),
    ):
        with pytest.raises(RummyError, match=message):
            call()
    assert [faces(batch.game(row)) for row in range(3)] == [faces(game)] * 3
