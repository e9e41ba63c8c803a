"""The measures that the planner steers by, against plain enumeration."""

import itertools
import random

import numpy as np
import pytest

import rummy_env
from rummy_agents._games.melding.prospects import PROSPECTS, weigh
from rummy_env._family.multisets import cards_in, multiset_of
from rummy_env._games.melding import measures
from rummy_env._games.melding.contracts import quick_fit
from rummy_env._rules.cards import CODES, mask_of, names_in
from tests import reference
from tests.reference.cards import PACK, minus
from tests.reference.melds import read_meld


def view_of(rules, contract=None):
    return rummy_env.Game(rules, seed=0, contract=contract).view()._record


@pytest.mark.parametrize("ace", ["low", "high", "either"])
def test_outs_and_partners(ace):
    rules, plain = view_of(rummy_env.rules("traditional", ace=ace))["rules"], reference.options("traditional", ace=ace)
    rng = random.Random(ace)

    def completing(pair):
        return {card for card in PACK if read_meld(" ".join([*pair, card]), plain)}

    for _ in range(20):
        cards = rng.sample([card for card in PACK if card[0] in "JQKA234"], 5)
        expected = set().union(*map(completing, itertools.combinations(cards, 2)))
        assert set(names_in(measures.outs(rules, mask_of(cards)))) == expected
    for card in ("AC", "2D", "QH", "KS"):
        expected = {other for other in PACK if completing([card, other])}
        assert set(names_in(measures.partners(rules, CODES[card]))) == expected


@pytest.mark.parametrize(
    ("contract", "hand", "distance", "spare"),
    [
        (1, "7H 7H 7S 9C 9D KS JK", 1, "KS"),
        (3, "2C 3C 5C 9H TH KS JK JK", 1, "KS"),
        (8, "2C 3C 4C 5C 6C 7C 9C KS KD JK", 3, ""),
    ],
)
def test_distance_from_the_contract(contract, hand, distance, spare):
    view = view_of("kentucky", contract)
    found, left = quick_fit(view["rules"], view["requirements"][0], multiset_of(hand.split()))
    assert (found, " ".join(cards_in(left))) == (distance, spare)


def prospects(hand, seen=""):
    rules = rummy_env.rules("kentucky", contracts=[{"runs": [4]}])
    view, out = view_of(rules), np.zeros(1, PROSPECTS)[0]
    unseen = minus(rules.pack, *hand.split(), *seen.split())
    weigh(view["rules"], view["requirements"][0], multiset_of(hand.split()), multiset_of(unseen), 0.1, out)
    return out


def test_prospects_count_live_cards():
    one_of_two = 1 - 0.9**2
    assert prospects("AC 2C 3C KS")["chance"] == pytest.approx(one_of_two + one_of_two**2 + one_of_two**3, rel=0.05)
    both = prospects("2C 3C 5C 8H 9H JH")
    assert both["wants"][CODES["4C"]] == pytest.approx(0.5, abs=0.05)
    dead = prospects("2C 3C 5C 8H 9H JH", seen="4C 4C")
    assert dead["relies_on"][CODES["3C"]] < 0.05 < 0.8 < dead["relies_on"][CODES["9H"]]
