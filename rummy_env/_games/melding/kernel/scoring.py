"""The end of a hand in the melding family."""

from rummy_env._kernel.compiler.jit import linked_kernel
from rummy_env._kernel.concealed import show_hand
from rummy_env._kernel.layout import NOBODY, ONE_TURN, PAY_WINNER, TABLED, State, end_hand
from rummy_env._kernel.multisets import value_of


@linked_kernel
def score(state: State, ending: int, went_out: int) -> None:
    """Show the hands and score them. `went_out` is NOBODY if the stock ran out."""
    view, rules, scores = state.live_view, state.live_view.rules, state.live_view.scores
    best = -1e9
    for seat in range(rules.players):
        count = value_of(rules, show_hand(state, seat))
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
    view.knocker = went_out
    end_hand(view, ending)
