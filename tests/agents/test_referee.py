"""Time limits, illegal moves, and what an agent is told when a hand ends."""

import re
import sys
from pathlib import Path

import pytest

from rummy_agents import AgentError, gym_env, make, policy
from rummy_agents._core import hosted
from rummy_agents._core.driver import play_out
from rummy_agents._core.referee import refereed, timed
from rummy_agents._core.seating import RETRIES
from rummy_agents._core.usage import Usage
from rummy_env import Game, compiled, rules
from rummy_experiments import simulate, tournament

BOT = """
import itertools, os, time

class Bot:
    def reset(self, rules, seat, rng):
        self.rng = rng

    def act(self, view):
        if view.turns > 1:
            LATER
        return self.rng.choice(view.legal_actions())
"""


@pytest.fixture
def bot(tmp_path, monkeypatch):
    """Writes a bot that runs a line of code from its second turn on, and returns the file's name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def written(later="pass", name="bot.py"):
        Path(name).write_text(BOT.replace("LATER", later))
        return name

    return written


def played(agent, game="gin", **options):
    """A game with the agent in seat 0, and what its moves cost."""
    game = Game(game, seed=1, **options)
    return game, play_out(game, [agent, make("greedy")], 0)[0]


def test_a_time_limit_does_not_change_how_a_bot_plays_nor_let_it_print_among_the_results(bot, capfd):
    agent = make(bot("print('thinking')"))
    limited = played(refereed(agent, 30), match=True)[0].record()
    assert "thinking" not in capfd.readouterr().out
    assert limited == played(agent, match=True)[0].record()


def test_bots_that_hang_or_crash_forfeit_and_the_tournament_goes_on(bot):
    faults = {
        "sum(itertools.count())": "did not answer within its time limit of 0.5 s",  # which no thread could interrupt
        "os._exit(3)": "exited with status 3",
        "input()": r"raised EOFError.*\(2.py, line 10\)",
    }
    for number, (later, reason) in enumerate(faults.items()):
        found = tournament("gin", [bot(later, f"{number}.py"), "greedy"], hands=2, time_limit=0.5, workers=1)
        assert re.search(reason, found.forfeits["reason"][0])


def test_a_compiled_policy_that_hangs_is_stopped(monkeypatch):
    @policy("gin")
    def stuck(view, params, memory, rng):
        while compiled.below(rng, 2) < 2 + compiled.turns(view):
            pass
        return compiled.DRAW

    monkeypatch.setattr(hosted._Host, "grace", 0.5)
    with pytest.raises(AgentError, match=r"time limit of 0\.1 s") as caught:
        simulate("gin", [refereed(make(stuck), 0.1), "greedy"], hands=2, workers=1)
    assert caught.value.kind == "time" and caught.value.record.replay().seat == caught.value.seat


def test_the_checker_stops_a_bot_that_hangs_in_play_or_as_it_loads(bot, rummy, monkeypatch):
    assert "time limit of 0.5 s" in rummy.refusal("check", "gin", bot("time.sleep(99)"), "--time-limit", 0.5)
    Path("stuck.py").write_text("while True: pass")
    monkeypatch.setattr(hosted, "LOAD_SECONDS", 0.2)
    assert rummy.refusal("check", "gin", "stuck.py").startswith("cannot load stuck.py: it did not answer")


def test_which_agents_a_contest_times(bot):
    agents = [make(bot()), make(Stubborn), make("greedy"), make("greedy", knock_rule=lambda view, deadwood: True)]
    assert [timed(agent, None)._time_limit for agent in agents] == [10, 10, None, 10]
    assert [timed(agent, 2)._time_limit for agent in agents] == [2, 2, None, 2]
    limited = timed(agents[0], 2)
    assert (limited.name, limited.spec, limited._fingerprint) == ("bot.py", "bot.py", agents[0]._fingerprint)


class Stubborn:
    """Answers nonsense until it has been refused so many times in a move."""

    def __init__(self, refusals=99):
        self.refusals, self.reasons = refusals, []

    def refused(self, reason):
        self.reasons.append(reason)

    def act(self, view):
        if len(self.reasons) < self.refusals:
            return "fold"
        assert self.reasons.pop().startswith("unknown action 'fold'")
        self.reasons = []
        return view.legal_actions()[0]


@pytest.mark.parametrize("on_illegal", ["stop", "forfeit"])
def test_an_illegal_move_is_reported_with_the_answer_and_the_legal_moves(on_illegal):
    with pytest.raises(AgentError) as caught:
        played(refereed(make(Stubborn), on_illegal=on_illegal))
    assert caught.value.kind == "illegal"
    assert caught.value.fault == (
        "moved illegally: unknown action 'fold'; the choices are draw, take. "
        "It answered 'fold', and the legal moves were: draw, take"
    )


def test_retry_asks_again_with_the_reason():
    game, usage = played(refereed(make(Stubborn, refusals=2), on_illegal="retry"))
    own = [event.action for event in game.view(0).history if event.seat == 0]
    assert (usage.moves, usage.illegal) == (len(own), 2 * len(own))
    assert set(own[::2]) == {"draw"}
    assert 0 < usage.worst_seconds < usage.seconds


def test_a_random_move_follows_at_once_or_after_the_last_retry():
    (first, usage), (second, retried) = (played(refereed(make(Stubborn), None, way)) for way in ("random", "retry"))
    assert first.record() == second.record()
    assert {"draw", "take"} <= {event.action for event in first.view(0).history if event.seat == 0}
    assert (usage.illegal, retried.illegal) == (usage.moves, usage.moves * (RETRIES + 1))


def test_usage_adds_up():
    assert Usage(1, 2.0, 2.0, 1, 5, 6) + Usage(2, 4.0, 3.0, 0, 1, 1) == Usage(3, 6.0, 3.0, 1, 6, 7)


def listener(heard):
    class Listener:
        def act(self, view):
            return view.legal_actions()[0]

        def end(self, outcome):
            heard.append(outcome)

    return make(Listener)


def test_a_bot_is_told_how_each_hand_of_a_match_ended():
    game, _ = played(listener(heard := []), match=True)
    assert len(heard) > 1 and heard == game.outcomes


def test_a_void_hand_shows_a_bot_only_its_own_cards():
    game, _ = played(listener(heard := []), rules("gin", wall=29))
    [outcome] = heard
    assert outcome.ending == "void" and outcome.hands[0] == game.outcomes[0].hands[0]
    assert not (outcome.hands[1].melds or outcome.hands[1].unmelded or outcome.hands[1].deadwood)


def test_an_opponent_in_an_environment_is_told_too():
    env = gym_env("gin", listener(heard := []), seat=0, seed=1)
    _, info = env.reset()
    while "won" not in info:
        *_, info = env.step(info["action_mask"].argmax())
    assert [outcome.scores[0] for outcome in heard] == [info["score"]]


def test_a_file_that_fails_in_the_child_is_never_loaded_here(tmp_path, monkeypatch):
    (tmp_path / "asks.py").write_text("name = input('Your name? ')")
    monkeypatch.setattr("builtins.input", lambda prompt: pytest.fail("it read this process's terminal"))
    with pytest.raises(AgentError, match=r"asks\.py: EOFError"):
        make(str(tmp_path / "asks.py"))
