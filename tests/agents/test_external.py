import json
import os
import shlex
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from rummy_agents import AgentError, check_agent, make
from rummy_agents._core import external
from rummy_agents._core.driver import play_out
from rummy_agents._core.referee import refereed
from rummy_env import Game, rules
from rummy_experiments import simulate

PYTHON = f"{shlex.quote(sys.executable)} -S"
EXAMPLE = f"exec:{PYTHON} {shlex.quote(str(Path(__file__).parents[2] / 'examples' / 'external_bot.py'))}"

BOT = """
import json, os, subprocess, sys, time
for line in sys.stdin:
    message = json.loads(line)
    with open("heard.jsonl", "a") as log:
        print(json.dumps([os.getpid(), message]), file=log)
    if message["type"] == "move":
        view = message["view"]
        action = view["legal_actions"][0]
        if view["turns"] > 1:
            LATER
        print(json.dumps({"action": action}), flush=True)
"""


@pytest.fixture
def bot(tmp_path, monkeypatch):
    """Makes a bot that plays its first legal action, and runs a line of code from its second turn on."""
    monkeypatch.chdir(tmp_path)

    def made(later="pass", **params):
        Path("my bot.py").write_text(BOT.replace("LATER", later))
        return make(f"bot=exec:{PYTHON} 'my bot.py'", **params)

    return made


def heard():
    return [json.loads(line) for line in Path("heard.jsonl").read_text().splitlines()]


def is_running(pid):
    """Whether a process is still running after a generous wait for it to end."""
    with suppress(psutil.NoSuchProcess):
        for _ in range(100):
            if psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE:
                return False
            time.sleep(0.05)
        return True
    return False


@pytest.mark.parametrize("game", ["gin-standard", "knock", "kalooki-51", rules("kentucky", contracts=[{"sets": [3]}])])
def test_the_example_beats_random(game):
    result = simulate(game, [EXAMPLE, "random"], hands=8, workers=1)
    assert result.difference().mean > 0


def test_the_checker_passes_the_example(rummy):
    assert "passes in gin" in rummy("check", "gin", EXAMPLE, "--hands", 2)


def test_the_checker_catches_a_bot_that_ignores_its_seed(bot):
    with pytest.raises(AgentError, match="played differently from the same seed"):
        check_agent(bot("action = __import__('random').choice(view['legal_actions'])"), "gin")


def test_the_checker_catches_a_bot_that_remembers_earlier_games(bot, rummy):
    bot("action = view['legal_actions'][-(globals().setdefault('first', view['history'][:4]) != view['history'][:4])]")
    assert "carried something over" in rummy.refusal("check", "gin", f"exec:{PYTHON} 'my bot.py'", "--hands", 1)


def test_a_bot_is_told_its_view_and_no_other_card(bot):
    game = Game("gin", seed=3)
    seat, player = game.seat, bot().bind("gin", game.seat, seed=1)
    assert player.act(game.view()) == "draw"
    player.close()
    (_, start), (_, move) = heard()
    assert start | {"seed": 0} == {
        "type": "start",
        "protocol": 1,
        "game": "gin",
        "rules": game.rules.options,
        "seat": seat,
        "seed": 0,
    }
    assert move["view"]["hand"] == list(game.view().hand)
    told = {card for card in game.rules.pack if card in json.dumps([start, move])}
    assert told == {*game.view().hand, *game.view().discard_pile}


def test_each_rotation_has_one_process_which_ends_with_the_run(bot):
    simulate("gin", [bot(), "greedy"], hands=12, workers=1)
    starts = [pid for pid, message in heard() if message["type"] == "start"]
    assert len(set(starts)) == 2
    assert starts == starts[:2] * 6
    assert not any(map(is_running, starts))


def test_no_copy_of_a_bot_meets_a_deal_twice(bot):
    simulate("gin", ["greedy", bot()], players=3, hands=3, workers=1)
    starts = [pid for pid, message in heard() if message["type"] == "start"]
    assert len(starts) == len(set(starts)) == 6


@pytest.mark.parametrize(
    ("later", "fault"),
    [
        ("sys.exit(3)", "exited with status 3 before it answered"),
        ("os.kill(os.getpid(), 9)", "was ended by signal 9"),
        ("action = 'knock 1X'", "moved illegally"),
        ("action = 'lay-down'", "moved illegally"),
        ("action = 7", """answered '{"action": 7}'"""),
        ("print('thinking')", "answered 'thinking'"),
        ("os.write(1, b'\\xff\\xfe\\xfd\\n')", "answered '"),
        ("print('[' * 60000)", r"answered '\[\["),
        ("print('x' * 10**6)", "answered with a line of 65,536 bytes"),
    ],
)
def test_a_fault_is_named_with_a_record_that_replays(bot, later, fault):
    with pytest.raises(AgentError, match=f"agent 'bot' in seat . {fault}") as caught:
        simulate("gin", [bot(later), "greedy"], hands=2, workers=1)
    game = caught.value.record.replay()
    assert game.seat == caught.value.seat
    assert game.view().turns > 1


