"""`simulate` and its result."""

import os
import sys

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy import stats

import rummy_env
from rummy_agents import AgentError, make, policy
from rummy_env import RummyError, compiled
from rummy_experiments import load, simulate
from rummy_experiments._simulation.planning import schedule
from rummy_experiments._simulation.storing import store


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(schedule, "_CHUNK_MICROSECONDS", 200)


def run(game="gin", agents=("simple", "greedy"), workers=1, **keywords):
    return simulate(game, agents, workers=workers, **keywords)


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("game", "size"), [("gin", {"hands": 3000}), ("knock", {"matches": 90}), ("kentucky", {"hands": 60})]
)
def test_the_result_is_the_same_for_any_workers_and_differs_by_seed(game, size):
    agents = ["greedy", "random", "greedy"]
    alone, shared = (run(game, agents, workers, seed=5, **size) for workers in (1, 3))
    assert alone._schedule.chunks > 10
    for part in ("summary", "hands", "matches"):
        assert_frame_equal(getattr(shared, part), getattr(alone, part), check_exact=True)
    assert not run(game, agents, seed=6, **size).hands.equals(alone.hands)


def test_python_agents_from_a_notebook_play_the_same_in_other_processes():
    here = os.getpid()

    class Dicing:
        def __init__(self, away=False):
            self.away = away

        def reset(self, rules, seat, rng):
            assert self.away == (os.getpid() != here)
            self.rng = rng

        def act(self, view):
            return view.legal_actions()[self.rng.integers(len(view.legal_actions()))]

    alone, shared = (run("knock", [make(Dicing, away=count > 1), "simple"], count, hands=20) for count in (1, 2))
    assert_frame_equal(shared.hands, alone.hands)


@pytest.mark.parametrize(("game", "players"), [("gin", 3), ("gin-standard", 4), ("knock", 5), ("kentucky", 3)])
@pytest.mark.parametrize("unit", ["hands", "matches"])
def test_a_table_of_identical_agents_ties_exactly(game, players, unit):
    summary = run(game, ["greedy" if game == "kentucky" else "simple"] * players, **{unit: 1}).summary
    figures = summary.drop(columns="agent").to_numpy(float)
    assert np.allclose(figures, figures[0], atol=1e-5, equal_nan=True)


@pytest.mark.parametrize(("game", "players"), [("gin", 3), ("gin-standard", 4), ("knock", 5)])
def test_identical_agents_tie_beside_a_random_player(game, players):
    """The seat on its left is unlike the others, so rotating one order would not be fair."""
    result = run(game, ["simple", "simple", "random", "greedy", "greedy"][:players], hands=30_000)
    difference = result.difference(0, 1)
    assert abs(difference.mean) < difference.high - difference.low
    hands = result.hands
    fed = [hands[(hands[f"seat_{twin}"] - hands["seat_2"]) % players == 1][f"win_{twin}"] for twin in (0, 1)]
    assert len(fed[0]) == len(fed[1]) == len(hands) / (players - 1)
    assert abs(fed[0].mean() - hands["win_0"].mean()) > 0.01


def test_each_deal_is_played_from_every_seat():
    result = run(agents=["simple", "greedy", "random"], hands=7)
    assert result.hands["deal"].tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3], "rounded up to whole cycles"
    records = [result.record(row).hands[0] for row in range(6)]
    assert len({record.deal for record in records[:3]}) == 1 and records[0].deal != records[3].deal
    assert len({record.agents for record in records}) == 6


def test_kentucky_by_hands_plays_whole_cycles_of_contracts():
    result = run("kentucky", ["random", "greedy"], hands=1)
    assert result.rules.players == 4
    assert result.hands["contract"].value_counts().to_dict() == dict.fromkeys(range(1, 11), 4)


def test_two_agents_at_a_larger_table_are_one_against_copies():
    result = run("knock", {"one": "random", "rest": "greedy"}, players=4, hands=400)
    hands, summary = result.hands, result.summary.set_index("agent")
    assert sorted(result.record(5).hands[0].agents) == ["one", "rest", "rest", "rest"]
    assert summary.loc["rest", "mean_score"] == pytest.approx(hands[["score_1", "score_2", "score_3"]].mean(axis=None))
    assert result.difference("one", "rest").mean == pytest.approx(hands["score_0"].mean() * 4 / 3)


