"""What the champion knows at a table of melds."""

import pytest

import rummy_agents
from rummy_env import Position, rules

pytestmark = pytest.mark.filterwarnings("ignore:champion plays")  # hands of three are smaller than any that it met

THEIRS = {1: "KS QD 9C"}  # which count 29


def appraised(view):
    player = rummy_agents.make("champion").bind(view.rules)
    return player.act(view), player._appraisals(view)


@pytest.mark.parametrize(
    ("game", "points"),
    [
        (rules("traditional", hand_size=3), 29 + 25),
        (rules("basic", hand_size=3), 2 * 29),
        (rules("romme", hand_size=3, opening=0), 2 * 29 / 2),
        (rules("rummy-500", hand_size=3), (1 + 2 + 3 + 29) / 2),
    ],
)
def test_going_out_against_known_cards_has_its_exact_score(game, points):
    move, said = appraised(Position(game, "AH 2H 3H 8S", known=THEIRS, pile="5D").view())
    assert (move, said[move].points, said[move].exact) == ("lay-down", points, True)


def test_a_take_that_goes_out_is_made():
    move, said = appraised(Position(rules("basic", hand_size=3), "5H 6H 8S", known=THEIRS, pile="7H").view())
    assert (move, said[move].points) == ("take", 2 * 29)


def test_in_500_it_does_not_go_out_into_a_lost_match():
    table = {"melds": {1: "KC KD KH / QC QH QS"}, "known": {1: "2S"}, "phase": "discard", "totals": (100, 470)}
    move, said = appraised(Position(rules("rummy-500", hand_size=7), "AH 2H 3H 4H 5H 6H 7H 9S", **table).view())
    assert said["lay-down"].win_chance == 0
    assert move != "lay-down"
