import io

import numpy as np
import pytest
from PIL import Image

import rummy_agents
from rummy_env import Game, rules
from rummy_env.render._faces import face


def pixels(shown):
    return np.array(Image.open(io.BytesIO(shown._repr_png_())))


def test_every_card_has_a_face_of_its_own_in_its_colour():
    names = sorted(set(rules("kalooki-51").pack))
    faces = {name: np.array(face(name), int) for name in [*names, "JK=8H", "JK=9H", "back"]}
    assert len({each.tobytes() for each in faces.values()}) == 56
    red = {name for name in names if (faces[name][..., 0] - faces[name][..., 1] > 120).any()}
    assert red == {name for name in names if name[1] in "DH"}


@pytest.mark.parametrize("name", ["gin", "kentucky"])
def test_a_view_shows_no_hidden_card_and_the_size_never_changes(name):
    game, bot = Game(name, seed=3), rummy_agents.make("greedy")
    first, world = pixels(game), game.view(0).sample(1)
    assert np.array_equal(pixels(world.view(0)), pixels(game.view(0)))
    assert not np.array_equal(pixels(world), first)
    while not game.is_over:
        game.play(bot.bind(name, game.seat).act(game.view()))
    assert pixels(game).shape == pixels(game.view(1)).shape == first.shape
