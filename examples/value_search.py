"""Train a small value network for Gin, search with it over sampled worlds, and rate the result. It needs torch.

Usage: python examples/value_search.py [HANDS_TO_LEARN_FROM [HANDS_TO_RATE]]
"""

import sys

import numpy as np
import torch
from torch import nn

import rummy_agents
import rummy_env
import rummy_experiments

HANDS = int(sys.argv[1]) if len(sys.argv) > 1 else 16_000
RATED_HANDS = int(sys.argv[2]) if len(sys.argv) > 2 else 1_000
WORLDS = 16
POINTS = 25  # the network's unit

env = rummy_env.BatchEnv("gin", HANDS, seed=0, features=True, autoreset=False)
parts = env.layout.slices
NUMBERS = [at for part in parts.values() if (part.stop - part.start) % 52 for at in range(part.start, part.stop)]

# 1. Play by a rule of thumb. Note each position as the seat that has just moved sees it, as the search will.
rng, positions, owners = np.random.default_rng(0), [], []
step, rows, scores = env.reset(), np.arange(HANDS), np.zeros((HANDS, 2), np.float32)
while len(rows):
    best, liking = step.observation[:, parts["best_discard"]], rng.random(step.action_mask.shape)
    liking[:, 1:2] += 4 * step.observation[:, parts["take_melds"]] - 2  # take a discard that melds
    liking[:, 3:55] += 2 * best
    liking[:, 56:108] += 4 * best  # knock when it can
    movers = step.seat
    step = env.step(np.where(step.action_mask, liking, -np.inf).argmax(axis=1), rows)
    scores[rows] += step.rewards
    rows, movers = rows[~step.done], movers[~step.done]
    positions.append(env.observe(movers, rows).observation[:, NUMBERS])
    owners.append(np.stack([rows, movers]))
    step = env.observe(rows=rows)

# 2. Learn what each position was worth to its seat.
inputs = torch.from_numpy(np.concatenate(positions))
targets = torch.from_numpy(scores[*np.concatenate(owners, axis=1)]) / POINTS
torch.manual_seed(0)
network = nn.Sequential(nn.Linear(len(NUMBERS), 64), nn.ReLU(), nn.Linear(64, 1), nn.Flatten(0))
optimiser = torch.optim.Adam(network.parameters())
for rate in (0.01, 0.003, 0.001, 0.0003):
    optimiser.param_groups[0]["lr"] = rate
    for batch in torch.randperm(len(inputs)).split(1024):
        optimiser.zero_grad()
        nn.functional.mse_loss(network(inputs[batch]), targets[batch]).backward()
        optimiser.step()


# 3. Search: deal the unseen cards in several ways, try every move in each world, and play the best on average.
class Searcher:
    def reset(self, rules, seat, rng):
        self.seed, self.worlds = int(rng.integers(2**31)), None

    @torch.no_grad()
    def values(self, view):
        beliefs = rummy_agents.beliefs(view)  # or None, to deal evenly
        if self.worlds is None:
            self.worlds = rummy_env.BatchEnv.from_view(view, WORLDS, beliefs, seed=self.seed, features=True)
        else:
            self.worlds.sample(view, beliefs)
        _, moves, after = self.worlds.after_moves(view.seat)
        guessed = POINTS * network(torch.from_numpy(after.observation[:, NUMBERS])).numpy()
        totals = np.bincount(moves, np.where(after.done, after.rewards[:, view.seat], guessed))
        return {move: totals[move.id] / WORLDS for move in view.legal_actions()}

    def act(self, view):
        values = self.values(view)
        return max(values, key=values.get)


row = rummy_experiments.simulate("gin", [Searcher, "greedy"], hands=RATED_HANDS, workers=1).summary.iloc[0]
print(f"against greedy: {row.mean_score:.1f} points a hand ({row.mean_score_low:.1f} to {row.mean_score_high:.1f})")
