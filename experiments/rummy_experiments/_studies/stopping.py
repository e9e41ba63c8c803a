"""Optimal stopping: when to end one's hand. The knocking study and the dropping study both ask this.

Hands are played in which seat 0 never stops, and each stop that it passes up is scored on the side. An agent's card
play is taken not to depend on its rule for stopping, so one such hand tells what every rule would have scored.

What playing on is worth depends on when one would stop later, so the turns are solved from the last to the first, as
in Longstaff and Schwartz's method for American options. A rule learned from some hands would flatter playing on in
those same hands, so each half of the hands is played by the rule that the other half gave.
"""

import math
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from rummy_agents._core.agent import Agent, Player, agents_key
from rummy_agents._core.driver import GameDriver
from rummy_agents._core.faults import AgentError
from rummy_agents._core.function_pointers import CompiledPolicy, PolicyHandles, decide, refresh, stream_key
from rummy_agents._core.play_loop import CALLER, HAND_OVER, PAUSED, make_move, play_hand
from rummy_env._base.errors import IllegalAction
from rummy_env._game.game import ActionLike, Game
from rummy_env._game.setup import Setup
from rummy_env._game.view import View
from rummy_env._kernel.compiler.dispatch import by_family
from rummy_env._kernel.compiler.intrinsics import borrowed
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import State, ViewStruct
from rummy_env._kernel.play import start
from rummy_env._rules.actions import Action
from rummy_env._rules.options import Rules
from rummy_experiments._stats.intervals import Estimate, student, with_interval
from rummy_experiments._workers.pool import Job, bot_processes

# What stopping means in a family of games.
_in_family = by_family("rummy_experiments._games.{family}.stopping")

# Each row is one stop that seat 0 passed up: its turn (counted from 1), the kind of position, and the points that it
# would have scored. The last row of a deal has the turn END, and the points that playing on really scored.
_COLUMNS = 4
END = 0

# Indexes into `status`: the rows written so far, a request to stop, and whether chances stand in place of points.
_ROWS, _STOP, _BY_CHANCE = range(3)
_JOB_MICROSECONDS = 130_000
_MOST_DEALS_A_JOB = 2_000

MOST_OUTS = 5  # in a chart by outs to gin, hands with more share its row
FEWEST_POSITIONS = 30  # a cell with fewer is in a study's `chart`, but is not drawn or spoken of
_CHART_COLUMNS = ["turn", "cell", "positions", "stop_score", "play_score", "gain", "gain_low", "gain_high"]


@_in_family
def is_time_to_choose(view: ViewStruct) -> bool:
    """Whether this is the one move of a turn at which the player might stop."""
    raise NotImplementedError


@_in_family
def worth(view: ViewStruct, by_chance: bool) -> float:
    """What a finished hand brought seat 0: its points or, `by_chance`, its per cent chance of winning the match."""
    raise NotImplementedError


@_in_family
def try_stopping(state: State, spare: State, by_chance: bool) -> tuple[int, float]:
    """The position's cell, or 0 if seat 0 cannot stop, and the `worth` of stopping. `spare` may be overwritten."""
    raise NotImplementedError


@_in_family
def playing_on(view: ViewStruct, action: int) -> int:
    """The move that seat 0 makes, when its agent has chosen `action`."""
    raise NotImplementedError


@kernel
def _write_row(rows: np.ndarray, status: np.ndarray, deal: int, turn: int, cell: int, points: float) -> None:
    row = rows[status[_ROWS]]
    row[0], row[1], row[2], row[3] = deal, turn, cell, points
    status[_ROWS] += 1


@kernel
def _note_stop(states: np.ndarray, spares: np.ndarray, turn: int, rows: np.ndarray, status: np.ndarray) -> int:
    """If seat 0 could stop now, note what that would score. Return its turns so far, given those before this move."""
    if not is_time_to_choose(states[0].live_view):
        return turn
    cell, points = try_stopping(states[0], spares[0], status[_BY_CHANCE] != 0)
    if cell:
        _write_row(rows, status, states[0].deal_number, turn + 1, cell, points)
    return turn + 1


@kernel
def _note_end(states: np.ndarray, rows: np.ndarray, status: np.ndarray) -> None:
    _write_row(rows, status, states[0].deal_number, END, 0, worth(states[0].live_view, status[_BY_CHANCE] != 0))


