"""The `llm` agent, against a server on this machine that stands in for a model."""

import json
import pickle
import re
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import tenacity

from rummy_agents import AgentError, TextEnv, chat_messages, gym_env, make, parse_move
from rummy_agents._core.driver import play_out
from rummy_agents._core.referee import refereed, timed
from rummy_agents._llm.server import Server
from rummy_agents._registry.make import make_built_in
from rummy_env import Deal, Game, IllegalAction, RummyError, rules
from rummy_experiments import dataset, load, report, simulate, tournament

KEY = "sk-not-a-real-key-1234"


def last_legal_move(request):
    """A chatty reply, made from the prompt alone."""
    moves = re.search(r"legal moves are: (.*)", request["messages"][-1]["content"])[1].split(", ")
    return f"Hmm, I could {moves[0]}. But on reflection:\n**Move: {moves[-1]}**"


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
        with suppress(OSError):  # the agent may have hung up
            while self.server.trickling.is_set():
                self.wfile.write(b" ")
                time.sleep(0.01)
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.reply, server.trickling = [], last_legal_move, threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.agent = f"llm:model=tiny:1b,url={server.url},key_env=OPENAI_API_KEY"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def waits(monkeypatch):
    """The agent's pauses, which take no real time."""
    waits = []
    clock = SimpleNamespace(sleep=waits.append, monotonic=lambda: time.monotonic() + sum(waits))
    monkeypatch.setattr(tenacity, "time", clock)
    monkeypatch.setattr(tenacity.nap, "time", clock)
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


def position(game, hand, *moves):
    """The first player's view, with the 9C on the pile."""
    others = [card for card in rules(game).pack if card not in (*hand.split(), "9C")]
    played = Game(game, deal=Deal(hands=[hand.split(), others[:10]], upcard="9C", stock=others[10:], dealer=1))
    for move in moves:
        played.play(move)
    return played.view()


HAND = "AS 2S 3S 4H 5H 6H 7C 8C AD QD"


def move_or_none(reply, view):
    with suppress(IllegalAction):
        return parse_move(reply, view)


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("draw", "draw"),
        ("I'll take the 9C, since it makes a run.", "take"),
        ("I will draw from the discard pile.", "take"),
        ("Take a card from the stock.", "draw"),
        ("Move: take from the draw pile", "draw"),
        ("<think>Move: take</think>Draw!", "draw"),
        ("Move: take (it makes a run, and then I discard QD)", "take"),
        ("Move: pass. No, wait.\n**Final answer:**\n`draw`", "draw"),
        ('{"reason": "a run", "move": "take"}', "take"),
        ("<think>I could take 9C, but", None),
        ("<think>Move: take", None),
        ("I could take 9C, but", None),
        ("I could take.", None),
        ("Move: take 8D", None),
        ("Move: draw 9C", None),
        ("Move: draw from the pile", None),
        ("Move: do not take", None),
        ("Move: take?", None),
        ("Move: take\nActually, draw.", None),
        ("Their last move: take", None),
        ("The legal moves are: draw, take", None),
        ("Move: draw or take", None),
        ("", None),
    ],
)
def test_only_a_finished_and_clear_answer_is_a_move(reply, move):
    assert move_or_none(reply, position("gin", HAND)) == move


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("Move: discard  QD", "discard QD"),
        ("Move:\u00a0discard\tq♦️\r\n", "discard QD"),
        ("I could knock QD. I discard the Ace of Spades.", "discard AS"),
        ("Discard my queen of diamonds and knock", "knock QD"),
        ("I knock with qd.", "knock QD"),
        ("Move: discard QD, or AD", None),
        ("Move: discard QD AD", None),
        ("I could discard QD.\nMove: discard KS", None),
    ],
)
def test_cards_are_read_as_people_write_them(reply, move):
    assert move_or_none(reply, position("gin", HAND, "take")) == move


