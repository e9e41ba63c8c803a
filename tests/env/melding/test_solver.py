"""The solver against stored cases and exhaustive search."""

import json
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

import rummy_env
from rummy_env._family.multisets import multiset_of
from rummy_env._games.melding.kernel.solver import can_lay_down
from tests import reference
from tests.env.melding.positions import VARIANTS, Position, dense_cards, dense_positions
from tests.reference.cards import plus, total
from tests.reference.melds import read_meld

CASES = [json.loads(line) for line in (Path(__file__).parents[2] / "cases/melds.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("game", ["traditional", "kalooki-51", "kalooki-40"])
def test_stored_cases(game):
    cases = [case for case in CASES if case["game"] == game]
    assert len(cases) == 100
    for case in cases:
        assert rummy_env.arrange(game, case["hand"]).deadwood == case["deadwood"], case
        assert rummy_env.max_meld_value(game, case["hand"]) == case["max_meld_value"], case


@pytest.mark.parametrize("variant", VARIANTS)
def test_arrangements_are_legal_and_best(variant):
    preset, options = VARIANTS[variant]
    rules, plain, rng = rummy_env.rules(preset, **options), reference.options(preset, **options), random.Random(variant)
    for _ in range(40):
        hand = dense_cards(rng, plain, rng.randint(4, 9), rng.randint(2, 4))[:10]
        best = rummy_env.arrange(rules, hand)
        assert best.deadwood == reference.deadwood(hand, plain) == total(best.unmelded, plain), hand
        assert all(read_meld(" ".join(meld), plain) for meld in best.melds), best
        assert Counter(word[:2] for meld in best.melds for word in meld) + Counter(best.unmelded) == Counter(hand)
        if not rules.contracts:
            assert rummy_env.max_meld_value(rules, hand) == reference.max_meld_value(hand, plain), hand


@pytest.mark.parametrize("options", [{}, {"min_run": 4, "repeat_suits": True}, {"wild_deuces": True, "jokers": 0}])
def test_the_search_for_large_hands_finds_what_the_usual_one_does(options):
    """With deep takes, a hand of over 11 cards counts as large, and otherwise only one of over 24."""
    deep, rng = rummy_env.rules("rummy-500", players=5, **options), random.Random(0)
    usual = rummy_env.rules(deep, take_discard="free")
    for _ in range(60):
        hand = rng.sample(deep.pack, rng.randint(12, 20))
        assert rummy_env.arrange(deep, hand).deadwood == rummy_env.arrange(usual, hand).deadwood, hand


def check_lay_down(position):
    """Compare `lay-down` with the best of every possible turn, and return how many cards it left."""
    start, game = position.turn(), position.game()

    def badness(hand):
        return len(hand) > 1, total(hand, start.rules), len(hand)

    best = min((badness(turn.hand) for turn in position.endings()), default=None)
    if position.opened and not position.owed and best and best >= badness(start.hand):
        best = None
    view = game._live
    assert can_lay_down(view["rules"], view["table"], view["requirements"][game.seat], multiset_of(start.hand)) == bool(
        best
    ), position
    if not position.owed:
        assert ("lay-down" in game.legal_actions()) == bool(best), position
    if not best:
        return None
    game.play("lay-down")
    assert badness(game.view().hand) == best, position
    turn = start
    for event in game.view().history[1:]:
        turn = turn.after(event.action)
        assert turn, (position, event)
    assert turn.hand == plus(game.view().hand)
    assert not turn.owed
    return len(turn.hand)


@pytest.mark.parametrize("variant", VARIANTS)
def test_lay_down_is_the_best_turn(variant):
    left = Counter(check_lay_down(position) for position in dense_positions(variant, 300, most_cards=8))
    assert min(left[None], left[1], left[2]) >= 3


@pytest.mark.parametrize(
    ("position", "left"),
    [
        # The whole hand melds, so a meld is cut short to keep a discard.
        (Position("traditional", "5H 6H 7H 8H"), "5H"),
        # Going out comes before value.
        (Position("traditional", "KH KS KC KD QD JD 2C"), "2C"),
        # A joker freed from the table lengthens the opening meld, though it could not have been part of it.
        (Position("kalooki-40", "9H TH JH QH KH 7H 5C 2D", ("4C JK=5C 6C",), opened=False), "2D"),
        # A joker comes out of a full set.
        (Position("kalooki-51", "KH 2C 3C 9D", ("KS KD KC JK",)), "9D"),
        # A run takes an ace at one end only.
        (Position("traditional", "AH AH 9C", ("2H 3H 4H 5H 6H 7H 8H 9H TH JH QH KH",)), "9C AH"),
        # An ace goes above its king, though the two beside it is melded too.
        (Position("kalooki-40", "AH KH QH 2H 2S 2C 9D"), "9D"),
        # Wild cards beyond the contract's limit are laid off on it.
        (Position("kentucky", "5H 6H 7H 8H JK JK JH 3C", opened=False, contract={"runs": (4,)}), "3C"),
    ],
)
def test_awkward_turns(position, left):
    game = position.game()
    game.play("lay-down")
    assert game.view().hand == tuple(left.split())


def test_a_freed_joker_does_not_count_toward_the_opening():
    position = Position("kalooki-40", "TH JH QH 5C 2D 4S", ("4C JK=5C 6C",), opened=False)
    assert "lay-down" not in position.game().legal_actions()


@pytest.mark.parametrize("swaps", ["keep", "replay"])
def test_a_large_hand_opens_before_it_swaps(swaps):
    hand = "4H 5H 6H 2C 2D 2S 5C 6D 8S 9S TS JK KH KS 3D QD"
    options = {"opening": 60, "take_discard": "deep", "swaps": swaps}
    position = Position("kalooki-51", hand, ("4C JK=5C 6C",), opened=False, options=options)
    game, turn = position.game(), position.turn()
    game.play("lay-down")
    for event in game.view().history[1:]:
        turn = turn.after(event.action)
    assert turn.hand == plus(game.view().hand) and not turn.owed
    as_if_opened = replace(position, opened=True).game()
    as_if_opened.play("lay-down")
    assert game.view().hand == as_if_opened.view().hand


def test_too_many_cards_are_refused():
    with pytest.raises(rummy_env.CardError, match="the limit is 40"):
        rummy_env.arrange("traditional", rummy_env.rules("traditional").pack[:41])
    with pytest.raises(rummy_env.CardError, match="the limit is 24"):
        rummy_env.max_meld_value("traditional", rummy_env.rules("traditional").pack[:25])
