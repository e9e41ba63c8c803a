"""Melds, lay-offs and swaps given as text: the kernel accepts exactly those that the reference does."""

import random
from collections import Counter

import pytest

from tests import reference
from tests.env.rules.lockstep import Lockstep
from tests.env.rules.players import meld_heavy_deal, sensibly, try_typed_plays


@pytest.mark.parametrize(
    ("preset", "options"),
    [
        ("traditional", {}),
        ("kalooki-51", {}),
        ("kalooki-40-standard", {}),
        ("kentucky", {}),
        ("kentucky", {"wild_deuces": True}),
    ],
)
def test_typed_plays(preset, options):
    rng = random.Random(0)
    tried = Counter()
    for number in range(10):
        deal = meld_heavy_deal(reference.options(preset, players=3, **options), rng)
        contract = number + 1 if preset == "kentucky" else None
        hand = Lockstep(preset, players=3, seed=number, deal=deal, contract=contract, turn_limit=4, **options)
        while not hand.game.is_over:
            if hand.hand.phase == "discard":
                try_typed_plays(hand, rng)
            hand.play(sensibly(hand.game.view(), rng))
        tried += hand.reached
    assert all(tried[f"{how}: {kind}"] for kind in ("meld", "layoff") for how in ("discard", "refused")), tried
    assert bool(tried["discard: swap"]) == preset.startswith("kalooki"), tried
