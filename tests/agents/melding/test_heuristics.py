"""What `greedy` and `planner` do in the games with a table, and that each beats the one below it."""

import pytest

import rummy_agents
import rummy_env
from rummy_env import Deal, Game, rules
from rummy_experiments import simulate
from tests.env.melding.positions import Position

GAMES = ["traditional", "kalooki-51", "kalooki-40", "kalooki-40-standard", "kentucky"]
NEW_TABLES = [("basic", 2), ("rummy-500", 2), ("contract-rummy", 3), ("contract-rummy", 4), ("romme", 2)]


def move(agent, game):
    return rummy_agents.make(agent).bind(game.rules, game.seat, seed=0).act(game.view())


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("agents", [("greedy", "random"), ("planner", "greedy")])
def test_the_better_agent_wins(game, agents):
    result = simulate(game, agents, players=4, hands=1200, seed=7, workers=1)
    assert result.difference(0, 1).low > 0
    assert result.endings["truncated"] == 0


@pytest.mark.parametrize(("game", "players"), NEW_TABLES)
def test_the_planner_beats_greedy_at_the_smallest_and_the_usual_table(game, players):
    result = simulate(game, ["planner", "greedy"], players=players, hands=600, seed=7, workers=1)
    assert result.difference(0, 1).low > 0
    assert result.endings["truncated"] == 0


@pytest.mark.parametrize(
    ("game", "hands"), [("basic", 600), ("rummy-500", 300), ("contract-rummy", 1400), ("romme", 600)]
)
def test_the_champion_beats_the_planner(game, hands):
    result = simulate(game, ["champion", "planner"], players=rules(game).players, hands=hands, seed=7, workers=1)
    assert result.difference(0, 1).low > 0


@pytest.mark.parametrize("agent", ["greedy", "planner", "champion"])
def test_a_deep_take_that_melds_much_is_made(agent):
    view = rummy_env.Position(rules("rummy-500", players=3), "KS KD QH 2C 5D 7S 9C", pile="3H KC QS QD").view()
    assert rummy_agents.make(agent).bind(view.rules).act(view) == "take KC"


@pytest.mark.parametrize("agent", ["greedy", "planner"])
def test_wild_cards_with_nowhere_to_go_are_not_passed_round(agent):
    view = rummy_env.Position(rules("romme", opening=0, hand_size=3), "JK JK JK", pile="JK").view()
    assert rummy_agents.make(agent).bind(view.rules).act(view) == "draw"


@pytest.mark.parametrize("agent", ["greedy", "planner"])
def test_unusual_rules(agent):
    odd = [
        rules("traditional", players=6, ace="low", hand_size=3),
        rules("kalooki-51", players=5, joker_penalty=0, rediscard=True, take_discard="to-meld"),
        rules("kentucky", players=6, wild_deuces=True, may_i_limit=6),
        rules("kentucky", contracts=[{"runs": [13], "wilds": 13}, {"sets": [5, 3, 3], "runs": [3, 3], "wilds": 2}]),
    ]
    rummy_agents.check_agent(agent, odd, hands=2)


@pytest.mark.parametrize("agent", ["random", "greedy", "planner"])
@pytest.mark.parametrize("steps", [["start-set KS"], ["layoff-on 0"]])
def test_a_manual_step_left_half_made_is_finished(agent, steps):
    game = Position("kalooki-51", "KS KD KC 8H 2C 4D", ("5H 6H 7H",)).game("manual")
    for step in steps:
        game.play(step)
    seat = game.seat
    while game.seat == seat:
        game.play(move(agent, game))
    assert game.view(seat).history[-1].action.kind == "discard"


@pytest.mark.parametrize(
    ("position", "expected"),
    [
        (Position("traditional", "5H 6H 7H KS QD"), "lay-down"),
        (Position("traditional", "KS KD 9H 4C 2S"), "discard 9H"),
        (Position("kalooki-51", "JK 2S 9H 4C 6D", opened=False), "discard 9H"),
        # A run is no use to a contract of sets.
        (Position("kentucky", "JH QH KH 3C 3D 4C 4S", opened=False, contract={"sets": (3, 3)}), "discard KH"),
    ],
)
def test_greedy_plays(position, expected):
    assert move("greedy", position.game()) == expected


@pytest.mark.parametrize("agent", ["greedy", "planner"])
@pytest.mark.parametrize(("upcard", "expected"), [("9H", "take"), ("KS", "draw")])
def test_the_discard_is_taken_only_to_meld(agent, upcard, expected):
    deal = Deal(dealer=1, hands=["7H 8H KD 2C 4D 6S TC QS AD 3S", None], upcard=upcard)
    assert move(agent, Game("traditional", seed=0, deal=deal)) == expected


def test_the_planner_holds_back_unless_it_can_go_out_or_is_alarmed():
    game = Position("traditional", "5H 6H 7H KS QD").game()
    assert move("planner", game).kind == "discard"
    assert move("planner:hold=0", game) == move("planner:alarm=10", game) == "lay-down"
    assert move("planner", Position("traditional", "5H 6H 7H KS").game()) == "lay-down"


@pytest.mark.parametrize(("pile", "dead"), [("4C 4C", {"3C", "5C"}), ("9H 9H", {"8H", "TH"})])
def test_the_planner_gives_up_a_pair_whose_outs_are_dead(pile, dead):
    view = rummy_env.Position(rules("traditional", hand_size=3), "3C 5C 8H TH", pile=pile).view()
    assert rummy_agents.make("planner:caution=0").bind(view.rules).act(view).card in dead


def test_the_planner_does_not_feed_a_kentucky_call():
    position = Position("kentucky", "KS 4D", ("KC KD KH",), opened=False, contract={"runs": (10,)})
    assert move("planner:caution=100,safety=0", position.game()) == "discard KS"
    assert move("planner:caution=100,safety=100", position.game()) == "discard 4D"


def asked_may_i(contract, hand, card):
    deal = Deal(dealer=3, hands=[None, None, hand, None], stock=card)
    game = Game("kentucky", seed=0, deal=deal, contract=contract)
    game.play("draw")
    game.play(f"discard {card}")
    return game


def test_may_i():
    hand = "7H 7S 9C 9D 2C 4D 6S TC QS AD 3S"
    useful, useless = asked_may_i(1, hand, "7C"), asked_may_i(1, hand, "KH")
    for agent in ("greedy", "planner"):
        assert (move(agent, useful), move(agent, useless)) == ("may-i", "pass")
    assert move("planner:call=0", useful) == "pass"
    assert move("planner:call=1", useless) == move("greedy", asked_may_i(10, hand, "KH")) == "may-i"
