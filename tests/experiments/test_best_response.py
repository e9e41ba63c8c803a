"""The exact best response, against one that plays out every deal on the reference engine.

To compare them on a whole game of nine cards, run `python -m tests.experiments.test_best_response`.
"""

import itertools
import zlib

import numpy as np
import pytest

import rummy_env
from rummy_agents import AgentError, make
from rummy_experiments import exploit
from rummy_experiments._games.knocking.exact.best_response import Response
from tests import reference
from tests.reference.best_response import best_response_points
from tests.reference.cards import RANKS, SUITS, all_cards

EIGHT_CARDS = {"ranks": 4, "suits": 2, "hand_size": 3, "wall": 0, "turn_limit": 1, "knock_limit": 6}
TWO_TURNS = EIGHT_CARDS | {"turn_limit": 2}
NINE_CARDS = TWO_TURNS | {"ranks": 3, "suits": 3, "knock_limit": 4}
OTHER_RULES = EIGHT_CARDS | dict.fromkeys(("upcard_offer", "oklahoma", "rediscard"), True) | {"big_gin_bonus": 9}

CARDS = [rank + suit for suit in SUITS for rank in RANKS]
BY_ID = ["draw", "take", "pass", *(f"discard {card}" for card in [*CARDS, "JK"]), *(f"knock {card}" for card in CARDS)]
LEANINGS = {action: 1.0 + id % 5 for id, action in enumerate([*BY_ID, "big-gin"])}


def whim(legal, moves, hands):
    """An arbitrary move. It depends on every move so far, and on the player's hand at each of its own."""
    return sorted(legal)[zlib.crc32(repr((moves, hands)).encode()) % len(legal)]


class Whimsical:
    def __init__(self):
        self.hands = []

    def act(self, view):
        self.hands.append(tuple(sorted(view.hand)))
        return whim(view.legal_actions(), tuple(str(event.action) for event in view.history), self.hands)


def whimsical(hand):
    held, movers = hand.recall[hand.seat][1::2], (*hand.movers, hand.seat)
    hands = [cards for cards, mover in zip(held, movers, strict=True) if mover == hand.seat]
    return {whim(hand.legal_actions(), hand.moves, hands): 1}


class Leaning:
    def act_batch(self, observations, masks):
        return np.broadcast_to(list(LEANINGS.values()), masks.shape)


def leaning(hand):
    return {action: LEANINGS[action] / sum(map(LEANINGS.get, hand.legal_actions())) for action in hand.legal_actions()}


def nth_legal(masks, numbers):
    """As probabilities, the legal move that each number picks, counting round in order of id."""
    return (masks & (masks.cumsum(axis=1) == (numbers % masks.sum(axis=1) + 1)[:, None])).astype(float)


class Recalling:
    """It chooses by the cards that it has drawn from the stock, which only its history shows."""

    def act_batch(self, observations, masks, history):
        return nth_legal(masks, (history[:, :, 3] + 1).sum(axis=1))


def recalling(hand):
    held = hand.recall[hand.seat][1::2]
    drawn = [card for at, move in enumerate(hand.moves) if move == "draw" for card in {*held[at + 1]} - {*held[at]}]
    legal = sorted(hand.legal_actions(), key=BY_ID.index)
    return {legal[sum(CARDS.index(card) + 1 for card in drawn) % len(legal)]: 1}


class Counting:
    """It keeps a state for each game: the number of moves that it has made."""

    def __init__(self):
        self.moves = np.zeros(100_000, int)

    def act_batch(self, observations, masks, games, new):
        self.moves[games] = np.where(new, 0, self.moves[games] + 1)
        return nth_legal(masks, self.moves[games] + 1)


def counting(hand):
    legal = sorted(hand.legal_actions(), key=BY_ID.index)
    return {legal[(hand.movers.count(hand.seat) + 1) % len(legal)]: 1}


def evenly(hand):
    return dict.fromkeys(hand.legal_actions(), 1 / len(hand.legal_actions()))


def shipped(name, options):
    """A shipped agent that keeps nothing from move to move, as a policy on the reference engine."""
    rules = rummy_env.rules("gin-tiny", **options)
    player = make(name).bind(rules)

    def policy(hand):
        game = rummy_env.Game(rules, deal=rummy_env.Deal(1, hand.deal.hands, hand.deal.upcard, hand.deal.stock))
        for move in hand.moves:
            game.play(move)
        return {str(player.act(game.view())): 1}

    return policy


