"""Folders that earlier releases wrote, finished and interrupted."""

import json
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

from rummy_env import RummyError
from rummy_experiments import load

STORED = Path(__file__).parents[1] / "stored"
RUNS = ("result-1-champion", "tournament-1-champion", "knock-study-1", "knock-study-1-champion")


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    monkeypatch.setattr(
        "matplotlib.figure.Figure.savefig", lambda _, path, **__: isinstance(path, Path) and path.touch()
    )


def copy_of(name, tmp_path):
    return shutil.copytree(STORED / name, tmp_path / name)


def command_of(folder):
    """The very command that began a folder, with the folder's present path."""
    return [*shlex.split(json.loads((folder / "manifest.json").read_text())["command"])[1:-1], folder]


@pytest.mark.parametrize("name", RUNS)
def test_an_interrupted_run_cannot_go_on(name, rummy, tmp_path):
    assert "a run of an earlier release" in rummy.refusal(*command_of(copy_of(f"{name}-half", tmp_path)))


@pytest.mark.parametrize("column", ["turns", "decisions"])
def test_a_replayed_hand_must_take_as_long_as_the_stored_one(column, tmp_path):
    path = copy_of("result-1", tmp_path) / "hands" / "000000.parquet"
    rows = pd.read_parquet(path)
    rows.loc[12, column] += 1
    rows.to_parquet(path)
    result = load(path.parents[1])
    result.record(11)
    with pytest.raises(RummyError, match="it does not go as it did"):
        result.record(12)


BOT = """
from pathlib import Path

class Bot:
    def act(self, view):
        return view.legal_actions()[int(Path(__file__).with_name("model.txt").read_text())]
"""


@pytest.mark.parametrize("command", ["simulate", "tournament", "compare"])
def test_rows_are_not_reused_after_a_file_that_the_bot_reads_has_changed(command, rummy, tmp_path):
    (tmp_path / "bot.py").write_text(BOT)
    (tmp_path / "model.txt").write_text("0")
    words = command, "gin", f"mine={tmp_path}/bot.py::Bot", "greedy", "--hands", 4, "--out", tmp_path / "run"
    status, first, said = rummy.run(*words)
    assert (status, said) == (0, "")
    assert rummy.run(*words)[2].startswith("Reusing the hands stored")
    (tmp_path / "model.txt").write_text("-1")
    refusal = rummy.refusal(*words)
    assert "agent 'mine' now plays differently" in refusal
    assert "--no-verify" in refusal
    assert rummy(*words, "--no-verify") == first
