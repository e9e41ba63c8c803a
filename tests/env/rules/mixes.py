"""Random mixes of the options of the games with a table."""

from contextlib import suppress

import rummy_env
from tests import reference
from tests.env.rules.lockstep import kernel_options
from tests.reference import Contract

TABLE_PRESETS = [name for name, rules in reference.PRESETS.items() if rules.game not in ("gin", "knock", "indian")]

CONTRACTS = (
    (),
    (Contract(sets=(3,)), Contract(runs=(4,), wilds_in_all=1, hand_size=6)),
    (Contract(sets=(4,), wilds_in_all=3), Contract(sets=(3,), runs=(3, 3), wilds_in_each=1, hand_size=12)),
    (Contract(runs=(3, 3)), Contract(sets=(3, 3), wilds_in_all=0)),
    (Contract(runs=(4,), whole_hand=True, hand_size=4), Contract(sets=(3,), runs=(3,), whole_hand=True, hand_size=6)),
    (Contract(runs=(3, 3), whole_hand=True, hand_size=6),),
)

VALUES = {
    "packs": (1, 2, 3),
    "jokers": (0, 1, 4, 8),
    "wild_deuces": (False, False, True),
    "hand_size": (3, 5, 7, 10, 14),
    "upcard": (False, True),
    "ace": ("low", "high", "either"),
    "repeat_suits": (False, True),
    "min_run": (3, 3, 5, 4),
    "ace_value": (1, 11, 20),
    "low_ace_value": (None, 1, 5),
    "joker_penalty": (0, 4, 50),
    "low_value": (None, 5, 12),
    "opening": (0, 0, 15, 30),
    "contracts": CONTRACTS,
    "runs_may_touch": (False, True),
    "lay_off": ("any", "opened", "next-turn"),
    "take_discard": ("free", "to-meld", "never", "deep", "deep"),
    "rediscard": (False, True),
    "swaps": ("never", "keep", "replay", "replay"),
    "swap_from_sets": (False, True),
    "may_i_limit": (0, 1, 4),
    "table_call": (False, True),
    "last_discard": (False, True),
    "scoring": ("pay-winner", "tabled", "penalty"),
    "one_turn_bonus": (0, 40),
    "one_turn_doubles": (False, True),
    "reshuffles": (0, 1, 3),
    "empty_stock": ("ends", "take-or-pass"),
    "target": (None, 1, 60),
    "tie_plays_on": (False, True),
}
# These are always set, to keep matches short.
LENGTHS = {"turn_limit": (4, 12, 20), "rounds": (1, 2, 3), "max_hands": (2, 3)}


def random_mix(rng):
    """A preset, and changes to about half of its options that make a game which can be played."""
    while True:
        preset = rng.choice(TABLE_PRESETS)
        options = {name: rng.choice(values) for name, values in VALUES.items() if rng.random() < 0.5}
        options |= {name: rng.choice(values) for name, values in LENGTHS.items()}
        options["players"] = rng.randint(2, 6)
        with suppress(rummy_env.RulesError):
            rummy_env.rules(preset, **kernel_options(options))
            return preset, options
