"""Calibrate the specialists' win chances in a match's last hand: `python experiments/fit_last_hand.py [NAME...]`.

That hand's results are the noisiest that a network learns from, and its estimates there can be ten points out. So it
plays such hands against itself, from random scores, and a logistic regression of the winners on `last_hand_terms` gives
the weights that mend them. They are stored in its weights file, and change none of its moves.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit

import rummy_agents
import rummy_env
from rummy_agents._core.weights import SHIPPED, read_weights
from rummy_agents._td.appraisal import last_hand_terms

SEED = 9_000_000
HANDS = {"indian-for-2": 12_000, "traditional": 5_000, "kalooki-51": 5_000, "kalooki-40": 4_000}
HANDS |= {"traditional-for-4": 2_000}
SHARE_OF_MOVES = 0.15
UNCHANGED = [1.0, 0.0, 0.0, 0.0]
WIDEST_TOTAL = {"indian": 40, "melding": 110}  # by family, either side of zero


def store(path: Path, fitted: list[float]) -> None:
    weights = read_weights(path)
    architecture = weights.about.architecture | {"last_hand": fitted}
    replace(weights, about=weights.about.model_copy(update={"architecture": architecture})).save(path)


def guesses(path: Path, hands: int) -> Iterator[tuple[float, ...]]:
    """For some moves: the seat's share of the win, and then the terms for the chance that it gave itself."""
    rules, rng = rummy_env.rules(read_weights(path).rules, rounds=1), np.random.default_rng(SEED)
    player, widest = rummy_agents.make(path).bind(rules), WIDEST_TOTAL[rules.family]
    for seed in range(SEED, SEED + hands):
        game, said = rummy_env.Game(rules, seed=seed, totals=rng.integers(-widest, widest, rules.players).tolist()), []
        while not game.is_over:
            move = player.act(view := game.view())
            if rng.random() < SHARE_OF_MOVES and 0 < (chance := player.win_chances(view).get(move, 0.0)) < 1:
                match = player._moves[0]["match"]
                if not match["is_lone"] and chance > 0.002:  # the others' chances do not come from the terms
                    said.append((view.seat, last_hand_terms(chance, match["chance"], rules.players)))
            game.play(move)
        yield from (((seat in game.winners) / len(game.winners), *terms) for seat, terms in said)


def calibrate(name: str) -> None:
    store(path := SHIPPED / f"champion-3-{name}.safetensors", UNCHANGED)
    won, *terms = np.array(list(guesses(path, HANDS[name]))).T

    def log_loss(tried: np.ndarray) -> float:
        log_odds = tried @ terms
        return -float(np.mean(won * log_expit(log_odds) + (1 - won) * log_expit(-log_odds)))

    store(path, fitted := minimize(log_loss, UNCHANGED).x.round(3).tolist())
    print(name, fitted, flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or HANDS:
        calibrate(name)
