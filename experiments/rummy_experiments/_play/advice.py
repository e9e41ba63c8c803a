"""What each legal move of a position is worth."""

from typing import cast

import pandas as pd

from rummy_agents._registry.make import AgentLike
from rummy_agents._search.agent import Search, SearchPlayer
from rummy_env._base.errors import RummyError, quoted
from rummy_env._game.totals import TotalsLike, at_score
from rummy_env._game.view import View
from rummy_experiments._stats.intervals import student, with_interval

SAMPLES = 500


def advise(
    view: View,
    agent: AgentLike | None = None,
    samples: int = SAMPLES,
    seed: int = 0,
    *,
    totals: TotalsLike | None = None,
) -> pd.DataFrame:
    """Every legal move with the points to be expected from it, best first.

    Each move is made in the same sampled worlds, and the hand is then played out.

    Args:
        view: of the seat that is to move.
        agent: the compiled agent that plays on in every seat; by default, `champion`.
        samples: how many worlds.
        totals: each seat's points, to play the hand at that score of a match and not at the view's own.

    Returns:
        `action`, `points`, and its 95% interval as `points_low` and `points_high`.
    """
    if not isinstance(view, View):
        raise RummyError(f"advise needs a view, such as game.view(), not {quoted(view)}")
    if view.mover != view.seat:
        raise RummyError("the hand is over" if view.mover is None else f"seat {view.seat} is not to move")
    view = view if totals is None else at_score(view, totals)
    search = Search("champion" if agent is None else agent, samples)
    outcomes = cast(SearchPlayer, search.bind(view.rules, view.seat, seed)).outcomes(view)
    points = outcomes.mean(axis=0).round(9) + 0.0
    errors = outcomes.std(axis=0, ddof=1).round(9) / samples**0.5
    actions = pd.Series(view.legal_actions(), dtype=object)  # so that each stays an Action
    advice = pd.DataFrame(
        [with_interval("points", student(*move, samples)) for move in zip(points, errors, strict=True)]
    )
    advice.insert(0, "action", actions)
    return advice.sort_values("points", ascending=False, kind="stable", ignore_index=True)
