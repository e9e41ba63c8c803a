"""`random`, `greedy` and `simple` in Gin and Knock Rummy, against their descriptions and the reference's deadwood."""

from collections import Counter

import pytest
from scipy.stats import chisquare

from rummy_agents import make
from rummy_env import Deal, Game
from rummy_experiments import simulate
from tests import reference
from tests.reference.cards import minus, number, plus, total
from tests.reference.melds import arrangements, melds_in

GIN = reference.options("gin")
TABLES = [("gin", 2), ("gin-standard", 2), ("gin-oklahoma", 3), ("knock", 4)]


def moves(name, preset, players, hands=12):
    """Each view and move of some self-play, with a set that is the seat's own for the hand."""
    for seed in range(hands):
        game = Game(preset, players=players, seed=seed)
        seats = [(make(name).bind(game.rules, seat, seed), set()) for seat in range(players)]
        while not game.is_over:
            (player, notes), view = seats[game.seat], game.view()
            yield view, (action := player.act(view)), notes
            game.play(action)


def leaving_least(hand, cards):
    left = {card: reference.deadwood(minus(hand, card), GIN) for card in cards}
    return [card for card in cards if left[card] == min(left.values())], min(left.values())


def discardable(view):
    return [action.card for action in view.legal_actions() if action.kind == "discard"]


def knocks_by_default(view, left):
    return left <= view.details.get("knock_limit", 20)


def improves(hand, card):
    """Whether, after a best discard, the card is melded in every best arrangement and the deadwood has fallen."""
    best, left = leaving_least(plus(hand, card), hand)
    kept = minus(plus(hand, card), max(best, key=lambda each: (number(each), each[1])))
    rests = [rest for _, rest in arrangements(kept, melds_in(kept, GIN)) if total(rest, GIN) == left]
    return left < reference.deadwood(hand, GIN) and all(card not in rest for rest in rests)


@pytest.mark.parametrize(("preset", "players"), TABLES)
def test_greedy(preset, players):
    kinds = Counter()
    for view, action, _ in moves("greedy", preset, players):
        kinds[action.kind] += 1
        if view.phase == "discard":
            best, left = leaving_least(view.hand, discardable(view))
            assert action.card in best and number(action.card) == max(map(number, best))
            assert (action.kind == "knock") == knocks_by_default(view, left)
        elif "take" in view.legal_actions():
            assert (action == "take") == improves(view.hand, view.discard_pile[-1])
    assert kinds["take"] and kinds["knock"]


@pytest.mark.parametrize(("preset", "players"), TABLES)
def test_simple(preset, players):
    for view, action, exchanged in moves("simple", preset, players):
        if view.phase == "discard":
            fresh = [card for card in discardable(view) if frozenset({card, view.drawn}) not in exchanged]
            best, left = leaving_least(view.hand, fresh)
            assert action.card in best
            assert (action.kind == "knock") == knocks_by_default(view, left)
            exchanged.add(frozenset({action.card, view.drawn}))
        elif "take" in view.legal_actions():
            top = view.discard_pile[-1]
            assert (action == "take") == any(top in meld.cards for meld in melds_in(plus(view.hand, top), GIN))


def position(hand, upcard, stock=""):
    return Game("gin", deal=Deal(dealer=1, hands=[hand, None], upcard=upcard, stock=stock), seed=0)


def test_only_simple_takes_a_card_that_melds_and_gains_nothing():
    view = position("7C 8C 9C 7D 8D 9D AS 3S 2H 4H", upcard="7H").view()
    assert [make(name).bind("gin").act(view) for name in ("simple", "greedy")] == ["take", "draw"]


def test_simple_never_makes_the_same_exchange_twice():
    game = position("AS 2S 3S 7C 7D 7H 9C 9D 2D KH", upcard="5C", stock="9H")
    game.play("draw")
    simple = make("simple:knock=0").bind("gin")
    assert [simple.act(game.view()) for _ in range(2)] == ["discard KH", "discard 2D"]


@pytest.mark.parametrize("name", ["random", "simple"])
def test_choices_are_even(name):
    game = position("AS 2S 3S 4D 6C 8H TC JD QH KS", upcard="5H", stock="9D")
    game.play("draw")
    view, agent = game.view(), make(name)
    counts = Counter(agent.bind("gin", seed=seed).act(view).card for seed in range(550))
    assert counts.keys() == (set(view.hand) if name == "random" else {"TC", "JD", "QH", "KS"})
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_waiting_for_gin_beats_simple_as_it_does_under_the_challenges_referee():
    """There it wins 67.4% ± 1.4 of matches, and 37% of hands."""
    waiter = simulate("gin-standard", ["simple:knock=0", "simple"], matches=4000, workers=1).summary.iloc[0]
    assert waiter["match_win_rate"] == pytest.approx(0.674, abs=0.025)
    assert waiter["hand_win_rate"] == pytest.approx(0.37, abs=0.015)