def compare_whole_games(options, agent, policy):
    rules, found = (
        reference.options("gin-tiny", **options),
        exploit("gin-tiny", agent, exact=True, rules=options, workers=1),
    )
    first, second = (best_response_points(rules, policy, responder, all_cards(rules)) for responder in (0, 1))
    assert found.best_response["mean_score"].tolist() == pytest.approx([first, second, (first + second) / 2], abs=1e-9)
    assert found.is_exact and found.exploitability == pytest.approx((first + second) / 2, abs=1e-9)
    return found.exploitability


def test_a_whole_game():
    assert compare_whole_games(EIGHT_CARDS, "random", evenly) > 0


@pytest.mark.parametrize(
    ("options", "agent", "policy", "seat"),
    [
        (NINE_CARDS, Recalling, recalling, 0),
        (TWO_TURNS, Counting, counting, 0),
        (NINE_CARDS, "greedy", None, 0),
        (TWO_TURNS, Whimsical, whimsical, 0),
        (OTHER_RULES, Leaning, leaning, 0),
        (OTHER_RULES, Leaning, leaning, 1),
    ],
)
def test_memory_probabilities_and_other_rules_under_one_upcard(options, agent, policy, seat):
    policy = policy or shipped(agent, options)
    expected = best_response_points(reference.options("gin-tiny", **options), policy, 1 - seat, ["3D"])
    found = Response(rummy_env.rules("gin-tiny", **options), (make(agent),), seat, "3D", samples=2, seed=0)()
    assert found == (pytest.approx(expected), pytest.approx(expected), True, False)


def test_a_sampled_agent_is_said_to_be_so_and_its_bounds_close_on_the_truth():
    true = exploit("gin-tiny", "random", exact=True, rules=EIGHT_CARDS, workers=1).exploitability
    gaps = []
    for samples in (2, 100):  # with its version named, it is only a compiled agent that draws on its stream
        found = exploit("gin-tiny", "random:version=1", exact=True, rules=EIGHT_CARDS, samples=samples, workers=1)
        least, most = found.best_response[["at_least", "at_most"]].iloc[-1]
        assert (found.is_exact, found.exploitability) == (False, None) and "not exact" in found.notes[1]
        assert least - 0.1 < true < most + 0.1
        gaps.append(most - least)
    assert 0 < gaps[1] < gaps[0] / 3


@pytest.mark.parametrize("uses_it", [False, True])
def test_a_bot_that_is_given_an_rng_is_exact_only_if_it_leaves_it_alone(uses_it):
    class Bot:
        def reset(self, rules, seat, rng):
            self.rng = rng

        def act(self, view):
            return self.rng.choice(view.legal_actions()) if uses_it else view.legal_actions()[-1]

    rules = rummy_env.rules("gin-tiny", **EIGHT_CARDS)
    assert Response(rules, (make(Bot),), 0, "3D", samples=2, seed=0)().is_exact != uses_it


def test_a_bot_that_cannot_be_replayed_is_refused():
    class Fickle:
        moves = itertools.count()

        def act(self, view):
            return view.legal_actions()[next(self.moves) % len(view.legal_actions())]

    with pytest.raises(AgentError, match="same hand in two ways"):
        exploit("gin-tiny", Fickle, exact=True, rules=EIGHT_CARDS, workers=1)


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        ("gin", {}, "52 cards.*too large"),
        ("gin-tiny", {"rules": {"turn_limit": 100}}, "too large"),
        ("kalooki-51", {}, "Gin for two"),
        ("gin-tiny", {"steps": 5}, "steps: leave it out"),
        ("gin-tiny", {"exact": False, "samples": 5}, "samples: leave it out"),
    ],
)
def test_what_is_refused(game, options, cause):
    with pytest.raises(rummy_env.RummyError, match=cause):
        exploit(game, "greedy", **{"exact": True} | options)


def test_the_command_hears_the_probabilities_of_a_bot_in_a_file(rummy, tmp_path):
    (bot := tmp_path / "bot.py").write_text("class Bot:\n def act_batch(self, seen, masks):\n  return 1.0 * masks")
    flags = [word for name, value in EIGHT_CARDS.items() for word in ("--rule", f"{name}={value}")]
    found = rummy.json("exploit", "gin-tiny", bot, "--exact", "--workers", 1, *flags)
    true = exploit("gin-tiny", "random", exact=True, rules=EIGHT_CARDS, workers=1).exploitability
    assert found["is_exact"] and found["exploitability"] == pytest.approx(true)
    assert [row["response_plays"] for row in found["best_response"]] == ["first", "second", "either"]


if __name__ == "__main__":
    for agent, policy in (("champion", shipped("champion", NINE_CARDS)), (Whimsical, whimsical)):
        print(agent, compare_whole_games(NINE_CARDS, agent, policy), flush=True)
