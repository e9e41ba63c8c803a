"""Agents with `act_batch(observations, masks)`, such as neural networks, which answer for many games in one call."""

import inspect
import itertools
import weakref
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rummy_agents._core.agent import Agent, Player
from rummy_agents._core.faults import AgentError, Fault
from rummy_agents._core.function_pointers import stream_key
from rummy_agents._core.python_agent import check_params
from rummy_env._base.errors import RummyError, quoted
from rummy_env._game.game import ActionLike
from rummy_env._game.setup import Setup
from rummy_env._game.view import View
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.rng import branch
from rummy_env._rules.options import Rules
from rummy_env.envs._observer import History, Observer, checked_history, observe, observe_history

BATCH_SIZE = 1024  # the most rows in one call, unless the bot has a `batch_size` of its own

_free_numbers: list[int] = []
_new_numbers = itertools.count()


class Needs(NamedTuple):
    """What a bot's `act_batch` asks for."""

    features: bool
    batch_size: int
    history: History
    keywords: frozenset[str]  # those of `games`, `new` and `history` that it has parameters for


class Tickets:
    """For some seats, the `games` and `new` by which a bot can keep a state for each.

    One bot may serve many drivers at once, so no two seats in this process share a number. Numbers are used again once
    their tickets are dropped, which keeps them small enough to index an array.
    """

    def __init__(self, shape: tuple[int, int]) -> None:
        self._shape, self.are_new = shape, np.ones(shape, np.bool_)

    @cached_property
    def _numbers(self) -> np.ndarray:
        numbers = []
        for _ in range(self.are_new.size):
            try:
                numbers.append(_free_numbers.pop())
            except IndexError:
                numbers.append(next(_new_numbers))
        weakref.finalize(self, _free_numbers.extend, sorted(numbers, reverse=True))
        return np.reshape(numbers, self._shape)

    def shown(self, rows: Any, seats: Any) -> dict[str, np.ndarray]:
        """`games` and `new` for seats that are about to move."""
        new, self.are_new[rows, seats] = self.are_new[rows, seats], False
        return {"games": self._numbers[rows, seats], "new": new}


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
    def _needs(self) -> Needs:
        if not isinstance(features := getattr(self._bot, "features", False), bool):
            raise AgentError(f"its `features` must be True or False, not {quoted(features)}")
        if type(size := getattr(self._bot, "batch_size", BATCH_SIZE)) is not int or size < 1:
            raise AgentError(f"its `batch_size` must be a whole number from 1 up, not {quoted(size)}")
        keywords = frozenset(list(inspect.signature(self._bot.act_batch).parameters)[2:]) & {"games", "new", "history"}
        try:
            history = "history" in keywords and checked_history(getattr(self._bot, "history", True))
        except RummyError as error:
            raise AgentError(f"its {error}") from None
        return Needs(features, size, history, keywords)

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

    def _ask(self, observations: np.ndarray, masks: np.ndarray, draws: np.ndarray, more: dict[str, Any]) -> np.ndarray:
        """One call of `act_batch`. The ids that it returns may be illegal."""
        asked_for = {name: more.get(name) for name in self._needs.keywords}
        returned = self._bot.act_batch(observations, masks.copy(), **asked_for)
        answer = np.asarray(returned)
        if answer.shape == masks.shape and answer.dtype.kind == "f":
            return _sampled(answer, masks, draws)
        if answer.shape == (len(masks),) and answer.dtype.kind in "iu":
            return answer.astype(np.int64)
        got = f"{answer.dtype} of shape {answer.shape}" if answer.ndim else quoted(returned)
        wanted = f"whole-number action ids of shape ({len(masks)},), or probabilities of shape {masks.shape}"
        raise Fault(f"returned {got} from act_batch, which must return {wanted}")

    def _actions(
        self, setup: Setup, states: np.ndarray, rows: np.ndarray, keys: np.ndarray, tickets: Tickets
    ) -> np.ndarray:
        """The unchecked move of the seat that is to move in each of these rows. `keys` has an entry for every state."""
        features, size, history, keywords = self._needs
        observer, actions = Observer(setup, features, history), np.empty(len(rows), np.int64)
        for first in range(0, len(rows), size):
            batch = rows[first : first + size]
            seats = states["live_view"]["mover"][batch]
            observations, masks = observer(states, batch, seats)
            more = observer.histories(states, batch, seats)
            if keywords - {"history"}:
                more |= tickets.shown(batch, seats)
            draws = _draws(states, batch, keys)
            actions[first : first + size] = self._ask(observations, masks.view(np.bool_), draws, more)
        return actions


class _BatchPlayer(Player):
    """Plays one game at a time, with batches of one row."""

    def __init__(self, agent: BatchAgent, key: int) -> None:
        self._agent, self._key, self._tickets = agent, key, Tickets((1, 1))

    def _new_hand(self, key: int) -> None:
        self._key = key

    def act(self, view: View) -> ActionLike:
        if view.mover != view.seat and not view.legal_actions():
            raise AgentError(f"seat {view.seat} is not to move")
        record, setup = view._record, view._setup
        masks = np.zeros((1, setup.action_count), np.bool_)
        masks[0, record["legal"][: record["legal_count"]]] = True
        draws = np.array([_draw(self._key, record["decisions"])])
        needs = self._agent._needs
        more = self._tickets.shown([0], [0]) if needs.keywords else {}
        if needs.history:
            more["history"] = observe_history(view, needs.history)[None]
        id = int(self._agent._ask(observe(view, features=needs.features)[None], masks, draws, more)[0])
        return setup.family.action(view, id) if 0 <= id < setup.action_count and masks[0, id] else id
