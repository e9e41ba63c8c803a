"""What a player must still put down before playing freely: an opening or a contract, and any cards that are owed."""

import numpy as np

from rummy_env._games.melding.kernel.melds import LONGEST_RUN, is_wild, points_of, shortest
from rummy_env._kernel.cards import NO_CARD, Card, highest, lowest
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct, struct

REQUIREMENT = struct(  # kept small, since the search copies it
    sets=np.int64,  # a tally: four bits for each length, which count the melds of that length still wanted
    runs=np.int64,
    points=np.int32,
    wilds=np.int16,  # how many wild cards the contract may yet use
    wilds_in_each=np.int16,
    card=np.int16,  # the discard that must reach the table
    owed_wilds=np.int16,  # how many swapped wild cards must
    melds_laid=np.int16,
    whole_hand=np.int8,  # whether the contract must use every card held
    waiting=np.int8,  # whether lay-offs must wait for the turn after opening
)
NO_LIMIT = 99

LAY_OFF_ANY, LAY_OFF_OPENED, LAY_OFF_NEXT_TURN = range(3)  # the choices of the option `lay_off`, in their order
SWAP_NEVER, SWAP_KEEP, SWAP_REPLAY = range(3)  # and of `swaps`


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
    requirement.owed_wilds = requirement.melds_laid = requirement.whole_hand = requirement.waiting = 0


@kernel
def has_opened(requirement: Struct) -> bool:
    return requirement.points <= 0 and not requirement.sets and not requirement.runs


@kernel
def is_half_open(requirement: Struct) -> bool:
    return requirement.melds_laid > 0 and not has_opened(requirement)


@kernel
def owes_cards(requirement: Struct) -> bool:
    return requirement.card != NO_CARD or requirement.owed_wilds > 0


@kernel
def pay(rules: Struct, requirement: Struct, card: Card) -> None:
    """Count a card that reaches the table toward those that are owed."""
    if card == requirement.card:
        requirement.card = NO_CARD
    elif requirement.owed_wilds and is_wild(rules, card):
        requirement.owed_wilds -= 1


@kernel
def may_swap(requirement: Struct) -> bool:
    return has_opened(requirement) and not requirement.waiting


@kernel
def may_lay_off(rules: Struct, requirement: Struct) -> bool:
    return may_swap(requirement) or (rules.lay_off == LAY_OFF_ANY and not requirement.melds_laid)


@kernel
def keeps_discard(rules: Struct, requirement: Struct) -> bool:
    """Whether a card must be left to end the turn with."""
    return rules.last_discard != 0 and not requirement.whole_hand


@kernel
def may_start(rules: Struct, requirement: Struct, is_run: bool) -> bool:
    return not rules.by_contract or (requirement.runs if is_run else requirement.sets) != 0


@kernel
def may_lengthen(rules: Struct, requirement: Struct, meld: Struct) -> bool:
    """Whether a new meld may have another card."""
    if not rules.by_contract or requirement.whole_hand:
        return True
    return (requirement.runs if meld.is_run else requirement.sets) >= tally_of(meld.length + 1)


@kernel
def may_add_wild(requirement: Struct, meld: Struct) -> bool:
    return meld.wilds < min(requirement.wilds, requirement.wilds_in_each)


@kernel
def _part_met(requirement: Struct, meld: Struct) -> int:
    """The tally of the contract's meld that this one would count as, or 0."""
    tally = requirement.runs if meld.is_run else requirement.sets
    length = min(meld.length, LONGEST_RUN)
    if not requirement.whole_hand:
        return tally_of(length) if tallied(tally, length) else 0
    tally &= tally_of(length + 1) - 1
    return tally_of(longest_in(tally)) if tally else 0


@kernel
def may_end(rules: Struct, requirement: Struct, meld: Struct, table: Struct, meld_count: int) -> bool:
    """Whether a new meld is whole. `table.melds` has the finished ones, of which the player's own are the last."""
    if not rules.by_contract:
        return meld.length >= shortest(rules, meld)
    if meld.is_run and not rules.runs_may_touch:
        for at in range(meld_count - requirement.melds_laid, meld_count):
            other = table.melds[at]
            touches = other.low + other.length == meld.low or meld.low + meld.length == other.low
            if other.is_run and other.suit == meld.suit and touches:
                return False
    return _part_met(requirement, meld) != 0


@kernel
def credit(rules: Struct, requirement: Struct, meld: Struct) -> None:
    """Count a new meld toward the opening or contract."""
    requirement.melds_laid += 1
    if not rules.by_contract:
        requirement.points -= points_of(meld)
        return
    requirement.wilds -= meld.wilds
    if meld.is_run:
        requirement.runs -= _part_met(requirement, meld)
    else:
        requirement.sets -= _part_met(requirement, meld)
