"""`make`, and the text that names an agent."""

import pickle
import sys

import numpy as np
import pytest

from rummy_agents import AgentError, make
from rummy_agents._core.spec import parse
from rummy_env import Game

BOTS = """
from beside_the_bots import PLACE

class Nth:
    def __init__(self, place=PLACE):
        self.place = place

    def act(self, view):
        return view.legal_actions()[self.place]

not_an_agent = 3
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "some_bots.py").write_text(BOTS)
    (tmp_path / "beside_the_bots.py").write_text("PLACE = 0")
    (tmp_path / "broken.py").write_text("def (")
    (tmp_path / "quits.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return tmp_path


@pytest.mark.parametrize(
    ("text", "label", "source", "params"),
    [
        ("greedy", None, "greedy", {}),
        (" wait for gin = greedy: knock = 0 , early=3 ", "wait for gin", "greedy", {"knock": 0, "early": 3}),
        (
            "search:base=(greedy:knock=5,early=1),samples=64",
            None,
            "search",
            {"base": "greedy:knock=5,early=1", "samples": 64},
        ),
        ("a.py::B:x=1.5,y=True,z=none,w=hi", None, "a.py::B", {"x": 1.5, "y": True, "z": None, "w": "hi"}),
        (r"mine=C:\bots\a.py::B", "mine", r"C:\bots\a.py::B", {}),
        ("go=exec:./bot --depth=3,4", "go", "exec:./bot --depth=3,4", {}),
    ],
)
def test_the_parts_of_a_name(text, label, source, params):
    assert parse(text)[:3] == (label, source, params)


def test_an_agent_is_named_for_how_it_was_made():
    agent = make("greedy", knock=np.int64(5))
    assert agent.name == agent.spec == "greedy:knock=5" == make(agent.spec).spec
    assert make(agent, early=2).spec == "greedy:knock=5,early=2"
    assert (make("five=greedy:knock=5").name, make("five=greedy:knock=5").spec) == ("five", "greedy:knock=5")


@pytest.mark.parametrize("source", ["some_bots.py::Nth", "some_bots::Nth"])
def test_a_users_class_is_found_in_a_file_or_a_module(folder, source):
    view = Game("gin", seed=0).view()
    agents = [pickle.loads(pickle.dumps(make(source + params))) for params in ("", ":place=1")]
    assert [agent.bind("gin", view.seat).act(view) for agent in agents] == ["draw", "take"]


@pytest.mark.parametrize(
    ("agent", "reason"),
    [
        ("gredy", "unknown agent 'gredy'; did you mean 'greedy'"),
        ("greedy:knok=3", "unknown parameter 'knok'; did you mean 'knock'"),
        ("greedy:knock", "write each parameter as key=value"),
        ("greedy:knock=1,knock=2", "knock is given twice"),
        ("greedy:knock=-1", "knock must be from 0 to 999, not -1"),
        ("greedy:knock=2.5", "knock must be a whole number"),
        ("greedy:knock=true", "knock must be a whole number"),
        ("greedy:knock_rule=3", "knock_rule must be a function"),
        ("search:base=(greedy", "brackets .* must pair up"),
        pytest.param("x" * 5000, "limited to 4,000 characters", id="long"),
        ("missing.py::Nth", "there is no file missing.py"),
        ("some_bots.py", "as in some_bots.py::Name"),
        ("some_bots.py:Nth", "after two colons, as in some_bots.py::Name"),
        ("some_bots.py::nth", "unknown name 'nth'; did you mean 'Nth'"),
        ("some_bots.py::Nth:plase=1", "did you mean 'place'"),
        ("some_bots.py::not_an_agent", "3 is not an agent"),
        ("broken.py::Nth", "cannot load broken.py: SyntaxError"),
        ("quits.py::Nth", "cannot load quits.py: SystemExit"),
        ("no_such_module::Nth", "ModuleNotFoundError"),
        (None, "None is not an agent"),
    ],
)
def test_an_agent_that_cannot_be_made(folder, agent, reason):
    with pytest.raises(AgentError, match=reason):
        make(agent)


def test_a_game_that_an_agent_cannot_play_is_refused_when_it_is_bound():
    with pytest.raises(AgentError, match="simple cannot play kentucky: it plays only gin, gin-standard, "):
        make("simple").bind("kentucky")
    with pytest.raises(AgentError, match="has no parameter knock in traditional"):
        make("greedy:knock=3").bind("traditional")
