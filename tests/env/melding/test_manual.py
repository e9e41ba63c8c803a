"""Manual melding reaches exactly the legal tables, and has no dead ends."""

import random

import pytest

import rummy_env
from tests.env.melding.positions import VARIANTS, dense_positions

FIRST_STEP = 128


def outcome(hand, melds):
    return tuple(sorted(hand)), tuple(sorted(tuple(sorted(meld)) for meld in melds))


def reached_by_steps(game):
    """The hands and tables at which a discard is allowed, after one or more steps."""
    found, seen, waiting = set(), set(), [game]
    while waiting:
        game = waiting.pop()
        actions = game.legal_actions()
        assert actions, game.view().history
        if seen and actions[0].kind == "discard":
            found.add(outcome(game.view().hand, game.view().table))
        for step in (action for action in actions if action.id >= FIRST_STEP):
            after = game.copy()
            after.play(step)
            view = after.view()
            key = view.hand, view._record["table"].tobytes(), view._record["requirements"].tobytes()
            if key not in seen:
                seen.add(key)
                waiting.append(after)
    return found


@pytest.mark.parametrize("variant", VARIANTS)
def test_steps_reach_exactly_the_legal_tables(variant):
    tables = 0
    for position in dense_positions(variant, 100, most_cards=7):
        legal = {outcome(turn.hand, [meld.words(turn.rules) for meld in turn.table]) for turn in position.endings()}
        if len(legal) < 60 and (legal or not position.owed):
            assert reached_by_steps(position.game("manual")) == legal, position
            tables += len(legal)
    assert tables > 40


@pytest.mark.parametrize("preset", ["traditional", "kalooki-51", "kalooki-40-standard", "kentucky"])
def test_random_steps_finish_the_hand_and_replay_at_any_point(preset):
    rng, steps = random.Random(preset), 0
    for seed in range(4):
        game = rummy_env.Game(preset, players=3, seed=seed, melding="manual")
        while not game.is_over:
            action = rng.choice(game.legal_actions())
            by_text = game.copy()
            by_text.play(str(action))
            game.play(action.id)
            assert by_text.view(0).table == game.view(0).table
            if action.id >= FIRST_STEP and rng.random() < 0.4:
                steps += 1
                assert game.record().replay().view() == game.view()
    assert steps > 5


def test_the_action_spaces_fit_their_caps():
    sizes = [rummy_env.Game("kentucky", melding=mode)._setup.action_count for mode in ("auto", "manual")]
    assert sizes == [119, 427]
