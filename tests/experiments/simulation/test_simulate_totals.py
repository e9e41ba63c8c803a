"""Simulated matches that start at a score."""

import numpy as np
import pandas as pd
import pytest

from rummy_experiments import load, run, simulate


class First:
    def act(self, view):
        return min(view.legal_actions(), key=lambda action: action.id)


class FirstOfEach:
    def act_batch(self, observations, masks):
        return masks.argmax(axis=1)


@pytest.mark.parametrize(("agent", "records"), [("greedy", 0), ("greedy", "all"), (First, 0), (FirstOfEach, 0)])
def test_a_head_start_follows_its_agent_round_the_table(agent, records):
    result = simulate("gin", ["simple", agent, "greedy"], matches=6, totals="85, 60, 0", records=records, workers=1)
    scores = result.hands.groupby(["match", "rotation"])[["score_0", "score_1", "score_2"]]
    won = scores.agg(lambda points: points.clip(lower=0).sum()).to_numpy()
    assert result.matches[["total_0", "total_1", "total_2"]].to_numpy() == pytest.approx(won + np.array([85, 60, 0]))
    last = result.hands.query("deal == 0").iloc[-1]
    assert result.record(last.name).hands[0].match.totals[last["seat_1"]] == 60


def test_the_command_a_study_file_and_a_folder_agree(rummy, tmp_path):
    words = ("simulate", "gin", "greedy", "simple", "--totals", "85,60")
    assert "gin, 2 players, from 85 to 60: 4 matches" in rummy(*words, "--matches", 4, "--out", tmp_path / "run")
    file = tmp_path / "study.toml"
    file.write_text('kind = "simulate"\ngame = "gin"\nagents = ["greedy", "simple"]\nmatches = 4\ntotals = [85, 60]')
    pd.testing.assert_frame_equal(run(file).matches, load(tmp_path / "run").matches)
    assert "differs in its totals" in rummy.refusal(*words[:4], "--matches", 4, "--out", tmp_path / "run")
    assert "give the number of matches" in rummy.refusal(*words, "--hands", 4)
