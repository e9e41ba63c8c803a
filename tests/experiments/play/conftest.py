import io
from functools import partial
from pathlib import Path

import pytest

import rummy_env

BOTS = Path(__file__).with_name("bots.py")
SHANGHAI = Path(__file__).parents[3] / "examples" / "shanghai.toml"


@pytest.fixture
def play(rummy, monkeypatch):
    def play(typed, *words):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed, newline=""))
        return rummy("play", *words)

    return play


@pytest.fixture
def stack(monkeypatch):
    """Fix the cards of the games that are dealt next. The person starts, unless they are the dealer."""

    def stack(*hands, dealer=None, **more):
        deal = rummy_env.Deal(dealer=len(hands) - 1 if dealer is None else dealer, hands=list(hands), **more)
        stacked = partial(rummy_env.Game, deal=deal)
        monkeypatch.setattr("rummy_experiments._web.games.Game", stacked)
        monkeypatch.setattr("rummy_env.Game", stacked)

    return stack
