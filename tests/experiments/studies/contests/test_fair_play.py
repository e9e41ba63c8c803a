"""Entrants are kept apart, never meet a deal twice, cannot stall an event, and end with it."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from rummy_agents import AgentError, gym_env, make, policy
from rummy_agents._core import hosted, referee
from rummy_env import Game, RummyError, compiled
from rummy_experiments import simulate, tournament

FIRST = "class Bot:\n    def act(self, view):\n        return view.legal_actions()[0]\n"


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda _, path, **__: path.touch())
    monkeypatch.setattr("rummy_experiments._studies.contests.standings.TournamentFindings.figures", lambda _: {})


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)


@pytest.mark.parametrize("at_top", ["import util", ""], ids=["at once", "in play"])
def test_each_bot_has_its_own_modules(at_top):
    bot = f"{at_top}\nclass Bot:\n    def act(self, view):\n        import util\n        return util.move(view)"
    write({"ann/bot.py": bot, "ann/util.py": "def move(view): return view.legal_actions()[0]"})
    write({"bob/bot.py": bot, "bob/util.py": "def move(view): return 'nonsense'"})
    found = tournament("gin", ["bob=bob/bot.py", "ann=ann/bot.py", "greedy"], hands=2, workers=1)
    assert set(found.forfeits["agent"]) == {"bob"}
    view, players = Game("gin", seed=0).view(), [make(f"{name}/bot.py").bind("gin") for name in ("bob", "ann")]
    assert [player.act(view) for player in players] == ["nonsense", "draw"]
    assert "util" not in sys.modules


def test_knock_rules_from_files_have_their_own_modules_too():
    for name, limit in (("ann", 0), ("bob", 9)):
        rule = "import util\ndef rule(view, deadwood): return deadwood <= util.LIMIT"
        write({f"{name}/rule.py": rule, f"{name}/util.py": f"LIMIT = {limit}"})
    ruled, plain = (
        simulate("gin", {"a": f"greedy:{first}", "b": f"greedy:{second}"}, hands=8, workers=1).hands
        for first, second in (("knock_rule=ann/rule.py::rule", "knock_rule=bob/rule.py::rule"), ("knock=0", "knock=9"))
    )
    assert ruled.equals(plain)


SPY = """
class Spy:
    seen = set()

    def act(self, view):
        if view.turns < 2 and view.phase == "draw":
            deal = view.discard_pile[0], view.dealer
            assert deal not in Spy.seen, "met this deal before"
            Spy.seen.add(deal)
        return view.legal_actions()[0]
