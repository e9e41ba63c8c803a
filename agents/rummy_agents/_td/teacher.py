"""Learning from version 1 of the champion, under the rules for which it has a network.

Its values have none of the noise of a hand's outcome, and its errors are not the learner's. So a target that blends the
two teaches more than either.
"""

import numpy as np

from rummy_agents._td.fitting import activities
from rummy_agents._td.moves import UTILITY
from rummy_agents._td.policy import LAYERS, VERSION_1_SCALE
from rummy_agents._td.shipped import shipped
from rummy_env._rules.options import Rules


def blend_in_teacher(
    rules: Rules, inputs: np.ndarray, heads: np.ndarray, targets: np.ndarray, scale: float, share: float
) -> None:
    """Move the utility targets a share of the way to the teacher's values. `inputs` are version 1's features."""
    teacher = shipped(1, rules.name)
    if teacher and teacher.weights.rules == rules:
        outputs = activities([teacher.network[0][name] for name in LAYERS], inputs)[-1]
        gaps = outputs[np.arange(len(heads)), heads] * (VERSION_1_SCALE / scale) - targets[:, UTILITY]
        targets[:, UTILITY] += share * (gaps - gaps.mean())  # it met weaker players, so it expects more everywhere
