"""Records and result folders through the server's requests."""

import json

import pytest

import rummy_agents
import rummy_env
import rummy_experiments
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
        scene, then = client.get(f"/api/replays/0/0?step={step}&face_up=true").json(), record.replay(moves=step)
        assert list(map(held, scene["seats"])) == [sorted(then.view(seat).hand) for seat in range(then.rules.players)]
    assert tuple(seat["score"] for seat in scene["showdown"]["seats"]) == hand.scores
    from_one_seat = client.get("/api/replays/0/0?seat=1").json()["seats"]
    assert [seat for seat, shown in enumerate(from_one_seat) if shown["hand"]] == [1]


@pytest.mark.parametrize(
    ("address", "cause"),
    [("0/1", "hand must be"), ("0/0?step=999", "step must be"), ("0/0?seat=7", "seat must be"), ("9/0", "not here")],
)
def test_a_moment_that_is_not_in_the_record_is_refused(serve, address, cause):
    assert cause in serve(GIN).get(f"/api/replays/{address}").json()["error"]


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
        assert cause in client.post("/api/replays", content=content).json()["error"]
    assert client.get("/api/lobby").json()["replays"] == []


def test_values_are_an_agents_own_or_else_played_out(serve):
    client, view = serve(GIN), rummy_env.Record.load(GIN).replay(moves=1).view()

    def ask(agent):
        return client.post("/api/replays/0/0/values", json={"step": 1, "agent": agent}).json()

    assert [row["action"] for row in ask("opinionated")["values"]] == view.legal_actions()[::-1]
    played_out = rummy_experiments.advise(view, "greedy", samples=20)
    assert [row["points"] for row in ask("greedy")["values"]] == played_out["points"].tolist()
    assert (ask("idle")["values"], ask("idle")["choice"]["action"]) == ([], f"discard {view.drawn}")
    assert ask("broken")["error"].startswith("agent 'broken' raised KeyError: 'no idea' (bots.py, line ")


def test_beliefs_are_those_of_the_seat(serve):
    view = rummy_env.Record.load(GIN).replay(moves=4).view(1)
    assert serve(GIN).get("/api/replays/0/0/beliefs?step=4&seat=1").json() == list(rummy_agents.beliefs(view))


def scores(client, address):
    record = rummy_env.Record.parse(client.get(f"/api/replays/{address}/record").text)
    return record.hands[0].scores


def test_any_hand_of_a_folder_is_played_again(serve, tmp_path):
    result = rummy_experiments.simulate("gin", ["greedy", "greedy:knock=0"], hands=200, workers=1, out=tmp_path)
    client, row = serve(tmp_path), result.hands.iloc[137]
    assert client.get("/api/replays/0/137").json()["hands"] == 200
    assert scores(client, "0/137")[row["seat_0"]] == row["score_0"]


def test_a_folder_never_runs_the_agents_that_it_names(serve, tmp_path):
    ran, file = tmp_path / "ran", tmp_path / "mine.py"
    file.write_text(f"{BOTS.read_text()}\nopen({str(ran)!r}, 'w').close()")
    result = rummy_experiments.simulate("knock", [f"{file}::Idle", "greedy"], hands=2, workers=1, out=tmp_path / "run")
    ran.unlink()
    assert "agents with `rummy serve --agent`" in serve(tmp_path / "run").get("/api/replays/0/1").json()["error"]
    assert not ran.exists()
    assert scores(serve(tmp_path / "run", agents=[f"{file}::Idle"]), "0/1") == result.record(1).hands[0].scores


def test_every_table_of_a_study_can_be_replayed(serve, tmp_path):
    agents = ["greedy", "greedy:knock=0", "random"]
    rummy_experiments.tournament("gin", agents, hands=20, workers=1, out=tmp_path / "cup")
    rummy_experiments.compare("gin", "greedy", "random", workers=1, out=tmp_path / "early")
    client = serve(tmp_path / "cup", tmp_path / "early")
    tables = client.get("/api/lobby").json()["replays"]
    seated = [{seat["name"] for seat in client.get(f"/api/replays/{each['id']}/3").json()["seats"]} for each in tables]
    assert sorted(map(sorted, seated[:3])) == [agents[:2], agents[::2], agents[1:]]
    assert seated[3:] == [{"greedy", "random"}]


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
        assert cause in client.post("/api/replays", content=path.read_bytes()).json()["error"]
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
    assert before.get("/api/replays/1/0/record").text == before.get(links[1]).text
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
        folder, file = (client.get(f"/api/replays/{place}/hands", params=wanted).json() for place in (0, 1))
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
    assert "did you mean 'bold'" in client.get("/api/replays/0/hands?agent=bolt").json()["error"]