"""


def test_no_process_meets_a_deal_twice():
    write({"spy.py": SPY})
    exec(SPY, names := {})
    with pytest.raises(AgentError, match="met this deal before"):  # so the spy works, where it shares a process
        simulate("gin", [names["Spy"], "greedy"], hands=2, workers=1)
    simulate("gin", ["spy.py", "greedy"], hands=4, workers=1)
    exec(SPY, names := {})
    assert tournament("gin", ["spy.py", names["Spy"], "greedy"], hands=4, seed=0, workers=1).forfeits.empty
    env = gym_env("gin", "spy.py")
    for _ in range(3):
        env.step(env.reset(seed=0)[1]["action_mask"].argmax())


def test_a_network_is_never_shown_both_sides_of_a_deal():
    write(
        {
            "net.py": "import os\nclass Net:\n    def act_batch(self, observations, masks):\n"
            "        print(os.getpid(), len(masks), file=open('calls.log', 'a'))\n        return masks.argmax(axis=1)"
        }
    )
    simulate("gin", ["net.py", "greedy"], hands=20, workers=1)
    calls = np.loadtxt("calls.log", int)
    assert (len(set(calls[:, 0])), calls[:, 1].max()) == (2, 10)


def test_a_policy_cannot_carry_cards_in_its_parameters():
    @policy("gin", params={"last": 0})
    def sly(view, params, memory, rng):
        params.last = compiled.hand(view)
        return compiled.legal(view)[0]

    with pytest.raises(AgentError, match="wrote to its params"):
        simulate("gin", [sly, "greedy"], hands=2, workers=1)


def test_a_policy_or_a_network_that_hangs_forfeits_with_no_limit_given(monkeypatch):
    @policy("gin")
    def stuck(view, params, memory, rng):
        while compiled.turns(view) > 2 and compiled.below(rng, 2) < 2:
            pass
        return compiled.legal(view)[0]

    class Asleep:
        def act_batch(self, observations, masks):
            time.sleep(99)

    monkeypatch.setattr(referee, "TIME_LIMIT", 1)
    monkeypatch.setattr(hosted._Host, "grace", 1)
    for agent in (stuck, Asleep):
        [forfeit] = tournament("gin", [agent, "greedy"], hands=4, workers=1).forfeits.itertuples()
        assert forfeit.reason == "did not answer within its time limit of 1 s" and forfeit.record


def test_a_sound_policy_or_network_plays_in_a_contest_as_it_does_alone():
    class First:
        def act_batch(self, observations, masks):
            return masks.argmax(axis=1)

    for agent in (First, policy("gin")(lambda view, params, memory, rng: compiled.legal(view)[0])):
        found = tournament("gin", {"mine": agent, "greedy": "greedy"}, hands=40, seed=5, workers=1).standings
        alone = simulate("gin", [agent, "greedy"], hands=40, seed=5, workers=1).summary
        assert found.set_index("agent")["mean_score"]["mine"] == pytest.approx(alone["mean_score"][0])


@pytest.mark.parametrize(
    ("use", "file", "broken", "mended"),
    [
        ("__import__('_h').PLACE", "_h.py", "PLACE = 99", "PLACE = 0"),
        ("__import__('_h').PLACE", "_h.py", None, "PLACE = 0"),
        ("int(open(__file__[:-6] + '_' + 'place').read())", "_place", "99", "0"),
    ],
    ids=["module", "missing module", "data"],
)
def test_a_forfeit_goes_when_a_file_that_the_bot_uses_is_mended(use, file, broken, mended):
    write({"bots/ada.py": FIRST.replace("[0]", f"[{use}]"), "bots/ben.py": FIRST})
    write({f"bots/{file}": broken} if broken else {})

    def held():
        found = tournament("gin", ["greedy"], bots="bots", hands=2, workers=1, out="cup")
        return set(found.forfeits["agent"]), {path.stat().st_ino for path in Path("cup/tables").glob("*/hands/*")}

    (forfeited, before), again = held(), held()
    assert (forfeited, len(before), again) == ({"ada"}, 1, (forfeited, before))
    write({f"bots/{file}": mended})
    forfeited, after = held()
    assert (forfeited, len(after), before <= after) == (set(), 3, True)


def test_a_simulation_is_not_resumed_with_a_changed_helper_but_a_log_may_grow():
    log = "print(1, file=open('moves.json', 'a')); open('moves.json').read()"
    write({"bot.py": f"import _h; {log}\n{FIRST}", "_h.py": "RARE = 1"})
    for _ in range(2):
        simulate("gin", ["bot.py", "greedy"], hands=2, workers=1, out="run")
    write({"_h.py": "RARE = 2"})
    with pytest.raises(RummyError, match=r"before the file _h\.py of agent 'bot\.py' changed"):
        simulate("gin", ["bot.py", "greedy"], hands=2, workers=1, out="run")


def test_a_programs_files_are_those_that_its_scripts_name():
    write({"js/bot.js": "require('./util'); log('run.log')", "js/util.js": "read('w.bin')"})
    write({"js/w.bin": "", "js/run.log": "", "js/other.js": ""})
    assert set(make("exec:cat js/bot.js")._files.digests) == {"bot.js", "util.js", "w.bin"}


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_runs_processes_end_with_it(ending):
    busy = "open('{}.busy', 'w'); sum(iter(int, 1))"
    write({"bot.py": FIRST.replace("return", busy.format("python") + "; return"), "program.py": busy.format("program")})
    agents = ["bot.py", f"exec:{sys.executable} program.py"] if ending == signal.SIGKILL else ["bot.py", "greedy"]
    code = f"import rummy_experiments as lab; lab.simulate('gin', {agents}, hands=2000, workers=2, time_limit=600)"
    with subprocess.Popen([sys.executable, "-c", code]) as run:
        while not list(Path().glob("*.busy")) and run.poll() is None:
            time.sleep(0.1)
        children = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(ending)
    left = psutil.wait_procs(children, 1)[1]
    for _ in range(200):
        if not (left := [child for child in left if child.is_running() and child.status() != psutil.STATUS_ZOMBIE]):
            break
        time.sleep(0.1)
    for child in left:
        child.kill()
    assert len(children) > 4 and not left


@pytest.mark.parametrize("game", ["traditional", "indian"])
def test_a_bots_file_plays_the_other_families(game):
    write({"bot.py": FIRST})
    view = Game(game, seed=0).view()
    assert make("bot.py").bind(game, view.seat).act(view) == view.legal_actions()[0]
