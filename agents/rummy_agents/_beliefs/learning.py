"""Learning beliefs from play: examples from the true hands, and gradient descent on their log-loss."""

from typing import Any

import numpy as np

from rummy_agents._beliefs.model import (
    BELIEFS,
    EXTENDS,
    FEATURES,
    HOLDS,
    MODEL,
    WANTS,
    WIDTH,
    even_odds,
    features_for,
    gather_features,
    logistic,
)
from rummy_agents._beliefs.truth import held_by, hidden_copies
from rummy_agents._core.nn import embed, linear_product
from rummy_env._games.knocking.kernel.deadwood import meldable
from rummy_env._kernel.cards import PACK, each, has, including
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import State
from rummy_env.compiled._shared import hand, unseen

UNTAUGHT = -1.0
EXAMPLE = np.dtype([("clues", np.int16, (FEATURES,)), ("prior", np.float32), ("truth", np.float32, (3,))], align=True)
MOST_EXAMPLES_A_VIEW = 53


def new_model(rng: np.random.Generator) -> np.ndarray:
    model = np.zeros(1, MODEL)
    model["clues"] = rng.normal(0.02, 0.08, model["clues"].shape)
    model["heads"][0, :-1] = rng.normal(0, 0.1, (WIDTH, 4))
    return model


@kernel
def write_examples(state: State, seat: int, beliefs: Any, examples: np.ndarray) -> int:
    """Examples about one opponent, from the mover's view, for which `beliefs` has counted the unseen cards."""
    view, theirs = state.live_view, held_by(state, seat) & PACK
    gather_features(view, seat, beliefs)
    written = 0
    for card in each(unseen(view) | hand(view)):
        example, copies = examples[written], beliefs.copies[card]
        for feature, row in enumerate(features_for(beliefs, card)):
            example.clues[feature] = row
        example.prior = even_odds(beliefs)
        example.truth[HOLDS] = hidden_copies(state, seat, card) / copies if copies else UNTAUGHT
        example.truth[WANTS] = example.truth[EXTENDS] = UNTAUGHT
        if has(hand(view) & PACK, card):
            example.truth[WANTS] = has(meldable(including(theirs, card)), card)
            example.truth[EXTENDS] = has(meldable(including(meldable(theirs), card)), card)
        written += 1
    return written


@kernel
def _descend(models: np.ndarray, examples: np.ndarray, order: np.ndarray, rate: float, work: np.ndarray) -> None:
    model, beliefs = models[0], work[0]
    slopes = np.zeros(WIDTH, np.float32)
    for number in order:
        example = examples[number]
        c = example.clues
        embed(model.clues, (c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7], c[8], c[9]), beliefs.layer, 0)
        linear_product(beliefs.layer, model.heads, model.heads, beliefs.logits, (0, 1), (0, 0, WIDTH, WIDTH))
        beliefs.logits[0, HOLDS] += example.prior
        slopes[:] = 0
        for head in range(3):
            if example.truth[head] != UNTAUGHT:
                error = np.float32(rate * (logistic(beliefs.logits[0, head]) - example.truth[head]))
                model.heads[WIDTH, head] -= error / 8
                for unit in range(WIDTH):
                    slopes[unit] += error * model.heads[unit, head] * (beliefs.layer[0, unit] > 0)
                    model.heads[unit, head] -= error * beliefs.layer[0, unit] / 8
        for feature in range(FEATURES):
            for unit in range(WIDTH):
                model.clues[c[feature], unit] -= slopes[unit]


def learn(model: np.ndarray, examples: np.ndarray, rate: float, rng: np.random.Generator) -> None:
    _descend(model, examples, rng.permutation(len(examples)), rate, np.zeros(1, BELIEFS))
