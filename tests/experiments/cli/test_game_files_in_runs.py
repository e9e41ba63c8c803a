"""A game's file on the command line and in study files."""

import io
from pathlib import Path

import pytest

from rummy_env import Record, RecordError, rules
from rummy_experiments import load, run, simulate
from rummy_experiments._play.sources import loaded, read_hands
from tests.experiments.play.test_transcript import GAME

BOT = "class Last:\n    def act(self, view):\n        return view.legal_actions()[-1]\n"


@pytest.fixture
def ours(rummy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = rummy("rules", "kalooki-51", "--rule", "jokers=4", "--toml")
    Path("ours.toml").write_text(printed.replace('name = "kalooki-51"', 'name = "ours"'))
    return rules("ours", base="kalooki-51", jokers=4)


def test_a_run_with_a_bot_in_its_worker_opens_when_the_file_is_gone(rummy, ours):
    Path("bot.py").write_text(BOT)
    rummy("simulate", "ours.toml", "bot.py", "greedy", "greedy", "--hands", 6, "--out", "run")
    Path("ours.toml").unlink()
    assert load("run").rules == rules(ours, players=3)
    rummy("replay", "run", "--hand", 2, "--save", "hand.jsonl")
    assert Record.load("hand.jsonl").replay().rules == rules(ours, players=3)


def test_a_study_finds_its_game_from_its_own_folder(ours):
    Path("study").mkdir()
    Path("ours.toml").rename("study/ours.toml")
    Path("study/a.toml").write_text('kind = "simulate"\ngame = "ours.toml"\nagents = ["greedy", "greedy"]\nhands = 4')
    assert run("study/a.toml").hands.equals(simulate(ours, ["greedy", "greedy"], hands=4).hands)


def test_a_typed_game_finds_its_game_from_its_own_folder_and_an_upload_opens_no_file(tmp_path):
    (tmp_path / "Ours.toml").write_text('base = "gin-standard"\ngin_bonus = 30')
    (file := tmp_path / "game.txt").write_text(GAME.replace("gin-standard", "Ours.toml\nrules: knock_limit=9"))
    assert loaded(file).replay().rules == rules("Ours", base="gin-standard", gin_bonus=30, knock_limit=9)
    upload = io.BytesIO(GAME.replace("gin-standard", str(tmp_path / "Ours.toml")).encode())
    with pytest.raises(RecordError, match="an upload cannot use a game's file"):
        read_hands(upload, "game.txt")


def test_looking_up_a_file(rummy, ours):
    assert "two packs and 4 jokers" in rummy("rules", "ours.toml")
    assert "needs the cards of your hand" in rummy.refusal("advise", "ours.toml")
    assert rummy.refusal("rules", "theirs.toml").startswith("theirs.toml: cannot be read")
