"""The melding family's records, phases and log entries."""

import numpy as np

from rummy_env._games.melding.kernel.actions import MANUAL_ACTIONS, MAX_MELDS
from rummy_env._games.melding.kernel.requirements import REQUIREMENT
from rummy_env._games.melding.kernel.table import TABLE
from rummy_env._games.melding.presets import KERNEL_OPTIONS
from rummy_env._kernel.concealed import CONCEALED_FIELDS, MAX_PACK
from rummy_env._kernel.layout import MAX_PLAYERS, integers, per_seat, records
from rummy_env._kernel.multisets import MULTISET, VALUE_DIGITS
from rummy_env._rules.limits import MAX_CONTRACTS, MAX_HELD_MELDING, MAX_TURN_LIMIT

NEVER = -1

PHASES = ("draw", "discard", "kentucky", "may-i", "answer")
DRAWING, DISCARDING, KENTUCKY_ASKED, MAY_I_ASKED, ANSWERING = range(len(PHASES))

TAKE_FREELY, TAKE_TO_MELD, TAKE_NEVER, TAKE_ANY_DEPTH = range(4)  # the choices of `take_discard`, in their order
STOCK_ENDS, TAKE_OR_PASS = range(2)  # and of `empty_stock`

# The log has an entry for each card put on the table. Its action is the step that played it, but for a lay-off or a
# swap, where it is the step that named the meld. A reshuffle has an entry too. A deep take's action is TOOK_DEEP, and
# its detail is the number of cards taken.
# An entry's detail, from its low bit: 6 bits for the card that it stands for in a run (+ 1), then REVEALED and OPENED.
STANDING_FOR = 63
OPENED = 1 << 7  # at the end of a meld: the opening or contract is now complete

VIEW, STATE = records(
    family="melding",
    rules=[
        *KERNEL_OPTIONS,
        *integers("manual"),
        *integers("by_contract"),  # whether there are contracts
        *integers("ace_discount"),  # how much less an ace scores at the low end of a run
        *integers("lowest_place highest_place wild_cards"),
        ("values", np.int64, (64,)),  # in the hand, by card
        ("value_digits", np.int64, (VALUE_DIGITS,)),  # for each binary digit, the natural cards whose value has it
        ("requirements", REQUIREMENT, (MAX_CONTRACTS,)),  # each player's at the deal, by contract
    ],
    view=[
        ("hand", MULTISET),  # private, as is:
        *integers("discardable"),
        ("table", TABLE),
        ("owners", np.int8, (MAX_MELDS,)),
        ("requirements", REQUIREMENT, (MAX_PLAYERS,)),
        *per_seat("first_laid", np.int64),  # the turn in which the seat first put a card down, or NEVER
        *per_seat("laid calls", np.int64),  # the value that the seat has put down, and its allowed May Is
        *integers("pile_on_offer discarder caller"),
        *CONCEALED_FIELDS,
    ],
    state=[("hands", MULTISET, (MAX_PLAYERS,))],
    pack=MAX_PACK,
    actions=MANUAL_ACTIONS,
    legal=3 * MAX_HELD_MELDING + 2 * MAX_MELDS + 1,
    # At worst a turn is a pick-up, a discard, and two rounds of asking. Each card reaches the table at most twice.
    log=MAX_TURN_LIMIT * MAX_PLAYERS * (2 * MAX_PLAYERS) + 4 * MAX_PACK,
)
