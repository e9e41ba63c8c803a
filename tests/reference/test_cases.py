"""The reference itself is held to the stored cases, and to its promise of independence."""

import ast
import json
import sys
from pathlib import Path

import pytest

from tests.reference import deadwood, max_meld_value, options, showdown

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


def test_the_engine_imports_only_the_standard_library():
    for path in set(HERE.glob("*.py")) - set(HERE.glob("test_*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                assert {alias.name for alias in node.names} <= sys.stdlib_module_names, path
            if isinstance(node, ast.ImportFrom) and not node.level:
                assert node.module in sys.stdlib_module_names, path
