"""The `rummy` command: its help, the look-ups, `simulate` and `replay`."""

import json
import re
import shlex
import subprocess
import sys
import tempfile

import pytest

import rummy_agents
import rummy_env
from rummy_experiments import simulate

KNOCKER, DEFENDER = "AS 2S 3S 7C 7D 7H JD QD KD 4C", "4S 5S AH 2H 3H TC JC QC KC 9H"


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "rummy_experiments._cli", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "simulate" in done.stdout
    imported = set(re.findall(r"\| +(\w+)$", done.stderr, re.MULTILINE))
    assert "typer" in imported and not imported & {"numpy", "numba", "pandas", "torch", "rummy_env"}


def test_no_arguments_is_a_call_for_help(rummy):
    assert rummy() == rummy("--help")


@pytest.mark.parametrize("command", [[], ["simulate"], ["report"]])
def test_help_shows_no_flag_as_taking_a_value(rummy, command):
    assert "bool" not in rummy(*command, "--help").lower()


def test_a_file_managers_own_files_leave_a_folder_empty(rummy, tmp_path):
    for name in (".DS_Store", "._run", "Thumbs.db", "desktop.ini"):
        (tmp_path / name).touch()
    assert rummy.json("simulate", "gin", "greedy", "greedy", "--hands", 2, "--out", ".")["hands"] == 2


def test_games(rummy):
    listed = {game["name"]: game["players"] for game in rummy.json("games")}
    assert tuple(listed) == rummy_env.games() and listed["kentucky"] == [3, 6]
    assert re.search(r"^kentucky +3 to 6 ", rummy("games"), re.MULTILINE)


def test_agents(rummy):
    listed = {agent["name"]: agent["params"] for agent in rummy.json("agents")}
    assert tuple(listed) == rummy_agents.agents() and listed["simple"]["early_limit"] == 10
    assert re.search(r"^simple .* knock, early, early_limit, knock_rule", rummy("agents"), re.MULTILINE)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("gin", "deadwood of at most 9."),
        ("gin --rule knock_limit=4", "deadwood of at most 4."),
        ("GIN --rule Big-Gin-Bonus=31", "big gin, for 31"),
        ("gin --players 3", "dealt 7 cards"),
        ("gin-oklahoma", "the value of the first up-card"),
        ("knock-standard", "lowest alone, 0 more"),
        ("traditional --rule reshuffles=3", "(3 times)"),
        ("kalooki-40", "must total 40"),
        ("kentucky --rule wild_deuces=True", "Jokers and twos are wild"),
        ("""kentucky --rule 'contracts=[{"runs": [6], "wilds": 2}]'""", "1. a run of 6, with at most 2 wilds in all"),
    ],
)
def test_rules_are_written_from_the_options_in_force(rummy, words, said):
    assert said in " ".join(rummy("rules", *shlex.split(words)).split())


def test_rules_as_json(rummy):
    told = rummy.json("rules", "gin", "--rule", "kitty_cutoff=50")
    assert rummy_env.rules(told["game"], **told["options"]) == rummy_env.rules("gin", kitty_cutoff=50)


def test_melds(rummy):
    assert rummy("melds", "gin", "7h,8h", "9♥", "KS") == "Melds:    7H 8H 9H\nUnmelded: KS\nDeadwood: 10\n"
    told = rummy.json("melds", "kalooki-51", "7H 8H JK KS KD KC 2C")
    assert (told["unmelded"], told["deadwood"], told["max_meld_value"]) == (["2C"], 2, 54)


def test_score(rummy):
    words = ("score", "gin", DEFENDER, KNOCKER, "--knocker", 1)
    assert "Seat 0      -5  [TC JC QC KC] [AH 2H 3H] (lays off 4S 5S) 9H, 9 left" in rummy(*words)
    assert rummy.json(*words)["scores"] == [-5, 5]


def test_score_with_a_table(rummy):
    assert rummy.json("score", "traditional", "-", "AS 5H", "--knocker", 0, "--one-turn")["scores"] == [41, -41]
    tables = ("--table", "KS KD KC 2C 2D 2H", "--table", "-", "--table", "-")
    assert rummy.json("score", "kentucky", "-", "AS", "JK", *tables, "--knocker", 0)["scores"] == [45, -20, -50]