@kernel
def _overruled(states: np.ndarray, action: int) -> int:
    return playing_on(states[0].live_view, action)


@kernel
def _play_deals(
    states: np.ndarray,
    spares: np.ndarray,
    handles: np.ndarray,
    seating: np.ndarray,
    key: int,
    deals: tuple[int, int],
    totals: np.ndarray,
    rows: np.ndarray,
    status: np.ndarray,
) -> bool:
    """Play a range of deals, trying a stop in each of seat 0's turns. Returns False if a move was illegal."""
    state, view = states[0], states[0].live_view
    handles, seating = borrowed(handles), borrowed(seating)
    for deal in range(*deals):
        if status[_STOP]:
            break
        start(state, 0, deal)
        for seat in range(len(handles)):
            view.totals[seat] = totals[seat]
            refresh(handles[seat], stream_key(key, 0, deal, seat))
        turn = 0
        while True:
            stopped, _ = play_hand(state, handles, seating)
            if stopped != PAUSED:
                break
            turn = _note_stop(states, spares, turn, rows, status)
            action = playing_on(view, decide(handles[0], view))
            if not make_move(state, action):
                return False
        if stopped != HAND_OVER:
            return False
        _note_end(states, rows, status)
    return True


@dataclass(frozen=True)
class Waiting:
    """A player who never stops, and the opponent whose copies fill the other seats.

    Attributes:
        totals: the score of the match in which every hand is played; or none, for a lone hand.
        by_chance: whether results are chances of winning that match, and not points.
    """

    rules: Rules
    agents: tuple[Agent, Agent]
    seed: int
    totals: tuple[float, ...] = ()
    by_chance: bool = False

    @property
    def setup(self) -> Setup:
        return Setup(self.rules, match=bool(self.totals))

    def jobs(self, hands: int) -> list["PositionsJob"]:
        waiter, opponent = (agent._microseconds(self.rules) for agent in self.agents)
        size = int(np.clip(_JOB_MICROSECONDS / (waiter + opponent * (self.rules.players - 1)), 1, _MOST_DEALS_A_JOB))
        return [PositionsJob(self, range(first, min(first + size, hands))) for first in range(0, hands, size)]


class PositionsJob(Job[pd.DataFrame]):
    """Plays some deals and returns their rows: in compiled code if both agents are compiled, or else through `Game`."""

    def __init__(self, waiting: Waiting, deals: range) -> None:
        self._waiting, self._deals, self._status = waiting, deals, np.array([0, 0, waiting.by_chance], np.int64)

    @property
    def agents(self) -> Sequence[Agent]:
        return self._waiting.agents

    def stop(self) -> None:
        self._status[_STOP] = 1

    def _policies(self) -> list[CompiledPolicy] | None:
        rules = self._waiting.rules
        waiter, opponent = (agent._compiled(rules) for agent in self.agents)
        return [waiter, *[opponent] * (rules.players - 1)] if waiter and opponent else None

    def warm_up(self) -> bool:
        if policies := self._policies():
            self._play_compiled(policies, range(0), np.empty((0, _COLUMNS)))
        return policies is not None

    def __call__(self) -> pd.DataFrame:
        rules = self._waiting.rules
        rows = np.empty((len(self._deals) * (rules.turn_limit * rules.players + 1), _COLUMNS))
        self._status[_ROWS] = 0
        if policies := self._policies():
            self._play_compiled(policies, self._deals, rows)
        else:
            for deal in self._deals:
                self._play_slowly(deal, rows)
        frame = pd.DataFrame(rows[: self._status[_ROWS]], columns=["deal", "turn", "cell", "points"], copy=True)
        return frame.astype({"deal": np.int32, "turn": np.int16, "cell": np.int16})

    def _play_compiled(self, policies: list[CompiledPolicy], deals: range, rows: np.ndarray) -> None:
        setup, seed, seated = self._waiting.setup, self._waiting.seed, PolicyHandles(policies)
        states, spares, span = setup.states(1, seed), setup.states(1, seed), (deals.start, deals.stop)
        seating = np.array([CALLER, *range(1, len(policies))])
        totals = np.array(self._waiting.totals or [0.0] * len(policies))
        try:
            if _play_deals(states, spares, seated.handles, seating, agents_key(seed), span, totals, rows, self._status):
                return
        except Exception:
            if not states[0]["live_view"]["legal_count"]:
                raise
        self._status[_ROWS] = 0
        self._play_slowly(int(states[0]["deal_number"]), rows)  # fails in the same place, with a record
        name = self.agents[min(1, states[0]["live_view"]["mover"])].name
        raise AgentError(f"agent {name!r} failed, and did not do so again from the same seed", name)

    def _play_slowly(self, deal: int, rows: np.ndarray) -> None:
        rules, (waiter, opponent), seed = self._waiting.rules, self._waiting.agents, self._waiting.seed
        game = Game._at(self._waiting.setup, seed, 0, deal, self._waiting.totals)
        seated = [_Watched(waiter, game, rows, self._status), *[opponent] * (rules.players - 1)]
        with closing(GameDriver(game, seated, agents_key(seed), bot_processes(self.agents))) as driver:
            while not game.is_over:
                driver.step()
            driver.end_hand()
        _note_end(game._state, rows, self._status)


