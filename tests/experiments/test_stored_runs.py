"""Folders that releases 0.1.0 and 0.2.0 wrote open whole. `expected.json` is what 0.2.0 itself read in them.

Each `NAME-half` was interrupted part way.
"""

import hashlib
import json
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

from rummy_agents import make
from rummy_env import Game, Record, RummyError
from rummy_experiments import load, run, simulate
from tests.agents.test_pins import assert_chooses

STORED = Path(__file__).parents[1] / "stored"
SECOND = STORED / "release-0.2.0"
EXPECTED = json.loads((STORED / "expected.json").read_text())
BOTS = [f"{SECOND}/bot.py::{name}" for name in ("Steady", "Careless")]


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    monkeypatch.setattr(
        "matplotlib.figure.Figure.savefig", lambda _, path, **__: isinstance(path, Path) and path.touch()
    )


def copy_of(name, tmp_path):
    return shutil.copytree(STORED / name, tmp_path / "run")


def short_hash(text):
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def moves_of(record):
    return short_hash(" ".join([record.hands[0].deal.stock, *record.hands[0].actions]))


@pytest.mark.parametrize(("name", "expected"), EXPECTED["tables"].items(), ids=list(EXPECTED["tables"]))
def test_a_table_has_its_rows_and_gives_its_hands_as_they_were_played_or_refuses(name, expected):
    result = load(STORED / name)
    assert len(result.hands) == expected["hands"]
    assert result.summary["mean_score"][0] == pytest.approx(expected["mean_score"], abs=1e-6)
    names = " ".join(result.summary["agent"])
    if "search" in names:
        with pytest.raises(RummyError, match=r"agent '(master|search.*)' has changed since"):
            result.record(3, ["master", "search:samples=2"])
    elif "rule of thumb" in names:
        with pytest.raises(RummyError, match="agent 'rule of thumb' is not shipped"):
            result.record(3)
    else:
        agents = [make(bot) for bot in BOTS] if "bot.py" in names else None
        assert [moves_of(result.record(hand, agents)) for hand in range(min(8, len(result.hands)))] == expected["moves"]


def test_a_stored_record_outlives_its_agents():
    name = "release-0.2.0/result-search"
    assert moves_of(load(STORED / name).record(0)) == EXPECTED["tables"][name]["moves"][0]


def test_old_hands_can_be_searched_by_their_moves():
    result = load(SECOND / "sweep/tables/0001")
    knock = next(event.action for event in result.record(0).replay().view(0).history if event.action.kind == "knock")
    assert result._made(knock.id)[0].tolist() == [result.hands["knocker"][0] == place for place in range(2)]


@pytest.mark.parametrize("name", EXPECTED["findings"])
def test_a_study_has_its_findings_and_can_be_reported(name, rummy, tmp_path):
    tables = load(STORED / name).tables
    for table, (rows, columns, total) in EXPECTED["findings"][name].items():
        numbers = tables[table].select_dtypes("number").replace([np.inf, -np.inf], 0).to_numpy(float)
        assert (*tables[table].shape, np.nansum(numbers)) == (rows, columns, pytest.approx(total, abs=1e-3))
    rummy("report", copy_of(name, tmp_path))


def test_an_unfinished_study_opens_with_the_tables_that_it_has(rummy, tmp_path):
    summary = load(SECOND / "tournament-half").summary
    rows = [["tables/0000", "greedy", -0.375], ["tables/0000", "simple", 0.375]]
    assert summary[["table", "agent", "mean_score"]].values.tolist() == rows
    rummy("report", copy_of("knock-study-1-half", tmp_path))


@pytest.mark.parametrize("name", [path.name for path in sorted(STORED.glob("*-half"))])
def test_an_unfinished_run_cannot_go_on_and_is_left_as_it_was(name, rummy, tmp_path):
    folder = copy_of(name, tmp_path)
    command, files = json.loads((folder / "manifest.json").read_text())["command"], set(folder.rglob("*"))
    refusal = rummy.refusal(*shlex.split(command)[1:-1], folder)
    assert "earlier release" in refusal
    assert "new folder" in refusal
    assert set(folder.rglob("*")) == files