def test_simulate_prints_what_the_function_returns(rummy):
    words = shlex.split("simulate gin '[red]=greedy' random --players 3 --rule gin_bonus=40 --seed 3 --matches 30")
    expected = simulate(rummy_env.rules("gin", players=3, gin_bonus=40), ["greedy", "random"], matches=30, seed=3)
    told, row = rummy.json(*words), expected.summary.iloc[0]
    assert told["summary"][0]["mean_score"] == row["mean_score"]
    assert (told["difference"], told["endings"]) == (expected.difference()._asdict(), expected.endings.to_dict())
    assert re.search(rf"^\[red\] +\+{row['mean_score']:.3f} ± ", rummy(*words), re.MULTILINE)


@pytest.mark.parametrize("count", ["2000", "2,000", "2_000", "2e3", "0.2E+4"])
def test_a_count_as_people_type_it(rummy, count):
    assert rummy.json("simulate", "gin", "greedy", "greedy", "--hands", count)["hands"] == 2000


def test_too_few_hands_give_no_interval_and_a_lopsided_one_shows_its_ends(rummy):
    assert not re.search("nan|±", rummy("simulate", "gin", "greedy", "random", "--hands", 1))
    assert re.search(r"100\.00% \(\d\d\.\d\d to 100\.00\)", rummy("simulate", "gin", "greedy", "random", "--hands", 20))


def test_a_hand_of_a_run_is_replayed_and_saved(rummy, tmp_path):
    assert "run/summary.png" in rummy("simulate", "gin", "greedy", "simple", "--hands", 10, "--out", "run")
    assert (tmp_path / "run" / "summary.png").read_bytes().startswith(b"\x89PNG")
    story = rummy("replay", "run", "--hand", 1, "--save", "hand.jsonl")
    assert "Hand 1: Seat 0 (simple), " in story and "  Seat 1 (greedy) draws and knocks with 5D.\n" in story
    assert rummy("replay", "hand.jsonl") == story.replace("Hand 1", "Hand 0")
    assert rummy.json("replay", "hand.jsonl")[0]["scores"] == [-12, 12]

    saved = (tmp_path / "hand.jsonl").read_text()
    assert "exists already" in rummy.refusal("replay", "run", "--hand", 2, "--save", "hand.jsonl")
    assert "--hand N" in rummy.refusal("replay", "run")
    assert "from 0 to 9, not 10" in rummy.refusal("replay", "run", "--hand", 10)
    assert "another run" in rummy.refusal("simulate", "gin", "greedy", "greedy", "--hands", 10, "--out", "run")
    assert "holds other files" in rummy.refusal("simulate", "gin", "greedy", "greedy", "--hands", 10, "--out", ".")
    assert "is a file" in rummy.refusal("simulate", "gin", "greedy", "greedy", "--hands", 10, "--out", "hand.jsonl")
    assert (tmp_path / "hand.jsonl").read_text() == saved
    (tmp_path / "hand.jsonl").write_text(saved.replace("-12.0", "-13.0"))
    assert "it gives the scores [-13.0, 12.0]" in rummy.refusal("replay", "hand.jsonl")


