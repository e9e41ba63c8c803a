"""Playing through the server's requests."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import rummy_env
from rummy_experiments._play.session import Session

KNOCKABLE = "AS 2S 3S 7C 7D 7H JD QD KD 4C"


def ok(response):
    assert response.status_code == 200, response.text
    return response.json()


def deal(client, game="gin", opponent="idle", **more):
    dealt = ok(client.post("/api/games", json={"game": game, "opponents": [opponent], "seed": 1, **more}))
    return (path := f"/api/games/{dealt['id']}"), ok(client.get(path))


def play(client, path, *actions):
    return [ok(client.post(f"{path}/move", params={"action": action})) for action in actions][-1]


def finish_hand(client, path):
    scene = ok(client.get(path))
    while not scene["showdown"]:
        scene = play(client, path, scene["moves"][-1]["action"]) if scene["moves"] else agent_move(client, path)
    return scene


def agent_move(client, path):
    return ok(client.post(f"{path}/agent-move", json={}))


@pytest.mark.parametrize("game", ["gin", "traditional"])
def test_nothing_sent_in_play_depends_on_hidden_cards(client, stack, game):
    seen = []
    for seed, other in enumerate(["AH 2H 3H 8C 8D 8S JC QC KC 9H", "AD 3D 5D 9D 2C 6C TH QH 6S TS"]):
        stack(KNOCKABLE, other, upcard="5S", stock="KH 4H 9S")
        path, scene = deal(client, game, seed=seed, match=True)
        answers = [scene, play(client, path, "draw"), ok(client.post(f"{path}/hint"))]
        answers += [play(client, path, "discard KH"), agent_move(client, path)]
        answers += [client.post(f"{path}/{request}", json={}).json() for request in ("hint", "next-hand")]
        answers += [agent_move(client, path), client.get(f"{path}/record").json()]
        answers += [client.get(f"{path.replace('games', 'replays')}/0?face_up=true").json()]
        seen.append(str(answers))
    assert seen[0] == seen[1]
    assert "idle draws and discards 4H" in seen[0]


def test_a_match_waits_between_hands_and_its_record_leaves_out_the_hand_in_play(client):
    path, _ = deal(client, "knock", "greedy", match=True, rules=["rounds=2"])
    first = finish_hand(client, path)
    assert (first["over"], first["facts"], len(first["scores"])) == (False, ["Hand 1 of 2"], 1)
    assert ok(client.post(f"{path}/next-hand", json={}))["showdown"] is None
    assert len(rummy_env.Record.parse(client.get(f"{path}/record").text)) == 1

    last = finish_hand(client, path)
    record = rummy_env.Record.parse(client.get(f"{path}/record").text)
    assert last["over"]
    assert [seat["total"] for seat in last["seats"]] == list(record.replay().totals)
    assert [hand.agents for hand in record.hands] == [("person", "greedy")] * 2
    assert client.post(f"{path}/next-hand", json={}).json() == {"detail": "the game is over"}


def test_a_refused_move_gives_the_rule_and_changes_nothing(client, stack):
    stack(KNOCKABLE, None, stock="KH")
    path, _ = deal(client)
    before = play(client, path, "draw")
    refused = client.post(f"{path}/move", params={"action": "knock 4C"})
    assert refused.status_code == 400
    assert refused.json()["detail"] == "cannot knock with 4C: it leaves 10 deadwood, and the limit is 9"
    assert client.post(f"{path}/agent-move", json={}).json()["detail"] == "no agent is to move"
    assert ok(client.get(path)) == before

    play(client, path, "discard KH")
    assert client.post(f"{path}/move", params={"action": "draw"}).json()["detail"] == "it is not your move"


def test_a_reshuffle_is_told_after_the_discard_that_led_to_it(client):
    path, scene = deal(client, "traditional", rules=["hand_size=15", "players=3"])
    while scene["stock"] or scene["phase"] != "discard":
        assert scene["news"] == []
        move = "draw" if scene["phase"] == "draw" else f"discard {''.join(scene['fresh'])}"
        scene = play(client, path, move) if scene["moves"] else agent_move(client, path)
    scene = play(client, path, f"discard {scene['fresh'][0]}") if scene["moves"] else agent_move(client, path)
    told = "The stock is empty, so the discards are shuffled into a new one."
    assert (scene["stock"], scene["news"], scene["story"][-1]) == (104 - 45 - 1, [told], {"moves": "", "text": told})


def test_a_move_from_a_page_that_has_fallen_behind_is_refused(client, stack):
    stack(KNOCKABLE, None, stock="KH")
    path, scene = deal(client)
    play(client, path, "draw")
    assert client.post(f"{path}/move", params={"action": "discard KH", "moment": scene["moment"]}).status_code == 409


def test_an_agent_that_fails_ends_the_game_which_can_then_be_downloaded(client, stack):
    stack(None, None, dealer=0)
    path, _ = deal(client, opponent="broken")
    scene = agent_move(client, path)
    assert scene["over"] and scene["failure"].startswith("agent 'broken' in seat 1 raised KeyError: 'no idea'")
    assert client.post(f"{path}/agent-move", json={}).status_code == 400
    assert rummy_env.Record.parse(client.get(f"{path}/record").text).replay().seat == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"game": "jin"}, "did you mean 'gin'"),
        ({"players": 9}, "2 to 4 players"),
        ({"rules": ["knock_limt=3"]}, "did you mean 'knock_limit'"),
        ({"opponents": []}, "1 opponent"),
        ({"opponents": ["planner"]}, "planner cannot play gin"),
        ({"seed": "lucky"}, "seed must be a whole number"),
        ({"contract": 2}, "gin has no contracts"),
        ({"match": "perhaps"}, "match"),
        ({"colour": "red"}, "colour"),
    ],
)
def test_a_game_that_cannot_be_dealt_is_refused_with_the_cause(client, change, cause):
    response = client.post("/api/games", json={"game": "gin", "opponents": ["idle"]} | change)
    assert response.status_code == 400
    assert cause in response.json()["detail"]
    assert ok(client.get("/api/lobby"))["open"] == []


def test_a_game_is_offered_only_the_agents_that_can_play_it(client):
    def offered(game, **more):
        return {agent["name"] for agent in ok(client.post("/api/choices", json={"game": game, **more}))["agents"]}

    assert {"idle", "greedy", "simple", "expert", "search"} <= offered("gin")
    assert not {"planner", "ppo"} & offered("gin")
    assert "ppo" not in offered("gin-standard", players=3)
    assert {"planner", "simple", "expert"} & offered("kentucky") == {"planner"}


def test_at_the_limit_a_finished_game_makes_room_and_one_in_play_does_not(client, monkeypatch):
    monkeypatch.setattr("rummy_experiments._web.games.MAX_OPEN_GAMES", 2)
    (first, _), (second, _) = deal(client, "knock"), deal(client, "knock")
    refused = client.post("/api/games", json={"game": "gin", "opponents": ["idle"]})
    assert (refused.status_code, refused.json()["detail"][:16]) == (429, "2 games are open")

    finish_hand(client, second)
    deal(client)
    assert [client.get(path).status_code for path in (first, second)] == [200, 404]
    ok(client.delete(first))
    assert len(ok(client.get("/api/lobby"))["open"]) == 1


def test_closing_a_game_whose_agent_is_thinking_holds_nobody_up(client, stack, monkeypatch):
    thinking, may_move, move = threading.Event(), threading.Event(), Session.let_agent_move
    monkeypatch.setattr(Session, "let_agent_move", lambda self: (thinking.set(), may_move.wait(), move(self)))
    stack(None, None, dealer=0)
    path, _ = deal(client)

    def close_and_deal_again():
        ok(client.delete(path))
        deal(client)
        return ok(client.get("/api/lobby"))["open"]

    with ThreadPoolExecutor() as pool:
        try:
            pool.submit(agent_move, client, path)
            assert thinking.wait(60)
            assert len(pool.submit(close_and_deal_again).result(60)) == 1
        finally:
            may_move.set()
    assert client.get(path).status_code == 404


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("gin", ["target=60", "box_bonus=25", "game_bonus=100"]),
        ("gin", ["players=3", "max_hands=3", "box_bonus=7", "game_bonus=50"]),
        ("knock", ["players=3", "rounds=3"]),
    ],
)
def test_the_score_sheet_adds_up_to_the_totals(client, game, rules):
    path, scene = deal(client, game, "greedy", match=True, rules=rules)
    while not scene["over"]:
        for scene in (finish_hand(client, path), client.post(f"{path}/next-hand", json={}).json()):
            if "detail" in scene:
                scene = ok(client.get(path))
            sums = [sum(column) for column in zip(*(row["points"] for row in scene["score_sheet"]), strict=True)]
            assert sums == pytest.approx([seat["total"] for seat in scene["seats"]])
            assert (scene["seed"] == "1") == scene["over"]
    rows = scene["score_sheet"][: len(scene["scores"])]
    kept = [[max(0, score) if game == "gin" else score for score in scores] for scores in scene["scores"]]
    assert [row["points"] for row in rows] == [pytest.approx(scores) for scores in kept]


def test_a_request_can_name_only_the_games_files_that_are_served(serve, tmp_path):
    for name in ("served", "other"):
        (tmp_path / f"{name}.toml").write_text('base = "gin"\nknock_limit = 3\n')
    client = serve(tmp_path / "served.toml")
    assert deal(client, "served.toml")[1]["facts"] == ["Knock with 3 or less"]
    refused = client.post("/api/choices", json={"game": str(tmp_path / "other.toml")})
    assert (refused.status_code, refused.json()["detail"][:12]) == (400, "unknown game")
