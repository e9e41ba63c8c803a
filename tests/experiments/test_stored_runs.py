"""Folders that release 0.1.0 wrote, finished and interrupted, must go on with the agents and defaults that began them.

Each `NAME-half` in tests/stored was stopped part way through the command that made `NAME`.
"""

import json
import shlex
import shutil
from pathlib import Path
from typing import Annotated

import pandas as pd
import pytest
import safetensors.numpy
from pydantic import Field

from rummy_agents import make
from rummy_agents._registry.built_in import BUILT_IN, Version
from rummy_env import RummyError
from rummy_experiments import load, simulate
from rummy_experiments._simulation.planning.defaults import Formerly
from rummy_experiments._studies.knock.study import KnockStudy
from rummy_experiments._studies.study import Agents, AnAgent

STORED = Path(__file__).parents[1] / "stored"
RUNS = ("result-1-champion", "tournament-1-champion", "knock-study-1", "knock-study-1-champion")


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    monkeypatch.setattr(
        "matplotlib.figure.Figure.savefig", lambda _, path, **__: isinstance(path, Path) and path.touch()
    )


@pytest.fixture
def later_release(monkeypatch):
    """The plain names of these agents now mean versions that play quite differently, and cost another amount."""
    for name in ("champion", "expert", "simple"):
        versions = (*BUILT_IN[name].versions, Version("_games.knocking.greedy:GREEDY"))
        monkeypatch.setattr(BUILT_IN[name], "versions", versions)
    monkeypatch.setattr("rummy_experiments._simulation.planning.schedule._CHUNK_MICROSECONDS", 40_000)


def copy_of(name, tmp_path):
    return shutil.copytree(STORED / name, tmp_path / name)


def command_of(folder):
    """The very command that began a folder, with the folder's present path."""
    return [*shlex.split(json.loads((folder / "manifest.json").read_text())["command"])[1:-1], folder]


def assert_same_rows(folder, expected):
    files = [path.relative_to(expected) for path in expected.rglob("0*.parquet")]
    assert files
    assert {path.relative_to(folder) for path in folder.rglob("0*.parquet")} == set(files)
    for file in files:
        pd.testing.assert_frame_equal(pd.read_parquet(folder / file), pd.read_parquet(expected / file))


@pytest.mark.parametrize("name", RUNS)
def test_an_interrupted_run_ends_with_the_rows_that_its_release_gave(name, later_release, rummy, tmp_path):
    folder = copy_of(f"{name}-half", tmp_path)
    status, _, said = rummy.run(*command_of(folder))
    assert (status, said) == (
        0,
        f"Reusing the hands stored in {folder}. To start afresh, delete that folder or choose another.\n",
    )
    assert_same_rows(folder, STORED / name)


@pytest.mark.parametrize("name", RUNS)
def test_a_finished_run_opens_reports_and_is_reused(name, later_release, rummy, tmp_path):
    folder = copy_of(name, tmp_path)
    table = "standings" if name.startswith("tournament") else "summary"
    before = getattr(load(folder), table)
    rummy("report", folder)
    rummy(*command_of(folder))
    means = [column for column in before if column.endswith(("agent", "knock", "score", "_rate", "rating"))]
    pd.testing.assert_frame_equal(getattr(load(folder), table)[means], before[means], atol=1e-3)
    assert_same_rows(folder, STORED / name)


def test_hands_with_no_record_are_replayed_by_the_stored_versions(later_release):
    result = load(STORED / "result-1-champion")
    for agents in (None, ["champion", "search:base=champion,samples=2"]):
        assert len(result.record(23, agents).hands) == 1


