"""Which cards would help a hand in Gin and Knock Rummy."""

from rummy_env._kernel.cards import ACES, LANE, PACK, Cards
from rummy_env._kernel.compiler.jit import kernel


@kernel
def completing(cards: Cards) -> Cards:
    """The cards that would make a meld with two of these."""
    runs = cards << 1 & (cards << 2 | cards >> 1) | cards >> 1 & cards >> 2
    clubs, diamonds, hearts, spades = cards, cards >> 16, cards >> 32, cards >> 48
    pairs = clubs & diamonds | hearts & spades | (clubs | diamonds) & (hearts | spades)
    return (runs | (pairs & LANE) * ACES) & PACK


@kernel
def outs_of(cards: Cards) -> Cards:
    """The other cards that would be in a meld with these."""
    return completing(cards) & ~cards
