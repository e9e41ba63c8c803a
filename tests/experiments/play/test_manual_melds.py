"""The melds, lay-offs and swaps that are offered to a person."""

import itertools
import random

import pytest

import rummy_agents
from rummy_env import Game, IllegalAction, rules
from rummy_experiments._games.melding.manual_melds import readings
from rummy_experiments._games.melding.presenter import PRESENTER


def additions(view):
    return [move for move in PRESENTER.legal_moves(view) if move.kind in ("layoff", "swap")]


@pytest.mark.parametrize(
    ("played", "cards", "melds"),
    [
        (rules("traditional"), "KS AS QS", ["QS KS AS"]),
        (rules("kalooki-51"), "JK 2D 3D", ["JK=AD 2D 3D", "2D 3D JK=4D"]),
        (rules("kalooki-40"), "JK 2D 3D", ["2D 3D JK=4D"]),
        (rules("kalooki-51"), "JK AC JK", ["AC JK JK", "AC JK=2C JK=3C", "JK=QC JK=KC AC"]),
        (rules("kentucky", wild_deuces=True), "5S 2H 7S", ["5S 2H=6S 7S"]),
        (rules("kentucky"), "5S 5S 5H", ["5S 5S 5H"]),
    ],
)
def test_picked_cards_have_every_reading(played, cards, melds):
    assert list(map(" ".join, readings(played, cards.split()))) == melds


@pytest.mark.parametrize("played", [rules("kalooki-40"), rules("kentucky", wild_deuces=True)], ids=repr)
def test_any_cards_have_a_reading_or_a_reason(played):
    chance, pool = random.Random(1), [card for card in played.pack if card[1] in "HK" or card[0] == "7"]
    found = 0
    for size in [1, 2, *[3, 3, 4] * 200, *range(5, 25)]:
        cards = chance.sample(pool, size)
        try:
            melds = readings(played, cards)
        except IllegalAction:
            continue
        found += 1
        assert all(sorted(word[:2] for word in meld) == sorted(cards) for meld in melds)
    assert found > 10


def tables_after(game, actions):
    found = set()
    for action in actions:
        try:
            (after := game.copy()).play(action)
        except IllegalAction:
            continue
        found.add((after.view().table, after.view().hand))
    return found


@pytest.mark.parametrize("played", [rules("kalooki-40"), rules("kentucky", wild_deuces=True)], ids=repr)
def test_the_additions_offered_are_all_that_the_game_accepts(played):
    offered = 0
    for seed in range(2):
        game = Game(played, seed=seed, contract=3 if played.contracts else None)
        agent = rummy_agents.make("greedy").bind(played, seed=seed)
        while not game.is_over:
            view = game.view()
            if view.phase == "discard" and view.table and "lay-down" in view.legal_actions():
                wilds = {card for card in view.hand if card == "JK" or (card[0] == "2" and played.wild_deuces)}
                words = [*set(view.hand), *map("=".join, itertools.product(wilds, set(played.pack)))]
                every = itertools.product(("layoff", "swap"), words, map(str, range(len(view.table))))
                found = additions(view)
                assert tables_after(game, found) == tables_after(game, map(" ".join, every))
                assert len(found) == len(tables_after(game, found))
                offered += len(found)
            game.play(agent.act(view))
    assert offered > 5
