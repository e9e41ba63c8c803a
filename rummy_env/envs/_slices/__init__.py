"""The slices of each family's observation, in the order in which `_encode` writes them.

Each family gives `LENGTHS`, `PLAIN` and `FEATURES`. The last two map names to a shape, written as numbers and words:
`seats`, or a key of `LENGTHS`.
"""

PLANES = {"hand drawn top pile": "cards", "known took thrown declined": "seats cards"}
STANDING = {
    "phase": "phases",
    "mover dealer": "seats",
    "stock_size turns hand_number": "1",
    "hand_sizes totals hands_won": "seats",
}
