"""When a heuristic knocks: by its parameters, or by a user's rule."""

import pandas as pd
import pytest

from rummy_agents import AgentError, knock_rule, make
from rummy_env import Deal, Game, compiled
from rummy_experiments import simulate

HEURISTICS = ["greedy", "simple", "expert"]
MELDS = "AS 2S 3S 7C 7D 7H JD QD KD"


def knocks(agent, game, left, turn=1):
    """Whether the agent knocks in its turn of this number, having drawn a king to a hand with these cards loose."""
    melds = MELDS.split()[: 10 - len(left.split())]
    idle = ["2C", "3D", "5H", "6S"][: 2 * (turn - 1)]
    game = Game(game, deal=Deal(dealer=1, hands=[[*melds, left], None], stock=[*idle, "KC"]), seed=0)
    for card in idle:
        game.play("draw")
        game.play(f"discard {card}")
    game.play("draw")
    return make(agent).bind(game.rules).act(game.view()).kind == "knock"


@pytest.mark.parametrize("name", HEURISTICS)
def test_knock_is_the_most_deadwood_to_knock_with(name):
    assert [knocks(f"{name}:knock={limit}", "gin", "5C") for limit in (0, 4, 5, 50)] == [False, False, True, True]
    assert knocks(f"{name}:knock=0", "gin", "4S")
    assert not knocks(f"{name}:knock=50", "gin", "TH"), "the game's own limit still holds"


@pytest.mark.parametrize("name", HEURISTICS)
def test_early_counts_the_agents_own_turns(name):
    assert [knocks(f"{name}:knock=0,early=2", "gin", "9C", turn) for turn in (1, 2, 3)] == [True, True, False]
    assert [knocks(f"{name}:knock=0,early=2,early_limit=8", "gin", left) for left in ("8C", "9C")] == [True, False]


@pytest.mark.parametrize("name", ["greedy", "simple"])
def test_by_default_knock_rummy_is_knocked_at_20(name):
    assert [knocks(name, "knock", left) for left in ("AH 4H 6D 9C", "AH 4H 6D TC")] == [True, False]


@knock_rule
def compiled_rule(view, deadwood):
    return deadwood <= 2 or (compiled.turns(view) < 8 and deadwood <= 7)


def python_rule(view, deadwood):
    return deadwood <= 2 or (view.turns < 8 and deadwood <= 7)


@pytest.mark.parametrize("name", HEURISTICS)
def test_a_rule_plays_just_as_the_parameters_that_say_the_same(name):
    agents = [
        f"{name}:knock=2,early=4,early_limit=7",
        *(make(name, knock_rule=r) for r in (compiled_rule, python_rule)),
    ]
    first, *others = (simulate("gin-standard", [agent, "simple"], matches=4, workers=1).hands for agent in agents)
    for hands in others:
        pd.testing.assert_frame_equal(hands, first)


def test_a_rule_is_found_in_a_file(tmp_path):
    (tmp_path / "rules.py").write_text("def odd(view, deadwood):\n    return deadwood % 2 == 1\n")
    agent = f"greedy:knock_rule={tmp_path}/rules.py::odd"
    assert [knocks(agent, "gin", left) for left in ("5C", "6C")] == [True, False]


def test_a_rule_that_fails_is_blamed_on_its_agent():
    with pytest.raises(AgentError, match=r"'mine' in seat \d raised ZeroDivisionError"):
        simulate("gin", {"mine": make("greedy", knock_rule=lambda *_: 1 / 0), "other": "random"}, hands=2)