class _Watched(Agent, Player):
    """Wraps the agent in seat 0 of one game, to try a stop in each of its turns, and to keep it from stopping."""

    def __init__(self, agent: Agent, game: Game, rows: np.ndarray, status: np.ndarray) -> None:
        self.name, self._agent, self._game, self._rows, self._status = agent.name, agent, game, rows, status
        self._spares, self._turn = game._setup.states(1, 0), 0

    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        self._player = self._agent._seat(rules, seat, key)
        return self

    def act(self, view: View) -> ActionLike:
        self._turn = _note_stop(self._game._state, self._spares, self._turn, self._rows, self._status)
        answer = self._player.act(view)
        with suppress(IllegalAction):  # the game refuses it later, and blames the agent
            move = Action(answer) if isinstance(answer, str) else answer
            for action in view.legal_actions():
                if action.id is not None and move in (action, action.id):
                    return _overruled(self._game._state, action.id)
        return answer

    def close(self) -> None:
        self._player.close()


class Solution(NamedTuple):
    """The chart, and each deal's points under three rules.

    Attributes:
        chart: a row for each turn and cell, with its positions, the mean points of stopping and of playing on, and
            the gain from stopping.
    """

    chart: pd.DataFrame
    at_once: np.ndarray
    never: np.ndarray
    by_the_chart: np.ndarray


def means_of(**samples: np.ndarray) -> dict[str, float]:
    """The mean of each, with its interval."""
    return {key: end for name, each in samples.items() for key, end in with_interval(name, _estimate(each)).items()}


def _estimate(samples: np.ndarray) -> Estimate:
    error = samples.std(ddof=1) / math.sqrt(len(samples)) if len(samples) > 1 else math.nan
    return student(float(samples.mean()), float(error), len(samples))


def solve_backward(rows: pd.DataFrame, players: int) -> Solution:
    """`rows` are those of `PositionsJob`, for deals numbered from 0, with the kind of position in a column `cell`."""
    ends = rows[rows["turn"] == END].sort_values("deal")
    never, deals = ends["points"].to_numpy(), np.arange(len(ends))
    half = deals // players % 2  # each half meets every dealer
    at_once = never.copy()
    ruled = np.stack([never, never])  # each hand's points from here on, under the rule that each half gave
    chart = []
    for turn, stops in reversed(list(rows[rows["turn"] != END].groupby("turn"))):
        deal, points, cells = (stops[column].to_numpy() for column in ("deal", "points", "cell"))
        played_on = ruled[1 - half[deal], deal]
        for cell in np.unique(cells).tolist():
            now, later = points[cells == cell], played_on[cells == cell]
            chart.append((turn, cell, len(now), now.mean(), later.mean(), *_estimate(now - later)))
        for teacher in range(2):
            gains = np.bincount(cells, (points - ruled[teacher, deal]) * (half[deal] == teacher))
            ruled[teacher, deal] = np.where(gains[cells] > 0, points, ruled[teacher, deal])
        at_once[deal] = points
    return Solution(pd.DataFrame(sorted(chart), columns=_CHART_COLUMNS), at_once, never, ruled[1 - half, deals])
