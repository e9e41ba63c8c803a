from pathlib import Path

import pytest

from rummy_env import rules
from rummy_experiments import compare, run, simulate, stakes, tournament
from rummy_experiments._studies.study_file import read_study

PUBLISHED = sorted((Path(__file__).parents[3] / "experiments" / "studies").glob("*.toml"))
STUDY = """\
kind = "tournament"
game = "gin"
agents = ["greedy", "simple"]
hands = 20
seed = 3

[rules]
knock_limit = 5
"""
RULES = rules("gin", knock_limit=5)
AGENTS = ["greedy", "simple"]


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "study.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / "study.toml"

    return save


@pytest.mark.parametrize(
    ("kind", "table", "play"),
    [
        ("tournament", "standings", lambda: tournament(RULES, AGENTS, hands=20, seed=3)),
        ("compare", "summary", lambda: compare(RULES, *AGENTS, hands=20, seed=3)),
        ("stakes", "money", lambda: stakes(RULES, AGENTS, rounds=20, seed=3)),
        ("simulate", "hands", lambda: simulate(RULES, AGENTS, hands=20, seed=3)),
    ],
)
def test_a_file_gives_what_its_function_does(saved, kind, table, play):
    text = STUDY.replace("tournament", kind).replace("hands", "rounds" if kind == "stakes" else "hands")
    assert getattr(run(saved(text)), table).equals(getattr(play(), table))


def test_a_file_and_a_command_are_the_same_run(saved, rummy, tmp_path):
    words = "gin", *AGENTS, "--hands", 20, "--seed", 4, "--rule", "knock_limit=5", "--rule", "gin_bonus=9"
    first = rummy.json("tournament", *words, "--out", tmp_path / "run")
    assert rummy.json("run", saved(STUDY), "--seed", 4, "--rule", "gin_bonus=9", "--out", tmp_path / "run") == first
    assert "differs in its rules" in rummy.refusal("run", saved(STUDY), "--seed", 4, "--out", tmp_path / "run")


def test_a_file_is_read_however_it_was_saved(saved):
    clean = read_study(saved(STUDY))
    untidy = "\ufeff\n" + STUDY.replace("tournament", "Tournament").replace('"gin"', '"GIN"\nformat = "Round robin"')
    assert read_study(saved(untidy.replace("\n", "\r\n"))).model_dump(context=clean.played) == clean.model_dump(
        context=clean.played
    )


def test_agents_are_found_beside_the_file(saved, tmp_path):
    (tmp_path / "bot.py").write_text("class Bot:\n    def act(self, view):\n        return view.legal_actions()[0]\n")
    text = STUDY.replace('["greedy", "simple"]', '{ mine = "bot.py::Bot", theirs = "greedy" }')
    here = Path.cwd()
    assert list(run(saved(text), hands=2).standings["agent"]) == ["theirs", "mine"]
    assert Path.cwd() == here


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('kind = "tournament"', "", "kind: field required; the choices are simulate, tournament"),
        ('"tournament"', '"tornament"', "kind: unknown kind 'tornament'; did you mean 'tournament'?"),
        ('"tournament"', "[1]", "kind: unknown kind [1]"),
        ('game = "gin"', "", "game: field required"),
        ('"gin"', '"gim"', "game: unknown game 'gim'; did you mean 'gin'?"),
        ("hands", "hnds", "unknown key 'hnds'; did you mean 'hands'?"),
        ("seed = 3", 'out = "elsewhere"', "out: a study file says only what is played"),
        ("hands", "cls", "unknown key 'cls'"),
        ("20", "-1", "hands: input should be greater than or equal to 1, not -1"),
        ("20", "true", "hands: needs a number, not true"),
        ("20", '"many"', "hands: give a whole number"),
        ("seed", "matches", "hands: give the number of hands or the number of matches, and not both"),
        ("seed = 3", "players = 9", "players: gin is for 2 to 4 players, not 9"),
        ('"simple"', '"simpel"', "agents.1: unknown agent 'simpel'; did you mean 'simple'?"),
        ('"simple"', '"simple:knok=1"', "agents.1: agent 'simple:knok=1': unknown parameter 'knok'"),
        ('"simple"', '"bot.py::Bot"', "agents.1: there is no file bot.py"),
        ('"simple"', "7", "agents.1: 7 is not an agent"),
        ('["greedy", "simple"]', '"greedy"', "agents: give a list"),
        ("knock_limit", "knock_limt", "rules: unknown option 'knock_limt'; did you mean 'knock_limit'?"),
        ("= 5", "= -5", "rules: option knock_limit: input should be greater than or equal to 0"),
        ("= 20", "20", "it is not valid TOML: Expected '=' after a key in a key/value pair (at line 4, column 7)"),
        pytest.param("20", "9" * 5_000, "it is not valid TOML", id="long number"),
        pytest.param("20", "[" * 5_000, "it is not valid TOML", id="deep list"),
        pytest.param("seed", "#" * 2**20, "the file is limited to 1 MB", id="large"),
    ],
)
def test_a_mistake_is_named_with_its_key_before_any_hand(saved, rummy, tmp_path, old, new, message):
    file = saved(STUDY.replace(old, new))
    assert rummy.refusal("run", file, "--out", tmp_path / "run").startswith(f"{file}: {message}")
    assert not (tmp_path / "run").exists()


def test_a_file_that_cannot_be_read(saved, rummy, tmp_path):
    assert "not UTF-8" in rummy.refusal("run", saved((STUDY + "# Rommé").encode("cp1252")))
    assert "No such file" in rummy.refusal("run", tmp_path / "nowhere" / "study.toml")


@pytest.mark.parametrize("file", PUBLISHED, ids=lambda file: file.stem)
def test_each_published_study_passes_its_checks(file):
    assert read_study(file).kind in ("tournament", "knock-study", "drop-study", "sweep", "compare", "stakes")
