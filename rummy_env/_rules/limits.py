"""The limits on rule options. They fix the size of the kernel's states, so the options are checked against them."""

MAX_TURN_LIMIT = 500
MAX_CONTRACTS = 32
MAX_CONTRACT_MELDS = 5

# The most cards that a hand may hold in mid-turn.
MAX_HELD_KNOCKING = 14
MAX_HELD_MELDING = 24
MAX_HELD_INDIAN = 16
