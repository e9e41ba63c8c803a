"""Files written by the first release, which every later one must open. Add to tests/stored; never remake it."""

import shutil
from pathlib import Path

import pytest

from rummy_env import Record, RummyError
from rummy_experiments import load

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


@pytest.mark.parametrize(
    ("file", "change", "reason"),
    [
        ("manifest.json", lambda old: old[:50], "manifest.json is damaged"),
        ("manifest.json", lambda old: old.replace(b'"format": 1', b'"format": 2'), "this release reads format 1"),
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
