import itertools
import random

import pytest

import rummy_agents
import rummy_env
from rummy_agents._games.knocking.expert import WEIGHTS
from rummy_env import Deal, Game
from rummy_env._games.knocking.measures import completing
from rummy_experiments import simulate

PACK = [(rank, suit) for suit in range(4) for rank in range(13)]
WEAK = "KC QD JS 9D 7D 5S 3S 2D 4H 6C"


def mask(cards):
    return sum(1 << 16 * suit + rank for rank, suit in cards)


def is_meld(cards):
    ranks, suits = sorted(rank for rank, _ in cards), {suit for _, suit in cards}
    return len(set(ranks)) == 1 or (len(suits) == 1 and ranks[2] - ranks[0] == 2)


def move(agent, game):
    return rummy_agents.make(agent).bind(game.rules, game.seat, seed=0).act(game.view())


def dealt(hand, upcard, stock, other=WEAK, **more):
    return Game("gin", seed=1, deal=Deal(dealer=1, hands=[hand, other], upcard=upcard, stock=stock), **more)


def test_the_outs_are_the_cards_that_meld_with_two_held():
    chance = random.Random(1)
    for _ in range(200):
        hand = chance.sample(PACK, 10)
        pairs = list(itertools.combinations(hand, 2))
        outs = [card for card in PACK if card not in hand and any(is_meld([card, *pair]) for pair in pairs)]
        assert completing(mask(hand)) & ~mask(hand) == mask(outs)


def test_it_keeps_a_pair_with_live_outs_where_greedy_throws_its_highest_card():
    game = dealt("AC 2C 3C 4D 4S 4C TH JH 8S AD", "KS", "2H")
    game.play("draw")
    assert (move("greedy", game), move("expert", game)) == ("discard JH", "discard 8S")


@pytest.mark.parametrize(("taken", "safe"), [("QH", "KS"), ("QS", "KH")])
def test_it_does_not_throw_beside_a_card_that_the_next_player_took(taken, safe):
    game = dealt(f"AC 2C 3C 4D 4S 4C 7H 8H 9H {taken}", "KD", "KH KS", other="KC QD TD 9D 7D 5S 3S 2D 4H 6C")
    for action in ("draw", f"discard {taken}", "take", "discard KC", "draw"):
        game.play(action)
    assert move("expert:knock=0", game) == f"discard {safe}"


def test_it_takes_the_card_that_makes_gin_whatever_its_margin():
    game = dealt("AC 2C 3C 4D 4S 4C 7H 8H 9H AD", "TH", "KS")
    assert move("expert:margin=100", game) == "take"


@pytest.mark.parametrize(
    ("spare", "agent", "kind"),
    [
        ("8S", "expert", "knock"),
        ("8S", "expert:first_limit=7", "discard"),
        ("8S", "expert:knock=7", "discard"),
        ("2S", "expert", "discard"),
        ("2S", "expert:near_gin=1", "knock"),
        ("2S", "expert:knock=2", "knock"),
        ("2S", "expert:early=1", "knock"),
    ],
)
def test_when_it_knocks(spare, agent, kind):
    game = dealt(f"AC 2C 3C 4D 4S 4C 7H 8H 9H {spare}", "KD", "KS")
    game.play("draw")
    assert move(agent, game).kind == kind


@pytest.mark.parametrize(("target", "kind"), [(10, "knock"), (11, "discard")])
def test_it_knocks_when_that_would_probably_win_the_match(target, kind):
    deal = Deal(dealer=1, hands=["AC 2C 3C 4D 4S 4C 7H 8H 9H 2S", WEAK], upcard="KD", stock="KS")
    game = Game(rummy_env.rules("gin", target=target), seed=1, deal=deal, match=True)
    game.play("draw")
    assert move("expert", game).kind == kind


@pytest.mark.parametrize("weight", WEIGHTS)
def test_every_weight_changes_its_play(weight):
    least, most = WEIGHTS[weight][:2]
    agents = [rummy_agents.make("expert", **{weight: value}) for value in (least, min(most, 30))]
    runs = [simulate("gin", [agent, "simple"], matches=10, workers=1) for agent in agents]
    assert not runs[0].hands.equals(runs[1].hands)


def test_a_weight_is_a_number_within_its_limits():
    assert rummy_agents.make("expert:danger=0.5").spec == "expert:danger=0.5"
    with pytest.raises(rummy_agents.AgentError, match="caution must be from 1 to 1000, not 0"):
        rummy_agents.make("expert:caution=0")


@pytest.mark.parametrize(
    ("game", "players"),
    [("gin-standard", 2), ("gin-oklahoma", 2), ("gin", 3), ("gin", 4), ("knock", 2), ("knock-standard", 5)],
)
def test_it_beats_simple_and_never_stalls(game, players):
    summary = simulate(game, ["expert", "simple"], players=players, matches=300, seed=7, workers=1).summary
    assert summary["match_win_rate_low"][0] > (0.65 if players == 2 else 1 / players)
    assert simulate(game, ["expert", "expert"], players=players, hands=500, workers=1).endings["truncated"] == 0
