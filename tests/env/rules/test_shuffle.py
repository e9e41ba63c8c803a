"""Every order of the pack is equally likely, and so is every dealer."""

from collections import Counter
from itertools import pairwise, permutations, product

import pytest
from scipy.stats import chisquare

import rummy_env

DEALS = 3000


@pytest.fixture(scope="module", params=["gin", "kentucky"])
def deals(request):
    rules = rummy_env.rules(request.param, players=3)
    return Counter(rules.pack), [rummy_env.Game(rules, seed=seed).record().hands[0].deal for seed in range(DEALS)]


def in_order(deal):
    return " ".join([*deal.hands, deal.upcard or "", deal.stock]).split()


def assert_in_proportion(counts, weights):
    assert counts.keys() <= weights.keys()
    scale = counts.total() / sum(weights.values())
    assert chisquare([counts[key] for key in weights], [weight * scale for weight in weights.values()]).pvalue > 0.001


def test_every_card_is_as_likely_in_every_place(deals):
    pack, deals = deals
    counts = Counter(placed for deal in deals for placed in enumerate(in_order(deal)))
    assert_in_proportion(counts, {(place, card): pack[card] for place, card in product(range(pack.total()), pack)})


def test_a_card_says_nothing_about_the_next(deals):
    pack, deals = deals
    counts = Counter(pair for deal in deals for pair in pairwise(in_order(deal)))
    assert_in_proportion(counts, Counter(permutations(pack.elements(), 2)))


def test_every_seat_is_as_likely_to_deal(deals):
    _, deals = deals
    assert_in_proportion(Counter(deal.dealer for deal in deals), dict.fromkeys(range(3), 1))