def test_records_datasets_study_files_and_weights_of_the_second_release():
    for name, totals in EXPECTED["records"].items():
        assert list(Record.load(STORED / name).replay().totals) == totals
    arrays = load(SECOND / "dataset").arrays()
    found = {name: [[*each.shape], short_hash(repr(each.tolist()))] for name, each in arrays.items()}
    assert found == EXPECTED["dataset"]
    assert run(SECOND / "study.toml").summary["mean_score"].equals(load(SECOND / "sweep").summary["mean_score"])
    agent = load(SECOND / "training-td").agent
    for hand in EXPECTED["weights"]["training-td/weights.safetensors"]:
        game = Game(hand["game"], seed=hand["seed"])
        for played, chosen in zip(hand["played"], hand["chosen"], strict=True):
            assert_chooses(agent.bind(game.rules, game.seat), game.view(), chosen)
            game.play(played)


def test_a_bot_must_be_supplied_and_be_the_very_one(tmp_path):
    """The edit changes no move, so no comparison of scores could refuse it."""
    result = load(SECOND / "result-bot")
    with pytest.raises(RummyError, match="is not shipped: supply it"):
        result.record(0)
    (tmp_path / "bot.py").write_text((SECOND / "bot.py").read_text() + "# edited")
    for bot in (BOTS[0], f"{tmp_path}/bot.py::Careless"):
        with pytest.raises(RummyError, match="no agent supplied has the name, code and weights"):
            result.record(0, [bot, "greedy"])


def as_the_second_release_stored(folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"format": 1}))
    for path in folder.glob("hands/*"):
        pq.write_table(pq.read_table(path).drop_columns("moves"), path)
    return load(folder)


def test_a_bot_with_other_files_cannot_be_proved_unchanged(tmp_path):
    (tmp_path / "bot.py").write_text(BOT.format(model="model.txt"))
    (tmp_path / "model.txt").write_text("0")
    simulate("gin", agents := [f"{tmp_path}/bot.py", "greedy"], hands=2, out=tmp_path / "run")
    with pytest.raises(RummyError, match=r"also uses model\.txt"):
        as_the_second_release_stored(tmp_path / "run").record(0, agents)


@pytest.mark.parametrize("column", ["turns", "decisions"])
def test_a_replayed_hand_must_take_as_long_as_the_stored_one(column, tmp_path):
    path = copy_of("result-1", tmp_path) / "hands" / "000000.parquet"
    rows = pd.read_parquet(path)
    rows.loc[12, column] += 1
    rows.to_parquet(path)
    result = load(path.parents[1])
    result.record(5)
    with pytest.raises(RummyError, match="it does not go as it did"):
        result.record(12)


BOT = """
from pathlib import Path

class Bot:
    def act(self, view):
        return view.legal_actions()[int(Path(__file__).parent.joinpath("{model}").read_text())]
"""


@pytest.mark.parametrize("command", ["simulate", "tournament", "compare"])
def test_rows_are_not_reused_after_a_change_that_only_playing_shows(command, rummy, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/bot.py").write_text(BOT.format(model="../model.txt"))
    (tmp_path / "model.txt").write_text("0")
    words = command, "gin", f"mine={tmp_path}/mine/bot.py", "greedy", "--hands", 4, "--out", tmp_path / "run"
    status, first, said = rummy.run(*words)
    assert (status, said) == (0, "")
    assert rummy.run(*words)[2].startswith("Reusing the hands stored")
    (tmp_path / "model.txt").write_text("-1")
    refusal = rummy.refusal(*words)
    assert "agent 'mine' now plays differently" in refusal
    assert "--no-verify" in refusal
    assert rummy(*words, "--no-verify") == first
