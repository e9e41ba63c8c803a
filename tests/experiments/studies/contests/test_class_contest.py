"""A folder of bots, with late entries, resubmissions and withdrawals."""

import json
import os
import re
import signal
import sys
import time

import pandas as pd
import pytest

from rummy_env import Record, RummyError
from rummy_experiments import compare, load, report, stakes, tournament

BOT = "class Bot:\n    def act(self, view):\n        return view.legal_actions()[{}]\n"
FIELD = {"a": "greedy", "b": "simple", "c": "greedy:knock=3"}


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("rummy_experiments._studies.contests.standings.TournamentFindings.figures", lambda _: {})


def chunks_in(folder):
    return {path.stat().st_ino for path in folder.rglob("hands/*.parquet")}


def test_a_folder_of_bots_is_entered_and_one_can_be_mended(rummy, tmp_path):
    files = {
        "ada.py": BOT.format(0),
        "bo=b.py": "import time\n" + BOT.format("time.sleep(0.03 * (view.turns < 2)) or -1"),
        "cy.py": "def act(:",
        "di.py": "raise SystemExit",
        "eve.py": "x = 1",
        "_shared.py": "raise ValueError",
        "fay.ipynb": "{}",
        ".DS_Store": "",
    }
    (bots := tmp_path / "bots").mkdir()
    for name, text in files.items():
        (bots / name).write_text(text)
    words = "tournament", "knock", "greedy", "--bots", "bots", "--hands", 2, "--workers", 1, "--out", "run", "--seed", 0
    printed, found = rummy(*words), load("run")
    errors = found.withdrawn.set_index("agent")["error"]
    assert list(errors.index) == ["cy", "di", "eve"]
    assert "SyntaxError" in errors["cy"] and "defines no agent" in errors["eve"]
    assert all(text in printed for text in ("Withdrawn", "SyntaxError", "file: fay.ipynb.", "worst move"))
    times = found.standings.set_index("agent").filter(like="move_seconds")
    assert times.loc["bo=b", "worst_move_seconds"] >= max(0.03, times.loc["bo=b", "mean_move_seconds"])
    assert times.notna().all(axis=1).to_dict() == {"greedy": False, "ada": True, "bo=b": True}
    assert "SyntaxError" in report("run").read_text(encoding="utf-8")

    (bots / "cy.py").write_text(BOT.format(0))
    (bots / "ada.py").write_text(BOT.format(-1))
    kept = chunks_in(tmp_path / "run")
    rummy(*words)
    assert (len(kept), len(kept & chunks_in(tmp_path / "run/tables")), len(chunks_in(tmp_path / "run"))) == (3, 1, 8)
    assert load("run").withdrawn["agent"].tolist() == ["di", "eve"]


