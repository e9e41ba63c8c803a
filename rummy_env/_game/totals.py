"""A match that starts at a score other than nil."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rummy_env._base.checks import TotalsLike, is_number
from rummy_env._base.errors import RummyError, quoted
from rummy_env._game.view import View
from rummy_env._rules.cards import words
from rummy_env._rules.options import Rules

_MAX_TOTAL = 1_000_000


def read_totals(totals: object) -> list[float] | None:
    if isinstance(totals, str):
        try:
            totals = [float(word) for word in words(totals)]
        except ValueError:
            return None
    if not isinstance(totals, Sequence | np.ndarray) or np.isscalar(totals) or getattr(totals, "ndim", 1) != 1:
        return None
    fit = all(not isinstance(total, bool) and is_number(total) for total in totals)
    return [float(total) for total in totals] if fit else None


def checked_totals(totals: TotalsLike, rules: Rules) -> tuple[float, ...]:
    """Each player's points in a match that is not yet over, from numbers or from text such as `85,60`."""
    numbers = read_totals(totals)
    if numbers is None or len(numbers) != rules.players:
        sign = -1 if rules.scoring == "penalty" else 1
        example = ",".join(str(sign * total) for total in (85, 60, 40, 25, 10, 0)[: rules.players])
        raise RummyError(f"totals must be {rules.players} numbers, one a player, as in {example}; not {quoted(totals)}")
    goal = rules.target or rules.pool
    least, limit = (0 if goal and rules.scoring == "pay-winner" else -_MAX_TOTAL), goal or _MAX_TOTAL
    for total in numbers:
        if rules.scoring == "penalty" and not -limit < total <= 0:
            raise RummyError(
                f"penalties are negative totals, so each must be at most 0 and above {-limit:,}, not {total:g}"
            )
        if not least <= total < limit:
            reason = f"the match is won at {limit:,}, so " * bool(goal)
            raise RummyError(
                f"{reason}each of the totals must be at least {least:,} and under {limit:,}, not {total:g}"
            )
    return tuple(numbers)


def totals_text(totals: Sequence[float]) -> str:
    return " to ".join(f"{total:g}" for total in totals)


def at_score(view: View, totals: TotalsLike) -> View:
    """The same moment of a hand, as part of a match in which the seats have these totals."""
    setup = replace(view._setup, match=True, contract=None)
    records = view._records.view(np.uint8).copy().view(setup.family.view_record)
    records["rules"] = setup.states(1, seed=0)["live_view"]["rules"]
    records["rules"]["hand_size"] = view._record["rules"]["hand_size"]
    records[0]["totals"][: view.rules.players] = checked_totals(totals, view.rules)
    if not view._setup.match:
        records["hand_number"] = records["contract"]
    scored = View(setup, records)
    return scored.sample(0).view(view.seat) if view.rules.pool else scored  # in a pool, the totals can forbid a drop
