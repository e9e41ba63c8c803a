"""`make`, and the text that names an agent."""

import pickle
import sys

import numpy as np
import pytest

from rummy_agents import AgentError, agents, make
from rummy_agents._core.spec import parse
from rummy_env import Game, games, rules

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
        (r"C:\runs\lr=0.1\w.safetensors:temperature=1", None, r"C:\runs\lr=0.1\w.safetensors", {"temperature": 1}),
        (r"a/b=C:\bots\a.py:x=1", "a/b", r"C:\bots\a.py", {"x": 1}),
        ("best=runs/lr=0.1/w.safetensors", "best", "runs/lr=0.1/w.safetensors", {}),
        ("a/b=greedy", "a/b", "greedy", {}),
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


@pytest.mark.parametrize("source", ["some_bots.py::Nth", "some_bots::Nth", "some_bots.py"])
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
        ("beside_the_bots.py", "beside_the_bots.py defines no agent"),
        ("runs/lr=0.2/weights.safetensors", "there is no weights file runs/lr=0.2/weights.safetensors"),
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


@pytest.mark.parametrize("path", ["lr=0.1/bot.py", "runs/lr=0.1/bot.py", "runs/lr=0.1,wd=0/bot.py", "seed=1.py"])
def test_an_equals_sign_in_a_path_starts_no_label(folder, path):
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).write_text("class Bot:\n def act(self, view): pass")
    assert (make(path).name, make(f"{path}::Bot").name, make(f"mine={path}").name) == (path, f"{path}::Bot", "mine")


@pytest.mark.parametrize(
    ("code", "move"),
    [
        ("from some_bots import Nth\nclass Mine(Nth):\n def act(self, view): return 'mine'", "mine"),
        ("class Base:\n def act(self, view): return self.move\nclass Bot(Base): move = 'sub'\nAlias = Bot", "sub"),
        ("from some_bots import Nth\nbot = Nth(1)", "take"),
    ],
)
def test_a_file_stands_for_the_one_agent_that_it_defines(folder, code, move):
    (folder / "bot.py").write_text(code)
    assert make("bot.py").bind("gin").act(Game("gin", seed=0).view()) == move


def test_a_file_with_two_agents_must_name_one(folder):
    (folder / "two.py").write_text("class A:\n def act(self, view): pass\nclass B:\n def act(self, view): pass")
    with pytest.raises(AgentError, match=r"two.py defines A, B: choose one, as in two.py::A"):
        make("two.py")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_in_utf_16_is_refused_as_that(folder, encoding):
    (folder / "wide.py").write_text(BOTS, encoding)
    with pytest.raises(AgentError, match=r"cannot load wide.py: it is saved as UTF-16"):
        make("wide.py::Nth")


def test_a_file_may_have_a_byte_order_mark_and_windows_line_ends(folder):
    (folder / "marked.py").write_text(BOTS, "utf-8-sig", newline="\r\n")
    assert make("marked.py").bind("gin").act(Game("gin", seed=0).view()) == "draw"


@pytest.mark.parametrize("name", agents())
def test_the_list_of_agents_says_truly_what_each_plays(name, rummy):
    [listed] = (agent["games"] for agent in rummy.json("agents") if agent["name"] == name)
    named, _, table = listed.partition(" for ")
    agent = make(name)
    for game in games():
        fewest, most = rules(game).spec.players
        for players in range(fewest, most + 1):
            played = rules(game, players=players)
            if {"all", game, played.game, played.family} & set(named.split(", ")) and table in ("", str(players)):
                agent._check(played)
                agent._fingerprint_for(played)  # which reads any weights
            else:
                with pytest.raises(AgentError, match="cannot play"):
                    agent._check(played)
