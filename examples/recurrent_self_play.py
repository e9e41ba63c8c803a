"""A recurrent network learns Gin by playing itself, and is then rated. It needs torch.

Usage: python examples/recurrent_self_play.py [ROUNDS [GAMES]]
"""

import sys

import numpy as np
import torch
from torch import nn

import rummy_env
import rummy_experiments

ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 100
GAMES = int(sys.argv[2]) if len(sys.argv) > 2 else 128  # whole hands in each round
WIDTH = 64


def reward(outcome, seat):
    """Nearly all of a beginner's hands are void, so it also pays for the deadwood that it is left with."""
    return (outcome.scores[seat] - outcome.hands[seat].deadwood) / 25


# With autoreset=False a finished game waits, so each round is of whole hands.
env = rummy_env.BatchEnv("gin", GAMES, seed=0, features=True, hidden=True, reward=reward, autoreset=False)
columns = [np.arange(part.start, part.stop) for part in env.layout.slices.values()]
PLANES = np.concatenate([part for part in columns if len(part) % 52 == 0])
NUMBERS = np.concatenate([part for part in columns if len(part) % 52])


class Network(nn.Module):
    """A GRU remembers the hand. One small layer scores each card, so that what is learned of one serves for all."""

    def __init__(self):
        super().__init__()
        self.read, self.remember = nn.Linear(env.layout.size, WIDTH), nn.GRUCell(WIDTH, WIDTH)
        self.moves, self.value, self.guess = nn.Linear(WIDTH, 109), nn.Linear(WIDTH, 1), nn.Linear(WIDTH, 52)
        self.card, self.pick_up = nn.Linear(len(PLANES) // 52, 2), nn.Linear(len(NUMBERS), 3)

    def forward(self, observations, masks, memory):
        observations, masks = torch.from_numpy(observations), torch.from_numpy(masks)
        memory = self.remember(self.read(observations).relu(), memory)
        discard, knock = self.card(observations[:, PLANES].unflatten(1, (-1, 52)).mT).unbind(2)
        unused = torch.zeros(len(masks), 1)  # the joker's discard, and big gin
        direct = torch.cat([self.pick_up(observations[:, NUMBERS]), discard, unused, knock, unused], dim=1)
        return torch.distributions.Categorical(logits=(self.moves(memory) + direct).masked_fill(~masks, -1e9)), memory


def returns(rewards, games, seats):
    """What each mover was paid from its move onward.

    A move pays every seat: a knock also costs the seat that did not make it. So the rewards are summed seat by seat,
    and each move is credited with its own seat's sum. `rewards` has the shape (steps, games, seats).
    """
    to_come = rewards[::-1].cumsum(axis=0)[::-1]
    return np.concatenate([paid[rows, movers] for paid, rows, movers in zip(to_come, games, seats, strict=True)])


torch.manual_seed(0)
network = Network()
direct = [*network.card.parameters(), *network.pick_up.parameters()]
others = [weights for weights in network.parameters() if not any(weights is each for each in direct)]
optimiser = torch.optim.Adam([{"params": direct, "lr": 0.1}, {"params": others, "lr": 0.001}])

for number in range(1, ROUNDS + 1):
    memory = torch.zeros(GAMES, 2, WIDTH)  # each seat has its own, or it would remember the other's cards
    rewards, games, seats, chosen, values, guesses = [], [], [], [], [], []
    step = env.reset()
    while len(rows := np.flatnonzero(~step.done)):
        movers = step.seat[rows]
        policy, remembered = network(step.observation[rows], step.action_mask[rows], memory[rows, movers])
        memory = memory.index_put((torch.from_numpy(rows), torch.from_numpy(movers)), remembered)
        actions, picked = np.zeros(GAMES, int), policy.sample()
        actions[rows] = picked
        chosen.append(policy.log_prob(picked))
        values.append(network.value(remembered)[:, 0])
        held = torch.from_numpy(step.hidden_hands[rows, 0]).float()  # a target to learn, and never an input
        guesses.append(nn.functional.binary_cross_entropy_with_logits(network.guess(remembered), held))
        step = env.step(actions)
        rewards.append(step.rewards), games.append(rows), seats.append(movers)

    advantages = torch.from_numpy(returns(np.array(rewards), games, seats)) - torch.cat(values)
    gains = (advantages - advantages.mean()).detach()
    loss = -(gains * torch.cat(chosen)).mean() + advantages.square().mean() / 2 + torch.stack(guesses).mean()
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    if number % 25 == 0:
        print(f"round {number}: {len(advantages) / GAMES:.0f} moves a hand")


class Recurrent:
    """The network as an agent. `games` numbers each seat of each game, and `new` flags a seat's first move."""

    features = True

    def __init__(self):
        self.memory = torch.zeros(0, WIDTH)

    @torch.no_grad()
    def act_batch(self, observations, masks, games, new):
        if games.max() >= len(self.memory):
            self.memory = nn.functional.pad(self.memory, (0, 0, 0, games.max() + 1))
        self.memory[games[new]] = 0
        policy, self.memory[games] = network(observations, masks, self.memory[games])
        return policy.mode.numpy()


for opponent in ("random", "greedy"):
    row = rummy_experiments.simulate("gin", [Recurrent, opponent], hands=8 * GAMES, workers=1).summary.iloc[0]
    print(f"{row.mean_score:.1f} a hand against {opponent}: {row.mean_score_low:.1f} to {row.mean_score_high:.1f}")