def test_a_new_folder_has_the_latest_versions_and_keeps_them(later_release, tmp_path, monkeypatch):
    latest = len(BUILT_IN["champion"].versions)
    made = simulate("gin", ["champion", "champion:version=1"], hands=20, out=tmp_path)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert [agent["version"] for agent in manifest["run"]["agents"]] == [latest, 1]
    monkeypatch.setattr(
        BUILT_IN["champion"], "versions", (*BUILT_IN["champion"].versions, BUILT_IN["random"].versions[0])
    )
    again = simulate("gin", [make("champion"), "champion:version=1"], hands=20, out=tmp_path)
    assert again.record(3) == load(tmp_path).record(3) == made.record(3)


def test_a_changed_default_does_not_reach_a_run_that_relied_on_the_old_one(tmp_path):
    class Later(KnockStudy):
        base: Annotated[AnAgent, Formerly("expert")] = Field(default_factory=lambda: make("greedy"))
        panel: Annotated[Agents, Formerly(("simple", "expert"))] = Field(default_factory=lambda: (make("random"),))
        depth: Annotated[int, Formerly(1)] = 5
        colour: str = "red"

    keys, folder = (
        {"game": "gin", "knocks": [0], "hands": 20, "chart_hands": 200},
        copy_of("knock-study-1-half", tmp_path),
    )
    for key, value in {"base": "greedy", "depth": 5, "colour": "blue"}.items():
        with pytest.raises(RummyError, match=f"differs in its {key}"):
            Later.of(**keys, **{key: value}).run(out=folder)
    Later.of(**keys).run(out=folder, workers=1)
    assert_same_rows(folder, STORED / "knock-study-1")
    assert "greedy's card play" in Later.of(**keys).run(out=tmp_path / "new", workers=1).title


@pytest.mark.parametrize("name", RUNS[:2])
def test_a_rule_option_that_a_manifest_lacks_has_its_default(name, rummy, tmp_path):
    folder = copy_of(f"{name}-half", tmp_path)
    for path in folder.rglob("manifest.json"):
        manifest = json.loads(path.read_text())
        del manifest["run"]["rules"]["turn_limit"]
        path.write_text(json.dumps(manifest))
    assert "differs in its rules" in rummy.refusal(*command_of(folder), "--rule", "turn_limit=50")
    rummy(*command_of(folder))
    assert_same_rows(folder, STORED / name)


@pytest.mark.parametrize("column", ["turns", "decisions"])
def test_a_replayed_hand_must_take_as_long_as_the_stored_one(column, tmp_path):
    path = copy_of("result-1-champion", tmp_path) / "hands" / "000000.parquet"
    rows = pd.read_parquet(path)
    rows.loc[3, column] += 1
    rows.to_parquet(path)
    result = load(path.parents[1])
    result.record(2)
    with pytest.raises(RummyError, match="hand 3 does not go as it did"):
        result.record(3)


def test_an_interrupted_training_run_goes_on_from_its_checkpoint(later_release, rummy, tmp_path):
    """The optimiser is no longer that of the release, so the second stage cannot end with the same weights."""
    folder = copy_of("training-1-td-half", tmp_path)
    assert "Reusing the 4,078 steps" in rummy.run(*command_of(folder))[2]
    found, half = (safetensors.numpy.load_file(run / "resume.safetensors") for run in (folder, STORED / folder.name))
    assert found["rounds"].tolist() == [2]
    assert found["selves"].reshape(4, -1)[1].tobytes() == half["brain"].tobytes(), "the stored network is a past self"
    assert 0 < abs(found["brain"] - half["brain"]).sum() < 0.5 * abs(half["brain"]).sum()
    curve = load(folder).curve
    pd.testing.assert_frame_equal(curve[:1], load(STORED / "training-1-td").curve[:1])
    assert curve["checkpoint"].tolist() == [1, 2]


def test_a_finished_training_run_opens_and_learns_no_more(later_release, rummy, tmp_path):
    folder = copy_of("training-1-td", tmp_path)
    rummy(*command_of(folder))
    pd.testing.assert_frame_equal(load(folder).curve, load(STORED / "training-1-td").curve)
    assert (folder / "weights.safetensors").read_bytes() == (STORED / "training-1-td/weights.safetensors").read_bytes()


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
