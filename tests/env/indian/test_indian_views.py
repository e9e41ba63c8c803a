"""What a seat is told in Indian Rummy: typed positions, the compiled readers and the observation."""

import numba
import pytest

import rummy_agents
from rummy_env import Deal, Game, Position, RummyError, arrange, rules
from rummy_env import compiled as c
from rummy_env._rules.cards import CODES, names_in
from tests.env.envs.test_observations import CARDS, marked, parts

HAND = "2H 3H 4H 9C TC 7D KS KD KC 5S 5D AC QH"  # with sevens wild, it is two cards from valid


def test_the_observation_has_the_cut_the_drops_and_the_distance():
    game = Game(rules("indian", players=3), deal=Deal(0, [HAND, None, None], upcard="2S", stock="5C", cut="7H"), seed=1)
    for move in ("drop", "draw", "discard 5C"):
        game.play(move)
    seen = parts(game.view(), features=True)
    assert (marked(seen["cut"]), marked(seen["wild"])) == ({"7H"}, {"7C", "7D", "7H", "7S", "JK"})
    assert (seen["dropped"].tolist(), seen["has_drawn"].tolist()) == ([0, 1, 0], [0, 0, 1])
    assert parts(game.view(2))["dropped"].tolist() == [0, 0, 1]
    assert (seen["deadwood"] * 50, seen["distance"] * 5, seen["wilds"] * 4) == pytest.approx((30, 2, 1))
    assert (seen["take_gain"] * 25, seen["take_distance"], seen["pure_run"]) == pytest.approx((10, 1, 1))
    game.play("take")
    seen, held = parts(game.view(), features=True), game.view().hand
    for card in set(held) - {"5C"}:
        left = arrange("indian", [other for other in held if other != card], cut="7H")
        assert seen["count_left"][CARDS.index(card)] * 50 == pytest.approx(left.deadwood)
        assert seen["spare"][CARDS.index(card)] == (left.distance == 1 and card != "7D")


@numba.njit
def read(views, added, removed):
    view = views[0]
    numbers = c.count_after(view, added, removed), c.distance_after(view, added, removed), c.card_value(view, removed)
    return numbers, c.has_dropped(view, 1), c.drop_cost(view, 1), c.outs_after(view, added, removed)


def test_a_compiled_agent_reads_what_arrange_says():
    view = Position("indian", HAND, players=3, cut="7H", pile="2S 5C", dropped={1: 20}).view()
    numbers, has_dropped, owed, outs = read(view._records, CODES["5C"], CODES["AC"])
    kept = HAND.replace("AC", "5C")
    assert (numbers, has_dropped, owed) == ((10, 1, 10), True, 20)
    finishing = {card for card in CARDS if arrange("indian", f"{kept} {card}", cut="7H").distance == 0}
    assert set(names_in(outs)) == finishing
    with pytest.raises(ValueError, match="not in the hand"):
        read(view._records, CODES["5C"], CODES["AD"])


@pytest.mark.parametrize(
    ("told", "reason"),
    [
        ({"cut": None}, "cut"),
        ({"dropped": {1: 20}}, "every other seat has dropped"),
        ({"players": 3, "dropped": {1: 30}}, "owes 20 or 40, not 30"),
        ({"known": {1: "7C JK"}, "pile": "2S 3S 4S"}, "only one wild card"),
    ],
)
def test_impossible_positions(told, reason):
    with pytest.raises(RummyError, match=reason):
        Position("indian", HAND, **{"cut": "7H", "pile": "2S"} | told).view()


@pytest.mark.parametrize(
    ("cards", "pile", "greedy", "planner"),
    [
        (HAND, "5C", "take", "take"),
        (HAND, "8D", "draw", "draw"),
        (f"{HAND.replace('AC', '5C').replace('QH', '5H')} QS", "8D", "declare QS", "declare QS"),
        ("AC AC 4D 4D 6S 6S 9H 9H JC JC KD KD 2H", "8C", "draw", "drop"),
    ],
)
def test_the_heuristics(cards, pile, greedy, planner):
    view = Position("indian", cards, cut="7H", pile=pile).view()
    assert [rummy_agents.make(name).bind("indian").act(view) for name in ("greedy", "planner")] == [greedy, planner]
