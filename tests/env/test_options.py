"""Making rules."""

import dataclasses
import json
import pickle

import numpy as np
import pytest

import rummy_env
from rummy_env import RulesError, rules


@pytest.mark.parametrize("preset", rummy_env.games())
def test_rules_are_values_that_survive_json_and_pickle(preset):
    made = rules(preset, players=3, stake=0.5)
    copies = [rules(preset, **json.loads(json.dumps(made.options))), rules(pickle.loads(pickle.dumps(made)))]
    assert {made, *copies, eval(repr(made))} == {made}
    assert made != rules(preset, players=3)
    with pytest.raises(dataclasses.FrozenInstanceError):
        made.players = 2


def test_names_are_forgiving_and_numpy_numbers_will_do():
    assert rules(" Gin_Standard ", players=np.int64(3)) == rules("gin-standard", players=3)


def test_players_default_by_game():
    assert [rules(game, players=None).players for game in ("gin", "kalooki-51", "kentucky")] == [2, 2, 4]


def test_changing_rules_keeps_what_was_chosen_and_works_out_the_rest_again():
    changed = rules(rules("gin", knock_limit=5), players=3)
    assert (changed.knock_limit, changed.hand_size) == (5, 7)
    assert rules(rules("gin", hand_size=9), players=3).hand_size == 9


@pytest.mark.parametrize(
    ("game", "options", "reason"),
    [
        ("jin", {}, "unknown game 'jin'; did you mean 'gin'"),
        (None, {}, "unknown game None"),
        ("gin", {"knok_limit": 5}, "unknown option 'knok_limit'; did you mean 'knock_limit'"),
        ("gin", {"opening": 40}, "gin has no option 'opening'"),
        ("knock", {"knock_limit": 5}, "knock has no option 'knock_limit'"),
        ("gin", {"players": 5}, "gin is for 2 to 4 players, not 5"),
        ("knock", {"players": 1}, "knock is for 2 to 5 players, not 1"),
        ("kentucky", {"players": 2}, "kentucky is for 3 to 6 players, not 2"),
        ("gin", {"players": 2.5}, "option players"),
        ("gin", {"knock_limit": True}, "option knock_limit: needs a number"),
        ("gin", {"knock_limit": None}, "for no limit, play knock"),
        ("gin", {"knock_limit": -1}, "option knock_limit: .* not -1"),
        ("gin", {"gin_bonus": 10**30}, "option gin_bonus: .*100000"),
        ("gin", {"stake": float("nan")}, "option stake"),
        ("gin", {"oklahoma": "perhaps"}, "option oklahoma"),
        ("gin", {"turn_limit": 501}, "option turn_limit: .*500"),
        ("gin", {"hand_size": 14}, "could hold 15 cards, and the limit is 14"),
        ("gin", {"players": 4, "hand_size": 13}, "need 56 cards, and the pack has 52"),
        ("gin", {"wall": 31}, "wall of 31 need 53 cards"),
        ("traditional", {"ace": "middle"}, "option ace"),
        ("kalooki-51", {"opening": 200}, "no hand of 13 could make opening=200"),
        ("kentucky", {"contracts": [{"runs": [13, 13]}]}, "contract 1 needs 26 cards"),
    ],
)
def test_rules_that_cannot_be_played(game, options, reason):
    with pytest.raises(RulesError, match=reason):
        rules(game, **options)


def test_rules_that_skipped_the_checks_never_reach_the_kernel():
    with pytest.raises(RulesError, match=r"make rules with rules\("):
        rummy_env.Game(dataclasses.replace(rules("gin"), players=9))
