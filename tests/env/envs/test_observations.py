"""Observations, read back by name and compared with what the Python view says."""

import hashlib
import random
from collections import Counter

import numpy as np
import pytest

import rummy_agents
from rummy_env import Deal, Game, RummyError, arrange, observation_layout, observe

CARDS = [rank + suit for suit in "CDHS" for rank in "A23456789TJQK"] + ["JK"]
DISCARDS = ("discard", "knock", "declare")
TABLES = [("gin-standard", 2, "auto"), ("knock", 5, "auto"), ("kalooki-51", 3, "manual"), ("kentucky", 6, "auto")]
TABLES += [("indian", 3, "auto")]


def cards_in(plane):
    return Counter({CARDS[column]: int(plane[column]) for column in np.flatnonzero(plane)})


def marked(plane):
    return {CARDS[column] for column in np.flatnonzero(plane)}


def parts(view, features=False):
    return observation_layout(view.rules, features=features).split(observe(view, features=features))


def views(game, players, melding, moves=120):
    """Each seat's view in turn, through a hand of mostly sensible play."""
    played, rng = Game(game, players=players, seed=5, melding=melding), random.Random(1)
    bots = [rummy_agents.make("greedy").bind(played.rules, seat, seed=0) for seat in range(players)]
    for move in range(moves):
        yield played.view(move % players)
        if played.is_over:
            return
        yield (view := played.view())
        steps = [action for action in view.legal_actions() if action.id >= 128]
        played.play(rng.choice(steps) if steps else bots[view.seat].act(view))


@pytest.mark.parametrize("table", TABLES)
def test_the_slices_say_what_the_view_says(table):
    for view in views(*table):
        seen, players = parts(view), view.rules.players
        seats = [(view.seat + place) % players for place in range(players)]
        assert cards_in(seen["hand"]) == Counter(view.hand)
        assert marked(seen["drawn"]) == {view.drawn} - {None}
        assert marked(seen["top"]) == set(view.discard_pile[-1:])
        assert cards_in(seen["pile"]) == Counter(view.discard_pile)
        assert [cards_in(plane) for plane in seen["known"]] == [Counter(view.known[seat]) for seat in seats]
        for place, seat in enumerate(seats):
            own = [event for event in view.history if event.seat == seat]
            assert marked(seen["thrown"][place]) == {it.card for it in own if it.action.kind in DISCARDS}
            assert marked(seen["took"][place]) >= {event.card for event in own if event.action == "take"}
            assert marked(seen["declined"][place]) <= {event.card for event in own}
        assert seen["mover"].tolist() == [seat == view.mover for seat in seats]
        assert seen["dealer"].tolist() == [seat == view.dealer for seat in seats]
        assert seen["hand_sizes"] * 10 == pytest.approx([view.hand_sizes[seat] for seat in seats])
        assert seen["stock_size"] == pytest.approx(view.stock_size / len(view.rules.pack))
        if view.rules.family == "melding" and not seen["aim"].any():
            assert cards_in(seen["table"]) == Counter(card[:2] for meld in view.table for card in meld)
            lengths = [len(meld) for meld in view.table]
            assert seen["melds"][:, 4] * 10 == pytest.approx(lengths + [0] * (44 - len(lengths)))


@pytest.mark.parametrize("table", TABLES)
def test_hidden_cards_leave_no_trace_and_features_only_add(table):
    for number, view in enumerate(views(*table)):
        full, plain = observe(view, features=True), observe(view)
        assert np.abs(full).max() <= 10
        assert np.array_equal(full[: len(plain)], plain)
        assert np.array_equal(observe(view.sample(number).view(view.seat), features=True), full)


def test_who_passed_over_and_took_a_card():
    game = Game("gin-standard", deal=Deal(dealer=1, upcard="7H"), seed=1)
    game.play("pass")
    game.play("take")
    mine, theirs = parts(game.view(0)), parts(game.view(1))
    assert [marked(plane) for plane in mine["declined"]] == [{"7H"}, set()]
    assert [marked(plane) for plane in mine["took"]] == [set(), {"7H"}]
    assert [marked(plane) for plane in theirs["took"]] == [{"7H"}, set()]


def test_the_match_score_is_relative_to_the_seat():
    game, bot = Game("gin", seed=2, match=True), rummy_agents.make("greedy")
    while not any(game.totals):
        game.play(bot.bind("gin", game.seat).act(game.view()))
    assert parts(game.view(0))["totals"] * 100 == pytest.approx(game.totals)
    assert parts(game.view(1))["totals"] * 100 == pytest.approx(game.totals[::-1])


def test_the_features_of_a_gin_hand():
    hand = "AS 2S 3S 7C 7D 9H TH KD 4C 2D"
    game = Game("gin", deal=Deal(dealer=1, hands=[hand, None], upcard="7H"), seed=1)
    seen = parts(game.view(0), features=True)
    assert marked(seen["melded"]) == {"AS", "2S", "3S"}
    assert (seen["deadwood"] * 25, seen["take_melds"], seen["take_gain"] * 10) == pytest.approx((49, 1, 24))
    game.play("take")
    seen = parts(game.view(0), features=True)
    assert marked(seen["best_discard"]) == {"TH", "KD"}
    for card in hand.split():
        rest = [other for other in game.view().hand if other != card]
        cost = arrange("gin", rest).deadwood - 25
        assert seen["discard_cost"][CARDS.index(card)] * 10 == pytest.approx(min(cost, 30))
    assert seen["outs_lost"][CARDS.index("TH")] > seen["outs_lost"][CARDS.index("KD")] == 0


def test_the_features_of_a_contract():
    hand = "7C 7D 7H KS KD 2C 4H 9S JD 5C QH"
    game = Game("kentucky", contract=1, deal=Deal(dealer=3, hands=[None, hand, None, None], stock="KH"), seed=1)
    for move in ("draw", "discard KH", "pass", "pass"):
        game.play(move)
    seen = parts(game.view(1), features=True)
    assert marked(seen["melded"]) == {"7C", "7D", "7H", "KS", "KD"}
    assert seen["sets_needed"].tolist() == [2] + [0] * 10
    assert (seen["distance"] * 5, seen["take_distance"] * 2, seen["take_melds"]) == pytest.approx((1, 1, 1))


@pytest.mark.parametrize(
    ("game", "digest"),
    [
        ("gin-standard", "74ac388316be"),
        ("kalooki-51", "0380e51067ed"),
        ("kentucky", "e2bb7760ea27"),
        ("indian", "00851ddc8355"),
    ],
)
def test_version_0_is_frozen(game, digest):
    """Stored weights rest on these numbers. If they must change, so must the version."""
    played, numbers = Game(game, seed=11), hashlib.sha256()
    for move in range(400):
        if played.is_over:
            played = Game(game, seed=move)
        numbers.update(np.rint(997 * observe(played.view(), features=True)).astype("<i4").tobytes())
        actions = played.legal_actions()
        played.play(actions[-1] if move % 3 else actions[move % len(actions)])
    assert (observation_layout(game).version, numbers.hexdigest()[:12]) == (0, digest)


def test_bad_input():
    with pytest.raises(RummyError, match="needs a View"):
        observe(Game("gin"))
    with pytest.raises(RummyError, match="features must be True or False"):
        observation_layout("gin", features="yes")
    with pytest.raises(RummyError, match=r"has 642 entries, not shape \(3,\)"):
        observation_layout("gin").split(np.zeros(3))
