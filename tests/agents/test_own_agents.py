"""Users' agents, in plain Python and compiled."""

import numpy as np
import pandas as pd
import pytest

from rummy_agents import AgentError, check_agent, make, policy
from rummy_env import Game, compiled
from rummy_experiments import simulate


@policy(params={"step": 1, "flags": np.array([True, False])}, memory=[("moves", "i8"), ("moved", "?", (2,))])
def counting(view, params, memory, rng):
    """Goes round the legal moves, by its count of its own moves."""
    memory.moved[0] = True
    if params.flags[0] and memory.moved[0] and not memory.moved[1]:
        memory.moves += params.step
    legal = compiled.legal(view)
    return legal[memory.moves % len(legal) if params.step >= 0 else len(legal)]


class Counting:
    def __init__(self, step=1):
        self.step, self.moves = step, 0

    def act(self, view):
        self.moves += self.step
        return view.legal_actions()[self.moves % len(view.legal_actions())].id


def hands_of(agent, game="knock"):
    return simulate(game, [agent, "greedy"], hands=8, workers=1).hands


@pytest.mark.parametrize("game", ["knock", "traditional"])
def test_the_two_forms_play_alike_and_start_afresh_for_each_hand(game):
    expected = hands_of(make(counting, step=3), game)
    pd.testing.assert_frame_equal(hands_of(make(Counting, step=3), game), expected)
    pd.testing.assert_frame_equal(hands_of(Counting(step=3), game), expected)
    assert not hands_of(counting, game).equals(expected)


def test_a_parameter_may_be_an_array_of_flags():
    pd.testing.assert_frame_equal(hands_of(make(counting, flags=np.zeros(2, bool))), hands_of(Counting(step=0)))
    with pytest.raises(AgentError, match=r"flags must be an array of shape \(2,\)"):
        make(counting, flags=np.zeros(3, bool))


def test_a_policy_is_compiled_with_bounds_checks():
    with pytest.raises(AgentError, match=r"'counting:step=-1' in seat . raised IndexError") as failure:
        hands_of(make(counting, step=-1))
    assert failure.value.record.replay().seat == failure.value.seat


def test_reset_gives_the_rules_the_seat_and_a_stream_that_follows_the_seed():
    class Noting:
        def reset(self, rules, seat, rng):
            self.given = rules.name, seat, rng.random()

        def act(self, view):
            return self.given

    first, again, other_seat, other_seed = (
        make(Noting).bind("gin", seat, seed).act(None) for seat, seed in [(0, 1), (0, 1), (1, 1), (0, 2)]
    )
    assert first == again and (first[:2], other_seat[:2]) == (("gin", 0), ("gin", 1))
    assert len({first[2], other_seat[2], other_seed[2]}) == 3


def test_a_compiled_player_checks_its_view():
    player, game = make("greedy").bind("gin"), Game("gin", seed=0)
    with pytest.raises(AgentError, match="is not to move"):
        player.act(game.view(1 - game.seat))
    with pytest.raises(AgentError, match="needs a view of that game"):
        player.act(Game("traditional").view())


def plain_helper(view):
    return 0


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda view: 0, "function takes 1 arguments"),
        (lambda view, params, memory, rng: params.depth, "there is no field 'depth'; declare it in params or memory"),
        (lambda view, params, memory, rng: plain_helper(view), r"'plain_helper'.*test_own_agents.py\", line \d+"),
        (lambda view, params, memory, rng: compiled.DRAWW, "unknown name 'DRAWW'; did you mean 'DRAW'"),
        (lambda view, params, memory, rng: compiled.wilds(view), "wilds is not for games of the knocking family"),
        (lambda view, params, memory, rng: "draw", "cannot be compiled"),
    ],
)
def test_a_policy_that_does_not_compile_is_refused_in_one_line_before_any_folder_is_made(function, reason, tmp_path):
    with pytest.raises(AgentError, match=reason) as failure:
        simulate("gin", [policy()(function), "greedy"], hands=2, out=tmp_path / "run")
    assert "\n" not in str(failure.value) and not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("keywords", "reason"),
    [
        ({"games": plain_helper}, "with the brackets"),
        ({"games": "jin"}, "did you mean 'gin'"),
        ({"params": {"style": "bold"}}, "style needs a number, a flag or an array"),
        ({"memory": int}, "memory must be a dtype with named fields"),
        ({"memory": {"seen": 0}}, "memory must be a dtype with named fields"),
    ],
)
def test_a_policy_that_cannot_be_declared(keywords, reason):
    with pytest.raises(AgentError, match=reason):
        policy(**keywords)


def test_one_agent_may_have_a_policy_for_each_family():
    for_tables = policy("melding")(lambda view, params, memory, rng: compiled.legal(view)[0])
    for_gin = policy("gin")(lambda view, params, memory, rng: compiled.legal(view)[-1])
    agent = make((for_tables, for_gin))
    views = [Game(game, seed=0).view() for game in ("gin-oklahoma", "kalooki-51")]
    assert [agent.bind(view.rules).act(view) for view in views] == ["pass", "draw"]
    with pytest.raises(AgentError, match="cannot play knock"):
        check_agent(agent, "knock")
