"""The kernel against the reference engine, move by move."""

import random
from collections import Counter
from contextlib import suppress
from math import inf
from operator import itemgetter

import pytest

import rummy_env
from rummy_env._rules.options import option_schemas
from tests import reference
from tests.env.rules.lockstep import Lockstep, kernel_options
from tests.env.rules.mixes import LENGTHS, TABLE_PRESETS, VALUES
from tests.env.rules.players import at_random, built_in, meld_heavy_deal, play_out, sensibly
from tests.reference.cards import all_cards

PLAYERS = {"gin": (2, 3, 4), "knock": (2, 3, 4, 5), "traditional": (2, 3, 4, 5, 6), "kalooki": (2, 3, 4, 5)}
PLAYERS |= {"kentucky": (3, 4, 5, 6), "contract-rummy": (3, 4, 5)}
PLAYERS |= dict.fromkeys(["indian", "basic", "rummy-500", "romme"], (2, 3, 4, 5, 6))
PLAYERS["gin-tiny"] = (2, 3)
SEATS = {preset: PLAYERS.get(preset) or PLAYERS[rules.game] for preset, rules in reference.PRESETS.items()}
TABLES = [(preset, players) for preset, seats in SEATS.items() for players in seats]

GAMES_WITHOUT_A_TABLE = ["gin", "knock", "indian", "indian-pool"]
FIRST_MANUAL_STEP = 128

# For each game, values to try. An option that is not listed here gets some from `values_allowed`.
COMMON = {"rediscard": (False, True), "turn_limit": (3, 20, 30)}
SPREAD = {
    "gin": COMMON
    | {
        "hand_size": (3, 6, 9, 10),
        "ranks": (3, 6, 13, 13, 10),
        "suits": (1, 2, 4, 4, 3),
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
    "indian": COMMON
    | {
        "hand_size": (10, 13, 15),
        "max_count": (0, 25, 200),
        "first_drop": (0, 25),
        "middle_drop": (1, 50),
        "reshuffles": (0, 1, 3),
        "rounds": (1, 2),
        "pool": (30, 101, 201),
        "max_hands": (2, 4),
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
    listed = SPREAD.get(reference.PRESETS[preset].game, VALUES | LENGTHS)
    names = [name for name in rummy_env.rules(preset).options if name not in ("players", "stake")]
    return {name: listed.get(name) or values_allowed(option_schemas()[name]) for name in names}


def any_options(preset, rng):
    """A value for every option, with a pack that is large enough for the deal."""
    while True:
        options = {name: rng.choice(values) for name, values in spread(preset).items()}
        options["players"] = rng.choice(SEATS[preset])
        rules = reference.options(preset, **options)
        if len(all_cards(rules)) > rules.players * rules.hand_size + 1 + options.get("wall", 1):
            return options


def test_every_preset_and_option_has_its_twin():
    assert set(rummy_env.games()) == set(reference.PRESETS)
    assert option_schemas().keys() - vars(reference.PRESETS["gin"]).keys() == {"stake"}


def test_the_values_tried_for_an_option_that_is_not_listed():
    tried = [values_allowed(option_schemas()[name]) for name in ("oklahoma", "ace", "big_gin_bonus", "rounds")]
    assert tried == [[False, True], ["low", "high", "either"], [0, 1, 7, None], [1, 2, 8]]


def changes_the_words(rules, name, values):
    described = set()
    for value in values:
        with suppress(rummy_env.RulesError):
            described.add(rummy_env.rules(rules, **kernel_options({name: value})).describe())
    return len(described) > 1


@pytest.mark.parametrize("presets", [*([preset] for preset in GAMES_WITHOUT_A_TABLE), TABLE_PRESETS], ids=itemgetter(0))
def test_the_rules_in_words_tell_of_every_option(presets):
    """Among the games with a table, an option need only be told of in one where it has an effect."""
    games = [rummy_env.rules(preset, **({"game_bonus": 100} if preset == "gin" else {})) for preset in presets]
    for name, values in spread(presets[0]).items():
        is_told = any(changes_the_words(rules, name, values) for rules in games)
        assert is_told, f"{name} changes nothing in describe(): give it `says`"


@pytest.mark.parametrize(("preset", "players"), TABLES)
def test_single_hands(preset, players):
    rng = random.Random(f"{preset} {players}")
    rules = reference.options(preset, players=players)
    endings = Counter()
    for number in hands_to_play(preset, knocking=8, melding=3):
        contract = rng.randint(1, len(rules.contracts)) if rules.contracts else None
        deal = meld_heavy_deal(rules, rng, contract) if number % 2 else None
        hand = Lockstep(preset, players=players, seed=rng.getrandbits(32), deal=deal, contract=contract)
        endings[play_out(hand, sensibly if number else at_random, rng).hand.outcome.ending] += 1
    assert endings.keys() - {"void", "truncated"}


@pytest.mark.parametrize("preset", reference.PRESETS)
def test_a_whole_match_between_competent_players(preset):
    match = Lockstep(preset, players=min(3, max(SEATS[preset])), match=True, seed=1)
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


@pytest.mark.parametrize("preset", GAMES_WITHOUT_A_TABLE)
def test_short_matches_under_a_spread_of_options(preset):
    rng = random.Random(preset)
    for _ in hands_to_play(preset, knocking=40, melding=4):
        options = any_options(preset, rng)
        deal = meld_heavy_deal(reference.options(preset, **options), rng)
        play_out(Lockstep(preset, seed=rng.getrandbits(32), deal=deal, match=True, **options), sensibly, rng)
