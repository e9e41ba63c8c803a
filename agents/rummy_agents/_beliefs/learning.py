"""Learning beliefs from play: examples from the true hands, and gradient descent on their log-loss."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from rummy_agents._beliefs import model
from rummy_agents._beliefs.clues import CLUES, FEATURES, gather_evidence, write_clues
from rummy_agents._core.family_kernels import truly_held
from rummy_agents._core.nn.optimiser import Optimiser
from rummy_env._kernel.cards import PACK, each, has, including, meldable
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import struct
from rummy_env._kernel.layout import State
from rummy_env.compiled._shared import hand, known, unseen

# A truth is NaN where the example teaches nothing.
EXAMPLE = struct(clues=(np.int32, FEATURES), prior=np.float32, truth=(np.float32, model.OUTPUTS))
MOST_EXAMPLES_A_VIEW = 53
_BATCH = 1_024


@kernel
def write_examples(state: State, seat: int, beliefs: Any, examples: np.ndarray) -> int:
    """Examples about one opponent, from the mover's view, for which `beliefs` has counted the unseen cards."""
    view, written = state.live_view, 0
    gather_evidence(view, seat, beliefs)
    for card in each(unseen(view) | hand(view) | known(view, seat)):
        example, (theirs, hidden_copies) = examples[written], truly_held(state, seat, card)
        write_clues(beliefs, card, example.clues[:])
        example.prior, example.truth[:] = model.even_odds(beliefs), np.nan
        if beliefs.copies[card]:
            example.truth[model.HOLDS] = hidden_copies / beliefs.copies[card]
        if has(hand(view) & PACK, card):
            example.truth[model.WANTS] = has(meldable(including(theirs & PACK, card)), card)
            example.truth[model.EXTENDS] = has(meldable(including(meldable(theirs & PACK), card)), card)
        if has(theirs & PACK, card):
            example.truth[model.MELDED] = has(meldable(theirs & PACK), card)
        written += 1
    return written


def learn_beliefs(optimiser: Optimiser, examples: np.ndarray, rate: float, rng: np.random.Generator) -> None:
    """Go through the examples once, in a random order."""
    order = rng.permutation(len(examples))
    for batch in (examples[order[first : first + _BATCH]] for first in range(0, len(order), _BATCH)):
        clues, starts = batch["clues"].ravel(), np.arange(len(batch) + 1) * FEATURES
        inputs = csr_array((np.ones(len(clues), np.float32), clues, starts), (len(batch), CLUES))
        *_, logits = activities = optimiser.network.activities(inputs)
        logits[:, model.HOLDS] += batch["prior"]
        optimiser.descend(activities, np.nan_to_num(expit(logits) - batch["truth"]) / _BATCH, rate)
