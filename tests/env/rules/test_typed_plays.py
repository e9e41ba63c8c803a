"""Melds, lay-offs and swaps given as text: the kernel accepts exactly those that the reference does."""

import random
from collections import Counter
from itertools import islice

import pytest

from tests import reference
from tests.env.rules.lockstep import Lockstep
from tests.env.rules.players import meld_heavy_deal, sensibly
from tests.reference.cards import PACK, is_wild
from tests.reference.melds import Run, melds_in, write_melds


def proposals(turn, rng):
    """Plays that are legal or nearly so, made without regard to the opening, the ace, a debt or the last card."""
    plays = []
    lenient = reference.options("kentucky", wild_deuces=turn.rules.wild_deuces)
    if melds := melds_in(turn.hand, lenient):
        plays += [f"meld {write_melds(rng.choices(melds, k=many), lenient)}" for many in (1, 1, 2, 3)]
    for at, meld in enumerate(turn.table):
        card = rng.choice(turn.hand)
        plays.append(f"swap {card} {at}")
        if isinstance(meld, Run) and is_wild(card, turn.rules):
            card += "=" + rng.choice([other for other in PACK if other[1] == meld.suit])
        plays.append(f"layoff {card} {at}")
    likely = [text for text, _ in islice(turn.plays(), 20)]
    return [play for some in (plays, likely) for play in rng.sample(some, min(len(some), 2))]


def try_typed_plays(lockstep, rng, tried):
    for play in proposals(lockstep.hand.turn(), rng):
        legal = lockstep.hand.turn().after(play) is not None
        (lockstep.play if legal else lockstep.refuses)(play)
        tried[play.split()[0], legal] += 1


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
                try_typed_plays(hand, rng, tried)
            hand.play(sensibly(hand.game.view(), rng))
    assert all(tried[kind, legal] for kind in ("meld", "layoff") for legal in (True, False)), tried
    assert bool(tried["swap", True]) == preset.startswith("kalooki"), tried
