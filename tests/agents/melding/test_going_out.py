"""The champion's count of the cards to going out, against the engine's exact search."""

import numpy as np
import pytest

import rummy_agents
from rummy_agents._games.melding.going_out import EDGES, find_ways, note_edges
from rummy_agents._games.melding.ways import WAYS, WHOLE
from rummy_env import Game, rules
from rummy_env._family.multisets import multiset_of
from rummy_env._games.melding.measures import left_once_open
from rummy_env._kernel.multisets import size_of
from rummy_env._rules.cards import CODES, names_in
from tests.reference.cards import PACK, minus


def ways_of(view, hand, discards=False):
    record, edges, ways = view._record, np.zeros(1, EDGES)[0], np.zeros(1, WAYS)[0]
    note_edges(record["rules"], record["table"], 0, edges)
    find_ways(record["rules"], edges, multiset_of(hand), multiset_of(PACK), discards, ways)
    return ways["without"]


@pytest.mark.parametrize(
    ("hand", "distance", "outs"),
    [
        ("5H 6H 7H 9C 9D KS", 1, "9H 9S"),
        ("5H 6H 7H 7C 7D KS", 1, "4H 7H 7S"),  # either meld may have the seven
        ("QS KS 2D", 1, "AS JS"),
        ("2C 4C 9D 9H KS 6S", 2, "3C 9C 9S"),
        ("JK 9D 9H 2C 3C KS", 1, "AC 4C 9C 9S"),
    ],
)
def test_distance_and_outs(hand, distance, outs):
    found = ways_of(Game("kalooki-51", seed=0).view(), hand.split())[WHOLE]
    assert (found["distance"], set(names_in(found["outs"]))) == (distance, set(outs.split()))


@pytest.mark.parametrize("game", [rules("traditional"), rules("basic"), rules("kalooki-51", swaps="never")])
def test_the_outs_one_card_from_home_are_nearly_always_those_with_which_the_engine_goes_out(game):
    player, agreements = rummy_agents.make("planner").bind(game), []
    for seed in range(8):
        played = Game(game, seed=seed)
        while not played.is_over:
            played.play(move := player.act(view := played.view()))
            if move.kind == "discard" and move.card != "JK":
                found = ways_of(view, view.hand, discards=True)[CODES[move.card]]
                if found["distance"] in (1, 2):
                    hand = minus(view.hand, move.card)
                    left = {card: left_once_open(view._record, multiset_of([*hand, card])) for card in PACK}
                    outs = set(names_in(found["outs"])) if found["distance"] == 1 else set()
                    agreements.append(outs == {card for card in PACK if size_of(left[card]) <= 1})
    assert sum(agreements) > 0.95 * len(agreements) > 40
