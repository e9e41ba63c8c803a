"""The versions and fingerprints of shipped agents."""

import pickle

import pytest

from rummy_agents import AgentError, agents, make
from rummy_agents._registry.built_in import BUILT_IN, BuiltIn, Version
from rummy_env import Game, rules


@pytest.fixture
def later_release(monkeypatch):
    """As if `simple` had a second version, which plays as `expert` does, and `search` had moved on to it."""
    later = {"simple": BUILT_IN["expert"].versions[0], "search": Version("_search.agent:Search", bases={"simple": 2})}
    for name, version in later.items():
        monkeypatch.setitem(BUILT_IN, name, BuiltIn("", BUILT_IN[name].versions[0], version))


def test_the_latest_version_is_the_default_and_an_earlier_one_keeps_its_label(later_release):
    new = pickle.loads(pickle.dumps(make("mine=simple:knock=3")))
    old = new._at_version(None)
    assert (new.version, old.version, old.name, old.spec) == (2, 1, "mine", "simple:knock=3")
    assert old._sources == make("simple:version=1")._sources != new._sources
    assert old._params == {"knock": 3}
    assert make(old, early=2).version == 1


def test_search_pins_the_version_of_its_base_unless_the_base_names_one(later_release):
    assert make("search:base=simple")._base.version == 2
    assert make("search:base=simple")._at_version(1)._base.version == 1
    assert make("search", base=make("simple"), version=1)._base.version == 1
    assert make("search:base=(simple:version=2),version=1")._base.version == 2


def test_the_latest_search_is_built_on_the_latest_version_of_each_agent():
    bases = BUILT_IN["search"].versions[-1].bases
    for name in set(agents()) - {"search"}:
        assert bases.get(name, 1) == len(BUILT_IN[name].versions), f"add a version of search for the new {name}"


def test_a_users_agent_has_no_version_and_may_have_a_parameter_of_that_name():
    class Bot:
        def __init__(self, version):
            self.move = version

        def act(self, view):
            return self.move

    agent = make(Bot, version="draw")
    assert agent.version is None
    assert agent._at_version(3).bind("gin").act(Game("gin", seed=0).view()) == "draw"


@pytest.mark.parametrize("version", ["0", "99", "1.0", "true", "new"])
def test_an_unknown_version_is_refused(version):
    with pytest.raises(AgentError, match=r"there is no version .*: this release has"):
        make(f"greedy:version={version}")


def test_a_fingerprint_covers_the_weights_in_play():
    def marks(spec):
        return [make(spec)._fingerprint_for(rules(game)) for game in ("gin", "traditional")]

    assert len({*marks("champion"), *marks("search"), *marks("search:base=champion")}) == 6
    assert marks("greedy") == ["", ""]


def test_the_fingerprints_of_the_first_release_are_recognised():
    champion = (
        "champion-gin-standard.safetensorsfcdc7beachampion-gin.safetensors3cbc42a2"
        "champion-kalooki-40.safetensorsab2c771fchampion-kalooki-51.safetensors14e58def"
        "champion-kentucky.safetensors9597b099champion-knock.safetensors7a6177d1"
        "champion-traditional.safetensors25e712d2"
    )
    stored = {"greedy": "", "search": "", "champion": champion, "search:base=champion": champion}
    for spec, fingerprint in stored.items():
        agent = make(spec)._at_version(1)
        assert agent._has_fingerprint(fingerprint, rules("gin"))
        assert not agent._has_fingerprint(fingerprint + "0", rules("gin"))
