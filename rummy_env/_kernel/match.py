"""What follows a hand in any game: the kitty is shared, and the match moves on."""

from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.layout import OFF, TRUNCATED, VOID, ViewStruct

WINNERS_PART = 0.75


@kernel
def _claim(view: ViewStruct, seat: int) -> float:
    """A loser's weight in the losers' part of the kitty."""
    paid = -view.scores[seat]
    return 1 / max(1.0, paid) if view.wins[seat] == 0 and paid < view.rules.kitty_cutoff else 0.0


@kernel
def share_kitty(view: ViewStruct) -> None:
    if view.rules.kitty_cutoff == OFF or view.ending in (VOID, TRUNCATED):
        return
    players = view.rules.players
    claims = 0.0
    for seat in range(players):
        claims += _claim(view, seat)
    for seat in range(players):
        share = view.wins[seat]
        if claims:
            share = WINNERS_PART * share + (1 - WINNERS_PART) * _claim(view, seat) / claims
        view.kitty[seat] = players * share - 1


@kernel
def _end_match(view: ViewStruct, best: float) -> None:
    """The totals decide the match before any bonus is added to them."""
    rules = view.rules
    leaders = 0
    for seat in range(rules.players):
        view.match_wins[seat] = view.totals[seat] > best - 1e-9  # shared payments leave rounding errors
        leaders += view.match_wins[seat]
    for seat in range(rules.players):
        view.match_wins[seat] /= leaders
        view.totals[seat] += rules.box_bonus * view.hands_won[seat] + rules.game_bonus * view.match_wins[seat]


@linked_kernel
def settle(view: ViewStruct) -> None:
    """Enter a hand that has just been scored."""
    rules = view.rules
    share_kitty(view)
    to_target = rules.is_match and rules.target != OFF
    best = -1e18
    for seat in range(rules.players):
        if view.wins[seat] or not to_target:
            view.totals[seat] += view.scores[seat]
        view.hands_won[seat] += view.wins[seat]
        best = max(best, view.totals[seat])
    if not rules.is_match:
        view.match_over = True
        for seat in range(rules.players):
            view.match_wins[seat] = view.wins[seat]
    elif view.hand_number + 1 >= rules.match_hands or (to_target and best >= rules.target):
        view.match_over = True
        _end_match(view, best)