def test_a_failing_agent_leaves_the_command_to_see_its_hand(rummy, tmp_path):
    (tmp_path / "bot.py").write_text("class Bot:\n    def act(self, view):\n        return 'draw'\n")
    line = rummy.refusal("simulate", "gin", "bot.py::Bot", "greedy", "--hands", 10, "--workers", 1)
    assert re.match("agent 'bot.py::Bot' in seat . moved illegally: cannot draw", line)
    assert "The record stops here." in rummy(*re.search(r"rummy (replay) (.*)\)", line).groups())


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("simulat", "Did you mean 'simulate'"),
        ("games --jsn", "No such option: --jsn"),
        ("rules", "Missing argument"),
        ("rules jin", "did you mean 'gin'"),
        ("rules gin --rule knok_limit=3", "did you mean 'knock_limit'"),
        ("rules gin --rule knock_limit", "write it as key=value"),
        ("rules gin --rule knock_limit=x", "option knock_limit"),
        ("rules gin --rule players=3 --players 4", "players is given twice"),
        ("rules kentucky --rule contracts=[{", "not valid JSON"),
        ("rules gin --players 9", "2 to 4 players, not 9"),
        ("melds gin 7H 7X", "'7X' is not a card"),
        ("melds gin 7H 7h", "7H is there 2 times"),
        ("melds traditional JK", "not in this game's pack"),
        (f"score gin '{KNOCKER}' '{DEFENDER}'", "needs a knocker"),
        (f"score gin '{KNOCKER}' '{DEFENDER}' --knocker 1", "it has 18 deadwood, and the limit is 9"),
        (f"score gin '{KNOCKER}' '{DEFENDER}' --knocker 2", "knocker must be a whole number from 0 to 1"),
        (f"score gin '{KNOCKER}' '{KNOCKER}' --knocker 0", "AS is there 2 times"),
        (f"score gin '{KNOCKER}' 9H --knocker 0", "seat 1 has 1 cards, and needs 10"),
        (f"score gin {KNOCKER} {DEFENDER} --knocker 0", "put each hand in quotes"),
        ("simulate gin gredy random --hands 2", "did you mean 'greedy'"),
        ("simulate gin greedy random", "give the number of hands"),
        ("simulate gin greedy random --hands 1,5", "give a whole number"),
        ("simulate gin greedy random --hands 1e18", "less than or equal to 2000000000"),
        ("simulate gin greedy random --hands 1e999", "give a whole number"),
        ("simulate gin greedy random --hands 1.25e1", "give a whole number"),
        ("simulate gin greedy random --hands -2", "hands: input should be greater than or equal to 1"),
        ("simulate gin greedy random --hands 2 --records 1", "--records needs --out"),
        ("simulate gin greedy random --hands 2 --records few --out run", "records: give all or a whole number"),
        ("replay missing.jsonl", "cannot read missing.jsonl"),
        ("replay . --hand 0", "is not a result folder"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(rummy, words, reason, tmp_path):
    assert reason in rummy.refusal(*shlex.split(words))
    assert not any(tmp_path.iterdir())


BOT = """
def helper(view):
    return view.{}

class Bot:
    def act(self, view):
        print("thinking")
        return helper(view)()[0]
"""


@pytest.mark.parametrize("workers", [1, 2])
def test_what_an_agent_prints_stays_out_of_the_json(tmp_path, workers):
    (tmp_path / "bot.py").write_text(BOT.format("legal_actions"))
    words = f"simulate knock bot.py::Bot greedy --hands 400 --workers {workers} --json".split()
    done = subprocess.run([sys.executable, "-um", "rummy_experiments._cli", *words], capture_output=True, check=True)
    assert json.loads(done.stdout)["summary"] and b"thinking" in done.stderr


def test_a_failed_agent_is_traced_to_its_line_and_its_edit_is_noticed(rummy, tmp_path):
    words = ["simulate", "knock", "bot.py::Bot", "greedy", "--hands", 2, "--workers", 1, "--out", "run"]
    (tmp_path / "bot.py").write_text(BOT.format("hnad"))
    assert "no attribute 'hnad' (bot.py, line 3)" in rummy.run(*words)[2]
    (tmp_path / "bot.py").write_text(BOT.format("legal_actions"))
    assert "agents, whose code or weights have changed" in rummy.refusal(*words)


def test_a_study_is_no_table(rummy):
    rummy("tournament", "gin", "greedy", "simple", "exec:false", "--hands", 4, "--out", "league")
    for command in ("replay", "advise"):
        assert rummy.refusal(command, "league", "--hand", 0).endswith("such as league/tables/0000")
    assert "Hand 0" in rummy("replay", "league/tables/0000", "--hand", 0)
    assert "was forfeited" in rummy.refusal("report", "league/tables/0001")


def test_nobody_is_said_to_win_where_nothing_was_played(rummy):
    assert "Nobody won anything" in rummy("stakes", "gin", "exec:false", "greedy", "--rounds", 2)
    assert "Every table was forfeited" in rummy("tournament", "gin", "exec:false", "greedy", "--hands", 2)


def test_the_size_must_be_given(rummy):
    assert rummy.refusal("simulate", "gin", "greedy", "greedy").endswith("as in --hands 1000")


def test_a_training_folder_stands_for_its_weights(rummy, tmp_path):
    (tmp_path / "td").mkdir()
    (tmp_path / "td" / "weights.safetensors").touch()
    assert "td/weights.safetensors" in rummy.refusal("simulate", "gin", "td/", "greedy", "--hands", 2)


def test_a_kentucky_score_shows_the_table(rummy):
    said = rummy(
        "score", "kentucky", "-", "2C 4H", "3C", *(f"--table={cards}" for cards in ("7C 7D 7H", "5C 5D 5H", "-"))
    )
    assert re.search(r"Seat 1 +\+5 .* 10 left, 15 on the table", said)
