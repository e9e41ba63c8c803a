"""A stored hand of each preset, which must deal, play and score the same in every release.

To store one for a new preset, run `python -m tests.env.rules.test_playthroughs`.
"""

import random
from itertools import count
from pathlib import Path

import pytest

import rummy_env
from tests.env.rules.lockstep import Lockstep
from tests.env.rules.players import play_out, sensibly

FOLDER = Path(__file__).parents[2] / "playthroughs"
SEED = 2024


def start(preset):
    return Lockstep(preset, players=3, seed=SEED, contract=5 if preset == "kentucky" else None)


@pytest.mark.parametrize("preset", rummy_env.games())
def test_the_stored_hand_is_played_alike_by_both_engines(preset):
    stored = rummy_env.Record.load(FOLDER / f"{preset}.jsonl")
    [hand] = stored.hands
    with_later_options = hand.model_copy(update={"rules": rummy_env.rules(preset, **hand.rules).options})
    assert start(preset).play(*hand.actions).game.record().hands == (with_later_options,)
    assert stored.replay().hand_scores == [stored.hands[0].scores]


def store(preset):
    games = (play_out(start(preset), sensibly, random.Random(attempt)).game for attempt in count())
    next(game for game in games if game.outcomes[0].knocker is not None).record().save(FOLDER / f"{preset}.jsonl")


if __name__ == "__main__":
    for name in rummy_env.games():
        if not (FOLDER / f"{name}.jsonl").exists():
            store(name)
