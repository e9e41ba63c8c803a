"""Agents whose moves are costly, as a language model's are: none is asked for twice, and games go side by side."""

import threading
from types import SimpleNamespace

import pytest

from rummy_agents import AgentError
from rummy_agents._core.agent import Agent, Player
from rummy_env import Record, rules
from rummy_experiments import load, simulate, tournament


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda _, path, **__: path.touch())


def slow_agent(concurrency=1, before_each=lambda: None):
    """An agent, and the bill for its calls. It fails once `bill.limit` calls have been answered."""
    bill = SimpleNamespace(calls=0, limit=None)

    class Paid(Player):
        def act(self, view):
            before_each()
            assert bill.calls != bill.limit, "out of credit"
            bill.calls += 1
            self._tokens = self._tokens[0] + 10, self._tokens[1] + 1
            return view.legal_actions()[-(view.turns > 3)]

    class Slow(Agent):
        name, _is_slow, _concurrency, _time_limit = "slow", True, concurrency, 60

        def _seat(self, rules, seat, key):
            return Paid()

    return Slow(), bill


@pytest.mark.parametrize("size", [{"hands": 6}, {"matches": 2}])
def test_an_interrupted_run_loses_no_call_and_a_replay_makes_none(size, tmp_path):
    game, (agent, bill) = rules("knock", rounds=3), slow_agent()
    whole, calls = simulate(game, [agent, "random"], **size), bill.calls
    bill.calls = 0
    for bill.limit in (1, calls // 2, calls - 1):
        with pytest.raises(AgentError, match="out of credit"):
            simulate(game, [agent, "random"], out=tmp_path, **size)
    saved = [hand for path in tmp_path.glob("*/*.jsonl") for hand in Record.load(path).hands if hand.scores]
    assert len(saved) == len(whole.hands) - 1
    bill.limit = calls
    for _ in range(2):
        assert simulate(game, [agent, "random"], out=tmp_path, **size).hands.equals(whole.hands)
    stored = load(tmp_path)
    assert [stored.record(hand) for hand in range(6)] == [whole.record(hand) for hand in range(6)]
    assert stored.usage.loc[0, ["moves", "prompt_tokens", "completion_tokens"]].tolist() == [calls, 10 * calls, calls]
    assert (bill.calls, list(tmp_path.glob("unfinished/*"))) == (calls, [])


def test_its_games_go_side_by_side_whatever_the_workers(tmp_path):
    together, seen = threading.Barrier(4, timeout=120), threading.local()

    def meet_once():
        if not vars(seen):
            seen.place = together.wait()

    found = tournament("knock", [slow_agent(4, meet_once)[0], "greedy"], hands=8, workers=1, out=tmp_path)
    assert found.forfeits.empty
    assert any(note.startswith("slow read ") for note in found.notes)
    assert load(tmp_path / "tables/0000").record(7).hands[0].scores