def test_a_model_may_choose_its_own_melds():
    view = position("traditional", HAND, "take")
    assert parse_move("Move: meld AS, 2S, 3S / 7C 8C 9C", view) == "meld AS 2S 3S / 7C 8C 9C"
    assert parse_move("I will lay down.", view) == "lay-down"
    with pytest.raises(IllegalAction, match="cannot meld AS 2S 4H"):
        parse_move("Move: meld AS 2S 4H", view)


def answer(content, **choice):
    return 200, {}, {"choices": [{"message": {"content": content}, **choice}]}


def test_the_agent_sends_the_chat_messages_and_reads_a_list_of_parts(server):
    server.reply = lambda request: answer([{"type": "text", "text": "Move: take"}, {"type": "reasoning", "text": "No"}])
    view = position("gin", HAND)
    assert make(f"{server.agent},reasoning_effort=none").bind("gin").act(view) == "take"
    assert (server.requests[0]["messages"], server.requests[0]["reasoning_effort"]) == (chat_messages(view), "none")


def test_an_illegal_reply_is_explained_and_asked_again_unless_told_otherwise(server):
    server.reply = lambda request: last_legal_move(request) if len(request["messages"]) > 2 else "Move: knock JK"
    _, usage = played(timed(make(server.agent), None))
    assert usage.illegal == len(server.requests) / 2 > 0 == usage.random_move_rate
    *_, wrong, again = (message["content"] for message in server.requests[1]["messages"])
    assert wrong == "Move: knock JK" and again.startswith("That is not a legal move: cannot knock JK")
    with pytest.raises(AgentError, match="moved illegally: cannot knock JK"):
        played(refereed(make(server.agent), on_illegal="stop"))


def test_a_run_in_which_no_move_is_the_models_own_stops_early(server, tmp_path):
    server.reply = lambda request: answer(last_legal_move(request), finish_reason="length")
    with pytest.raises(AgentError, match=r"no move of its own in 20 answers.*cut off.*max_tokens"):
        simulate("gin", [f"{server.agent},parallel=1", "greedy"], matches=100, out=tmp_path)
    assert len(server.requests) < 50
    assert ["cut off" in line["refusal"] for line in lines_of(tmp_path / "conversations/000000.jsonl")] == [True] * 20


def test_the_share_of_random_moves_stands_beside_every_score(server, rummy, tmp_path):
    """The model draws, and never discards."""
    server.reply = lambda request: "Move: draw"
    words = ("gin", f"model={server.agent},parallel=1", "greedy", "--hands", 2, "--rule", "turn_limit=4")
    for command in ("simulate", "tournament", "compare"):
        run = (command, *words, "--on-illegal", "random", "--out", tmp_path / command)
        printed = rummy(*run)
        assert "(50.00% of model's moves were played at random)" in printed and "moves at random" in printed
        assert "50.00% of model" in report(tmp_path / command).read_text()
        tables = [pd.read_csv(file) for file in (tmp_path / command).rglob("*.csv")]
        tables += [pd.DataFrame(rows) for name, rows in rummy.json(*run).items() if name in ("summary", "pairs")]
        named = [table[table["agent"] == "model"] for table in tables if "model" in list(table.get("agent", ()))]
        assert len(named) > 1 and all(set(rows["random_move_rate"]) == {0.5} for rows in named)


def test_a_dataset_marks_the_moves_that_were_not_the_models_own(server, tmp_path):
    server.reply = lambda request: "Move: draw"
    made = dataset(rules("gin", turn_limit=4), [f"model={server.agent}", "greedy"], hands=1, out=tmp_path)
    assert made.arrays(agent="model")["is_random"].tolist() == [False, True] * 3
    assert not made.arrays(agent="greedy")["is_random"].any()
    assert len(lines_of(tmp_path / "conversations/000000.jsonl")) == len(server.requests)
    chat = dataset(made.rules, [server.agent, "greedy"], hands=1, format="chat", out=tmp_path / "chat")
    assert [line["messages"][-1]["content"] for line in lines_of(chat.files[0])] == ["Move: draw"] * 3


