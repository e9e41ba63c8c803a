"""The `llm` agent, against a server on this machine that stands in for a model."""

import json
import pickle
import re
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from rummy_agents import AgentError, make
from rummy_agents._core.referee import refereed, timed
from rummy_agents._core.seating import RETRIES, play_out
from rummy_agents._llm import agent as llm
from rummy_agents._llm.reply import move_in
from rummy_agents._registry.make import make_built_in
from rummy_env import Action, Game, rules
from rummy_experiments import load

KEY = "sk-not-a-real-key-1234"


def last_legal_move(request):
    """A chatty reply, made from the prompt alone."""
    moves = re.search(r"legal moves are: (.*)", request["messages"][-1]["content"])[1].split(", ")
    return f"Hmm, I could {moves[0]}. But on reflection, **{moves[-1]}** looks best!"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"key": self.headers["Authorization"]})
        status, headers, body = 200, {}, self.server.reply(request)
        if isinstance(body, tuple):
            status, headers, body = body
        else:
            usage = {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107}
            body = {"choices": [{"message": {"role": "assistant", "content": body}}], "usage": usage}
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.reply = [], last_legal_move
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.agent = f"llm:model=tiny:1b,url={server.url}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def waits(monkeypatch):
    """The agent's pauses, which take no real time."""
    waits = []
    clock = SimpleNamespace(sleep=waits.append, monotonic=lambda: time.monotonic() + sum(waits))
    monkeypatch.setattr(llm, "time", clock)
    return waits


def played(agent, game="gin"):
    game = Game(rules(game, turn_limit=3), seed=1)
    return game, play_out(game, [agent, *[make("greedy")] * (game.rules.players - 1)], 0)[0]


@pytest.mark.parametrize("game", ["gin-standard", "kentucky", "indian"])
def test_it_plays_from_the_prompt_and_counts_tokens(server, game):
    game, usage = played(make(f"{server.agent},temperature=0,instructions=Be bold."), game)
    assert (usage.prompt_tokens, usage.completion_tokens) == (100 * len(server.requests), 7 * len(server.requests))
    assert usage.illegal == 0 < len(server.requests) <= usage.moves and usage.seconds > 0
    request = server.requests[-1]
    assert request.keys() == {"model", "messages", "temperature", "key"}
    assert (request["model"], request["temperature"], request["key"]) == ("tiny:1b", 0, f"Bearer {KEY}")
    system, _ = (message["content"] for message in request["messages"])
    assert game.rules.describe() in system and "Be bold." in system


DRAWS, DISCARDS = ["draw", "take"], ["discard 7H", "discard TD", "discard KS", "knock 7H", "big-gin", "lay-down"]


@pytest.mark.parametrize(
    ("reply", "legal", "move"),
    [
        ("draw", DRAWS, "draw"),
        ("I'll take the 7H, since it makes a run.", DRAWS, "take"),
        ("I will draw from the discard pile.", DRAWS, "take"),
        ("Take a card from the stock.", DRAWS, "draw"),
        ("I'd draw rather than take.", DRAWS, "draw"),
        ("I won't take it, so draw", DRAWS, "draw"),
        ("<think>Move: take</think>Draw!", DRAWS, "draw"),
        ("Move: take\nNext time I may draw.", DRAWS, "take"),
        ("Move: pass. No, wait.\n**Final answer:**\n`draw`", DRAWS, "draw"),
        ('{"move": "discard 10♦️"}', DISCARDS, "discard TD"),
        ("I could knock 7H. Better to discard the King of Spades.", DISCARDS, "discard KS"),
        ("Discard my 7 of hearts and knock", DISCARDS, "knock 7H"),
        ("I knock with 7h.", DISCARDS, "knock 7H"),
        ("I declare big gin!", DISCARDS, "big-gin"),
        ("Time to lay down.", DISCARDS, "lay-down"),
        ("I will lay down.", DISCARDS, "lay-down"),
        ("Move: lay-down keeping 7H TD", DISCARDS, "lay-down keeping 7H TD"),
        ("Move: meld 7H JK=8H 9H / KS, KD, KC", DISCARDS, "meld 7H JK=8H 9H / KS KD KC"),
        ("Move: lay off the 6H on meld 2", DISCARDS, "layoff 6H 2"),
        ("May I?", ["pass", "may-i"], "may-i"),
        ("I could discard 7H.\nMove: discard 2C", DISCARDS, "discard 2C"),
        ("The legal moves are: draw, take", DRAWS, None),
        ("Move: draw or take", DRAWS, None),
        ("Rummy is a fine game.", DRAWS, None),
        ("", DRAWS, None),
    ],
)
def test_the_move_is_found_in_a_reply_and_never_guessed(reply, legal, move):
    assert move_in(reply, [Action(each) for each in legal]) == (move or reply)


