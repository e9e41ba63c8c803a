"""Sampled worlds fit all that the seat knows."""

import random
from collections import Counter

import pytest

import rummy_env
from rummy_env._rules.cards import NAMES


def stock(game):
    return Counter(NAMES[card] for card in game._stock.tolist())


def all_cards(game):
    views = [game.view(seat) for seat in range(game.rules.players)]
    tabled = [word[:2] for meld in views[0].table for word in meld]
    return stock(game) + Counter([*tabled, *views[0].discard_pile, *(card for view in views for card in view.hand)])


@pytest.mark.parametrize("melding", ["auto", "manual"])
@pytest.mark.parametrize(
    ("preset", "players"), [("traditional", 3), ("kalooki-51", 2), ("kalooki-40-standard", 5), ("kentucky", 6)]
)
def test_worlds_look_the_same_keep_every_card_and_can_be_played(preset, players, melding):
    rng = random.Random(preset)
    game = rummy_env.Game(preset, players=players, seed=3, melding=melding)
    while not game.is_over:
        game.play(rng.choice(game.legal_actions()))
        view = game.view(rng.randrange(players))
        world = view.sample(rng.randrange(1000))
        assert world.view(view.seat) == view
        assert all_cards(world) == all_cards(game) == Counter(game.rules.pack)
        while not world.is_over and world.view().phase == "discard":
            world.play(rng.choice(world.legal_actions()))


@pytest.mark.parametrize("players", [2, 4, 6])
def test_after_a_reshuffle_the_stock_has_only_old_discards(players):
    rng, game = random.Random(players), rummy_env.Game("traditional", players=players, seed=1)
    recycled, stocks = None, set()
    while not game.is_over:
        if recycled:
            world = game.view(rng.randrange(players)).sample(rng.randrange(1000))
            assert stock(world) <= recycled
            stocks.add(stock(world) == stock(game))
        elif not game.view().details["reshuffles_left"]:
            recycled = stock(game)
        game.play(rng.choice(game.legal_actions()))
    assert False in stocks


def test_a_mover_who_has_begun_a_hard_contract_can_finish_it():
    rules = rummy_env.rules("kentucky", contracts=[{"runs": [10]}])
    deal = rummy_env.Deal(dealer=3, hands=["2H 3H 4H 5H 6H 7H 8H 9H TH JH KS", None, None, None])
    game = rummy_env.Game(rules, seed=1, deal=deal, melding="manual")
    game.play("draw")
    game.play("start-run 5H")
    for seed in range(5):
        world = game.view(2).sample(seed)
        assert all_cards(world) == Counter(rules.pack)
        world.play("lay-down")
        assert len(world.view().table[0]) >= 10