def test_the_summary_is_what_the_rows_give():
    result = run(rummy_env.rules("gin", stake=0.5, turn_limit=8), ["simple", "greedy:knock=4"], hands=2000)
    hands, row = result.hands, result.summary.iloc[0]
    by_deal = hands.groupby("deal")[["score_0", "score_1", "kitty_0"]].mean()
    for name, column in [("mean_score", "score_0"), ("mean_kitty", "kitty_0")]:
        expected = (by_deal[column].mean(), *stats.ttest_1samp(by_deal[column], 0).confidence_interval())
        assert tuple(row[[name, f"{name}_low", f"{name}_high"]]) == pytest.approx(expected)
    paired = stats.ttest_rel(by_deal["score_0"], by_deal["score_1"]).confidence_interval()
    assert result.difference(0, 1)[1:] == pytest.approx(tuple(paired))
    assert row["hand_win_rate_low"] < hands["win_0"].mean() == pytest.approx(row["hand_win_rate"])
    assert row["mean_money"] == pytest.approx(hands["score_0"].mean() / 2)
    assert row["truncated"] == (hands["ending"] == "truncated").sum() > 0
    assert row["undercut_rate"] == ((hands["ending"] == "undercut") & (hands["knocker"] == 0)).mean() > 0
    assert result.endings.to_dict() == hands["ending"].value_counts().to_dict()
    assert np.isnan(row["match_win_rate"]) and result.matches.empty


def test_matches_are_made_of_their_hands():
    result = run(matches=200)
    won = result.hands.assign(won=lambda hands: hands["score_0"] * hands["win_0"]).groupby(["match", "rotation"])["won"]
    assert result.matches["total_0"].tolist() == won.sum().tolist()
    assert result.matches["hands"].tolist() == won.size().tolist()
    assert result.summary["match_win_rate"][0] == pytest.approx((won.sum() >= 100).mean())
    assert result.summary["mean_score"][0] == pytest.approx(result.hands["score_0"].mean())


@pytest.mark.parametrize(
    ("game", "agents", "size"),
    [
        ("gin-standard", ["simple", "random"], {"hands": 30}),
        ("gin", ["simple", "simple:knock=2", "greedy"], {"matches": 1}),
        ("kalooki-51", ["greedy", "random"], {"hands": 2}),
    ],
)
def test_any_hand_can_be_had_as_a_record_stored_or_not(game, agents, size):
    plain, recorded = run(game, agents, **size), run(game, agents, records="all", **size)
    assert_frame_equal(recorded.hands, plain.hands)
    for number in (0, 1, len(plain.hands) - 1):
        row, record = plain.hands.iloc[number], plain.record(number)
        assert record == recorded.record(number)
        [scores] = record.replay().hand_scores
        assert (scores[row["seat_1"]], record.hands[0].agents[row["seat_1"]]) == (row["score_1"], agents[1])


def test_a_run_too_large_for_memory_is_kept_on_disk_while_its_result_lasts(monkeypatch):
    expected = run(hands=300).hands
    monkeypatch.setattr(store, "_MAX_HANDS_IN_MEMORY", 100)
    result = run(hands=300)
    assert_frame_equal(result.hands, expected)
    folder = result._store.folder
    del result
    assert not folder.exists()


@pytest.fixture
def no_plot(monkeypatch):
    monkeypatch.setattr("rummy_experiments._simulation.reading.result.Result.plot", lambda *_: None)


def test_a_folder_resumes_and_is_never_given_to_another_run(tmp_path, no_plot):
    first = run(matches=40, records=3, out=tmp_path)
    whole = files_in(tmp_path)
    for change in ({"seed": 1}, {"matches": 50}, {"game": "knock"}, {"agents": ["greedy", "simple"]}):
        with pytest.raises(RummyError, match="holds another run"):
            run(**{"matches": 40, "records": 3, "out": tmp_path} | change)
    assert files_in(tmp_path) == whole

    (tmp_path / "hands" / "000002.parquet").unlink()
    with pytest.raises(RummyError, match="is unfinished"):
        load(tmp_path)
    kept = (tmp_path / "hands" / "000001.parquet").stat().st_ino
    run(matches=40, records=3, out=tmp_path)
    assert files_in(tmp_path) == whole and (tmp_path / "hands" / "000001.parquet").stat().st_ino == kept
    for part in ("summary", "hands", "matches"):
        assert_frame_equal(getattr(load(tmp_path), part), getattr(first, part))
    assert len(pd.read_parquet(tmp_path / "hands")) == len(first.hands)


LAST = """
from pathlib import Path
Path(__file__).with_name("ran").touch()

class Bot:
    def act(self, view):
        return view.legal_actions()[-1]
"""


