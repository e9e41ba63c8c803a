"""The reference itself is held to the stored cases, and to its promise of independence."""

import ast
import json
import random
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.reference import deadwood, max_meld_value, options, showdown
from tests.reference.cards import JOKER, all_cards, minus, plus
from tests.reference.melds import melds_in
from tests.reference.table import WILD, Turn

HERE = Path(__file__).parent


def cases(name):
    return [json.loads(line) for line in (HERE.parent / "cases" / f"{name}.jsonl").read_text().splitlines()]


def test_every_meld_case():
    for case in cases("melds"):
        hand, rules = case["hand"].split(), options(case["game"])
        assert deadwood(hand, rules) == case["deadwood"], case
        if "max_meld_value" in case:
            assert max_meld_value(hand, rules) == case["max_meld_value"], case


def test_every_showdown_case():
    for case in cases("showdowns"):
        hands = [hand.split() for hand in case["hands"]]
        outcome = showdown(hands, case["knocker"], options(case["game"], players=len(hands)))
        assert [float(score) for score in outcome.scores] == pytest.approx(case["scores"]), case


def test_the_plays_toward_a_debt_find_all_that_every_play_finds():
    rng, answers = random.Random(0), Counter()
    choices = {"opening": (0, 20), "lay_off": ("any", "opened", "next-turn"), "last_discard": (False, True)}
    choices |= {"swaps": ("never", "keep", "replay"), "wild_deuces": (False, True), "min_run": (3, 4)}
    for _ in range(400):
        rules = options("kalooki-51", **{name: rng.choice(values) for name, values in choices.items()})
        cards = [card for card in all_cards(rules) if card == JOKER or (card[0] in "A23456" and card[1] != "S")]
        rng.shuffle(cards)
        table = tuple(rng.choices(melds, k=1)) if (melds := melds_in(plus(cards[:8]), rules)) else ()
        hand = plus(minus(cards, *(table[0].cards if table else ()))[: rng.randint(2, 7)])
        owed = plus([rng.choice(hand)], *[WILD] * (JOKER in hand and rng.random() < 0.5))
        turn = Turn(rules, hand, table, opened=rng.random() < 0.5, owed=owed)
        assert turn.can_finish() == any(not later.owed for _, later in turn.futures()), turn
        answers[turn.can_finish()] += 1
    assert min(answers[True], answers[False]) >= 50


def test_the_engine_imports_only_the_standard_library():
    for path in set(HERE.glob("*.py")) - set(HERE.glob("test_*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                assert {alias.name for alias in node.names} <= sys.stdlib_module_names, path
            if isinstance(node, ast.ImportFrom) and not node.level:
                assert node.module in sys.stdlib_module_names, path
