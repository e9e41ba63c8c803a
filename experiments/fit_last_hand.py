"""Calibrate the specialists' win chances in a match's last hand: `python experiments/fit_last_hand.py [NAME...]`.

That hand's results are the noisiest that a network learns from, and its estimates there are too near to even. So it
plays such hands against itself, from random scores, and a logistic regression of the winners on its log-odds gives the
two numbers that mend them. They are stored in its weights file, and change none of its moves.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit, logit

import rummy_agents
import rummy_env
from rummy_agents._core.weights import SHIPPED, read_weights

SEED = 9_000_000
HANDS = {"indian-for-2": 12_000, "traditional": 5_000, "kalooki-51": 5_000, "kalooki-40": 4_000}
HANDS |= {"traditional-for-4": 2_000}
SHARE_OF_MOVES = 0.15
WIDEST_TOTAL = {"indian": 40, "melding": 80}  # by family, either side of zero


def store(path: Path, slope: float, offset: float) -> None:
    weights = read_weights(path)
    architecture = weights.about.architecture | {"last_slope": round(slope, 3), "last_offset": round(offset, 3)}
    replace(weights, about=weights.about.model_copy(update={"architecture": architecture})).save(path)


def guesses(path: Path, hands: int) -> Iterator[tuple[float, float]]:
    """For some moves: the chance that the network gave itself, and its share of the win."""
    rules, rng = rummy_env.rules(read_weights(path).rules, rounds=1), np.random.default_rng(SEED)
    player, widest = rummy_agents.make(path).bind(rules), WIDEST_TOTAL[rules.family]
    for seed in range(SEED, SEED + hands):
        game, said = rummy_env.Game(rules, seed=seed, totals=rng.integers(-widest, widest, rules.players).tolist()), []
        while not game.is_over:
            move = player.act(view := game.view())
            if rng.random() < SHARE_OF_MOVES:
                said.append((view.seat, player.win_chances(view).get(move, 0.0)))
            game.play(move)
        yield from ((it, (seat in game.winners) / len(game.winners)) for seat, it in said if 0.002 < it < 0.998)


def calibrate(name: str) -> None:
    store(path := SHIPPED / f"champion-3-{name}.safetensors", 1.0, 0.0)
    said, won = np.array(list(guesses(path, HANDS[name]))).T

    def log_loss(line: np.ndarray) -> float:
        log_odds = line[0] * logit(said) + line[1]
        return -float(np.mean(won * log_expit(log_odds) + (1 - won) * log_expit(-log_odds)))

    slope, offset = minimize(log_loss, [1.0, 0.0]).x.tolist()
    store(path, slope, offset)
    print(f"{name}: a slope of {slope:.2f} and an offset of {offset:.2f}", flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or HANDS:
        calibrate(name)
