"""What a player must still put down before playing freely: an opening or a contract, and a discard taken to meld."""

import numpy as np

from rummy_env._games.melding.kernel.melds import SHORTEST_MELD, points_of
from rummy_env._kernel.cards import NO_CARD, highest, lowest
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct, struct

# `sets` and `runs` are tallies: four bits for each length, which count the melds of that length still wanted.
# `wilds` is how many wild cards the contract may yet use, and `card` the discard that must reach the table.
REQUIREMENT = struct(
    points=np.int64, sets=np.int64, runs=np.int64, wilds=np.int64, wilds_in_each=np.int64, card=np.int64
)
NO_LIMIT = 99


@kernel
def tally_of(length: int) -> int:
    return 1 << 4 * length


@kernel
def tallied(tally: int, length: int) -> int:
    return tally >> 4 * length & 15


@kernel
def shortest_in(tally: int) -> int:
    """The least length in a tally that is not empty."""
    return lowest(tally) >> 2


@kernel
def longest_in(tally: int) -> int:
    return highest(tally) >> 2


@kernel
def cards_in(tally: int) -> int:
    total = length = 0
    while tally:
        total, length, tally = total + length * (tally & 15), length + 1, tally >> 4
    return total


@kernel
def relieve(requirement: Struct) -> None:
    requirement.points, requirement.sets, requirement.runs, requirement.card = 0, 0, 0, NO_CARD
    requirement.wilds = requirement.wilds_in_each = NO_LIMIT


@kernel
def has_opened(requirement: Struct) -> bool:
    return requirement.points <= 0 and not requirement.sets and not requirement.runs


@kernel
def may_start(rules: Struct, requirement: Struct, is_run: bool) -> bool:
    return not rules.by_contract or (requirement.runs if is_run else requirement.sets) != 0


@kernel
def may_lengthen(rules: Struct, requirement: Struct, meld: Struct) -> bool:
    """Whether a new meld may have another card."""
    return not rules.by_contract or (requirement.runs if meld.is_run else requirement.sets) >= tally_of(meld.length + 1)


@kernel
def may_add_wild(requirement: Struct, meld: Struct) -> bool:
    return meld.wilds < min(requirement.wilds, requirement.wilds_in_each)


@kernel
def may_end(rules: Struct, requirement: Struct, meld: Struct) -> bool:
    if rules.by_contract:
        return tallied(requirement.runs if meld.is_run else requirement.sets, meld.length) > 0
    return meld.length >= SHORTEST_MELD


@kernel
def credit(rules: Struct, requirement: Struct, meld: Struct) -> None:
    """Count a new meld toward the duty."""
    if not rules.by_contract:
        requirement.points -= points_of(meld)
        return
    requirement.wilds -= meld.wilds
    if meld.is_run:
        requirement.runs -= tally_of(meld.length)
    else:
        requirement.sets -= tally_of(meld.length)
