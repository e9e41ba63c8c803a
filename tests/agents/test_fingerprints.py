"""The fingerprints of users' classes and functions, and of weights files."""

import runpy
from pathlib import Path

import pytest

from rummy_agents import make
from rummy_agents._core.weights import read_weights

WEIGHTS = Path(__file__).parents[1] / "stored" / "weights-1-ppo-gin-standard.safetensors"

CODE = """
from abc import ABC
from dataclasses import dataclass

def helper(moves):
    return [move for move in moves if f"{move!r:>3}" not in {"'take'", "'pass'"}]

class Base(ABC):
    @staticmethod
    def first(moves):
        return moves[0]

@dataclass
class Bot(Base):
    depth: int = 1

    def act(self, view):
        self.last = self.first(helper(view.legal_actions()))
        return self.last
"""


@pytest.fixture
def mark(tmp_path):
    def of(code, **params):
        file = tmp_path / f"{len(list(tmp_path.iterdir()))}.py"
        file.write_text(code)
        return make(runpy.run_path(str(file))["Bot"], **params)._fingerprint

    return of


def test_a_class_has_one_fingerprint_on_every_python(mark):
    assert mark(CODE) == "object:de192b3062ae6952498d07f88220f7694c7a9efbca72c67233b19030ca939daa"


def test_comments_and_layout_do_not_count(mark):
    assert mark("# A bot.\n" + CODE.replace("moves[0]", "(\nmoves[0])  # the first")) == mark(CODE)


def test_its_code_its_bases_its_helpers_and_its_parameters_all_count(mark):
    edits = [("return self.last", "return self.depth"), ("moves[0]", "moves[1]"), ("not in", "in"), ("= 1", "= 2")]
    marks = {mark(CODE), mark(CODE, depth=3), *(mark(CODE.replace(*edit)) for edit in edits)}
    assert len(marks) == 6


def test_the_weights_of_a_torch_network_count():
    import torch

    class Bot:
        def __init__(self):
            self.net = torch.nn.Sequential(torch.nn.Linear(2, 2))

        def act(self, view):
            return "draw"

    bot = Bot()
    before = make(bot)._fingerprint
    assert make(bot)._fingerprint == before
    bot.net[0].bias.data += 1
    assert make(bot)._fingerprint != before


def test_a_file_that_makes_an_agent_from_weights_is_marked_by_both(tmp_path):
    (tmp_path / "net.py").write_text(f"import rummy_agents\nbot = rummy_agents.make({str(WEIGHTS)!r})")
    assert read_weights(WEIGHTS).digest() in make(tmp_path / "net.py")._fingerprint


def test_equal_weights_are_saved_as_equal_files(tmp_path):
    weights, path, files = read_weights(WEIGHTS), tmp_path / "w.safetensors", set()
    for _ in range(12):
        weights.save(path)
        files.add(path.read_bytes())
    assert len(files) == 1
    assert (read_weights(path).about, read_weights(path).digest()) == (weights.about, weights.digest())
