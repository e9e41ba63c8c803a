"""Every shipped agent passes `check_agent`, and it catches each kind of bad one."""

import itertools

import pytest

import rummy_agents
import rummy_env
from rummy_agents import AgentError, check_agent, make

QUICK = {"search": "search:samples=2"}


def tables(agent):
    """Each preset that the agent plays, at its usual size and its largest."""
    for preset in rummy_env.games():
        for players in (None, rummy_env.rules(preset).spec.players[1]):
            try:
                agent.bind(rules := rummy_env.rules(preset, players=players))
            except AgentError:
                continue
            yield rules


@pytest.mark.parametrize("name", rummy_agents.agents())
def test_a_shipped_agent(name):
    agent = make(QUICK.get(name, name))
    games = list(tables(agent))
    assert games
    check_agent(agent, games, hands=1)


class Good:
    def reset(self, rules, seat, rng):
        self.rng = rng

    def act(self, view):
        return view.legal_actions()[self.rng.integers(len(view.legal_actions()))]

    def values(self, view):
        return dict.fromkeys(view.legal_actions(), 0.0)


class Illegal:
    def act(self, view):
        return "draw"


class Unseeded:
    outside = itertools.count()

    def act(self, view):
        return view.legal_actions()[next(self.outside) % 7 % len(view.legal_actions())]


class Undervaluing(Good):
    def values(self, view):
        return {"draw": 0.0}


class Forgetful:
    """It leans on having been there for its draw."""

    def act(self, view):
        if view.phase == "draw":
            self.before = set(view.hand)
            return "draw"
        return f"discard {(set(view.hand) - self.before).pop()}"


class Peeking:
    """It goes by a hidden hand, which the test lets leak into its view."""

    @staticmethod
    def act(view):
        return view.legal_actions()[getattr(view, "other_hand", 0) % len(view.legal_actions())]


def test_a_good_agent_passes():
    check_agent(Good, ["gin", rummy_env.rules("knock", players=3)], hands=3)


@pytest.mark.parametrize(
    ("agent", "reason"),
    [
        (Illegal, "moved illegally: cannot draw"),
        (Unseeded, "played differently from the same seed"),
        (Undervaluing, "must give a value for each legal move"),
        (Forgetful, "raised AttributeError.* when started in mid-hand"),
        (Peeking, "when only cards that it cannot see were changed"),
    ],
)
def test_a_bad_agent_is_caught(agent, reason, monkeypatch):
    honest = rummy_env.Game.view

    def leaking(game, seat=None):
        view = honest(game, seat)
        view.other_hand = sum(map(ord, "".join(honest(game, 1 - view.seat).hand)))
        return view

    monkeypatch.setattr(rummy_env.Game, "view", leaking)
    with pytest.raises(AgentError, match=reason) as failure:
        check_agent(agent, "gin")
    assert failure.value.agent == agent.__name__ and failure.value.record.replay()