def test_a_sub_folder_is_one_bot_with_its_helpers_and_data(tmp_path):
    files = {
        "ada/bot.py": "from helper import PLACE\n" + BOT.format("PLACE"),
        "ada/helper.py": "PLACE = int(open('data/place').read())",
        "ada/data/place": "0",
        "ben/anything.py": "import _helper\n" + BOT.format("_helper.PLACE"),
        "ben/_helper.py": "PLACE = -1",
        "cy/one.py": "",
        "cy/two.py": "",
        "notes/readme": "",
    }
    for name, text in files.items():
        (path := tmp_path / "bots" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def held():
        return tournament("knock", ["greedy"], bots="bots", hands=2, workers=1, out="run")

    found = held()
    assert sorted(found.standings["agent"]) == ["ada", "ben", "greedy"] and found.forfeits.empty
    assert found.withdrawn.to_numpy().tolist() == [
        ["cy", "cannot tell which file in bots/cy is the bot: name it bot.py"]
    ]
    assert found.notes[-1].endswith(": notes.")
    (tmp_path / "bots/ada/data/place").write_text("-1")
    held()
    assert len(list(tmp_path.glob("run/replaced/*"))) == 2


@pytest.mark.parametrize(
    ("later", "played", "replaced"),
    [
        ({"late": "random", **FIELD}, 3, 0),
        (FIELD | {"b": "simple:knock=0"}, 2, 2),
        ({"a": "greedy", "c": "greedy:knock=3"}, 0, 2),
        (FIELD, 0, 0),
    ],
    ids=["late entry", "resubmission", "withdrawal", "no change"],
)
def test_only_the_tables_that_changed_are_played(later, played, replaced, tmp_path):
    tournament("gin", FIELD, hands=60, workers=1, out="run")
    before = chunks_in(tmp_path)
    found, fresh = (tournament("gin", later, hands=60, workers=1, out=out) for out in ("run", None))
    assert before <= chunks_in(tmp_path)
    assert (len(chunks_in(tmp_path) - before), len(chunks_in(tmp_path / "run/replaced"))) == (played, replaced)
    for name in ("standings", "pairs", "cross_table"):
        pd.testing.assert_frame_equal(load("run").tables[name], fresh.tables[name])
    for table, seats in found.meetings.groupby("table"):
        assert load(f"run/{table}").summary["agent"].tolist() == seats["agent"].tolist()


def test_the_old_results_stand_until_the_new_are_whole():
    class Interrupting:
        def act(self, view):
            os.kill(host, signal.SIGINT)
            time.sleep(60)

    host = os.getpid()
    first = tournament("gin", FIELD, hands=2, workers=1, out="run")
    with pytest.raises(KeyboardInterrupt):
        tournament("gin", FIELD | {"b": Interrupting}, hands=2, workers=1, out="run")
    assert load("run").standings.equals(first.standings)
    assert tournament("gin", FIELD, hands=2, workers=1, out="run").meetings.equals(first.meetings)


@pytest.mark.parametrize(
    ("format", "change"),
    [
        ("round-robin", {"agents": {"x": "random", "y": "simple"}}),
        ("round-robin", {"agents": FIELD | {"late": "random"}, "hands": 4}),
        ("knockout", {"agents": FIELD | {"late": "random"}}),
    ],
)
def test_another_event_is_still_refused(format, change):
    keys = {"game": "gin", "agents": FIELD, "hands": 2, "format": format, "workers": 1, "out": "run"}
    tournament(**keys)
    with pytest.raises(RummyError, match="holds another run"):
        tournament(**keys | change)


def test_a_folder_that_is_missing_or_has_too_few_bots(rummy, tmp_path):
    words = "tournament", "gin", "--bots", "bots", "--hands", 2
    assert rummy.refusal(*words) == "bots: there is no folder bots"
    (tmp_path / "bots").mkdir()
    assert "at least two, not 0" in rummy.refusal(*words)
    (tmp_path / "bots" / "net.safetensors").write_text("no weights")
    assert "too few of them can play" in rummy.refusal(*words)


def seed_of(folder):
    return json.loads((folder / "manifest.json").read_text())["run"]["seed"]


CONTESTS = {
    "tournament": lambda agents, **more: tournament("gin", agents, hands=2, workers=1, **more),
    "compare": lambda agents, **more: compare("gin", *agents, hands=2, workers=1, **more),
    "stakes": lambda agents, **more: stakes("gin", agents, rounds=2, workers=1, **more),
}


@pytest.mark.parametrize("play", CONTESTS.values(), ids=CONTESTS)
def test_a_users_bot_gets_a_secret_seed_which_the_folder_keeps(play, tmp_path):
    (tmp_path / "ada.py").write_text(BOT.format(0))
    for out in ("first", "second"):
        play(["ada.py", "greedy"], out=out)
    first, stored = seed_of(tmp_path / "first"), chunks_in(tmp_path)
    assert min(first, abs(first - seed_of(tmp_path / "second"))) > 2**24
    play(["ada.py", "greedy"], out="first")
    assert (seed_of(tmp_path / "first"), chunks_in(tmp_path)) == (first, stored)
    with pytest.raises(RummyError, match="differs in its seed"):
        play(["ada.py", "greedy"], out="first", seed=0)
    play(["simple", "greedy"], out="shipped")
    assert seed_of(tmp_path / "shipped") == 0


def test_a_late_entry_is_not_dealt_from_a_seed_that_it_can_guess(tmp_path):
    play, field = CONTESTS["tournament"], ["simple", "greedy"]
    (tmp_path / "bots").mkdir()
    play(field, bots="bots", out="open")
    assert seed_of(tmp_path / "open") > 2**24
    play(field, out="trial")
    (tmp_path / "bots/ada.py").write_text(BOT.format(0))
    with pytest.raises(RummyError, match="has the seed 0"):
        play(field, bots="bots", out="trial")
    assert len(play(field, bots="bots", out="trial", seed=0).standings) == 3
    assert len(play(field, bots="bots", out="trial").standings) == 3


def test_what_is_handed_out_shows_no_card_and_no_seed(tmp_path):
    (tmp_path / "ada.py").write_text(BOT.format("{}[' '.join(view.hand)]"))
    (tmp_path / "ben.sh").write_text("echo discard 7H; cat")
    found = tournament("gin", ["ada.py", "greedy", "ben=exec:sh ben.sh"], hands=2, workers=1, out="cup")
    card = r"\b[A2-9TJQK][CDHS]\b"
    assert all(Record.parse(row.record).hands and re.search(card, row.reason) for row in found.forfeits.itertuples())
    report("cup", "site", "tex")
    files = (tmp_path / "site").rglob("*.*")
    text = re.sub('base64,[^"]*', "", "".join(path.read_text(encoding="utf-8") for path in files))
    assert "raised KeyError" in text and "gave no move" in text
    assert not re.search(card, text) and str(seed_of(tmp_path / "cup")) not in text


def test_a_named_bot_that_cannot_load_is_withdrawn(tmp_path):
    (tmp_path / "cy.py").write_text("import nonesuch")
    agents = ["mine=cy.py", "greedy", "simple"]
    for found in (CONTESTS["tournament"](agents, anchor="mine"), CONTESTS["stakes"](agents, joins={"mine": 2})):
        assert sorted(found.standings["agent"]) == ["greedy", "simple"]
        assert found.withdrawn["agent"].tolist() == ["mine"] and "nonesuch" in found.withdrawn["error"][0]
    with pytest.raises(RummyError, match=r"challenger must be able to play.*nonesuch"):
        CONTESTS["tournament"](agents, format="gauntlet")
    with pytest.raises(RummyError, match=r"too few of them can play.*nonesuch"):
        CONTESTS["compare"](agents[:2])
    with pytest.raises(RummyError, match=r"there is no file cyy\.py"):
        CONTESTS["tournament"](["cyy.py", *agents])


def entered(folder):
    """The entrants of each table that counts, with the files that hold its hands."""
    tables = load(folder).meetings.groupby("table")["agent"].agg(tuple)
    return {names: chunks_in(folder / table) for table, names in tables.items()}


def test_a_change_to_a_bots_other_file_replays_just_its_tables(tmp_path):
    (bots := tmp_path / "bots").mkdir()
    (bots / "ada.py").write_text("import _h\n" + BOT.format("_h.PICK"))

    def play(pick):
        (bots / "_h.py").write_text(f"PICK = {pick}")
        return tournament("knock", ["greedy", "simple"], bots="bots", hands=4, seed=1, workers=1, out="cup")

    assert play(999).forfeits["agent"].tolist() == ["ada", "ada"]
    for pick in (0, -1):
        before, found = entered(tmp_path / "cup"), play(pick)
        unchanged = [names for names, chunks in entered(tmp_path / "cup").items() if chunks == before[names]]
        assert (unchanged, len(found.forfeits)) == ([("greedy", "simple")], 0)
    assert len(list(tmp_path.glob("cup/tables/*"))) == 3 and not list(tmp_path.glob("cup/tables/*/forfeit.*"))


@pytest.mark.parametrize("kind", CONTESTS)
def test_a_forfeit_goes_when_its_bot_is_mended_in_any_contest(kind, tmp_path):
    more = {"format": "knockout"} if kind == "tournament" else {}
    (tmp_path / "ada.py").write_text("import _h\n" + BOT.format("_h.PICK"))
    (tmp_path / "_h.py").write_text("PICK = -1" if kind == "compare" else "PICK = 999")
    first = CONTESTS[kind](["ada.py", "greedy"], out="run", seed=1, **more)
    assert kind == "compare" or len(first.forfeits) == 1
    (tmp_path / "_h.py").write_text("PICK = 0")
    found, fresh = (CONTESTS[kind](["ada.py", "greedy"], out=out, seed=1, **more) for out in ("run", None))
    assert found.notes[:2] == fresh.notes[:2] != first.notes[:2] and not len(found.tables.get("forfeits", ()))
    assert len(list(tmp_path.glob("run/replaced/*"))) == 1
