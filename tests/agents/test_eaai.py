"""Java bots written for the EAAI-21 kit, against a stand-in for that kit."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from rummy_agents import AgentError, check_agent, make
from rummy_agents._core.driver import play_out
from rummy_agents._core.referee import refereed
from rummy_env import Game, rules
from rummy_experiments import simulate

KIT = Path(__file__).parent / "eaai" / "Kit.java"
pytestmark = pytest.mark.skipif(
    not shutil.which("javac") and not os.environ.get("RUMMY_NEED_JAVA"), reason="there is no JDK"
)


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    """The kit twice over: in the default package, and in `ginrummy`."""
    folder = tmp_path_factory.mktemp("my bots")
    (folder / "Kit.java").write_text(f"package ginrummy;\n{KIT.read_text()}")
    subprocess.run(["javac", "-d", folder, KIT, folder / "Kit.java"], check=True)
    return folder


def kits_calls(game, seat):
    """What the kit's own referee would call on one seat's bot, worked out by playing the game again."""
    again, calls = Game(game.rules, seed=3, match=True), []

    def call(*words):
        calls.append(" ".join(map(str, words)))

    for hand, outcome in zip(game.record().hands, game.outcomes, strict=True):
        call("startGame", seat, again.seat, *sorted(again.view(seat).hand))
        for action in hand.actions:
            mover, view, (kind, _, card) = again.seat, again.view(), action.partition(" ")
            if mover == seat and "take" in view.legal_actions():
                call("willDrawFaceUpCard", view.discard_pile[-1])
            held = [set(again.view(owner).hand) - {card} for owner in (0, 1)]
            again.play(action)
            if kind in ("draw", "take"):
                call("reportDraw", mover, again.view().drawn if mover == seat or kind == "take" else "null")
            elif card:
                calls += ["getDiscard"] * (mover == seat)
                call("reportDiscard", mover, card)
                calls += ["getFinalMelds"] * (mover == seat)
        if kind == "knock":
            for owner in (mover, 1 - mover):
                calls += ["getFinalMelds"] * (owner == seat != mover)
                melds = outcome.hands[owner].melds
                call("reportFinalMelds", owner, len(melds), *sorted(card for meld in melds for card in meld))
            calls += [f"reportLayoff {1 - mover}"] * len(outcome.hands[1 - mover].laid_off)
        for owner in (0, 1) if kind == "knock" else [seat]:
            call("reportFinalHand", owner, *sorted(held[owner]))
        call("reportScores", *map(int, again.totals))
    return calls


@pytest.mark.parametrize(("name", "seat"), [("Tracker", 0), ("ginrummy.Tracker", 1)])
def test_a_bot_gets_the_calls_that_the_kit_would_make(classes, name, seat, capfd):
    game, seated = Game(rules("gin-standard", target=400), seed=3, match=True), [make("greedy"), make("greedy")]
    seated[seat] = make(f"eaai:{classes}::{name}")
    play_out(game, seated, 0)
    calls = [line[5:].strip() for line in capfd.readouterr().err.splitlines() if line.startswith("call ")]
    assert calls == kits_calls(game, seat)
    assert {outcome.knocker for outcome in game.outcomes} >= {0, 1}
    assert {"reportLayoff 0", "reportLayoff 1"} <= set(calls)


def test_a_bot_with_its_own_generator_repeats_itself_and_starts_in_mid_hand(classes):
    check_agent(f"eaai:{classes}::Tracker", "gin-standard", hands=2)


def test_a_bot_finds_the_files_beside_its_classes(classes):
    game = Game("gin-standard", seed=3)
    play_out(game, [make(f"eaai:{classes}::Librarian"), make("greedy")], 0)
    assert game.is_over


def test_a_bot_changes_with_any_class_of_its_package(tmp_path):
    marks = set()
    for code in (b"old", b"new"):
        (tmp_path / "Helper.class").write_bytes(code)
        marks.add(make(f"eaai:{tmp_path}::Bot")._fingerprint)
    assert len(marks) == 2


def test_a_bot_whose_knock_is_replaced_keeps_track_of_its_hand(classes):
    rash = refereed(make(f"eaai:{classes}::Rash"), on_illegal="random")
    assert simulate("gin-standard", [rash, "random"], hands=4, workers=1).summary["illegal_moves"][0] > 4


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("Thrower", r"threw java.lang.IllegalStateException: no idea at Thrower.getDiscard\(Kit.java:\d+\)"),
        ("Hanger", "did not answer within its time limit of 3 s"),
        ("Card", "Card does not implement GinRummyPlayer"),
        ("Nobody", "could not be loaded: java.lang.ClassNotFoundException: Nobody"),
    ],
)
def test_a_fault_is_named(classes, name, fault):
    with pytest.raises(AgentError, match=fault):
        play_out(Game("gin-standard", seed=0), [make(f"eaai:{classes}::{name}", time_limit=3), make("greedy")], 0)


def test_what_cannot_work_is_refused_before_any_hand(classes, monkeypatch):
    with pytest.raises(AgentError, match=r"write it as eaai:CLASSPATH::package\.ClassName"):
        make("eaai:Tracker")
    with pytest.raises(AgentError, match=r"names missing\.jar, which does not exist"):
        make(f"eaai:{classes}{os.pathsep}missing.jar::Tracker")
    for game in ("gin", "gin-oklahoma", "kentucky", rules("gin-standard", players=3)):
        with pytest.raises(AgentError, match="such as gin-standard"):
            make(f"eaai:{classes}::Tracker").bind(game)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(AgentError, match="install a JDK"):
        make(f"eaai:{classes}::Tracker")
