"""What each legal move of a position is worth."""

from typing import TYPE_CHECKING, Any, cast

from rummy_agents._registry.make import AgentLike, make
from rummy_agents._search.agent import Search, SearchPlayer
from rummy_env._base.errors import RummyError, quoted
from rummy_env._game.totals import TotalsLike, at_score
from rummy_env._game.view import View
from rummy_experiments._stats.intervals import student, with_interval

if TYPE_CHECKING:
    import pandas as pd

SAMPLES = 500


class Adviser:
    """The compiled agent that plays each move out in every seat, and the number of worlds in which it does."""

    def __init__(self, agent: AgentLike | None, samples: int) -> None:
        self.agent, self.samples = make("champion" if agent is None else agent), samples

    def advice(self, view: View, seed: int = 0) -> list[dict[str, Any]]:
        """The rows of `advise`."""
        if view.mover != view.seat:
            raise RummyError("the hand is over" if view.mover is None else f"seat {view.seat} is not to move")
        outcomes = cast(SearchPlayer, Search(self.agent, self.samples).bind(view.rules, view.seat, seed)).outcomes(view)
        means = outcomes.mean(axis=0).round(9) + 0.0
        errors = outcomes.std(axis=0, ddof=1).round(9) / self.samples**0.5
        rows: list[dict[str, Any]] = [
            {"action": action, **with_interval("points", student(mean, error, self.samples))}
            for action, mean, error in zip(view.legal_actions(), means, errors, strict=True)
        ]
        return sorted(rows, key=lambda row: -row["points"])


def advise(
    view: View,
    agent: AgentLike | None = None,
    samples: int = SAMPLES,
    seed: int = 0,
    *,
    totals: TotalsLike | None = None,
) -> "pd.DataFrame":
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
    import pandas as pd

    if not isinstance(view, View):
        raise RummyError(f"advise needs a view, such as game.view(), not {quoted(view)}")
    rows = Adviser(agent, samples).advice(view if totals is None else at_score(view, totals), seed)
    return pd.DataFrame(rows).assign(action=pd.Series([row["action"] for row in rows], dtype=object))  # each an Action
