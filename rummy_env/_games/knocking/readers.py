"""Reading a view of Gin or Knock Rummy."""

from rummy_env._games.knocking.kernel.hidden import unseen_cards
from rummy_env._kernel.cards import Cards
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct, at_table

unseen = unseen_cards


@kernel
def hand(view: ViewStruct) -> Cards:
    return view.hand


@kernel
def known(view: ViewStruct, seat: int) -> Cards:
    return view.known[at_table(view, seat)]


@kernel
def knockable(view: ViewStruct) -> Cards:
    """The discards with which the seat may knock now."""
    return view.knockable


@kernel
def knock_limit(view: ViewStruct) -> int:
    """The most deadwood that may knock in this hand."""
    return view.knock_limit
