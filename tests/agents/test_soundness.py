"""The champion and the master make no error that the rules alone can show, in positions that play seldom reaches.

What a move brings is found by playing it through `Game`, in worlds that the engine samples evenly.
"""

import random
from functools import cache

import numpy as np
import pytest

import rummy_env
from rummy_agents import make
from rummy_env import Deal, Game, Position
from rummy_experiments import simulate

RANKS, SUITS = "A23456789TJQK", "CDHS"
PLAYERS = ["champion", "master:worlds=8"]


def melded(rng, size):
    """A hand that is all in runs of three or more, one in each suit."""
    lengths = [3] * (size // 3)
    lengths[0] += size % 3
    firsts = [rng.randrange(1, 14 - length) for length in lengths]
    runs = zip(firsts, lengths, rng.sample(SUITS, len(lengths)), strict=True)
    return [RANKS[first + at] + suit for first, length, suit in runs for at in range(length)]


def late_totals(rng, rules):
    if goal := rules.target or rules.pool:
        return [
            (-1 if rules.scoring == "penalty" else 1) * (goal - rng.randint(1, min(goal, 60)))
            for _ in range(rules.players)
        ]
    return [rng.randint(-60, 60) - 60 * (rules.scoring == "penalty") for _ in range(rules.players)]


def rare_games(rules, count):
    """Late in a match, with seat 0 to move and dealt a hand that is melded, or is but for a card or two."""
    for seed in range(count):
        rng = random.Random(seed)
        hand = melded(rng, rules.hand_size)
        for _ in range(seed % 3):
            hand[rng.randrange(len(hand))] = rng.choice([card for card in rules.pack if card not in hand])
        deal = Deal(dealer=rules.players - 1, hands=[hand, *[None] * (rules.players - 1)])
        yield Game(rules, seed=seed, deal=deal, totals=late_totals(rng, rules))


def after_the_turn(view, move, player, seed):
    """A world in which the move has been made, and the player has finished its turn."""
    (world := view.sample(seed)).play(move)
    while world.seat == view.seat and not world.outcomes:
        world.play(player.act(world.view()))
    return world


TABLES = [
    ("gin-standard", {}),
    ("gin", {"big_gin_bonus": 31}),
    ("gin-oklahoma", {"spades_double": True, "shutout_doubles": True, "game_bonus": 100}),
    ("gin", {"players": 3}),
    ("knock", {"rounds": 1}),
    ("indian", {"rounds": 1}),
    ("indian", {"rounds": 1, "players": 4}),
    ("indian-pool", {}),
    ("indian-pool", {"players": 3}),
    ("traditional", {"rounds": 1}),
    ("kalooki-51", {"rounds": 1, "players": 3}),
    ("basic", {}),
    ("rummy-500", {}),
    ("romme", {"rounds": 1}),
]


@cache
def rare_views(table):
    rules, views = rummy_env.rules(TABLES[table][0], **TABLES[table][1]), []
    player = make("champion").bind(rules)
    for game in rare_games(rules, 18):
        while not game.outcomes and game.view().turns < 2 * rules.players:
            views.append(game.view())
            game.play(player.act(views[-1]))
    return player, views


each_table = pytest.mark.parametrize("table", range(len(TABLES)), ids=[f"{name}{options}" for name, options in TABLES])


@each_table
def test_what_is_called_exact_or_certain_is_so_in_every_world(table):
    (player, views), claims = rare_views(table), 0
    for view in views:
        for move, said in player._appraisals(view).items():
            assert 0 <= said.win_chance <= 1
            assert said.certain == (said.win_chance in (0, 1))
            for seed in range(3 if said.exact or said.certain else 0):
                world, claims = after_the_turn(view, move, player, seed), claims + 1
                if world.outcomes and said.exact:
                    assert said.points == pytest.approx(world.hand_scores[0][view.seat] - np.mean(world.hand_scores[0]))
                if world.is_over and said.certain:
                    assert (view.seat in world.winners) == bool(said.win_chance), f"{move} in\n{view}"
                assert (
                    world.outcomes or move == "drop" or all(each.certain for each in player._appraisals(view).values())
                )
    assert claims or views[0].rules.players > 2


@each_table
@pytest.mark.parametrize("name", PLAYERS)
def test_a_certain_win_is_always_made_and_a_certain_loss_is_not(table, name):
    judge, views = rare_views(table)
    player, wins = make(name).bind(views[0].rules), 0
    for view in views:
        chances = judge.win_chances(view)
        if max(chances.values()) == 1:
            assert chances[player.act(view)] == 1, view
            wins += 1
        elif chances.get("drop") == 0 < max(chances.values()):
            assert player.act(view) != "drop", view
    assert wins or views[0].rules.players > 2


@pytest.mark.parametrize("name", PLAYERS)
@pytest.mark.parametrize("game", ["gin-standard", "gin", "knock", "indian", "traditional", "basic"])
def test_a_melded_hand_goes_out_at_once_and_knows_when_that_wins_the_match(name, game):
    """One point short of a target, or ahead before the last hand, any win will do."""
    rules = rummy_env.rules(game) if rummy_env.rules(game).target else rummy_env.rules(game, rounds=1)
    player = make(name).bind(rules)
    for seed in range(12):
        rng = random.Random(seed)
        totals = (rules.target - 1, rng.randrange(rules.target)) if rules.target else (rng.randint(1, 30), 0)
        deal = Deal(dealer=1, hands=[melded(rng, rules.hand_size), None])
        played = Game(rules, seed=seed, deal=deal, totals=totals)
        while played.view().phase == "offer":
            played.play("pass")
        while played.seat == 0 and not played.is_over:
            move = player.act(view := played.view())
            assert make("champion").bind(rules).win_chances(view)[move] == 1
            played.play(move)
        assert played.winners == (0,)


@pytest.mark.parametrize("name", PLAYERS)
@pytest.mark.parametrize("totals", [None, (0, 0), (0, 99), (60, 20)])
def test_gin_is_never_passed_up_and_equal_gins_are_equally_good(name, totals):
    player, judge = make(name).bind("gin-standard"), make("champion").bind("gin-standard")
    for seed in range(20):
        hand = melded(random.Random(seed), 11)  # either end of its long run can go
        view = Position("gin-standard", hand, stock=30 - seed, totals=totals).view()
        said = judge._appraisals(view)
        assert said[f"knock {hand[0]}"] == said[f"knock {hand[4]}"] == max(said.values(), key=lambda move: move.utility)
        assert player.act(view) in (f"knock {hand[0]}", f"knock {hand[4]}")


def test_gin_for_the_match_has_a_chance_of_1_and_other_moves_less():
    view = Position("gin-standard", "4D 4C 4H 3H 3C 3S 9H TH JH QH 9S", stock=30, totals=(99, 95)).view()
    player = make("champion").bind("gin-standard")
    assert player.act(view) == "knock 9S"
    assert [move for move, chance in player.win_chances(view).items() if chance == 1] == ["knock 9S"]


def test_a_draw_that_wins_whatever_comes_is_the_best_move():
    view = Position("gin-standard", "AS 2S 3S 4S 7C 7D 7H JD QD KD", pile="9C 5H", totals=(99, 0)).view()
    said = make("champion").bind("gin-standard")._appraisals(view)
    assert said["take"].win_chance < said["draw"].win_chance == 1
    assert said["take"].utility < said["draw"].utility


@pytest.mark.parametrize(
    ("theirs", "points"), [("2H 2D 2S 9C 9D 9S QS JC 4D 6H", 16), ("2H 2D 2S 9C 9D 9S TH JH 4D AH", -28)]
)
def test_a_knock_against_a_known_hand_is_worth_its_showdown(theirs, points):
    """They lay off the 6H in the first hand, to keep 24. In the second they lay off two, and their 5 undercuts."""
    view = Position("gin", "7H 8H 9H KS KD KC 3C 4C 5C 8D QD", known={1: theirs}, stock=10).view()
    said = make("champion").bind("gin")._appraisals(view)["knock QD"]
    assert (said.points, said.exact) == (points, True)


def test_a_knock_that_known_cards_make_safe_is_made_for_the_match():
    """The other kings and the queen are gone, so theirs can be in no meld."""
    hand = "7H 8H 9H 4S 5S 6S 7C 8C 9C 3D JD"
    view = Position("gin", hand, pile="KC KD QS KH", known={1: "KS"}, stock=24, totals=(95, 90)).view()
    player = make("champion").bind("gin")
    assert (player.act(view), player.win_chances(view)["knock JD"]) == ("knock JD", 1)


@pytest.mark.parametrize("name", PLAYERS)
@pytest.mark.parametrize(("lead", "chance"), [(30, 0), (50, 1), (-50, 0)])
def test_in_the_last_hand_of_indian_it_drops_if_and_only_if_that_wins(name, lead, chance):
    rules = rummy_env.rules("indian", rounds=1)
    player, judge = make(name).bind(rules), make("champion").bind(rules)
    for seed in range(40):
        view = Game(rules, seed=seed, deal=Deal(dealer=1), totals=(lead, 0)).view()
        assert (judge.values(view)["drop"], judge.win_chances(view)["drop"]) == (-20, chance)
        assert (player.act(view) == "drop") == bool(chance)


def test_whoever_moves_first_against_a_lead_that_can_drop_has_next_to_no_chance():
    rules = rummy_env.rules("indian", rounds=1)
    player = make("champion").bind(rules)
    for seed in range(10):
        lost, open_ = (Game(rules, seed=seed, deal=Deal(dealer=1), totals=(0, lead)).view() for lead in (41, 39))
        assert player.win_chances(lost)["draw"] < 0.002 < 0.03 < player.win_chances(open_)["draw"]


def test_a_small_lead_counts_for_little_in_the_last_hand_at_a_table():
    """Whoever wins the hand then wins the match. It takes a lead of 200 to stand most losses."""
    rules = rummy_env.rules("traditional", rounds=1)
    player = make("champion").bind(rules)

    def chance(lead):
        views = (Game(rules, seed=seed, deal=Deal(dealer=1), totals=(lead, 0)).view() for seed in range(30))
        return np.mean([player.win_chances(view)["draw"] for view in views])

    assert -0.03 < chance(50) - chance(0) < 0.08 < 0.85 < chance(200)


def test_a_lead_that_can_drop_every_hand_left_is_kept():
    rules = rummy_env.rules("indian", rounds=3)
    row = simulate(rules, ["champion", "planner"], matches=40, totals=(125, 0), seed=2).summary.iloc[0]
    assert row["match_win_rate"] == 1


@pytest.mark.parametrize("lead", [-2_000, 2_000])
@pytest.mark.parametrize(("game", "rounds"), [("indian", 1), ("indian", 10), ("knock", 10), ("kalooki-51", 10)])
def test_once_the_match_is_decided_it_plays_as_it_does_for_points(game, rounds, lead):
    rules = rummy_env.rules(game, rounds=rounds)
    player = make("champion").bind(rules)
    for seed in range(4):
        lone, decided = Game(rules, seed=seed), Game(rules, seed=seed, totals=(lead, 0))
        while not lone.is_over:
            move = player.act(lone.view())
            assert player.act(decided.view()) == move
            lone.play(move)
            decided.play(move)


def test_a_move_that_ends_the_hand_without_a_knock_has_its_score():
    last = Position("gin", "7H 8H 9H KS KD KC 2C 3C AD 2S QD", stock=2).view()
    assert make("champion").bind("gin").values(last)["discard QD"] == 0
    hand = "7H 8H 9H KS KD KC 2C 3C AD 2S"
    others = [card for card in rummy_env.rules("knock").pack if card not in hand]
    view = Position("knock", hand, pile=others[10:]).view()  # the stock is empty, so the ten unseen cards are theirs
    (world := view.sample(0)).play("pass")
    assert make("champion").bind("knock").values(view)["pass"] == world.hand_scores[0][0]


@pytest.mark.parametrize("name", ["champion", "planner:drop=0"])
def test_nobody_tries_to_drop_out_of_a_pool(name):
    view = Game("indian-pool", seed=1, totals=(-95, -95)).view()
    assert make(name).bind("indian-pool").act(view) in view.legal_actions()


@pytest.mark.parametrize("name", ["champion", "master"])
@pytest.mark.parametrize("game", ["gin", "gin-standard"])
def test_it_knocks_with_3_when_almost_any_win_takes_the_match(name, game):
    view = Position(game, "7H 8H 9H 4S 5S 6S 7C 8C 9C 3D QD", pile="JD KC", stock=24, totals=(95, 90)).view()
    assert {make(name).bind(game, seed=seed).act(view) for seed in range(5)} == {"knock QD"}
