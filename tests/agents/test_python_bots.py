"""Classes with `act`: what their games share, and the order in which they meet them."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

import rummy_agents
import rummy_env
from rummy_agents import AgentError
from rummy_experiments import simulate

SIZE = 100_000


class Heavy:
    """It notes what it starts with, and then writes to all of it."""

    made, met = [], []

    def __init__(self):
        self.made.append(None)
        self.table, self.small = np.arange(SIZE, dtype=float).reshape(4, -1).T, np.ones(3)
        self.layers = torch.nn.Sequential(*(torch.nn.Linear(250, 250, dtype=it) for it in (None, torch.bfloat16)))
        for layer in self.layers:
            torch.nn.init.constant_(layer.bias, 2)

    def reset(self, rules, seat, rng):
        self.met.append((self.table[1, 2], self.small[0], *(layer.bias[-1].item() for layer in self.layers)))

    def act(self, view):
        self.table[1, 2] = self.small[0] = 9
        self.layers[1].bias.data.add_(1)
        self.layers[0](torch.ones(250)).sum().backward()
        torch.optim.SGD(self.layers[0].parameters(), lr=5).step()
        assert self.table[1, 2] == 9 and self.layers[0].bias[-1] < 2 < self.layers[1].bias[-1]
        return view.legal_actions()[0]


@pytest.mark.parametrize(("make", "made"), [(lambda: Heavy, 2), (Heavy, 1)])
def test_a_game_may_write_to_its_weights_and_no_other_game_sees_that(make, made):
    Heavy.made.clear(), Heavy.met.clear()
    simulate("gin", [make(), "greedy"], hands=6, workers=1)
    assert (len(Heavy.made), Heavy.met) == (made, [(SIZE / 2 + 1, 1, 2, 2)] * 6)


def test_games_take_neither_memory_nor_open_files_for_their_weights():
    class Wide:
        def __init__(self):
            self.weights = np.ones(10 * SIZE)

        def act(self, view):
            return "draw" if self.weights.sum() == 10 * SIZE else "take"

    def used():
        kilobytes = re.search(r"RssAnon:\s+(\d+)", Path("/proc/self/status").read_text())[1]
        return np.array([int(kilobytes), len(list(Path("/proc/self/fd").iterdir()))])

    agent, view = rummy_agents.make(Wide), rummy_env.Game("gin", seed=0).view()
    agent.bind("gin")
    before, players = used(), [agent.bind("gin") for _ in range(20)]
    assert {player.act(view) for player in players} == {"draw"}
    assert (used() - before < [40_000, 5]).all()  # copies would take 160,000 kB


def test_each_game_meets_an_instance_as_its_owner_has_trained_it():
    agent = rummy_agents.make(bot := Heavy())
    Heavy.met.clear()
    agent.bind("gin")
    bot.table[1, 2] = 5
    agent.bind("gin")
    bot.layers[0].bias.data.add_(1)
    simulate("gin", [agent, "greedy"], hands=2, workers=1)
    assert Heavy.met == [(SIZE / 2 + 1, 1, 2, 2), (5, 1, 2, 2), (5, 1, 3, 2), (5, 1, 3, 2)]


def test_weights_that_a_class_shares_itself_stay_shared():
    table = np.ones(SIZE)

    class Learner:
        def __init__(self):
            self.table = table

        def act(self, view):
            return view.legal_actions()[0]

        def end(self, outcome):
            self.table[0] += 1

    simulate("gin", [Learner, "greedy"], hands=4, workers=1)
    assert table[0] == 5


def test_a_class_whose_instances_cannot_be_copied_is_made_for_each_game():
    class Uncopyable(Heavy):
        def __init__(self):
            super().__init__()
            self.scaled = 2 * self.layers[0].bias  # torch copies no tensor that is computed from a parameter

    assert len(simulate("gin", [Uncopyable, "greedy"], hands=2, workers=1).hands) == 2


class InTurn:
    """It keeps its game in a global, which is safe only if games are played one at a time."""

    playing = None

    def reset(self, rules, seat, rng):
        InTurn.playing, self.rng, self.hands = self, rng, 0

    def act(self, view):
        assert (InTurn.playing, self.hands) == (self, view.hand_number)
        move = view.legal_actions()[self.rng.integers(len(view.legal_actions()))]
        return [move, str(move), move.id, move.upper()][self.rng.integers(4)]

    def end(self, outcome):
        self.hands += 1


@pytest.mark.parametrize(
    ("game", "size"),
    [(rummy_env.rules("knock", rounds=3), {"matches": 6}), (rummy_env.rules("kentucky", turn_limit=9), {"hands": 4})],
)
def test_the_quick_way_plays_as_the_referee_does(game, size):
    quick, refereed = (simulate(game, [InTurn, "greedy"], workers=1, on_illegal=it, **size) for it in ("stop", "retry"))
    pd.testing.assert_frame_equal(quick.hands, refereed.hands)
    assert quick.usage["moves"].tolist() == refereed.usage["moves"].tolist() != [0, 0]


def test_a_fault_late_in_a_match_has_the_record_so_far():
    class Tiring(InTurn):
        def act(self, view):
            seen.append(view)
            return "pass" if view.hand_number == 2 and view.phase == "discard" else super().act(view)

    seen = []
    with pytest.raises(AgentError, match="moved illegally: cannot pass") as caught:
        simulate(rummy_env.rules("knock", rounds=5), [Tiring, "greedy"], matches=2, workers=1)
    assert caught.value.record.replay().view() == seen[-1]
