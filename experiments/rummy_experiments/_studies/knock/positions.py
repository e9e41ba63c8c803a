"""Playing hands in which seat 0 waits for gin, and scoring on the side each knock that it passes up.

A heuristic's card play does not depend on its knock rule, so one such hand tells what every rule would have scored.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rummy_agents._core.agent import Agent, AgentError, Player, agents_key
from rummy_agents._core.function_pointers import CompiledPolicy, PolicyHandles, decide, refresh, stream_key
from rummy_agents._core.play_loop import CALLER, HAND_OVER, PAUSED, play_hand
from rummy_agents._core.seating import play_out
from rummy_env._game.game import ActionLike, Game
from rummy_env._game.setup import Setup
from rummy_env._game.view import View
from rummy_env._kernel.cards import highest_ranked
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.knocking.deadwood import best_discards
from rummy_env._kernel.knocking.state import knock
from rummy_env._kernel.layout import allows
from rummy_env._kernel.play import copy_view, start, step
from rummy_env._rules.options import Rules
from rummy_env.envs._encode.writing import borrowed
from rummy_experiments._workers.pool import Job

# Each row is one knock that seat 0 passed up: its turn (counted from 1), the deadwood that it would have shown, and the
# points that it would have scored. The last row of a deal has the turn END, and the points that waiting really scored.
COLUMNS = ("deal", "turn", "deadwood", "points")
END = 0

_ROWS, _STOP = range(2)  # indexes into `status`: the rows written so far, and a request to stop
_JOB_MICROSECONDS = 130_000
_MOST_DEALS_A_JOB = 2_000


@kernel
def _write_row(rows: np.ndarray, status: np.ndarray, deal: int, turn: int, deadwood: int, points: float) -> None:
    row = rows[status[_ROWS]]
    row[0], row[1], row[2], row[3] = deal, turn, deadwood, points
    status[_ROWS] += 1


@kernel
def _try_knock(states: np.ndarray, spares: np.ndarray, turn: int, rows: np.ndarray, status: np.ndarray) -> None:
    """If seat 0 could knock short of gin, do so in a copy of the game, and note the score."""
    state, spare = states[0], spares[0]
    if not state.live_view.knockable:
        return
    best, left = best_discards(state.live_view.hand, state.live_view.discardable)
    if left:
        copy_view(state.live_view, spare.live_view)
        for seat in range(state.live_view.rules.players):
            spare.hands[seat] = state.hands[seat]
        step(spare, knock(highest_ranked(best)))
        _write_row(rows, status, state.deal_number, turn, left, spare.live_view.scores[0])


@kernel
def _play_deals(
    states: np.ndarray,
    spares: np.ndarray,
    handles: np.ndarray,
    seating: np.ndarray,
    key: int,
    deals: tuple[int, int],
    rows: np.ndarray,
    status: np.ndarray,
) -> bool:
    """Play a range of deals, trying seat 0's knock before each of its discards. Returns False if a move was illegal."""
    state, view = states[0], states[0].live_view
    handles, seating = borrowed(handles), borrowed(seating)
    for deal in range(*deals):
        if status[_STOP]:
            break
        start(state, 0, deal)
        for seat in range(len(handles)):
            refresh(handles[seat], stream_key(key, 0, deal, seat))
        turn = 0
        while True:
            stopped, _ = play_hand(state, handles, seating)
            if stopped != PAUSED:
                break
            if view.discardable:
                turn += 1
                _try_knock(states, spares, turn, rows, status)
            action = decide(handles[0], view)
            if not allows(view, action):
                return False
            step(state, action)
        if stopped != HAND_OVER:
            return False
        _write_row(rows, status, deal, END, 0, view.scores[0])
    return True


@dataclass(frozen=True)
class Waiting:
    """A player who knocks only with gin, and the opponent whose copies fill the other seats."""

    rules: Rules
    agents: tuple[Agent, Agent]
    seed: int

    def jobs(self, hands: int) -> list["PositionsJob"]:
        waiter, opponent = (agent._microseconds(self.rules) for agent in self.agents)
        size = int(np.clip(_JOB_MICROSECONDS / (waiter + opponent * (self.rules.players - 1)), 1, _MOST_DEALS_A_JOB))
        return [PositionsJob(self, range(first, min(first + size, hands))) for first in range(0, hands, size)]


class PositionsJob(Job[pd.DataFrame]):
    """Plays some deals and returns their rows: in compiled code if both agents are compiled, or else through `Game`."""

    def __init__(self, waiting: Waiting, deals: range) -> None:
        self._waiting, self._deals, self._status = waiting, deals, np.zeros(2, np.int64)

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
            self._play_compiled(policies, range(0), np.empty((0, len(COLUMNS))))
        return policies is not None

    def __call__(self) -> pd.DataFrame:
        rules = self._waiting.rules
        rows = np.empty((len(self._deals) * (rules.turn_limit * rules.players + 1), len(COLUMNS)))
        self._status[_ROWS] = 0
        if policies := self._policies():
            self._play_compiled(policies, self._deals, rows)
        else:
            for deal in self._deals:
                self._play_slowly(deal, rows)
        frame = pd.DataFrame(rows[: self._status[_ROWS]], columns=list(COLUMNS), copy=True)
        return frame.astype({"deal": np.int32, "turn": np.int16, "deadwood": np.int16})

    def _play_compiled(self, policies: list[CompiledPolicy], deals: range, rows: np.ndarray) -> None:
        setup, seed, seated = Setup(self._waiting.rules), self._waiting.seed, PolicyHandles(policies)
        states, spares, span = setup.states(1, seed), setup.states(1, seed), (deals.start, deals.stop)
        seating = np.array([CALLER, *range(1, len(policies))])
        try:
            if _play_deals(states, spares, seated.handles, seating, agents_key(seed), span, rows, self._status):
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
        game = Game._at(Setup(rules), seed, 0, deal)
        play_out(
            game, [_Watched(waiter, game, rows, self._status), *[opponent] * (rules.players - 1)], agents_key(seed)
        )
        _write_row(rows, self._status, deal, END, 0, game.hand_scores[0][0])


class _Watched(Agent, Player):
    """Wraps the agent in seat 0 of one game, to try a knock before each of its discards."""

    def __init__(self, agent: Agent, game: Game, rows: np.ndarray, status: np.ndarray) -> None:
        self.name, self._agent, self._game, self._rows, self._status = agent.name, agent, game, rows, status
        self._spares, self._turn = game._setup.states(1, 0), 0

    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        self._player = self._agent._seat(rules, seat, key)
        return self

    def act(self, view: View) -> ActionLike:
        if view.phase == "discard":
            self._turn += 1
            _try_knock(self._game._state, self._spares, self._turn, self._rows, self._status)
        return self._player.act(view)

    def close(self) -> None:
        self._player.close()
