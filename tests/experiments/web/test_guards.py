"""What the server refuses, and the command that starts it."""

import signal
import socket
import subprocess
import sys

import httpx2
import pytest

from tests.experiments.web.conftest import PLAYTHROUGHS

NEW_GAME = {"game": "gin", "opponents": ["idle"]}


def test_a_request_cannot_name_a_file_module_command_or_parameter(client, tmp_path):
    ran, file = tmp_path / "ran", tmp_path / "bot.py"
    file.write_text(f"open({str(ran)!r}, 'w')")
    record = client.post("/api/replays", content=(PLAYTHROUGHS / "gin.jsonl").read_bytes()).json()
    names = [f"{file}::Bot", "json::loads", f"exec:touch {ran}", f"search:base=({file}::Bot)", "greedy:knock=0"]
    for name in [*names, f"greedy={file}::Bot", "weights.safetensors"]:
        for response in (
            client.post("/api/games", json={"game": "gin", "opponents": [name]}),
            client.get(f"/api/replays/{record['id']}/0/values", params={"step": 0, "agent": name}),
        ):
            assert (response.status_code, response.json()["detail"][:13]) == (400, "unknown agent")
    assert not ran.exists()


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://example.test"},
        {"origin": "http://127.0.0.1:9999"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
        {"host": "example.test:8051", "origin": "http://example.test:8051"},
        {"host": "127.0.0.1.example.test"},
        {"host": "[broken"},
    ],
)
def test_other_sites_cannot_drive_the_server(client, headers):
    assert client.post("/api/games", json=NEW_GAME, headers=headers).status_code == 403
    assert client.get("/api/lobby", headers=headers).status_code == 403
    assert client.get("/api/lobby").json()["open"] == []


@pytest.mark.parametrize("host", ["localhost:8051", "127.0.0.1", "[::1]:8051", "table.test:8051"])
def test_its_own_page_can(serve, host):
    headers = {"host": host, "origin": f"http://{host}", "sec-fetch-site": "same-origin"}
    assert serve(host="table.test").post("/api/games", json=NEW_GAME, headers=headers).status_code == 200


def test_a_link_from_elsewhere_opens_the_page_which_loads_only_its_own_files_and_cannot_be_framed(client):
    page = client.get("/", headers={"sec-fetch-site": "cross-site"})
    assert page.status_code == 200
    assert {"default-src 'self'", "frame-ancestors 'none'"} <= set(page.headers["content-security-policy"].split("; "))
    assert [client.get(path).status_code for path in ("/docs", "/app.py", "/%2e%2e/app.py")] == [404] * 3


def test_requests_have_limits_of_size(client):
    upload = client.post("/api/replays", content=b" " * (10 * 2**20 + 1))
    assert (upload.status_code, "10 MB" in upload.text) == (413, True)
    assert client.post("/api/games", json=NEW_GAME | {"seed": "1" * 2**16}).status_code == 413
    assert client.post("/api/replays", content=iter([b"of no stated length"])).status_code == 411


def test_the_command_serves_on_loopback_until_ctrl_c():
    command = [sys.executable, "-m", "rummy_experiments._cli", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[4]
            assert address.startswith("http://127.0.0.1:")
            assert "Rummy Lab" in httpx2.get(address, timeout=60, trust_env=False).text
        finally:
            server.send_signal(signal.SIGINT)
        assert server.communicate(timeout=60)[1] == ""


def test_the_command_refuses_what_it_cannot_serve(rummy, tmp_path):
    assert "is not a result folder" in rummy.refusal("serve", tmp_path)
    assert "No such file" in rummy.refusal("serve", tmp_path / "lost.jsonl")
    assert "two agents are named 'a'" in rummy.refusal("serve", "--agent", "a=greedy", "--agent", "a=random")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in rummy.refusal("serve", "--port", taken.getsockname()[1])


def test_without_the_extra_the_command_says_what_to_install(rummy, monkeypatch):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    assert "pip install '.[web]'" in rummy.refusal("serve")
