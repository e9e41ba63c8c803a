"""The melding family's action ids. Those below 128 are auto melding's, and the rest are manual melding's steps."""

from rummy_env._kernel.cards import Card, index_of
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import FAMILY_ACTIONS
from rummy_env._rules.limits import MAX_CONTRACT_MELDS

MAX_CALL_MELDS = 6 * MAX_CONTRACT_MELDS
MAX_MELDS = 44  # six players who each meld 22 cards in threes, and one meld in the making

LAY_DOWN = FAMILY_ACTIONS
MAY_I = LAY_DOWN + 1
ALLOW = MAY_I + 1
KENTUCKY = ALLOW + 1  # + 2 * meld + end
AUTO_ACTIONS = KENTUCKY + 2 * MAX_CALL_MELDS

START_SET = 128  # + the card's index
START_RUN = START_SET + 52  # + the card's index
ADD = START_RUN + 52  # + 53 * end + the card's index
END_MELD = ADD + 2 * 53
LAYOFF_ON = END_MELD + 1  # + meld
SWAP_ON = LAYOFF_ON + MAX_MELDS  # + meld
MANUAL_ACTIONS = SWAP_ON + MAX_MELDS

NO_STEP = -1


@kernel
def kentucky_action(meld: int, end: int) -> int:
    return KENTUCKY + 2 * meld + end


@kernel
def start_action(card: Card, is_run: bool) -> int:
    return (START_RUN if is_run else START_SET) + index_of(card)


@kernel
def add_action(card: Card, end: int) -> int:
    return ADD + 53 * end + index_of(card)
