"""A shipped agent's version, and a weights file of a released format, always play as they first did.

If one of these fails, do not store the moves again. Keep the old play as it was, and add a version.
"""

import json
from pathlib import Path

import pytest

from rummy_agents import make
from rummy_agents._registry.built_in import BUILT_IN
from rummy_env import Game
from tests.agents import pins

STORED = Path(__file__).parents[1] / "stored"
VERSIONS = [(name, number) for name, agent in BUILT_IN.items() for number in agent.versions]
ROUNDING = 1e-3  # points. Processors round a network's sums differently, by about a hundredth of this.


def assert_chooses(player, view, stored):
    """The player makes the stored move, or one that its network rates the same but for rounding."""
    move = player.act(view)
    if move != stored:
        values = player.values(view) if player.has_values else {}
        assert {move, stored} <= values.keys(), f"{move}, and not {stored}"
        assert 0 < abs(values[move] - values[stored]) < ROUNDING, f"{move}, and not {stored}"


def test_every_version_is_pinned_and_every_pin_has_its_version():
    files = {path.name for path in pins.FOLDER.iterdir() if path.stat().st_size}
    assert files == {f"{name}-{version}.jsonl" for name, version in VERSIONS}, "run python tests/agents/pins.py"


@pytest.mark.parametrize(
    ("name", "version", "pin"),
    [
        pytest.param(*each, pin, id=f"{each[0]}-{each[1]}-{pin['game']}")
        for each in VERSIONS
        for pin in pins.stored(*each)
    ],
)
def test_a_version_plays_as_it_was_pinned(name, version, pin):
    agent = make(name, **pin["params"], version=version)
    game, players = pins.seated(agent, pin["game"])
    for move in pin["moves"]:
        assert_chooses(players[game.seat], game.view(), move)
        game.play(move)
    if name in pins.EXACT:
        assert pins.checksum(agent, pin["game"]) == pin["checksum"]


@pytest.mark.parametrize("weights", sorted(path.name for path in STORED.glob("weights-1-*.safetensors")))
def test_weights_of_format_1_choose_the_moves_that_they_did(weights):
    """Each position is given by a seed and the moves that led to it, which were `greedy`'s."""
    agent, hands = make(STORED / weights), json.loads((STORED / "weights-1-moves.json").read_text())[weights]
    for hand in hands:
        game = Game(hand["game"], seed=hand["seed"])
        for played, chosen in zip(hand["played"], hand["chosen"], strict=True):
            assert_chooses(agent.bind(game.rules, game.seat), game.view(), chosen)
            game.play(played)
