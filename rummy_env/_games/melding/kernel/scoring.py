"""The end of a hand in the melding family."""

from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.concealed import show_hand
from rummy_env._kernel.layout import NOBODY, ONE_TURN, PAY_WINNER, TABLED, State, ViewStruct, end_hand
from rummy_env._kernel.multisets import value_of


@kernel
def pay(view: ViewStruct, ending: int, went_out: int) -> None:
    """Turn the value that each seat holds, in `view.scores`, into its score, and mark the winners."""
    rules, scores, best = view.rules, view.scores, -1e9
    for seat in range(rules.players):
        count = scores[seat]
        if ending == ONE_TURN and seat != went_out:
            count = count * (1 + rules.one_turn_doubles) + rules.one_turn_bonus
        scores[seat] = (view.laid[seat] if rules.scoring == TABLED else 0) - count
        best = max(best, scores[seat])
    winners, payments = 0, 0.0
    for seat in range(rules.players):
        view.wins[seat] = scores[seat] == best if rules.scoring == TABLED or went_out == NOBODY else seat == went_out
        winners += 1 if view.wins[seat] else 0
        payments += best - scores[seat]
    for seat in range(rules.players):
        view.wins[seat] /= winners
        if rules.scoring == PAY_WINNER:
            scores[seat] = payments / winners if view.wins[seat] else scores[seat] - best


@linked_kernel
def score(state: State, ending: int, went_out: int) -> None:
    """Show the hands and score them. `went_out` is NOBODY if the stock ran out."""
    view = state.live_view
    for seat in range(view.rules.players):
        view.scores[seat] = value_of(view.rules, show_hand(state, seat))
    pay(view, ending, went_out)
    view.knocker = went_out
    end_hand(view, ending)
