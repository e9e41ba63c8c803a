"""What playing one chunk of a table's schedule gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from rummy_agents._core.usage import Usage
from rummy_env._game.outcome import ALL_ENDINGS
from rummy_env._game.packed_moves import PackedMoves

Columns: TypeAlias = dict[str, np.ndarray]
Files: TypeAlias = dict[str, dict[str, str]]  # for each user's bot by name, the hash of each file that it has used

# The endings that a row can have: the game's own, and then one for a hand that an illegal move cut short.
ROW_ENDINGS = (*ALL_ENDINGS, "forfeit")
FORFEIT = len(ALL_ENDINGS)


@dataclass(frozen=True)
class PlayedHands:
    """A row for each hand and for each match, in the order played.

    Attributes:
        records: the records of the first hands, a line each.
        usage: what each agent's moves cost; empty if no user's agent played a move at a time.
        moves: those of every hand.
    """

    hands: Columns
    matches: Columns
    records: str = ""
    usage: Sequence[Usage] = ()
    moves: PackedMoves | None = None
    files: Files = field(default_factory=dict)
