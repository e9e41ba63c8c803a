"""Records and result folders through the server's requests."""

import json
import re
import shutil
from functools import partial

import pytest

import rummy_agents
import rummy_env
import rummy_experiments
from tests.experiments.play.test_transcript import GAME
from tests.experiments.web.conftest import BOTS, PLAYTHROUGHS

GIN = PLAYTHROUGHS / "gin.jsonl"


def held(seat):
    return sorted(word[:2] for meld in [*seat["hand"]["melds"], seat["hand"]["unmelded"]] for word in meld)


@pytest.mark.parametrize("game", ["gin", "knock", "kalooki-51", "kentucky"])
def test_each_step_shows_the_hands_of_the_record(serve, game):
    path = PLAYTHROUGHS / f"{game}.jsonl"
    client, record = serve(path), rummy_env.Record.load(path)
    [hand] = record.hands
    for step in (0, len(hand.actions) // 2, len(hand.actions)):
        scene, then = client.replay(f"0/0?step={step}&face_up=true").json(), record.replay(moves=step)
        assert list(map(held, scene["seats"])) == [sorted(then.view(seat).hand) for seat in range(then.rules.players)]
    assert tuple(seat["score"] for seat in scene["showdown"]["seats"]) == hand.scores
    from_one_seat = client.replay("0/0?seat=1").json()["seats"]
    assert [seat for seat, shown in enumerate(from_one_seat) if shown["hand"]] == [1]


@pytest.mark.parametrize(
    ("address", "cause"),
    [("0/1", "hand must be"), ("0/0?step=999", "moves must be"), ("0/0?seat=7", "seat must be")],
)
def test_a_moment_that_is_not_in_the_record_is_refused(serve, address, cause):
    assert cause in serve(GIN).replay(f"{address}").json()["detail"]


def test_an_upload_may_come_from_windows_and_only_the_newest_are_kept(client):
    saved = b"\xef\xbb\xbf" + GIN.read_bytes().replace(b"\n", b"\r\n\r\n")
    ids = [client.post("/api/replays", content=saved).json()["id"] for _ in range(11)]
    assert [each["id"] for each in client.get("/api/lobby").json()["replays"]] == ids[1:]
    assert rummy_env.Record.parse(client.get(f"/api/replays/{ids[1]}/0/record").text) == rummy_env.Record.load(GIN)


def test_a_damaged_upload_is_refused(client):
    hand = json.loads(GIN.read_text())
    for content, cause in [
        (b"", "holds no hands"),
        (b"\x89PNG\xff", "is not a record"),
        (json.dumps(hand | {"scores": [0] * len(hand["scores"])}), "its actions score"),
    ]:
        assert cause in client.post("/api/replays", content=content).json()["detail"]
    assert client.get("/api/lobby").json()["replays"] == []


def test_values_are_an_agents_own_or_else_the_judges(serve):
    client, view = serve(GIN), rummy_env.Record.load(GIN).replay(moves=1).view()

    def ask(agent):
        return client.replay("0/0/values", params={"step": 1, "agent": agent}).json()

    assert [row["action"] for row in ask("opinionated")["values"]] == view.legal_actions()[::-1]
    advice = rummy_experiments.advise(view)["points"].tolist()
    assert all([row["points"] for row in ask(agent)["values"]] == advice for agent in ("", "champion", "idle"))
    assert ask("idle")["choice"]["action"] == f"discard {view.drawn}"
    assert ask("broken")["detail"].startswith("agent 'broken' in seat 2 raised KeyError: 'no idea' (bots.py, line ")


def test_a_typed_game_gives_away_no_stand_in(client):
    path = f"/api/replays/{client.post('/api/replays', content=GAME.encode()).json()['id']}/0"
    scene = client.get(path, params={"step": 2, "seat": 1, "face_up": True}).json()
    assert (scene["seat"], scene["seats"][1]["hand"], scene["coming"]["label"]) == (0, None, "Discard 9C")
    assert client.get(path, params={"step": scene["steps"]}).json()["showdown"] is None
    for request in ("values?step=2", "beliefs?seat=1", "verdict?step=1&action=take"):
        assert client.get(f"{path}/{request}").json()["detail"] == "that player's cards are hidden"


def test_beliefs_are_those_of_the_seat(serve):
    view = rummy_env.Record.load(GIN).replay(moves=4).view(1)
    assert serve(GIN).replay("0/0/beliefs?step=4&seat=1").json() == list(rummy_agents.beliefs(view))


def scores(client, address):
    record = rummy_env.Record.parse(client.replay(f"{address}/record").text)
    return record.hands[0].scores


def test_any_hand_of_a_folder_is_shown(serve, tmp_path):
    result = rummy_experiments.simulate("gin", ["greedy", "greedy:knock=0"], hands=200, workers=1, out=tmp_path)
    client, row = serve(tmp_path), result.hands.iloc[137]
    assert client.replay("0/137").json()["hands"] == 200
    assert scores(client, "0/137")[row["seat_0"]] == row["score_0"]


def test_a_hand_is_shown_as_it_was_played_and_its_bot_is_never_run(serve, rummy, tmp_path):
    ran, file, run = tmp_path / "ran", tmp_path / "mine.py", tmp_path / "run"
    file.write_text(f"{BOTS.read_text()}\nopen({str(ran)!r}, 'w').close()")
    rummy_experiments.simulate("knock", [f"{file}::Idle", "greedy"], hands=2, records="all", workers=1, out=run)
    played = rummy_env.Record.load(run / "records" / "000000.jsonl").hands[1]
    shutil.rmtree(run)
    rummy_experiments.simulate("knock", [f"{file}::Idle", "greedy"], hands=2, workers=1, out=run)
    ran.unlink()
    assert rummy_env.Record.parse(serve(run).replay("0/1/record").text).hands == (played,)
    assert rummy.json("replay", run, "--hand", 1)[0]["actions"] == list(played.actions)
    assert len(rummy.json("review", run)["hands"]) == 4
    assert not ran.exists()


def test_every_kind_of_folder_is_served_and_every_table_listed_opens(serve, rummy, tmp_path):
    lab, agents = rummy_experiments, ["greedy", "random", f"broken={BOTS}::Broken"]
    sizes = {"hands": 4, "chart_hands": 0, "thumb_games": 4}
    runs = {
        "run": partial(lab.simulate, "gin", agents[:2], matches=2),
        "cup": partial(lab.tournament, "gin", agents, hands=4),
        "duel": partial(lab.compare, "gin", "greedy", "random"),
        "stakes": partial(lab.stakes, "gin", agents[:2], rounds=2),
        "sweep": partial(lab.sweep, "gin", agents[:2], vary_rules={"knock_limit": [5, 9]}, hands=4),
        "knock": partial(lab.knock_study, "gin", knocks=[0, 9], panel=["greedy"], **sizes),
        "drop": partial(lab.drop_study, base="greedy", hands=20),
        "data": partial(lab.dataset, "gin", agents[:2], hands=2),
    }
    for name, run in runs.items():
        run(workers=1, out=tmp_path / name)
    with pytest.raises(rummy_agents.AgentError):
        lab.simulate("gin", agents[1:], hands=2, workers=1, out=tmp_path / "failed")
    shutil.copytree(PLAYTHROUGHS.with_name("stored") / "release-0.2.0" / "training-td", tmp_path / "training")
    client = serve(*tmp_path.iterdir())
    lobby = client.get("/api/lobby").json()
    for each in lobby["replays"]:
        path = f"/api/replays/{each['id']}"
        first = client.get(f"{path}/0").json()
        assert client.get(f"{path}/hands").json()["count"] == first["hands"]
        assert client.get(f"{path}/{first['hands'] - 1}/record").status_code == 200
    titles = [each["title"] for each in lobby["replays"]]
    assert {re.split("[/:]", title)[0] for title in titles} | set(lobby["empty"]) == {*runs, "failed", "training"}
    assert sorted(lobby["empty"]) == ["data", "training"]
    assert "knock/rule_of_thumb/0000: gin, rule of thumb and champion" in titles
    assert "failed: the hand that stopped the run" in titles
    forfeited = next(title for title in titles if title.endswith("the hand that was forfeited"))
    assert "The record stops here" in rummy("replay", tmp_path / forfeited.partition(":")[0])


def test_every_hand_in_which_a_seat_dropped_is_found(serve, tmp_path):
    result = rummy_experiments.simulate("indian", ["random", "greedy"], players=3, hands=30, out=tmp_path / "run")
    record = rummy_env.Record(tuple(result.record(number).hands[0] for number in range(len(result.hands))))
    record.save(tmp_path / "all.jsonl")
    dropped = [number for number, hand in enumerate(record.hands) if "drop" in hand.actions]
    assert len(dropped) > result.endings["drop"]
    client = serve(tmp_path / "run", tmp_path / "all.jsonl")
    for place in (0, 1):
        rows = client.replay(f"{place}/hands?ending=drop:own").json()["hands"]
        assert [row["hand"] for row in rows] == dropped
        assert all(record.replay(row["hand"]).outcomes[-1].hands[row["seat"]].dropped for row in rows)


def test_the_page_and_the_command_refuse_the_same_matches(client, rummy, tmp_path):
    game, player = rummy_env.Game(rummy_env.rules("knock", rounds=7), seed=1, match=True), rummy_agents.make("greedy")
    while not game.is_over:
        game.play(player.bind(game.rules).act(game.view()))
    hands = [json.loads(line) for line in str(game.record()).splitlines()]
    inflated = hands[5] | {"match": hands[5]["match"] | {"totals": [9999, hands[5]["match"]["totals"][1]]}}
    for kept, cause in [
        ([*hands[:5], inflated, hands[6]], "line 6, hand 5 of the record: the match's totals"),
        (hands[:3] + hands[4:], "line 4, hand 3 of the record: a hand is missing"),
        (["eggs"], "is not a record"),
    ]:
        (path := tmp_path / "match.jsonl").write_text("\n".join(map(json.dumps, kept)))
        assert cause in client.post("/api/replays", content=path.read_bytes()).json()["detail"]
        assert cause in rummy.refusal("replay", path)
        assert cause in rummy.refusal("serve", path)
    id = client.post("/api/replays", content="\n".join(map(json.dumps, hands[2:5]))).json()["id"]
    assert client.get(f"/api/replays/{id}/1").json()["facts"] == ["Match of 7, after 3 hands"]


def test_a_link_opens_the_same_hand_whatever_the_order_of_the_command(serve, tmp_path):
    for seed in (1, 2):
        rummy_experiments.simulate("gin", ["greedy", "random"], hands=2, seed=seed, workers=1, out=tmp_path / str(seed))
    paths = [tmp_path / "1", tmp_path / "2", GIN, PLAYTHROUGHS / "knock.jsonl"]
    before, after = serve(*paths), serve(*paths[::-1])
    links = [f"/api/replays/{each['id']}/0/record" for each in before.get("/api/lobby").json()["replays"]]
    assert len({before.get(link).text for link in links}) == 4
    assert [before.get(link).text for link in links] == [after.get(link).text for link in links]
    assert serve(GIN).get(links[0]).status_code == 404


@pytest.mark.parametrize("size", [{"hands": 60}, {"matches": 6}])
def test_hands_are_found_alike_in_a_folder_and_in_its_records(serve, tmp_path, size):
    agents = ["bold=greedy:knock=40", "shy=greedy", "wild=random"]
    played = rummy_env.rules("knock", players=3, rounds=5)
    result = rummy_experiments.simulate(played, agents, **size, seed=1, workers=1, out=tmp_path / "run")
    hands = [result.record(number).hands[0] for number in range(len(result.hands))]
    rummy_env.Record(tuple(hands)).save(tmp_path / "all.jsonl")
    client = serve(tmp_path / "run", tmp_path / "all.jsonl")

    def found(**wanted):
        folder, file = (client.replay(f"{place}/hands", params=wanted).json() for place in (0, 1))
        assert folder["count"] == file["count"]
        assert [row["hand"] for row in folder["hands"]] == [row["hand"] for row in file["hands"]]
        assert "agent" not in wanted or folder["hands"] == file["hands"]
        return [row["hand"] for row in folder["hands"]]

    score = [hand.scores[hand.agents.index("bold")] for hand in hands]
    knocked = [rummy_env.Record((hand,)).replay().outcomes[-1].knocker == hand.agents.index("bold") for hand in hands]
    undercut = [number for number, hand in enumerate(hands) if hand.ending == "undercut" and knocked[number]]
    assert found(agent="bold", ending="undercut:own") == undercut != []
    assert found(agent="bold", least=-20, most=60) == [n for n, it in enumerate(score) if -20 <= it <= 60][:50]
    assert found(agent="bold", order="lowest") == sorted(range(len(hands)), key=score.__getitem__)[:50]
    assert found(ending="knock") == [number for number, hand in enumerate(hands) if hand.ending == "knock"][:50]
    assert found(start=20) == list(range(len(hands)))[20:70]
    assert "did you mean 'bold'" in client.replay("0/hands?agent=bolt").json()["detail"]