def lines_of(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def test_a_runs_folder_keeps_each_prompt_and_reply(server, tmp_path):
    server.reply = lambda request: last_legal_move(request) if len(request["messages"]) > 2 else "Pass the salt ♥"
    short = rules("gin", turn_limit=1, max_hands=2)
    result = simulate(short, [f"model={server.agent},parallel=1", "greedy"], matches=2, out=tmp_path)
    games = [lines_of(file) for file in sorted(tmp_path.glob("conversations/*"))]
    lines = [line for game in games for line in game]
    assert [line["messages"][:-1] for line in lines] == [request["messages"] for request in server.requests]
    assert [line["messages"][-1]["content"] for line in lines] == list(map(server.reply, server.requests))
    assert [bool(line["refusal"]) for line in lines] == [True, False] * (len(lines) // 2)
    for row, hand in result.hands.iterrows():
        said = [line for line in games[hand["rotation"]] if line["hand"] == hand["deal"] and line["move"]]
        history = result.record(row).replay().view(0).history
        assert [line["move"] for line in said] == [event.action for event in history if event.seat == hand["seat_0"]]
        assert {(line["agent"], line["seat"]) for line in said} == {("model", hand["seat_0"])}
    first_format = lines_of(Path(__file__).parents[1] / "stored/conversations-1.jsonl")[0]
    assert (lines[0].keys(), lines[0]["format"]) == (first_format.keys(), 1)


def test_it_backs_off_from_a_rate_limit(server, waits):
    refusals = (
        [(429, {}, {}), (200, {}, {"error": {"code": 429}})] * 2
        + [(429, {}, {})]
        + [(429, {"Retry-After": "90"}, {}), (503, {}, {})]
    )
    server.reply = lambda request: refusals.pop(0) if refusals else last_legal_move(request)
    assert played(make(server.agent))[1].illegal == 0
    assert waits[:5] == sorted(waits[:5]) and waits[4] >= 4 and waits[5] == 90 and len(waits) == 7


@pytest.mark.parametrize(
    ("answer", "fault", "most_requests"),
    [
        ((401, {}, {"error": {"message": f"Incorrect key: {KEY}"}}), r"Incorrect key: \[the key\]", 1),
        ((429, {}, {"error": {"code": "insufficient_quota", "message": "No credit"}}), "No credit", 1),
        ((429, {}, {}), "error 429", 8),
        ((429, {}, {"error": {"code": "billing_not_active", "message": "Inactive"}}), "Inactive", 1),
        ((429, {}, {"error": {"code": "spend_limit", "type": "insufficient_quota"}}), "spend_limit", 1),
        ((200, {}, {"error": {"code": 402, "message": "Pay up"}}), "error 402, Pay up", 1),
        ((500, {}, {}), "got no answer from .* 500", 4),
        ((200, {}, {"hello": 1}), "sent no chat completion", 1),
    ],
)
def test_a_server_that_keeps_failing_is_a_fault_that_hides_the_key(server, waits, answer, fault, most_requests):
    server.reply = lambda request: answer
    with pytest.raises(AgentError, match=fault) as raised:
        played(refereed(make(server.agent), 30))
    assert KEY not in str(raised.value) and len(server.requests) <= most_requests


def test_a_servers_failure_is_not_stored_as_a_forfeit(server, tmp_path):
    server.reply = lambda request: (429, {}, {"error": {"code": "insufficient_quota"}})
    event = {"game": rules("gin", turn_limit=2), "agents": [server.agent, "greedy"], "hands": 2, "out": tmp_path}
    with pytest.raises(AgentError, match="insufficient_quota"):
        tournament(**event)
    server.reply = last_legal_move
    assert tournament(**event).forfeits.empty


def test_the_time_limit_holds_for_a_reply_that_trickles_in(server):
    server.trickling.set()
    try:
        with pytest.raises(AgentError, match=r"time limit of 0\.2 s") as raised:
            played(refereed(make(server.agent), 0.2))
    finally:
        server.trickling.clear()
    assert raised.value.kind == "time"


def test_openais_key_goes_only_to_openai(server, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-1")
    played(make(f"llm:model=tiny,url={server.url}"))
    assert {request["key"] for request in server.requests} == {None}

    def headers(url):  # nothing is sent
        return Server(url, None, 1)._headers

    for url in ("https://api.openai.com/v1", "https://EU.api.openai.com/v1"):
        assert headers(url) == {"Authorization": f"Bearer {KEY}", "OpenAI-Organization": "org-1"}
    for url in ("http://api.openai.com/v1", "https://api.openai.com.test/v1", "https://notapi.openai.com/v1"):
        assert not headers(url)


def test_the_key_is_never_part_of_the_agent(server, monkeypatch):
    monkeypatch.setenv("OTHER", "another-secret")
    played(agent := make(server.agent.replace("OPENAI_API_KEY", "OTHER")))
    assert server.requests[0]["key"] == "Bearer another-secret"
    assert b"secret" not in pickle.dumps(agent)
    for mistake in (f",key={KEY}", f",api_key={KEY}", f",key_env={KEY}", f"?key={KEY}", f",seed={KEY}"):
        with pytest.raises(AgentError) as raised:
            make(f"llm:model=tiny,url={server.url}{mistake}")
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


def test_the_public_functions_refuse_what_is_not_a_view_or_a_reply():
    game = Game("gin", seed=1)
    for call, refusal in {
        lambda: chat_messages(game): "such as game.view",
        lambda: chat_messages(game.view(1 - game.seat)): "is not to move",
        lambda: parse_move(game.view(), "draw"): "such as game.view",
        lambda: parse_move({"content": "draw"}, game.view()): "the text of the model's message",
        lambda: parse_move(None, game.view()): "does not end with one clear move",
    }.items():
        with pytest.raises(RummyError, match=refusal):
            call()


@pytest.mark.parametrize(
    ("game", "options"),
    [("gin-standard", {"match": True, "shaping": 0.5}), ("knock", {"players": 3}), ("indian", {"reward": "win"})],
)
def test_the_text_environment_plays_and_pays_as_the_gym_one_does(game, options):
    """In Knock, `greedy` often knocks before the model's first move."""
    game, seeds, policy = rules(game, turn_limit=6), [1, 2, 3, 3, 4, 5], make("greedy")
    env, asked = TextEnv(game, "greedy", len(seeds), instructions="Be bold.", **options), [[] for _ in seeds]
    step = env.reset(seeds)
    paid = step.rewards.copy()
    while step.games:
        views = [env.view(number) for number in step.games]
        assert step.prompts == [chat_messages(view, "Be bold.") for view in views]
        for number, view in zip(step.games, views, strict=True):
            asked[number].append(view)
        step = env.step([f"Hmm.\nMove: {policy.bind(env.rules).act(view)}" for view in views])
        paid += step.rewards
        assert not step.refusals and np.flatnonzero(~(step.terminated | step.truncated)).tolist() == step.games
    for number, seed in enumerate(seeds):
        single, choices, total, ended = gym_env(game, "greedy", **options), [], 0, [False, False]
        single.reset(seed=seed)
        while not any(ended):
            choices += [single.view()] * (len(single.view().legal_actions()) > 1)
            _, reward, *ended, _ = single.step(policy.bind(env.rules).act(single.view()).id)
            total += reward
        assert asked[number] == choices and paid[number] == pytest.approx(total)
        assert [step.terminated[number], step.truncated[number]] == ended
    assert any(asked) and all(asked) == (game.name != "knock")


def test_in_the_text_environment_a_bad_reply_is_named_and_replaced_or_else_changes_nothing():
    env, strict = TextEnv("gin", num_envs=2, seed=1), TextEnv("gin", num_envs=2, seed=1, illegal="raise")
    with pytest.raises(RummyError, match="call reset"):
        env.step([])
    assert env.reset().prompts == strict.reset().prompts
    before = strict.view(0)
    for replies, refusal in [(["draw", "knock 7H"], "game 1: cannot knock"), (["draw"], "2 replies"), ("ab", "list")]:
        with pytest.raises(RummyError, match=refusal):
            strict.step(replies)
    assert strict.view(0) == before
    step = env.step(["draw", "knock 7H"])
    assert list(step.refusals) == [1] and "cannot knock" in step.refusals[1] and env.view(1).phase == "discard"


def test_in_the_text_environment_a_model_may_choose_its_own_melds():
    env = TextEnv("traditional", num_envs=8, seed=1)
    step = env.reset()
    step = env.step(["draw"] * 8)
    melds = [view._arranged().melds[:1] for view in map(env.view, step.games)]
    step = env.step([f"Move: meld {' '.join(meld[0])}" if meld else "" for meld in melds])
    chose = [number for number, meld in enumerate(melds) if meld]
    assert chose and all(number not in step.refusals and len(env.view(number).hand) < 9 for number in chose)


@pytest.mark.parametrize(("game", "agent"), [("gin-standard", "simple"), ("kalooki-51", "planner")])
def test_a_chat_dataset_has_the_first_agents_choices_as_the_llm_agent_would_read_them(game, agent, tmp_path):
    seen = []

    class Watched:
        def reset(self, rules, seat, rng):
            self.player = make(agent).bind(rules, seat, seed=0)

        def act(self, view):
            move = self.player.act(view)
            seen.extend([(view, move)] * (len(view.legal_actions()) > 1))
            return move

    made = dataset(game, [Watched, "greedy"], hands=2, format="chat", out=tmp_path, workers=1)
    lines = lines_of(tmp_path / "chat.jsonl")
    assert len(made) == len(load(tmp_path)) == len(seen) > 10 and {*map(tuple, lines)} == {("messages",)}
    for (view, move), line in zip(seen, lines, strict=True):
        *prompt, reply = line["messages"]
        assert (prompt, reply["role"], parse_move(reply["content"], view)) == (chat_messages(view), "assistant", move)


def test_a_chat_dataset_goes_on_where_it_stopped(rummy, tmp_path, monkeypatch):
    monkeypatch.setattr("rummy_experiments._simulation.chat._MOST_HANDS_IN_A_PART", 2)
    words = ("dataset", "gin", "greedy", "--hands", 5, "--workers", 1, "--out")
    decisions = rummy.json(*words, tmp_path / "whole", "--format", "chat")["decisions"]
    assert decisions == rummy.json(*words, tmp_path / "arrays")["decisions"], "in this game no move is forced"
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("rummy_experiments._simulation.chat.atomic", lambda path: 1 / 0)
        rummy.run(*words, tmp_path / "stopped", "--format", "chat")
    (tmp_path / "stopped/unfinished/000001.jsonl").unlink()
    assert "not finished" in rummy.refusal("report", tmp_path / "stopped")
    rummy(*words, tmp_path / "stopped", "--format", "chat")
    assert (tmp_path / "stopped/chat.jsonl").read_bytes() == (tmp_path / "whole/chat.jsonl").read_bytes()
    assert "holds another run" in rummy.refusal(*words, tmp_path / "whole")
    assert "only text" in rummy.refusal(*words, tmp_path / "new", "--format", "chat", "--hidden")


def test_a_reply_may_take_the_pile_down_to_a_card():
    deal = Deal(dealer=1, hands=["7H 8H KS 2C 4D", None], upcard="9H", stock="QC 3S")
    game = Game(rules("rummy-500", hand_size=5), deal=deal, seed=1)
    for move in ("draw", "discard QC", "draw", "discard 3S"):
        game.play(move)
    replies = ("take", "take 3S", "take 9H", "take the pile down to the nine of hearts")
    assert [parse_move(f"Move: {reply}", game.view()) for reply in replies] == ["take", "take", "take 9H", "take 9H"]
    with pytest.raises(IllegalAction, match="only if it can reach the table"):
        parse_move("Move: take QC", game.view())
