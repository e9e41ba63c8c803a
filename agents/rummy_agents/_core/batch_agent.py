"""Agents with `act_batch(observations, masks)`, such as neural networks, which answer for many games in one call."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from rummy_agents._core.agent import Agent, Player
from rummy_agents._core.faults import AgentError, Fault
from rummy_agents._core.function_pointers import stream_key
from rummy_agents._core.python_agent import check_params
from rummy_env._base.errors import quoted
from rummy_env._game.game import ActionLike
from rummy_env._game.setup import Setup
from rummy_env._game.view import View
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.rng import branch
from rummy_env._rules.options import Rules
from rummy_env.envs._observer import Observer, observe

BATCH_SIZE = 1024  # the most rows in one call, unless the bot has a `batch_size` of its own

_observer = lru_cache(maxsize=64)(Observer)


@kernel
def _draw(key: int, decision: int) -> float:
    """A random number from 0 up to 1 that depends only on a seat's stream and the number of the move in the hand."""
    return (branch(key, decision) >> 10) * 2.0**-53


@kernel
def _draws(states: np.ndarray, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
    draws = np.empty(len(rows))
    for at in range(len(rows)):
        state = states[rows[at]]
        key = stream_key(keys[rows[at]], state.match, state.deal_number, state.live_view.mover)
        draws[at] = _draw(key, state.live_view.decisions)
    return draws


def _sampled(probabilities: np.ndarray, masks: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """A legal action for each row, chosen in proportion to its probability."""
    legal = np.where(masks, probabilities, 0.0)
    running = legal.cumsum(axis=1, dtype=np.float64)
    if not ((legal >= 0).all() and np.isfinite(running[:, -1]).all() and running[:, -1].all()):
        wanted = "finite, not negative, and not 0 for all the legal moves. For logits, return their argmax or softmax"
        raise Fault(f"returned probabilities from act_batch, which must be {wanted}")
    return (running > draws[:, None] * running[:, -1:]).argmax(axis=1)


class BatchAgent(Agent):
    """A class with `act_batch`, or an instance of one. One instance serves every game and seat in a process."""

    MICROSECONDS = 30  # less than a network takes for a hand, so that a chunk holds enough games to fill its batches
    _is_batched = True

    def __init__(self, source: Any, params: Mapping[str, Any]) -> None:
        self._source, self._params = source, dict(params)
        check_params(source if isinstance(source, type) else object, params)

    @cached_property
    def _bot(self) -> Any:
        return self._source(**self._params) if isinstance(self._source, type) else self._source

    @cached_property
    def _needs(self) -> tuple[bool, int]:
        """Whether it takes the meld-aware features, and the most rows in a call."""
        if not isinstance(features := getattr(self._bot, "features", False), bool):
            raise AgentError(f"its `features` must be True or False, not {quoted(features)}")
        if type(size := getattr(self._bot, "batch_size", BATCH_SIZE)) is not int or size < 1:
            raise AgentError(f"its `batch_size` must be a whole number from 1 up, not {quoted(size)}")
        return features, size

    def __reduce__(self) -> Any:
        """A class travels without its instance, which each process makes for itself."""
        twin = self.__copy__()
        vars(twin).pop("_bot", None)
        return Agent.__reduce__(twin)

    def _microseconds(self, rules: Rules) -> float:
        return self.MICROSECONDS

    def _batched(self, rules: Rules) -> "BatchAgent":
        return self

    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        return _BatchPlayer(self, key)

    def _ask(self, observations: np.ndarray, masks: np.ndarray, draws: np.ndarray) -> np.ndarray:
        """One call of `act_batch`. The ids that it returns may be illegal."""
        returned = self._bot.act_batch(observations, masks.copy())
        answer = np.asarray(returned)
        if answer.shape == masks.shape and answer.dtype.kind == "f":
            return _sampled(answer, masks, draws)
        if answer.shape == (len(masks),) and answer.dtype.kind in "iu":
            return answer.astype(np.int64)
        got = f"{answer.dtype} of shape {answer.shape}" if answer.ndim else quoted(returned)
        wanted = f"whole-number action ids of shape ({len(masks)},), or probabilities of shape {masks.shape}"
        raise Fault(f"returned {got} from act_batch, which must return {wanted}")

    def _actions(self, setup: Setup, states: np.ndarray, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
        """The unchecked move of the seat that is to move in each of these rows. `keys` has an entry for every state."""
        observer, size = _observer(setup, self._needs[0]), self._needs[1]
        movers, actions = states["live_view"]["mover"], np.empty(len(rows), np.int64)
        for first in range(0, len(rows), size):
            batch = rows[first : first + size]
            observations, masks = observer(states, batch, movers[batch])
            draws = _draws(states, batch, keys)
            actions[first : first + size] = self._ask(observations, masks.view(np.bool_), draws)
        return actions


class _BatchPlayer(Player):
    """Plays one game at a time, with batches of one row."""

    def __init__(self, agent: BatchAgent, key: int) -> None:
        self._agent, self._key = agent, key

    def _new_hand(self, key: int) -> None:
        self._key = key

    def act(self, view: View) -> ActionLike:
        if view.mover != view.seat and not view.legal_actions():
            raise AgentError(f"seat {view.seat} is not to move")
        record, setup = view._record, view._setup
        masks = np.zeros((1, setup.action_count), np.bool_)
        masks[0, record["legal"][: record["legal_count"]]] = True
        draws = np.array([_draw(self._key, record["decisions"])])
        id = int(self._agent._ask(observe(view, features=self._agent._needs[0])[None], masks, draws)[0])
        return setup.family.action(view, id) if 0 <= id < setup.action_count and masks[0, id] else id
