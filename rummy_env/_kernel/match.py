"""What follows a hand in any game: the kitty is shared, and the match moves on."""

from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.layout import OFF, PAY_WINNER, PENALTY, TRUNCATED, VOID, ViewStruct, is_out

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
def _leads(view: ViewStruct, seat: int, best: float) -> bool:
    return view.totals[seat] > best - 1e-9  # shared payments leave rounding errors


@kernel
def _is_decided(view: ViewStruct, best: float, leaders: int) -> bool:
    """Whether the totals end the match: by reaching its target, or by leaving one player in the pool."""
    rules, worst, still_in = view.rules, best, 0
    for seat in range(rules.players):
        worst = min(worst, view.totals[seat])
        still_in += not is_out(view, seat)
    reached = rules.target != OFF and (-worst if rules.scoring == PENALTY else best) >= rules.target
    return still_in == 1 or (reached and (leaders == 1 or not rules.tie_plays_on))


@kernel
def _go_on_or_end(view: ViewStruct, best: float) -> None:
    """The totals decide the match before any bonus is added to them."""
    rules, leaders, hands_won = view.rules, 0, 0.0
    for seat in range(rules.players):
        leaders += _leads(view, seat, best)
        hands_won += view.hands_won[seat]
    view.match_over = view.hand_number + 1 >= rules.match_hands or _is_decided(view, best, leaders)
    for seat in range(rules.players if view.match_over else 0):
        view.match_wins[seat] = _leads(view, seat, best) / leaders
        game_bonus = rules.game_bonus * (2 if rules.shutout_doubles and view.hands_won[seat] == hands_won else 1)
        view.totals[seat] += rules.box_bonus * view.hands_won[seat] + game_bonus * view.match_wins[seat]


@linked_kernel
def settle(view: ViewStruct) -> None:
    """Enter a hand that has just been scored."""
    rules = view.rules
    share_kitty(view)
    winnings_only = rules.is_match and rules.target != OFF and rules.scoring == PAY_WINNER
    best = -1e18
    for seat in range(rules.players):
        if view.wins[seat] or not winnings_only:
            view.totals[seat] += view.scores[seat]
        view.hands_won[seat] += view.wins[seat]
        best = max(best, view.totals[seat])
    if rules.is_match:
        _go_on_or_end(view, best)
    else:
        view.match_over = True
        for seat in range(rules.players):
            view.match_wins[seat] = view.wins[seat]
