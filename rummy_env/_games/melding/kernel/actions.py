"""The melding family's action ids. Those below 128 are auto melding's, and the rest are manual melding's steps."""

from rummy_env._kernel.cards import Card, index_of
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import FAMILY_ACTIONS
from rummy_env._rules.limits import MAX_CALL_MELDS, MAX_MELDS

LAY_DOWN = FAMILY_ACTIONS
MAY_I = LAY_DOWN + 1
ALLOW = MAY_I + 1
KENTUCKY = ALLOW + 1  # + 2 * meld + end
TAKE_DEEP = KENTUCKY  # + the card's index. No phase has both, so they share ids, and every game has the same number.
AUTO_ACTIONS = KENTUCKY + 2 * MAX_CALL_MELDS

START_SET = 128  # + the card's index
START_RUN = START_SET + 52  # + the card's index
ADD = START_RUN + 52  # + 53 * end + the card's index
END_MELD = ADD + 2 * 53
LAYOFF_ON = END_MELD + 1  # + meld
SWAP_ON = LAYOFF_ON + MAX_MELDS  # + meld
MANUAL_ACTIONS = SWAP_ON + MAX_MELDS

TOOK_DEEP = MANUAL_ACTIONS  # the action of a deep take's log entry

NO_STEP = -1


@kernel
def kentucky_action(meld: int, end: int) -> int:
    return KENTUCKY + 2 * meld + end


@kernel
def take_deep(card: Card) -> int:
    """The action that takes the pile down to the uppermost copy of a card."""
    return TAKE_DEEP + index_of(card)


@kernel
def start_action(card: Card, is_run: bool) -> int:
    return (START_RUN if is_run else START_SET) + index_of(card)


@kernel
def add_action(card: Card, end: int) -> int:
    return ADD + 53 * end + index_of(card)