def test_an_illegal_reply_is_explained_and_asked_again_unless_told_otherwise(server):
    server.reply = lambda request: last_legal_move(request) if len(request["messages"]) > 2 else "Move: knock JK"
    _, usage = played(timed(make(server.agent), None))
    assert usage.illegal == len(server.requests) / 2 > 0
    *_, wrong, again = (message["content"] for message in server.requests[1]["messages"])
    assert wrong == "Move: knock JK" and again.startswith("That is not a legal move: cannot knock JK")

    server.reply = lambda request: None
    assert played(make(server.agent))[1].illegal == usage.moves * (1 + RETRIES)
    with pytest.raises(AgentError, match="moved illegally"):
        played(refereed(make(server.agent), on_illegal="stop"))


def test_it_backs_off_from_a_rate_limit(server, waits):
    refusals = [(429, {}, {})] * 5 + [(429, {"Retry-After": "90"}, {}), (503, {}, {})]
    server.reply = lambda request: refusals.pop(0) if refusals else last_legal_move(request)
    assert played(make(server.agent))[1].illegal == 0
    assert waits[:5] == sorted(waits[:5]) and waits[4] >= 4 and waits[5] == 90 and len(waits) == 7


@pytest.mark.parametrize(
    ("answer", "fault", "most_requests"),
    [
        ((401, {}, {"error": {"message": f"Incorrect key: {KEY}"}}), r"Incorrect key: \[the key\]", 1),
        ((429, {}, {"error": {"code": "insufficient_quota", "message": "No credit"}}), "No credit", 1),
        ((429, {}, {}), "did not answer within its time limit of 30 s: Error code: 429", 8),
        ((500, {}, {}), "got no answer from .* 500", 4),
        ((200, {}, {"hello": 1}), "got no chat completion", 1),
    ],
)
def test_a_server_that_keeps_failing_is_a_fault_that_hides_the_key(server, waits, answer, fault, most_requests):
    server.reply = lambda request: answer
    with pytest.raises(AgentError, match=fault) as raised:
        played(refereed(make(server.agent), 30))
    assert KEY not in str(raised.value) and len(server.requests) <= most_requests


def test_the_time_limit_holds(server):
    done = threading.Event()
    server.reply = lambda request: done.wait(30) and "draw"
    with pytest.raises(AgentError, match=r"time limit of 0\.2 s") as raised:
        played(refereed(make(server.agent), 0.2))
    server.handle_error = lambda *args: None  # it answers after the agent has hung up
    done.set()
    assert raised.value.kind == "time"


def test_the_key_is_never_part_of_the_agent(server, monkeypatch):
    monkeypatch.setenv("OTHER", "another-secret")
    played(agent := make(f"{server.agent},key_env=OTHER"))
    assert server.requests[0]["key"] == "Bearer another-secret"
    assert b"secret" not in pickle.dumps(agent)
    for mistake in (f",key={KEY}", f",api_key={KEY}", f",key_env={KEY}", f"?key={KEY}", f",seed={KEY}"):
        with pytest.raises(AgentError) as raised:
            make(server.agent + mistake)
        assert "sk-" not in str(raised.value)


def test_a_bad_name_is_refused(server):
    for name, refusal in {
        "llm": "name the model and its server",
        "llm:tiny": "write each parameter as key=value",
        f"{server.agent},temprature=1": "did you mean 'temperature'",
        f"{server.agent},parallel=0": "parameter parallel",
        f"llm:model=tiny,url={server.url.removeprefix('http://')}": "must start with http",
    }.items():
        with pytest.raises(AgentError, match=refusal):
            make(name)
    with pytest.raises(AgentError, match="not a shipped agent"):
        make_built_in(server.agent)


def test_a_run_plays_side_by_side_reports_its_cost_and_stores_no_key(server, rummy, tmp_path):
    two_games = threading.Barrier(2, timeout=120)

    def reply(request):
        if not two_games.broken:  # the first reply waits for a second game's request
            with suppress(threading.BrokenBarrierError):
                two_games.wait()
                met.append(two_games.abort())
        return last_legal_move(request) if len(request["messages"]) > 2 else f"My key is {KEY}. Shall we play?"

    server.reply, met = reply, []
    words = ("simulate", "gin", f"model={server.agent}", "greedy", "--hands", 4, "--rule", "turn_limit=2")
    printed = rummy(*words, "--out", tmp_path)
    calls, usage = len(server.requests), load(tmp_path).usage.iloc[0]
    assert met and usage["prompt_tokens"] == 100 * calls and f"{100 * calls:,}" in printed
    assert load(tmp_path).summary["illegal_moves"].tolist() == [calls / 2, 0]
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    rummy(*words, "--out", tmp_path)
    rummy("replay", tmp_path, "--hand", 3)
    assert len(server.requests) == calls
