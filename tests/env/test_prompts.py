"""The rules and a position in words."""

import re

import pytest

import rummy_agents
from rummy_env import Game, games, rules


@pytest.mark.parametrize("name", games())
def test_a_prompt_has_all_that_the_seat_knows_and_nothing_more(name):
    game, described = Game(name, seed=2, match=True), rules(name).describe()
    players = [rummy_agents.make("greedy").bind(name, seat, seed=0) for seat in range(game.rules.players)]
    while not game.outcomes:
        view = game.view()
        prompt, legal = view.prompt(), view.legal_actions()
        assert f"Your hand: {' '.join(view.hand)}." in prompt and f"stock: {view.stock_size}." in prompt
        assert re.search("legal moves are: (.*)", prompt)[1].split(", ") == legal
        assert all(" ".join(cards) in prompt for cards in (*view.table, view.discard_pile[::-1]))
        assert all(re.search(rf"^- {action.kind}\b", described, re.MULTILINE) for action in legal)
        assert view.sample(0).view(view.seat).prompt() == prompt
        assert "legal moves" not in game.view((view.seat + 1) % len(players)).prompt()
        game.play(players[view.seat].act(view))
    assert "hand 2 of a match" in game.view().prompt() or game.is_over


def test_a_description_follows_the_house_rules():
    usual, changed = (" ".join(rules("gin", **house).describe().split()) for house in ({}, {"big_gin_bonus": 31}))
    assert "big-gin" not in usual and "- big-gin" in changed and "for 31" in changed
    assert "- take" in rules("kalooki-51").describe() and "- take" not in rules("kalooki-40").describe()
