import pytest

from rummy_env import RummyError
from rummy_experiments import compare, load, simulate


@pytest.mark.parametrize(
    ("second", "keys", "verdict"),
    [
        ("random", {}, "better"),
        ("greedy:knock=0", {}, "worse"),
        ("greedy:knock=0", {"measure": "wins"}, "better"),
        ("greedy:knock=0", {"matches": 10**6}, "worse"),
        ("greedy", {}, "equal"),
        ("greedy:knock=9", {"margin": 2}, "equal"),
    ],
)
def test_it_stops_as_soon_as_the_answer_is_known(second, keys, verdict):
    found = compare("gin-standard", "greedy", second, workers=1, **keys)
    assert found.verdict == verdict
    assert found.games <= 10_000


@pytest.mark.parametrize("hands", [2, 300])
def test_it_says_when_it_has_too_few_hands(hands):
    found = compare("gin", "greedy", "greedy:knock=8", hands=hands, workers=1)
    assert (found.verdict, found.games) == ("undecided", hands)
    assert found.plot().axes


def test_its_rows_are_the_first_of_a_simulation_whatever_the_workers(tmp_path):
    agents = ["greedy:knock=7", "greedy"]
    found = compare("gin-standard", *agents, workers=2, out=tmp_path)
    assert len(found.looks) > 3
    assert found.looks.equals(compare("gin-standard", *agents, workers=1).looks)
    alone = simulate("gin-standard", agents, hands=found.games, workers=1)
    assert load(tmp_path / "tables" / "0000").hands.equals(alone.hands)
    assert found.difference == pytest.approx(alone.difference().mean)
    assert found.low < alone.difference().low
    assert compare("gin-standard", *agents, out=tmp_path).facts == found.facts == load(tmp_path).facts


def test_kentucky_stops_after_whole_cycles_of_contracts():
    found = compare("kentucky", "greedy", "random", workers=1)
    assert (found.verdict, found.games % 40) == ("better", 0)


def test_the_command(rummy):
    assert "greedy is better than random on points a hand." in rummy("compare", "gin", "greedy", "random")
    assert rummy.json("compare", "gin", "random", "greedy", "--matches", 500)["verdict"] == "worse"


@pytest.mark.parametrize("keys", [{"alpha": 0}, {"alpha": 5}, {"margin": -1}, {"margin": 2, "matches": 10}])
def test_a_mistake_is_named(keys):
    with pytest.raises(RummyError, match=f"^{next(iter(keys))}: "):
        compare("gin", "greedy", "random", **keys)
