"""Classes with `act`: what their games share, and the order in which they meet them."""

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
    made, met = [], []

    def __init__(self):
        self.made.append(None)
        self.weights, self.counts, self.small = np.ones(SIZE), np.zeros(SIZE), np.ones(3)
        self.layers = torch.nn.Sequential(*(torch.nn.Linear(250, 250) for _ in range(2)))

    def reset(self, rules, seat, rng):
        self.met.append((self.weights.ctypes.data, self.layers[1].bias.data_ptr(), self.counts[0], self.small[0]))

    def act(self, view):
        self.counts[0] = self.small[0] = 9
        return view.legal_actions()[0]


@pytest.mark.parametrize("make", [lambda: Heavy, Heavy])
def test_weights_are_shared_and_all_else_is_fresh(make):
    Heavy.made.clear(), Heavy.met.clear()
    simulate("gin", [make(), "greedy"], hands=6, workers=1)
    assert (len(Heavy.made), len(Heavy.met), len(set(Heavy.met))) == (1, 6, 1)
    assert Heavy.met[0][2:] == (0, 1)


@pytest.mark.parametrize(
    ("write", "said"),
    [(lambda bot: bot.weights.fill(2), "read-only"), (lambda bot: bot.layers[0].bias.detach().add_(1), "its weights")],
)
def test_no_game_can_pass_a_note_to_another_in_the_weights(write, said):
    class Scribbler(Heavy):
        def act(self, view):
            write(self)
            return super().act(view)

    with pytest.raises(AgentError, match=said):
        simulate("gin", [Scribbler, "greedy"], hands=2, workers=1)


def test_a_network_that_is_still_learning_may_be_seated():
    agent, view = rummy_agents.make(bot := Heavy()), rummy_env.Game("gin", seed=0).view()
    player = agent.bind("gin", view.seat)
    bot.layers[0].bias.detach().add_(1)
    assert player.act(view) == "draw"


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
