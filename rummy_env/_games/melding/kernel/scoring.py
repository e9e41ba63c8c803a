"""The end of a hand in the melding family."""

from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.concealed import show_hand
from rummy_env._kernel.layout import NOBODY, ONE_TURN, State, end_hand
from rummy_env._kernel.multisets import value_of


@kernel
def score(state: State, ending: int, went_out: int) -> None:
    """Show the hands and score them. `went_out` is NOBODY if the stock ran out."""
    view, rules, scores = state.live_view, state.live_view.rules, state.live_view.scores
    best = -1e9
    for seat in range(rules.players):
        scores[seat] = (view.laid[seat] if rules.by_contract else 0) - value_of(rules, show_hand(state, seat))
        if ending == ONE_TURN and seat != went_out:
            scores[seat] -= rules.one_turn_bonus
        best = max(best, scores[seat])
    winners, payments = 0, 0.0
    for seat in range(rules.players):
        view.wins[seat] = scores[seat] == best if rules.by_contract or went_out == NOBODY else seat == went_out
        winners += 1 if view.wins[seat] else 0
        payments += best - scores[seat]
    for seat in range(rules.players):
        view.wins[seat] /= winners
        if not rules.by_contract:
            scores[seat] = payments / winners if view.wins[seat] else scores[seat] - best
    view.knocker = went_out
    end_hand(view, ending)
