"""The limits on rule options. They fix the size of the kernel's states, so the options are checked against them."""

MAX_TURN_LIMIT = 500
MAX_CONTRACTS = 32
MAX_CONTRACT_MELDS = 5
MAX_JOKERS = 8

# The action ids can name so many melds on the table, one of which may be in the making; and a call, so many.
MAX_MELDS = 44
MAX_CALL_MELDS = 30

# The most cards that a hand may hold in mid-turn.
MAX_HELD_KNOCKING = 14
MAX_HELD_MELDING = 40
MAX_HELD_INDIAN = 16
