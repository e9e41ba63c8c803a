import os
import shutil
import socket
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
import uvicorn
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from rummy_experiments._play.judge import Judge
from rummy_experiments._web.app import table_app
from tests.experiments.play.conftest import BOTS, stack  # noqa: F401 (a fixture)
from tests.experiments.web.visitor import COMPILING_MS, DESKTOP, Visitor

PLAYTHROUGHS = Path(__file__).parents[2] / "playthroughs"
MARKUP = "<img src onerror>&amp;<b>"


@pytest.fixture(scope="session")
def make_app():
    def make(*paths, agents=(), host="127.0.0.1"):
        named = [f"{name.lower()}={BOTS}::{name}" for name in ("Idle", "Eager", "Opinionated", "Broken", "Unsure")]
        return table_app([*named, f"{MARKUP}={BOTS}::Idle", *agents], paths, Judge(), host)

    return make


class Client(TestClient):
    def replay(self, address, params=None):
        """Ask about a record or a table. The address begins with its place in the lobby's list."""
        place, _, rest = address.partition("/")
        return self.get(
            f"/api/replays/{self.get('/api/lobby').json()['replays'][int(place)]['id']}/{rest}", params=params
        )


@pytest.fixture
def serve(make_app):
    return lambda *paths, **options: Client(make_app(*paths, **options), base_url="http://127.0.0.1:8051")


@pytest.fixture
def client(serve):
    return serve()


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which(os.environ.get("RUMMY_CHROMIUM") or "chromium")
    if not chromium:
        give_up = pytest.fail if os.environ.get("RUMMY_NEED_CHROMIUM") else pytest.skip
        give_up("there is no chromium on PATH or at RUMMY_CHROMIUM")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@contextmanager
def served(app):
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="package")
def address(make_app):
    with served(make_app(PLAYTHROUGHS / "gin.jsonl")) as address:
        yield address


@pytest.fixture(scope="package")
def watched(browser):
    """One page for all the tests, painted small since that is most of their cost; and what goes wrong on it."""
    page, faults = browser.new_page(device_scale_factor=0.25), []
    page.set_default_timeout(COMPILING_MS)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
    page.on("response", lambda response: response.status < 500 or faults.append(response.url))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    return page, faults


@pytest.fixture
def visitor(watched, address):
    """The page must raise no error, and fetch nothing from elsewhere."""
    page, faults = watched
    faults.clear()
    page.set_viewport_size(DESKTOP)
    page.emulate_media(reduced_motion="reduce")
    yield Visitor(page, address)
    page.unroute_all(behavior="ignoreErrors")
    page.evaluate("localStorage.clear()")
    page.goto("about:blank")
    assert faults == []
