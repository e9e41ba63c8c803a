"""The judge: what each legal move of a position is worth. Hints, `advise`, replays and reviews all ask it."""

import math
from contextlib import closing
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rummy_agents._core.agent import Agent, Player
from rummy_agents._core.seating import blaming
from rummy_agents._registry.make import AgentLike, make
from rummy_agents._search.agent import Search, SearchPlayer
from rummy_agents._td.agent import ValuePlayer
from rummy_env._base.errors import RummyError, quoted
from rummy_env._game.setup import Setup
from rummy_env._game.totals import TotalsLike, at_score
from rummy_env._game.view import View, _unpickled
from rummy_env._rules.actions import Action
from rummy_experiments._play.reasons import effect_of
from rummy_experiments._stats.intervals import student

if TYPE_CHECKING:
    import pandas as pd

JUDGE = "master"
SAMPLES = 500
ERRORS_IN_A_MARGIN = 1.96
_CHANCE_STEP = 0.001
_POSITIONS_KEPT = 4096


class MoveValue(NamedTuple):
    """What a move is worth. Its figures are rounded as they are shown, so every gap between two can be checked.

    Attributes:
        points: what the seat can expect from this hand, less the table's mean.
        win_chance: of the match, or NaN outside one. It is 0 or 1 only if the match is settled.
        is_exact: whether the rules settle the points.
        utility, error: what the judge plays for, unrounded and in its own unit, and the standard error of its gap to
            another move's.
    """

    action: Action
    points: float
    points_low: float
    points_high: float
    win_chance: float = math.nan
    is_exact: bool = False
    utility: float = 0.0
    error: float = 0.0

    @property
    def in_match(self) -> bool:
        return not math.isnan(self.win_chance)

    @property
    def worth(self) -> float:
        """The figure by which moves are ranked: in a match, the per cent chance of winning it, and otherwise points."""
        return 100 * self.win_chance if self.in_match else self.points

    def __str__(self) -> str:
        return f"{self.win_chance:.1%}, " * self.in_match + f"{self.points:+.1f} points"


class Judge:
    """Values moves from the mover's view alone, and always gives a position the same figures.

    Args:
        agent: a second opinion, in place of the usual one. If it has no values of its own, it plays each move out in
            every seat, in `samples` worlds that `seed` fixes.
    """

    def __init__(self, agent: AgentLike | None = None, samples: int = SAMPLES, seed: int = 0) -> None:
        self.agent, self.samples, self._seed = make(JUDGE if agent is None else agent), samples, seed
        self._search = Search(self.agent, samples)._labelled(self.agent.name)
        self._values = lru_cache(_POSITIONS_KEPT)(self._ranked)

    def values(self, view: View) -> list[MoveValue]:
        """Every move that the judge values, best first."""
        if view.mover != view.seat:
            raise RummyError("the hand is over" if view.mover is None else f"seat {view.seat} is not to move")
        return self._values(*view.__reduce__()[1])

    def rows(self, view: View) -> list[dict[str, Any]]:
        """`values` as `advise` gives them."""
        shown = ("action", *["win_chance"] * view._is_match, "points", "points_low", "points_high")
        values = self.values(view)
        return [{name: getattr(it, name) for name in shown} | {"reason": effect_of(it, view)} for it in values]

    def method(self, view: View) -> str:
        """How the figures come about, as a sentence."""
        with closing(self._player(self.agent, view)) as player:
            if player.has_values:
                return f"The judge is {self.agent.name}."
        return f"Each move was tried in {self.samples:,} sampled worlds, with {self.agent.name} in every seat."

    def _player(self, agent: Agent, view: View) -> Player:
        return agent.bind(view.rules, view.seat, self._seed)

    def _ranked(self, setup: Setup, pickled: bytes) -> list[MoveValue]:
        view = _unpickled(setup, pickled)
        with closing(self._player(self.agent, view)) as player:
            asked = player if player.has_values else self._player(self._search, view)
            values = blaming(self.agent, view.seat, _estimates, asked, view)
        rounded = [_rounded(value, view) for value in values if math.isfinite(value.points)]
        return sorted(rounded, key=lambda value: (-value.worth, -value.utility))


def _estimates(player: Player, view: View) -> list[MoveValue]:
    if isinstance(player, SearchPlayer):
        return _played_out(player, view)
    if not isinstance(player, ValuePlayer):
        return [MoveValue(move, it, it, it, utility=it) for move, it in player.values(view).items()]
    values, appraisals = [], player._appraisals(view)
    error = min((it.error for it in appraisals.values() if it.error), default=0.0)
    for move, it in appraisals.items():
        margin = ERRORS_IN_A_MARGIN * error * (not it.exact)
        span = it.points - margin, it.points + margin
        chance = it.win_chance if player._gives_every_result else math.nan
        values.append(MoveValue(move, it.points, *span, chance, it.exact, it.utility, it.error))
    return values


def _played_out(player: SearchPlayer, view: View) -> list[MoveValue]:
    """All moves meet the same worlds, so a move's error is that of its gap to the best."""
    points, chances = np.moveaxis(player.play_outs(view), 2, 0)
    utilities, worlds = chances if view._is_match else points, len(points)
    gaps = utilities - utilities[:, [utilities.mean(axis=0).argmax()]]
    spreads, errors = (each.std(axis=0, ddof=1).round(9) / worlds**0.5 for each in (points, gaps))
    return [
        MoveValue(move, *student(mean, spread, worlds), min(chance, 1 - 1e-9), False, utility, error)
        for move, mean, spread, chance, utility, error in zip(
            view.legal_actions(),
            points.mean(axis=0),
            spreads,
            chances.mean(axis=0).clip(1e-9),  # no number of worlds makes a result certain
            utilities.mean(axis=0),
            errors,
            strict=True,
        )
    ]


def _rounded(value: MoveValue, view: View) -> MoveValue:
    chance = float(value.win_chance) if view._is_match else math.nan
    if 0 < chance < 1:
        chance = min(max(round(chance, 3), _CHANCE_STEP), 1 - _CHANCE_STEP)
    points = {name: round(float(getattr(value, name)), 1) + 0.0 for name in ("points", "points_low", "points_high")}
    return value._replace(win_chance=chance, **points)  # type: ignore[arg-type]


def advise(
    view: View,
    agent: AgentLike | None = None,
    samples: int = SAMPLES,
    seed: int = 0,
    *,
    totals: TotalsLike | None = None,
) -> "pd.DataFrame":
    """Every legal move, best first: by the chance of winning the match or, in a lone hand, by points.

    Args:
        view: of the seat that is to move.
        agent: a second opinion, in place of the judge behind hints and reviews. One with no values of its own must be
            compiled, and plays each move out in every seat.
        samples: in how many worlds such an agent does that.
        seed: fixes those worlds.
        totals: each seat's points, to play the hand at that score of a match and not at the view's own.

    Returns:
        `action`; in a match, `win_chance`; the `points` to expect from the hand, with the judge's margin of error as
        `points_low` and `points_high`; and a `reason`.
    """
    import pandas as pd

    if not isinstance(view, View):
        raise RummyError(f"advise needs a view, such as game.view(), not {quoted(view)}")
    rows = Judge(agent, samples, seed).rows(view if totals is None else at_score(view, totals))
    return pd.DataFrame(rows).assign(action=pd.Series([row["action"] for row in rows], dtype=object))  # each an Action
