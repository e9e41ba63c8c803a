"""The count against the reference's exhaustive search, and the distance and the outs against their definitions."""

import random
from collections import Counter

import numpy as np
import pytest

import rummy_env
from rummy_env._family.multisets import multiset_of
from rummy_env._games.indian.kernel import distance as solver
from rummy_env._games.indian.kernel.melds import wild_cards_for
from rummy_env._rules.cards import CODES, names_in
from tests.reference import indian as reference
from tests.reference.cards import JOKER, PACK, RANKS, SUITS, minus, plus

UNCAPPED = rummy_env.rules("indian", max_count=1000)
CARDS = (*PACK, JOKER)


def hands(how_many, sizes, most_wilds=4):
    """Hands and their cut cards. Most are from a few ranks or suits, so that their melds compete for cards."""
    rng = random.Random(how_many)
    for _ in range(how_many):
        cut, low = rng.choice(CARDS + (JOKER,) * 3), rng.randrange(13)
        suits, ranks = rng.choice([(4, 13), (4, 13), (4, 4), (4, 6), (3, 6), (2, 8), (2, 13), (1, 13)])
        suits, ranks, pack = rng.sample(SUITS, suits), (RANKS * 2)[low : low + ranks], minus(CARDS * 2, cut)
        wilds = rng.sample([card for card in pack if reference.is_wild(card, cut)], rng.randint(0, most_wilds))
        others = [card for card in pack if card[0] in ranks and card[1] in suits and not reference.is_wild(card, cut)]
        yield plus(wilds + rng.sample(others, rng.choice(sizes) - len(wilds))), cut


def distance(hand, cut, size=13):
    return solver.distance(wild_cards_for(CODES[cut]), multiset_of(hand), size)


def drawable(hand, cut):
    return [card for card in CARDS if (*hand, cut).count(card) < 2]


def kind_of(meld, cut):
    """What the reference makes of a meld as it is written."""
    cards = plus(word[:2] for word in meld)
    stands_for = [word[-2:] for word in meld]
    if len({card[1] for card in stands_for}) == 1 and "".join(card[0] for card in stands_for) in f"{RANKS}A":
        assert all(word[:2] == word[-2:] or reference.is_wild(word[:2], cut) for word in meld)
        assert cards in dict(reference.runs_in(cards, cut))
        return "run" if any("=" in word for word in meld) else "pure"
    assert cards in reference.sets_in(cards, cut)
    return "set"


def check_count(hand, cut):
    best = rummy_env.arrange(UNCAPPED, hand, cut=cut)
    assert best.deadwood == reference.count(hand, cut) == reference.total(best.unmelded, cut), (hand, cut)
    assert plus([word[:2] for meld in best.melds for word in meld], *best.unmelded) == hand
    kinds = Counter(kind_of(meld, cut) for meld in best.melds)
    assert not kinds or (kinds["pure"] and (kinds.total() == 1 or kinds["pure"] + kinds["run"] >= 2)), (hand, cut)
    if len(hand) == 13:
        assert (best.distance == 0) == (reference.left_outside(hand, cut) == 0), (hand, cut)
    return best


def test_the_count_is_the_least_and_the_melds_shown_earn_it():
    found = [check_count(hand, cut) for hand, cut in hands(150, (5, 9, 13, 13, 13, 14), most_wilds=3)]
    assert {len(best.melds) for best in found} >= {0, 1, 2, 3, 4}


def test_hands_that_are_mostly_wild():
    for hand, cut in hands(25, (8,), most_wilds=7):
        check_count(hand, cut)


@pytest.mark.parametrize(
    ("cards", "count", "to_replace"),
    [
        ("AS 2S 3S 9D TD JK KC KD KH 4C 4D 4H 4S", 0, 0),
        ("QS KS AS 9D TD JK KC KD KH 4C 4D 4H 4S", 0, 0),  # the ace runs high
        ("KS AS 2S 9D TD JK KC KD KH 4C 4D 4H 4S", 80, 1),  # but turns no corner, so no run is pure; 87 is capped
        ("AS 2S 3S 9D 9C JK KC KD KH 4C 4D 4H 4S", 60, 1),  # with no second run, sets count
        ("AS 2S 3S 4S 5S 6S KC KD KH 4C 4D 4H JK", 0, 0),  # a run of six is two runs
        ("6S 7S 8S 9D TD JK KC KD KH 4C 4D 4H 4S", 0, 0),  # a wild seven stands for itself
        ("6S 7C 8S 9D TD JK KC KD KH 4C 4D 4H 4S", 79, 1),  # and only for itself
        ("AS 2S 3S 9D TD JD KC KC KH 4C 4D 4H 4S", 30, 1),  # a set has no suit twice
        ("AS 2S 3S 9D TD JD KC KD KH KS JK JK 7C", 0, 0),  # spare wild cards
    ],
)
def test_worked_hands_with_sevens_wild(cards, count, to_replace):
    best = rummy_env.arrange("indian", cards, cut="7H")
    assert (best.deadwood, best.distance) == (count, to_replace)


def check_distance(hand, cut):
    """No one change gains more than a card, some change gains one, and such changes lead to a valid hand."""
    size, away = len(hand), distance(hand, cut, len(hand))
    while away:
        changed = [plus(minus(hand, old), new) for old in set(hand) for new in drawable(hand, cut)]
        nearest, closer = min((distance(other, cut, size), other) for other in changed)
        assert nearest == away - 1, (hand, cut)
        hand, away = closer, nearest
    assert reference.left_outside(hand, cut) == 0, (hand, cut)


def test_the_distance_is_the_fewest_cards_to_replace():
    for hand, cut in hands(30, (10, 13, 13, 13, 15), most_wilds=3):
        check_distance(hand, cut)


def check_outs(hand, cut):
    def outs(cards):
        return {card for card in drawable(hand, cut) if distance(plus(cards, card), cut) < away}

    found = np.zeros(1, solver.SURVEY)[0]
    away = solver.survey(wild_cards_for(CODES[cut]), multiset_of(hand), 13, found)
    if len(hand) == 13:
        assert set(names_in(found["outs"])) & set(drawable(hand, cut)) == outs(hand), (hand, cut)
        return
    left = {card: distance(minus(hand, card), cut) for card in set(hand)}
    assert away == min(left.values()), (hand, cut)
    spare = {card for card in left if left[card] == away and not reference.is_wild(card, cut)}
    assert set(names_in(found["spare"])) == spare, (hand, cut)
    for card in spare:
        listed = set(names_in(found["outs_without"][CODES[card]]))
        assert listed & set(drawable(hand, cut)) == outs(minus(hand, card)), (hand, cut, card)


def test_the_outs_are_the_cards_that_lower_the_distance():
    for hand, cut in hands(200, (13, 14)):
        check_outs(hand, cut)


@pytest.mark.parametrize(
    ("game", "cards", "cut", "reason"),
    [
        ("indian", "AS 2S 3S", None, "needs the one cut card"),
        ("indian", "AS 2S 3S", "7H 8H", "needs the one cut card"),
        ("indian", "7H 7H 3S", "7H", "7H"),
        ("indian", " ".join(PACK[:17]), "KH", "the limit is 16"),
        ("gin", "AS 2S 3S", "7H", "gin has no cut card"),
    ],
)
def test_cards_that_cannot_be_arranged(game, cards, cut, reason):
    with pytest.raises(rummy_env.CardError, match=reason):
        rummy_env.arrange(game, cards, cut=cut)