def test_opening_a_folder_runs_no_agent_and_a_changed_agent_is_noticed(tmp_path, no_plot, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (bot := tmp_path / "bot.py").write_text(LAST)
    agents, out = [f"{bot}::Bot", "greedy"], tmp_path / "run"
    result = run("knock", agents, hands=4, records=1, out=out)
    (tmp_path / "ran").unlink()
    bot.write_text(LAST.replace("-1", "0"))
    assert [load(out).record(hand) for hand in range(4)] == [result.record(hand) for hand in range(4)]
    assert not (tmp_path / "ran").exists()
    assert load(out).record(2, agents) == result.record(2)
    with pytest.raises(RummyError, match="holds another run, which differs in its agents"):
        run("knock", agents, hands=4, records=1, out=out)


class Failing:
    def __init__(self, how):
        self.how = how

    def act(self, view):
        if view.turns < 4:
            return view.legal_actions()[0]
        return {"raise": lambda: 1 / 0, "exit": sys.exit, "illegal": lambda: "pass", "nothing": lambda: None}[
            self.how
        ]()


@policy()
def failing_compiled(view, params, memory, rng):
    return compiled.legal(view)[0] if compiled.turns(view) < 4 else 10**9


@pytest.mark.parametrize(
    ("agent", "fault"),
    [
        (Failing("raise"), "raised ZeroDivisionError"),
        (Failing("exit"), "raised SystemExit"),
        (Failing("illegal"), "moved illegally: cannot pass"),
        (Failing("nothing"), "moved illegally: an action is text or an id, not None"),
        (failing_compiled, "moved illegally: there is no action 1000000000"),
    ],
)
def test_a_failing_agent_stops_the_run_with_its_name_and_the_hand(agent, fault):
    with pytest.raises(AgentError, match=f"agent 'mine' in seat . {fault}") as failure:
        run(agents={"other": "greedy:knock=0", "mine": agent}, hands=1000)
    record = failure.value.record
    game = record.replay()
    assert failure.value.agent == record.hands[0].agents[game.seat] == "mine"
    assert game.view().turns in (4, 5)


def test_a_failure_in_another_process_comes_back_whole():
    class Raising:
        def act(self, view):
            raise KeyError("lost")

    with pytest.raises(AgentError, match=r"'Raising' in seat . raised KeyError: 'lost'") as failure:
        run(agents=[Raising, Raising], workers=2, hands=20)
    assert not failure.value.record.replay().is_over


@pytest.mark.parametrize(
    ("keywords", "reason"),
    [
        ({}, "give the number of hands or the number of matches"),
        ({"hands": 2, "matches": 2}, "not both"),
        ({"hands": 0}, "hands: input should be greater than or equal to 1"),
        ({"hands": 10**12}, "less than or equal to 2000000000"),
        ({"hands": 2, "agents": "greedy"}, "agents must be a list"),
        ({"hands": 2, "agents": ["greedy"]}, "at least two agents"),
        ({"hands": 2, "agents": ["greedy"] * 5}, "2 to 4 players, not 5"),
        ({"hands": 2, "agents": ["greedy"] * 3, "players": 4}, "3 agents cannot fill 4 seats"),
        ({"hands": 2, "game": "kentucky"}, "simple cannot play kentucky"),
        ({"hands": 2, "workers": 0}, "workers must be"),
        ({"hands": 2, "records": "some"}, "records: give all or a whole number"),
    ],
)
def test_a_run_that_cannot_be_played_leaves_nothing(keywords, reason, tmp_path):
    with pytest.raises(RummyError, match=reason):
        run(out=tmp_path / "run", **keywords)
    assert not (tmp_path / "run").exists()


def test_the_progress_bar_reaches_the_end(capsys):
    run(hands=1000, progress=True)
    assert "1,000 of 1,000 hands" in capsys.readouterr().err


def test_the_plot_shows_each_interval_however_narrow_and_names_as_text():
    result = run(agents={r"$\bad$": "greedy", "other": "random"}, hands=40_000)
    figure = result.plot()
    figure.draw_without_rendering()
    kitty = next(axes for axes in figure.axes if axes.get_title("left").startswith("Kitty"))
    mean, half = map(float, kitty.texts[0].get_text().split(" ± "))
    row = result.summary.iloc[0]
    assert mean == pytest.approx(row["mean_kitty"], abs=1e-3)
    assert half == pytest.approx(row["mean_kitty_high"] - row["mean_kitty"], rel=0.34)


def test_the_plot_marks_no_rate_below_none_or_above_all():
    figure = run(agents=["greedy", "random"], hands=200).plot()
    figure.draw_without_rendering()
    won = next(axes for axes in figure.axes if axes.get_title("left") == "Hands won")
    assert won.get_xlim()[0] < 0 < 1 < won.get_xlim()[1]
    assert len(won.get_xticks()) >= 2
    assert all(0 <= tick <= 1 for tick in won.get_xticks())


def test_a_name_that_two_agents_share_is_ambiguous():
    with pytest.raises(ValueError, match="several agents are named 'greedy'"):
        simulate("gin", ["greedy", "random", "greedy"], hands=6).difference("greedy", "random")
