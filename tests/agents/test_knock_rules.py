"""When a heuristic knocks: by its parameters, or by a user's rule."""

import pandas as pd
import pytest

from rummy_agents import AgentError, knock_rule, make
from rummy_env import Deal, Game, Position, arrange, compiled, rules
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
    return deadwood <= 2 or (compiled.own_turn(view) <= 4 and deadwood <= 7)


def python_rule(view, deadwood):
    return deadwood <= 2 or (view.own_turn <= 4 and deadwood <= 7)


@pytest.mark.parametrize("name", HEURISTICS)
def test_a_rule_plays_just_as_the_parameters_that_say_the_same(name):
    agents = [
        f"{name}:knock=2,early=4,early_limit=7",
        *(make(name, knock_rule=r) for r in (compiled_rule, python_rule)),
    ]
    first, *others = (simulate("gin-standard", [agent, "simple"], matches=4, workers=1).hands for agent in agents)
    for hands in others:
        pd.testing.assert_frame_equal(hands, first)


@knock_rule
def never(view, deadwood):
    return False


@pytest.mark.parametrize("name", [*HEURISTICS, "champion"])
@pytest.mark.parametrize("rule", [never, never.function], ids=["compiled", "plain"])
def test_a_rule_decides_gin_only_if_big_gin_is_in_play(name, rule):
    agent = make(name, knock_rule=rule)
    assert knocks(agent, "gin", "4S") and knocks(agent, "knock", "4S") and not knocks(agent, "gin", "5C")
    assert not knocks(agent, rules("gin", big_gin_bonus=31), "4S")


@knock_rule
def two_outs(view, deadwood):
    return compiled.gin_outs(view) == 2


@pytest.mark.parametrize(("pile", "outs"), [("KC", 4), ("7S KC", 3), ("7S TD", 2)])
def test_a_rule_can_read_its_outs_to_gin(pile, outs):
    """AC is left over. Gin comes with 2S, 6S, 7S or TD, and with no other card."""
    view = Position("gin", "3S 4S 5S 7C 7D 7H JD QD KD AC KH", pile=pile).view()
    assert view.gin_outs == outs
    assert (make("greedy", knock_rule=two_outs).bind("gin").act(view).kind == "knock") == (outs == 2)


def test_the_outs_to_gin_are_those_that_trying_every_card_finds():
    pack, found = [rank + suit for rank in "A23456789TJQK" for suit in "CDHS"], set()
    for seed in range(6):
        game, player = Game("gin", seed=seed), make("greedy:knock=0").bind("gin")
        while not game.is_over:
            view = game.view()
            if view.phase == "draw" and len(arrange("gin", view.hand).unmelded) <= 3:
                unseen = set(pack).difference(view.hand, view.discard_pile, *view.known)
                swaps = [(card, {*view.hand, card} - {thrown}) for card in unseen for thrown in view.hand]
                assert view.gin_outs == len({card for card, hand in swaps if not arrange("gin", hand).deadwood})
                found.add(view.gin_outs)
            game.play(player.act(view))
    assert len(found) > 3
    assert Game("traditional", seed=0).view().gin_outs is None


def test_a_rule_is_found_in_a_file(tmp_path):
    (tmp_path / "rules.py").write_text("def odd(view, deadwood):\n    return deadwood % 2 == 1\n")
    agent = f"greedy:knock_rule={tmp_path}/rules.py::odd"
    assert [knocks(agent, "gin", left) for left in ("5C", "6C")] == [True, False]


def test_a_rule_that_fails_is_blamed_on_its_agent():
    with pytest.raises(AgentError, match=r"'mine' in seat \d raised ZeroDivisionError"):
        simulate("gin", {"mine": make("greedy", knock_rule=lambda *_: 1 / 0), "other": "random"}, hands=2)
