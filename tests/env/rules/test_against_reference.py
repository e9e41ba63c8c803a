"""The kernel against the reference engine, move by move."""

import random
from collections import Counter
from math import inf

import pytest

import rummy_env
from rummy_env._rules.options import option_schemas
from tests import reference
from tests.env.rules.lockstep import Lockstep, kernel_options
from tests.env.rules.players import at_random, built_in, meld_heavy_deal, play_out, sensibly
from tests.reference import Contract

PLAYERS = {"gin": (2, 3, 4), "knock": (2, 3, 4, 5), "traditional": (2, 3, 4, 5, 6), "kalooki": (2, 3, 4, 5)}
PLAYERS |= {"kentucky": (3, 4, 5, 6), "indian": (2, 3, 4, 5, 6)}
TABLES = [(preset, players) for preset, rules in reference.PRESETS.items() for players in PLAYERS[rules.game]]

ONE_FOR_EACH_GAME = ["gin", "knock", "traditional", "kalooki-51", "kentucky", "indian"]
FIRST_MANUAL_STEP = 128

OWN_CONTRACTS = (
    Contract(sets=(4,), wilds_in_all=3),
    Contract(sets=(3,), runs=(3, 3), wilds_in_each=1),
    Contract(runs=(6,), wilds_in_all=0),
)

# For each game, values to try. An option that is not listed here gets some from `values_allowed`.
COMMON = {"rediscard": (False, True), "turn_limit": (3, 20, 30)}
TABLE = COMMON | {
    "hand_size": (7, 10, 14),
    "ace": ("low", "high", "either"),
    "one_turn_bonus": (0, 40),
    "reshuffles": (0, 1, 3),
    "rounds": (1, 2),
    "kitty_cutoff": (None, 0, 30),
}
SPREAD = {
    "gin": COMMON
    | {
        "hand_size": (3, 6, 9, 10),
        "knock_limit": (0, 5, 10, 30),
        "oklahoma": (False, False, True),
        "upcard_offer": (False, True),
        "tie_undercuts": (False, True),
        "gin_bonus": (0, 20),
        "big_gin_bonus": (None, 0, 31),
        "undercut_bonus": (0, 10),
        "wall": (0, 2, 7),
        "target": (1, 50),
        "max_hands": (2, 4),
        "box_bonus": (0, 25),
        "game_bonus": (0, 100),
        "kitty_cutoff": (None, 0, 10),
    },
    "knock": COMMON
    | {
        "hand_size": (3, 7, 10),
        "knock_bonus": (0, 7),
        "gin_bonus": (0, 40),
        "undercut_bonus": (0, 15),
        "rounds": (1, 3),
    },
    "traditional": TABLE,
    "kalooki": TABLE
    | {"opening": (0, 30, 51), "joker_penalty": (0, 15, 50), "take_discard": ("free", "to-meld", "never")},
    "kentucky": COMMON
    | {
        "hand_size": (9, 11, 13),
        "wild_deuces": (False, True),
        "may_i_limit": (0, 1, 4),
        "contracts": (OWN_CONTRACTS, OWN_CONTRACTS[1:2]),
    },
    "indian": COMMON
    | {
        "hand_size": (10, 13, 15),
        "max_count": (0, 25, 200),
        "first_drop": (0, 25),
        "middle_drop": (1, 50),
        "reshuffles": (0, 1, 3),
        "rounds": (1, 2),
    },
}


def hands_to_play(preset, knocking, melding):
    return range(knocking if reference.PRESETS[preset].game in ("gin", "knock") else melding)


def values_allowed(schema):
    """Every choice of an option or, of a number, its least and a few more."""
    if "anyOf" in schema:
        return [value for each in schema["anyOf"] for value in values_allowed(each)]
    if schema["type"] in ("integer", "number"):
        least = schema.get("minimum", schema.get("ge", 1))
        return [min(least + more, schema.get("maximum", schema.get("le", inf))) for more in (0, 1, 7)]
    return schema.get("enum") or {"boolean": [False, True], "null": [None]}[schema["type"]]


