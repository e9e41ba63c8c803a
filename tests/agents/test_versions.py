"""The versions and fingerprints of shipped agents."""

import pickle

import pytest

from rummy_agents import AgentError, make
from rummy_agents._games.knocking.simple import SIMPLE
from rummy_agents._registry.built_in import BUILT_IN, BuiltIn
from rummy_env import Game, rules


@pytest.fixture
def later_release(monkeypatch):
    """As if `simple` had a second version, which plays as `expert` does."""
    versions = {1: BUILT_IN["simple"].versions[1], 2: BUILT_IN["expert"].versions[1]}
    monkeypatch.setitem(BUILT_IN, "simple", BuiltIn("", versions))


def test_the_latest_version_is_the_default_and_an_earlier_one_can_be_named(later_release):
    new = pickle.loads(pickle.dumps(make("mine=simple:knock=3")))
    old = make(new, version=1)
    assert (new.version, old.version, old.spec) == (2, 1, "simple:knock=3,version=1")
    assert old._policy(rules("gin")) is SIMPLE is not new._policy(rules("gin"))
    assert old._params == {"knock": 3}
    assert make(old, early=2).version == 1


def test_a_users_agent_has_no_version_and_may_have_a_parameter_of_that_name():
    class Bot:
        def __init__(self, version):
            self.move = version

        def act(self, view):
            return self.move

    agent = make(Bot, version="draw")
    assert agent.version is None
    assert agent.bind("gin").act(Game("gin", seed=0).view()) == "draw"


@pytest.mark.parametrize("version", ["0", "99", "1.0", "true", "new"])
def test_an_unknown_version_is_refused(version):
    with pytest.raises(AgentError, match=r"there is no version .*: this release has"):
        make(f"greedy:version={version}")


def test_a_version_that_no_longer_ships_is_refused_and_the_others_keep_their_numbers():
    assert make("search").version == make("search:version=3").version == 3
    with pytest.raises(AgentError, match="version 1 no longer ships: this release has versions 2 to 3"):
        make("search:version=1")


def test_a_fingerprint_covers_the_weights_in_play():
    def marks(spec):
        return [make(spec)._fingerprint_for(rules(game)) for game in ("gin", "traditional")]

    assert len({*marks("champion"), *marks("search"), *marks("search:base=champion")}) == 6
    assert marks("greedy") == ["", ""]
