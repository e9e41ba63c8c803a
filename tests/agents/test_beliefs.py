from collections import Counter

import numpy as np
import pytest

import rummy_agents
import rummy_env


def position(name, seed, moves, players=None):
    """A game after so many moves by greedy players who do not knock, or just before its end."""
    rules = rummy_env.rules(name, players=players)
    game, agent = rummy_env.Game(rules, seed=seed), "greedy:knock=0" if rules.family == "knocking" else "greedy"
    seats = [rummy_agents.make(agent).bind(rules, seat, seed) for seat in range(rules.players)]
    for _ in range(moves):
        before = game.copy()
        game.play(seats[game.seat].act(game.view()))
        if game.is_over:
            return before
    return game


@pytest.mark.parametrize(("name", "players"), [("gin", 2), ("gin-oklahoma", 4), ("knock-standard", 3)])
def test_chances_add_up_to_each_hand_and_leave_out_what_is_seen(name, players):
    view = position(name, 3, 17, players).view()
    found = rummy_agents.beliefs(view)
    assert found[view.seat] == dict.fromkeys(view.hand, 1.0)
    for seat in set(range(players)) - {view.seat}:
        assert sum(found[seat].values()) == pytest.approx(view.hand_sizes[seat], abs=0.05)
        assert {card for card, chance in found[seat].items() if chance == 1} == set(view.known[seat])
        assert not found[seat].keys() & {*view.hand, *view.discard_pile}


@pytest.mark.parametrize("name", ["gin", "kalooki-51"])
def test_cards_that_are_held_are_believed_more_than_those_that_are_not(name):
    held, not_held = [], []
    for seed in range(60):
        game = position(name, seed, 24)
        view, rival = game.view(), game.view(1 - game.seat)
        chances = {card: p for card, p in rummy_agents.beliefs(view)[rival.seat].items() if p < 1}
        mean = np.mean(list(chances.values()))
        for card, chance in chances.items():
            (held if card in rival.hand else not_held).append(chance - mean)
    assert np.mean(held) > np.mean(not_held) + 0.02


def test_a_card_that_was_taken_makes_its_partners_likelier():
    hands = ["AC 2C 3C 4C AD 2D 3D 4D KS QD", "8C 8D KH 2H 5H 7S 9S JS TC 6D"]
    game = rummy_env.Game("gin", deal=rummy_env.Deal(dealer=0, hands=hands, upcard="8H"))
    before = rummy_agents.beliefs(game.view(0))[1]
    game.play("take")
    game.play("discard KH")
    after = rummy_agents.beliefs(game.view(0))[1]
    assert after["8S"] > 1.5 * before["8S"]
    assert after["KD"] < before["KD"]


def test_a_card_that_was_taken_and_can_make_no_set_is_believed_to_be_in_a_run():
    def beside_it(hand):
        view = rummy_env.Position("gin-standard", hand, known={1: "8H"}, pile="KC", stock=26).view()
        chances = rummy_agents.beliefs(view)[1]
        return chances["7H"] + chances["9H"]

    rest = "AC 2C 3C AD 2D 3D KS QD"
    assert beside_it(f"{rest} 8C 8S") > beside_it(f"{rest} 4C 4S") + 0.2


@pytest.mark.parametrize(("name", "players"), [("gin", 2), ("gin", 3), ("kentucky", 4)])
def test_sampled_worlds_fit_the_view_and_follow_the_beliefs(name, players):
    view, worlds = position(name, 5, 20, players).view(), 600
    counts = [Counter() for _ in range(players)]
    for seed in range(worlds):
        world = rummy_agents.sample_world(view, seed)
        assert world.view(view.seat) == view
        for seat in range(players):
            counts[seat].update(set(world.view(seat).hand))
    for seat, chances in enumerate(rummy_agents.beliefs(view)):
        assert counts[seat].keys() <= chances.keys()
        assert max(abs(counts[seat][card] / worlds - chance) for card, chance in chances.items()) < 0.08


def test_bad_input_is_refused():
    game = rummy_env.Game("gin", seed=1)
    with pytest.raises(rummy_agents.AgentError, match="from a view"):
        rummy_agents.beliefs(game)
    with pytest.raises(rummy_agents.AgentError, match="no weights file"):
        rummy_agents.beliefs(game.view(), "missing.safetensors")


def test_sampled_hands_hold_melds_as_often_as_real_ones():
    player, loose = rummy_agents.make("champion").bind("gin-standard"), []
    for seed in range(250):
        game = rummy_env.Game("gin-standard", seed=seed)
        while not game.is_over and game.view().turns < 6 + seed % 8:
            game.play(player.act(game.view()))
        if not game.is_over:
            view = game.view()
            worlds = game, rummy_agents.sample_world(view, seed), view.sample(seed)
            loose.append([len(rummy_env.arrange("gin", world.view(1 - view.seat).hand).unmelded) for world in worlds])
    real, sampled, even = np.mean(loose, axis=0)
    assert abs(sampled - real) < 0.5 < 1.5 < even - real