def spread(preset):
    listed = SPREAD[reference.PRESETS[preset].game]
    others = [name for name in rummy_env.rules(preset).options if name not in {"players", "stake", *listed}]
    return listed | {name: values_allowed(option_schemas()[name]) for name in others}


def test_every_preset_and_option_has_its_twin():
    assert set(rummy_env.games()) == set(reference.PRESETS)
    assert option_schemas().keys() - vars(reference.PRESETS["gin"]).keys() == {"stake"}


def test_the_values_tried_for_an_option_that_is_not_listed():
    tried = [values_allowed(option_schemas()[name]) for name in ("oklahoma", "ace", "big_gin_bonus", "rounds")]
    assert tried == [[False, True], ["low", "high", "either"], [0, 1, 7, None], [1, 2, 8]]


@pytest.mark.parametrize("preset", ONE_FOR_EACH_GAME)
def test_the_rules_in_words_tell_of_every_option(preset):
    roomy = rummy_env.rules(preset, hand_size=13)  # for any Kentucky contract
    for name, values in spread(preset).items():
        described = {rummy_env.rules(roomy, **kernel_options({name: value})).describe() for value in values[-2:]}
        assert len(described) > 1, f"{name} changes nothing in describe(): give it `says`"


@pytest.mark.parametrize(("preset", "players"), TABLES)
def test_single_hands(preset, players):
    rng = random.Random(f"{preset} {players}")
    rules = reference.options(preset, players=players)
    endings = Counter()
    for number in hands_to_play(preset, knocking=8, melding=3):
        deal = meld_heavy_deal(rules, rng) if number % 2 else None
        contract = rng.randint(1, 10) if preset == "kentucky" else None
        hand = Lockstep(preset, players=players, seed=rng.getrandbits(32), deal=deal, contract=contract)
        endings[play_out(hand, sensibly if number else at_random, rng).hand.outcome.ending] += 1
    assert endings.keys() - {"void", "truncated"}


@pytest.mark.parametrize("preset", reference.PRESETS)
def test_a_whole_match_between_competent_players(preset):
    match = Lockstep(preset, players=3, match=True, seed=1)
    outcomes = play_out(match, built_in("greedy", match.game.rules), None).game.outcomes
    assert sum(outcome.knocker is not None for outcome in outcomes) > 1


@pytest.mark.parametrize("preset", ["traditional", "kalooki-51", "kalooki-40-standard", "kentucky"])
def test_random_steps_of_manual_melding_add_up_to_legal_plays(preset):
    rng = random.Random(preset)
    contract = 5 if preset == "kentucky" else None
    for seed in range(4):
        rules = rummy_env.rules(preset, players=3, turn_limit=8)
        deal = meld_heavy_deal(reference.options(preset, players=3), rng)
        game = rummy_env.Game(rules, seed=seed, deal=deal, contract=contract, melding="manual")
        while not game.is_over:
            steps = [action for action in game.legal_actions() if action.id >= FIRST_MANUAL_STEP]
            game.play(rng.choice(steps) if steps and rng.random() < 0.8 else sensibly(game.view(), rng))
        both = Lockstep(preset, players=3, turn_limit=8, seed=seed, deal=deal, contract=contract)
        assert both.play(*game.record().hands[0].actions).game.hand_scores == game.hand_scores


@pytest.mark.parametrize("preset", ONE_FOR_EACH_GAME)
def test_short_matches_under_a_spread_of_options(preset):
    rng = random.Random(preset)
    game = reference.PRESETS[preset].game
    for _ in hands_to_play(preset, knocking=40, melding=10):
        options = {name: rng.choice(values) for name, values in spread(preset).items()}
        options["players"] = rng.choice(PLAYERS[game])
        if game == "knock" and options["players"] == 5:
            options["hand_size"] = min(options["hand_size"], 9)
        deal = meld_heavy_deal(reference.options(preset, **options), rng)
        play_out(Lockstep(preset, seed=rng.getrandbits(32), deal=deal, match=True, **options), sensibly, rng)
