from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from rummy_experiments._play.legal_moves import Adviser
from rummy_experiments._web.app import table_app
from tests.experiments.play.conftest import BOTS, stack  # noqa: F401 (a fixture)

PLAYTHROUGHS = Path(__file__).parents[2] / "playthroughs"
MARKUP = "<img src onerror>&amp;<b>"


@pytest.fixture(scope="session")
def make_app():
    def make(*paths, agents=(), host="127.0.0.1"):
        named = [f"{name.lower()}={BOTS}::{name}" for name in ("Idle", "Eager", "Opinionated", "Broken")]
        return table_app([*named, f"{MARKUP}={BOTS}::Idle", *agents], paths, Adviser.of("greedy", 20), host)

    return make


@pytest.fixture
def serve(make_app):
    return lambda *paths, **options: TestClient(make_app(*paths, **options), base_url="http://127.0.0.1:8051")


@pytest.fixture
def client(serve):
    return serve()
