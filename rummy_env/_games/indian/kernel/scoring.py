"""The end of a hand of Indian Rummy."""

from rummy_env._games.indian.kernel.count import least_count
from rummy_env._games.indian.kernel.state import DECLARED
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.concealed import show_hand
from rummy_env._kernel.layout import PAY_WINNER, State, ViewStruct, end_hand
from rummy_env._kernel.multisets import Multiset

LEAST_PAID = 2


@kernel
def capped_count(view: ViewStruct, hand: Multiset) -> int:
    """What some cards count in this hand."""
    return min(least_count(view.wild_cards, hand), view.rules.max_count)


@kernel
def drop_cost(view: ViewStruct, seat: int) -> int:
    """What a seat owes for having dropped, or would owe if it dropped now. One that was not dealt in owes nothing."""
    if view.dropped[seat] and not view.sizes[seat]:
        return 0
    return view.rules.middle_drop if view.has_drawn[seat] else view.rules.first_drop


@kernel
def score(state: State, ending: int, winner: int) -> None:
    """End the hand with the mover's declaration or drop. Only a declaration shows any cards."""
    view = state.live_view
    for seat in range(view.rules.players):
        owed = 0
        if view.dropped[seat]:
            owed = drop_cost(view, seat)
        elif ending == DECLARED:
            hand = show_hand(state, seat)
            if seat != winner:
                owed = max(capped_count(view, hand) // (1 if view.has_drawn[seat] else 2), LEAST_PAID)
        view.scores[seat] -= owed
        if view.rules.scoring == PAY_WINNER:
            view.scores[winner] += owed
    view.wins[winner], view.knocker = 1, view.mover
    end_hand(view, ending)
