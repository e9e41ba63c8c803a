"""A slow, obvious engine for all the games, against which the kernel is checked.

It imports nothing from the product. Cards and actions are text, every "best" is found by trying everything, and nothing
is random: the caller gives the deal and any reshuffled stock.
"""

from .hand import Deal, Hand, Illegal
from .match import Match, kitty_shares, new_hand
from .melds import deadwood, max_meld_value
from .options import PRESETS, Contract, Options, options
from .showdown import showdown

__all__ = [
    "PRESETS",
    "Contract",
    "Deal",
    "Hand",
    "Illegal",
    "Match",
    "Options",
    "deadwood",
    "kitty_shares",
    "max_meld_value",
    "new_hand",
    "options",
    "showdown",
]
