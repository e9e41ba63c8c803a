"""The knocking family's solver and scoring: the stored cases, and a count over every ten-card hand."""

import random
from math import comb

import numba
import numpy as np
import pytest

import rummy_env
from rummy_env.compiled import card_at, count, deadwood
from tests import reference
from tests.env.rules.lockstep import approximately
from tests.env.rules.players import meld_heavy_deal
from tests.reference.cards import plus, total
from tests.reference.melds import read_meld
from tests.reference.test_cases import cases


def test_the_stored_gin_hands():
    hands = [case for case in cases("melds") if case["game"] == "gin"]
    assert len(hands) == 100
    rules = reference.options("gin")
    for case in hands:
        best = rummy_env.arrange("gin", case["hand"])
        assert best.deadwood == case["deadwood"] == total(best.unmelded, rules), case
        assert all(read_meld(" ".join(meld), rules) for meld in best.melds), case
        assert plus(sum(best.melds, best.unmelded)) == plus(case["hand"].split()), case


def test_the_stored_showdowns():
    for case in cases("showdowns"):
        scores = rummy_env.showdown(case["game"], case["hands"], knocker=case["knocker"]).scores
        assert scores == pytest.approx(case["scores"]), case


@pytest.mark.parametrize(("players", "hand_size"), [(2, 10), (2, 13), (3, 7), (4, 7)])
def test_showdowns_between_hands_full_of_crossing_melds(players, hand_size):
    options = {"players": players, "hand_size": hand_size, "knock_limit": 130}
    ours, theirs = rummy_env.rules("gin", **options), reference.options("gin", **options)
    rng = random.Random(players)
    for _ in range(250):
        hands = meld_heavy_deal(theirs, rng).hands
        knocker = rng.randrange(players)
        got, expected = rummy_env.showdown(ours, hands, knocker), reference.showdown(hands, knocker, theirs)
        assert (got.scores, got.ending) == (approximately(expected.scores), expected.ending), (hands, knocker)


# The orders of four sorted things, by which neighbours are equal (as three bits).
ORDERS = np.array([24, 12, 12, 4, 12, 6, 4, 1])


@numba.njit
def count_hands(suits, starts):
    """How many ten-card hands there are, and how many are gin.

    `suits` has every holding of one suit, shortest first, and those of n cards begin at `starts[n]`. Deadwood does not
    depend on which suit is which, so each choice of four holdings is tried in one order and counted for all its orders.
    """
    hands = gins = 0
    diamonds, hearts, spades = card_at(0, 1), card_at(0, 2), card_at(0, 3)
    for a in range(starts[3]):
        for b in range(a, starts[4]):
            for c in range(b, starts[6]):
                size = 10 - count(suits[a]) - count(suits[b]) - count(suits[c])
                if size < 0:
                    break
                three = suits[a] | suits[b] << diamonds | suits[c] << hearts
                for d in range(max(c, starts[size]), starts[size + 1]):
                    orders = ORDERS[(a == b) * 4 + (b == c) * 2 + (c == d)]
                    hands += orders
                    gins += orders * (deadwood(three | suits[d] << spades) == 0)
    return hands, gins


def test_exactly_136_694_ten_card_hands_are_gin():
    suits = np.array(sorted(range(1 << 13), key=int.bit_count))
    starts = np.cumsum([0] + [comb(13, size) for size in range(14)])
    assert count_hands(suits, starts) == (comb(52, 10), 136_694)
