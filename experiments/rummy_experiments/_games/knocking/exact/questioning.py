"""Asking an agent for its move at the end of each of many lines of play."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np

from rummy_agents._core.agent import Agent
from rummy_agents._core.batch_agent import BatchAgent
from rummy_agents._core.driver import Driver
from rummy_agents._core.faults import AgentError
from rummy_agents._core.play_loop import CALLER
from rummy_agents._core.policy import NO_MEMORY
from rummy_agents._core.process import Processes
from rummy_agents._core.python_agent import PythonAgent
from rummy_agents._td.agent import ValueAgent
from rummy_env._game.setup import Setup
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import read_event
from rummy_experiments._games.knocking.exact.lines import replay

ANSWER = np.dtype([("line", np.int64), ("action", np.int64), ("chance", np.float64)])
_ASKED_TWICE = 8  # of each batch of lines


class Evenly:
    """`random`, as an agent that states its probabilities."""

    def act_batch(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return masks.astype(np.float32)


class _Overheard:
    """A bot with `act_batch`, whose probabilities are noted before a move is drawn from them."""

    def __init__(self, bot: Any, heard: list[np.ndarray]) -> None:
        self._bot, self._heard = bot, heard

    def act_batch(self, observations: np.ndarray, masks: np.ndarray, **more: Any) -> Any:
        answer = self._bot.act_batch(observations, masks.copy(), **more)
        if (stated := np.asarray(answer)).shape == masks.shape and stated.dtype.kind == "f":
            self._heard.append(np.where(masks, stated, 0.0))
        return answer


@kernel
def _last_moves(states: np.ndarray, depth: int) -> np.ndarray:
    moves = np.empty(len(states), np.int64)
    for row in range(len(states)):
        moves[row] = read_event(states[row].live_view.log[depth])[1]
    return moves


class Questioner:
    """The agent plays each line from the deal, as in any game, so whatever it remembers is what it would have.

    One that is known to keep nothing from move to move is asked only for the last. A few lines of each batch are played
    a second time, and in full, to catch an agent that does not repeat itself.

    Attributes:
        may_use_its_stream: whether its moves so far could have depended on its random stream.
    """

    def __init__(self, setup: Setup, agent: Agent, seat: int, key: int, processes: Processes) -> None:
        self._name, self._seating = agent.name, np.where(np.arange(2) == seat, 0, CALLER)
        self._heard: list[np.ndarray] = []
        self._states_chances, self._games, compiled = False, 0, agent._compiled(setup.rules)
        self._keeps_state = not isinstance(agent, ValueAgent) and not (compiled and compiled.memory == NO_MEMORY)
        self._is_shown_draws = False
        self.may_use_its_stream = agent._moves_singly or not (compiled or isinstance(agent, BatchAgent))
        if isinstance(agent, PythonAgent):
            self.may_use_its_stream = hasattr(agent._source, "reset")
        if isinstance(agent, BatchAgent):
            keywords = agent._needs.keywords
            self._keeps_state, self._is_shown_draws = bool({"games", "new"} & keywords), "history" in keywords
            agent = copy.copy(agent)
            vars(agent)["_bot"] = _Overheard(agent._bot, self._heard)
        at_once = 1024 if agent._is_batched else 128 if compiled or isinstance(agent, PythonAgent) else 1
        self._driver = Driver(setup, setup.states(at_once, 0), [agent], key, processes)
        self.close = self._driver.close

    @property
    def forgets_its_draws(self) -> bool:
        """Whether it must play alike in all lines that have the same public moves, and leave it with the same hand."""
        return not (self._keeps_state or self._is_shown_draws or self.may_use_its_stream)

    def answers(self, lines: np.ndarray, depths: Sequence[int]) -> np.ndarray:
        """Each move that it might make, with its chance. `depths` are the places of its moves, and last this one's."""
        size, blocks = len(self._driver.states), []
        needed = depths if self._keeps_state or self.may_use_its_stream else depths[-1:]
        for first in range(0, len(lines), size):
            blocks.append(self._play(lines[first : first + size], needed))
            blocks[-1]["line"] += first
        answers = np.concatenate(blocks)
        if not self._states_chances:
            again = self._play(lines[: min(size, _ASKED_TWICE)], depths)
            self._check_same(again["action"], answers["action"][: len(again)])
        return answers

    def _play(self, lines: np.ndarray, depths: Sequence[int]) -> np.ndarray:
        driver, rows = self._driver, np.arange(len(lines))
        driver.states["seed"][rows] = self._games + rows  # a program is given a new process to play a deal again
        self._games += len(lines)
        replay(driver.states, lines, 0)
        driver.seat(rows, self._seating)
        streams = driver._handles["rng"]["state"].copy()
        for depth in depths:
            replay(driver.states, lines, depth)
            self._heard.clear()
            driver.move(rows)
            made, self._states_chances = _last_moves(driver.states[: len(lines)], depth), bool(self._heard)
            if depth != depths[-1] and not self._states_chances:
                self._check_same(made, lines["moves"][:, depth])
        self.may_use_its_stream |= bool((streams != driver._handles["rng"]["state"]).any())
        chances = np.ones(len(lines))
        if self._states_chances:
            stated = np.concatenate(self._heard, dtype=np.float64)
            rows, made = np.nonzero(stated)
            chances = stated[rows, made] / stated.sum(axis=1)[rows]
        return np.rec.fromarrays([rows, made, chances], dtype=ANSWER)

    def _check_same(self, moves: np.ndarray, earlier: np.ndarray) -> None:
        if (moves != earlier).any():
            raise AgentError(
                f"agent {self._name!r} played the same hand in two ways from the same seed, so no best response can be "
                "found. It should return probabilities from act_batch, or draw only on the rng that reset is given",
                self._name,
            )
