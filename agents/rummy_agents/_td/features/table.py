"""How a value network's inputs are laid out. Each family names its own, in its `feature_names` module.

They have two parts. The *situation* is the same for all of a decision's moves, so the network multiplies it out once.
The *position* is what one move would leave. Each feature is scaled to about 0 to 1, and is 0 where it does not apply.
"""

from itertools import accumulate
from typing import TypeAlias

import numpy as np

from rummy_env._kernel.cards import Cards, each
from rummy_env._kernel.compiler.jit import kernel

SITUATION, POSITION = 128, 168  # the room for each. A network reads the first so many, which it has learned.

Blocks: TypeAlias = dict[str, str]  # runs of features in order, each with their names between spaces


def numbered(name: str, count: int) -> str:
    return " ".join(name.replace("#", str(number)) for number in range(count))


def for_opponents(names: str) -> str:
    """The next player, the previous one, and the mean of any others."""
    return " ".join(f"{who}_{name}" for who in ("next", "previous", "others") for name in names.split())


# Every situation starts with these.
MATCH_AND_TABLE = {
    "match": """
        is_match is_race match_chance point_weight lead hands_left won_by_me won_by_others my_mean_win others_mean_win
        my_need_200 my_need_50 my_need_25 my_need_12 their_need_200 their_need_50 their_need_25 their_need_12
    """,
    "table_rules": "players three_or_more four_or_more five_or_more hand_size rediscard turns_before_cut_off",
}


def feature_names(blocks: Blocks) -> list[str]:
    """The features of a situation or a position in order, each as `block.name`."""
    return [f"{block}.{name}" for block, names in blocks.items() for name in names.split()]


def length_of(blocks: Blocks) -> int:
    return len(feature_names(blocks))


def block_starts(blocks: Blocks, wanted: str) -> list[int]:
    """Where each of the wanted blocks starts."""
    starts = dict(zip(blocks, accumulate((len(names.split()) for names in blocks.values()), initial=0), strict=False))
    return [starts[block] for block in wanted.split()]


@kernel
def write_features(row: np.ndarray, at: int, numbers: tuple[float, ...]) -> int:
    """Write features from `at`, and return the next free place."""
    for number in numbers:
        row[at] = number
        at += 1
    return at


@kernel
def end_block(at: int, next_block: int) -> None:
    """Check that a block's writer stopped just where the table says that the block ends."""
    if at != next_block:
        raise AssertionError("a block of features does not match its names in the table")


@kernel
def sum_over(numbers: np.ndarray, cards: Cards) -> float:
    total = 0.0
    for card in each(cards):
        total += numbers[card]
    return total
