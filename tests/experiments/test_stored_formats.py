"""Files in each format, which every later release must open. Add to tests/stored; never remake it."""

import hashlib
import shutil
import statistics
from pathlib import Path

import pytest

from rummy_agents import make
from rummy_env import Game, Record, RummyError
from rummy_experiments import load, run

STORED = Path(__file__).parents[1] / "stored"


def test_a_record_of_format_1():
    game = Record.load(STORED / "record-1.jsonl").replay()
    assert (game.rules.name, len(game.outcomes), game.totals, game.winners) == ("gin-standard", 3, (59, 7), (0,))


def test_a_result_folder_of_format_1():
    result = load(STORED / "result-1")
    assert result.summary["agent"].tolist() == ["patient", "greedy"]
    assert (len(result.hands), result.matches["total_0"].tolist()) == (13, [59, 27, 46, 63])
    assert result.summary["mean_score"][0] == pytest.approx(101 / 13)
    assert result.record(0).replay().hand_scores == [(-7, 7)], "a stored record"
    assert result.record(12).replay().hand_scores == [(-33, 33)], "one that is played again"


def test_the_packed_moves_of_format_2():
    """They keep some of the kernel's log entries whole, so a change to those needs a migration."""
    result = load(STORED / "result-2-kentucky")
    moves = " ".join(move for hand in range(30) for move in result.record(hand).hands[0].actions)
    assert hashlib.sha256(moves.encode()).hexdigest()[:16] == "8512037ac397ea3a"


@pytest.mark.parametrize(
    ("file", "change", "reason"),
    [
        ("manifest.json", lambda old: old[:50], "manifest.json is damaged"),
        ("manifest.json", lambda old: old.replace(b'"format": 1', b'"format": 3'), "reads formats up to 2"),
        ("manifest.json", lambda old: old.replace(b'"players": 2', b'"players": 3'), "does not fit the run's manifest"),
        ("hands/000000.parquet", lambda old: old[:-20], "000000.parquet is damaged"),
        ("hands/000000.parquet", lambda old: old[:40] + bytes([old[40] ^ 1]) + old[41:], "000000.parquet is damaged"),
        ("records/000000.jsonl", lambda old: old.partition(b"\n")[2], "does not score as it did"),
    ],
)
def test_damage_to_a_folder_is_named(file, change, reason, tmp_path):
    path = shutil.copytree(STORED / "result-1", tmp_path / "run") / file
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(RummyError, match=reason):
        load(tmp_path / "run").record(0)


def test_a_study_file_of_format_1_and_its_folder(tmp_path):
    stored = load(STORED / "tournament-1").standings
    assert stored[["agent", "mean_score"]].values.tolist() == [["patient", 2.8], ["greedy", -2.8]]
    assert run(STORED / "study-1.toml").standings["mean_score"].tolist() == stored["mean_score"].tolist()
    later = tmp_path / "study.toml"
    later.write_text((STORED / "study-1.toml").read_text().replace("format_version = 1", "format_version = 2"))
    with pytest.raises(RummyError, match="format_version: it is 2, and this release reads format 1"):
        run(later)


def views_in(name):
    for seed in range(3):
        game, greedy = Game(name, seed=seed), make("greedy").bind(name)
        while not game.is_over:
            yield game.view()
            game.play(greedy.act(game.view()))


@pytest.mark.parametrize(("game", "mean"), [("gin-standard", 3.039), ("kalooki-51", -7.841), ("kentucky", 6.188)])
def test_td_weights_of_format_1_rate_moves_as_they_did(game, mean):
    """If a feature must change its meaning, it needs a new version, with the old one kept for weights like these."""
    agent = make(STORED / f"weights-1-td-{game}.safetensors")
    values = [value for view in views_in(game) for value in agent.bind(game, view.seat).values(view).values()]
    assert statistics.fmean(values) == pytest.approx(mean, abs=0.01)


def test_ppo_weights_of_format_1_move_as_they_did():
    agent = make(STORED / "weights-1-ppo-gin-standard.safetensors")
    moves = [agent.bind(view.rules, view.seat).act(view) for view in views_in("gin-standard")]
    assert ", ".join(moves[2:10]) == "draw, discard 8C, draw, discard JC, draw, discard 8C, take, discard JH"