def test_a_bot_that_hangs_is_ended_with_its_children(bot):
    hang = "open('child', 'w').write(str(subprocess.Popen(['sleep', '60']).pid)); time.sleep(60)"
    with pytest.raises(AgentError, match=r"did not answer within its time limit of 1 s$"):
        simulate("gin", [bot(hang, time_limit=1), "greedy"], hands=2, workers=1)
    assert not is_running(heard()[0][0])
    assert not is_running(Path("child").read_text())


def test_a_bot_that_never_answers_gets_a_hint(monkeypatch):
    monkeypatch.setattr(external, "START_SECONDS", 0.01)
    with pytest.raises(AgentError, match="does it flush"):
        simulate("gin", [make("exec:sleep 60", time_limit=0.05), "greedy"], hands=2, workers=1)


@pytest.mark.parametrize("start, end", [("", "\\r\\n"), ("\\ufeff", "\\n"), ("  ", " \\n")])
def test_answers_are_read_however_they_are_written(bot, start, end):
    plain = simulate("gin", [bot(), "greedy"], hands=2, workers=1).hands
    answer = f"'{start}' + json.dumps({{'note': 1, 'action': action.upper().replace(' T', ' 10')}}) + '{end}'"
    odd = bot(f"os.write(1, ({answer}).encode()); continue")
    assert simulate("gin", [odd, "greedy"], hands=2, workers=1).hands.equals(plain)


@pytest.mark.parametrize(
    ("spec", "params", "message"),
    [
        ("exec:", {}, "needs a command"),
        ("exec:no-such-program-here", {}, "no executable program 'no-such-program-here'"),
        ("exec:sh 'bot", {}, "no closing quotation"),
        ("exec:sh", {"time_limit": 0}, "time_limit must be above 0"),
        ("exec:sh", {"timelimit": 1}, "did you mean 'time_limit'"),
    ],
)
def test_a_bad_command_is_refused_when_it_is_made(spec, params, message):
    with pytest.raises(AgentError, match=message):
        make(spec, **params)


def test_a_bot_runs_where_it_was_made(bot, tmp_path):
    agent = bot()
    os.chdir(tmp_path.parent)
    simulate("gin", [agent, "greedy"], hands=2, workers=1)
    assert (tmp_path / "heard.jsonl").exists()


def test_an_edited_bot_cannot_go_on_with_a_run(bot):
    simulate("gin", [bot(), "greedy"], hands=2, workers=1, out="run")
    with pytest.raises(ValueError, match="differs in its agents"):
        simulate("gin", [bot("action = action"), "greedy"], hands=2, workers=1, out="run")


def test_only_a_bot_that_asks_is_told_how_a_hand_ended(bot):
    games = [Game("gin", seed=1), Game("gin", seed=1)]
    play_out(games[0], [bot(), make("greedy")], 0)
    assert {message["type"] for _, message in heard()} == {"start", "move"}
    asking = bot("print(json.dumps({'action': action, 'want_end': True}), flush=True); continue")
    play_out(games[1], [asking, make("greedy")], 0)
    last, [outcome] = heard()[-1][1], games[1].outcomes
    assert (last["type"], last["outcome"]["scores"]) == ("end", list(outcome.scores))
    assert last["outcome"]["hands"][1]["melds"] == list(map(list, outcome.hands[1].melds))


def test_a_bot_that_is_asked_again_is_told_why(bot):
    agent = refereed(bot("action = action if 'refused' in message else 'big-gin'"), 20, "retry")
    usage, _ = play_out(Game("gin", seed=1), [agent, make("greedy")], 0)
    reasons = [message["refused"] for _, message in heard() if "refused" in message]
    assert len(reasons) == usage.illegal > 0 and reasons[0].startswith("cannot declare big gin")


def test_a_child_that_leaves_the_bots_process_group_ends_with_the_bot(bot):
    start = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'], start_new_session=True, stdout=-3)"
    play_out(Game("gin", seed=1), [bot(f"open('child', 'w').write(str({start}.pid))"), make("greedy")], 0)
    assert not is_running(Path("child").read_text())
