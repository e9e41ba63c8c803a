"""The kernel against the reference engine, under random mixes of the options of the games with a table.

For a larger sweep, run `python -m tests.env.rules.test_mixes FIRST_SEED LAST_SEED`.
"""

import random
import sys
from collections import Counter

import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

import rummy_agents
import rummy_env
from tests import reference
from tests.env.rules.lockstep import Lockstep, kernel_options
from tests.env.rules.mixes import LENGTHS, VALUES, random_mix
from tests.env.rules.players import meld_heavy_deal, sensibly, try_typed_plays
from tests.reference.cards import is_wild

SEEDS = [*range(26), 34, 98, 103]  # the last three are for rare paths
RARE_PATHS = [
    *("draw: deep take", "draw: pass", "answer: take", "answer: allow", "call: kentucky", "discard: swap"),
    *("take, and a card is owed", "swap, and a card is owed", "layoff, and a card is owed", "meld, and a card is owed"),
    *("refused: take", "refused: meld", "refused: layoff", "refused: swap"),
    *("out with no discard", "whole hand", "reshuffle", "target"),
    *(f"{ending} under {scoring}" for ending in ("out", "one-turn", "stock") for scoring in VALUES["scoring"]),
]


def is_too_rich(hand):
    """Whether the mover has, or could take, more cards or wild cards than the reference can search in good time."""
    cards = [*hand.held, *(hand.pile if hand.rules.take_discard == "deep" else ())]
    must_open = hand.seat not in hand.opened_in and (hand.rules.opening or hand.contract)
    wilds = sum(is_wild(card, hand.rules) for card in cards)
    return len(cards) + 4 * wilds > (28 if must_open else 40)


def start(seed):
    rng = random.Random(seed)
    preset, options = random_mix(rng)
    deal = meld_heavy_deal(reference.options(preset, **options), rng) if seed % 3 == 0 else None
    return rng, preset, options, deal


def play_a_match(seed):
    """Play by `lay-down` and by typed plays, legal and not, and return what was reached."""
    rng, preset, options, deal = start(seed)
    both = Lockstep(preset, seed=seed, deal=deal, match=True, **options)
    while not both.game.is_over and not is_too_rich(hand := both.hand):
        if hand.phase == "discard" and rng.random() < 0.3:
            try_typed_plays(both, rng)
            continue
        if hand.phase != "discard" and hand.pile and rng.random() < 0.1:
            card = rng.choice(hand.pile)
            if (take := "take" if card == hand.pile[-1] else f"take {card}") not in both.legal_actions:
                both.refuses(take)
        both.play(sensibly(both.game.view(), rng))
    return both.reached + Counter(["finished" if both.game.is_over else "left unfinished"])


def play_by_random_steps(seed):
    """Play a hand by the steps of manual melding, which must never strand the player and must make legal plays."""
    rng, preset, options, deal = start(seed)
    game = rummy_env.Game(rummy_env.rules(preset, **kernel_options(options)), seed=seed, deal=deal, melding="manual")
    while not game.is_over:
        assert game.legal_actions(), f"a dead end in {game.rules!r}, seed {seed}: {game.record().hands[0].actions}"
        steps = [
            action
            for action in game.legal_actions()
            if action.kind.startswith(("start", "add", "end", "layoff", "swap"))
        ]
        game.play(rng.choice(steps) if steps and rng.random() < 0.8 else sensibly(game.view(), rng))
    both = Lockstep(preset, seed=seed, deal=deal, **options)
    for action in game.record().hands[0].actions:
        if is_too_rich(both.hand):
            return both.reached
        both.play(action)
    assert both.game.hand_scores == game.hand_scores
    return both.reached


def test_every_option_is_mixed():
    assert rummy_env.rules("traditional").options.keys() - {*VALUES, *LENGTHS} == {"players", "stake", "kitty_cutoff"}


def test_matches_agree_and_reach_the_rare_paths():
    reached = sum(map(play_a_match, SEEDS), Counter())
    assert [path for path in RARE_PATHS if not reached[path]] == []
    assert reached["finished"] >= 0.7 * len(SEEDS)


def test_random_steps_of_manual_melding_meet_no_dead_end():
    reached = sum(map(play_by_random_steps, SEEDS), Counter())
    assert all(reached[f"{verb}, and a card is owed"] for verb in ("take", "swap")) and reached["out with no discard"]


@pytest.mark.filterwarnings("ignore:An illegal action")  # Gymnasium's check ignores the mask
@pytest.mark.parametrize("seed", SEEDS[:4])
def test_pettingzoos_and_gymnasiums_checks_pass(seed):
    _, preset, options, _ = start(seed)
    rules = rummy_env.rules(preset, **kernel_options(options))
    manner = {"melding": "manual" if seed % 2 else "auto", "match": seed % 3 == 0}
    api_test(rummy_env.env(rules, features=seed % 4 < 2, **manner), num_cycles=30)
    check_env(rummy_agents.gym_env(rules, "random", **manner).unwrapped, skip_render_check=True)


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]), int(sys.argv[2]) + 1)
    for path, times in sorted(
        sum((play_a_match(seed) + play_by_random_steps(seed) for seed in seeds), Counter()).items()
    ):
        print(f"{times:9,} {path}")
