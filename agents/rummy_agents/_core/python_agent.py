"""Agents written as plain Python classes."""

import copy
import inspect
import math
from collections.abc import Callable, Mapping
from functools import cached_property, wraps
from types import SimpleNamespace
from typing import Any

import numpy as np

from rummy_agents._core.agent import Agent, Player
from rummy_agents._core.faults import AgentError, Fault
from rummy_env._base.errors import unknown
from rummy_env._game.game import ActionLike
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Outcome

SHARED_SIZE = 100_000  # the fewest numbers that count as weights, which all of a bot's games share
_METHODS = ("reset", "act", "values", "end", "refused")


def check_params(kind: type, params: Mapping[str, Any], *first: Any) -> None:
    """Refuse parameters with which a class cannot be called."""
    signature = inspect.signature(kind)
    try:
        signature.bind(*first, **params)
    except TypeError as error:
        names = list(signature.parameters)[len(first) :]
        for name in params.keys() - names:
            raise AgentError(unknown("parameter", name, names)) from None
        raise AgentError(f"{kind.__name__} is {error}") from None


def _weights(bot: Any) -> list[Any]:
    """A large torch model's parameters, and any large arrays that are not all zeros, as a blank table is."""
    copied: dict[int, Any] = {}
    try:
        copy.deepcopy(bot, copied)
        sized = [(it, math.prod(it.shape)) for it in copied.get(id(copied), ()) if hasattr(type(it), "__dlpack__")]
    except Exception:  # a class's instances need never be copied
        return []
    is_model = sum(size for array, size in sized if type(array).__name__ == "Parameter") >= SHARED_SIZE
    return [
        array
        for array, size in sized
        if (is_model and type(array).__name__ == "Parameter") or (size >= SHARED_SIZE and array.any())
    ]


def _read_only(array: Any) -> Any:
    if isinstance(array, np.ndarray):
        array = array.view()
        array.flags.writeable = False
    return array


def _leaving_alone(tensors: list[Any], method: Callable[..., Any]) -> Callable[..., Any]:
    """A method that is refused if it writes to these tensors. torch cannot forbid that, but counts each time."""

    @wraps(method)
    def checked(*args: Any, **keywords: Any) -> Any:
        before, result = [tensor._version for tensor in tensors], method(*args, **keywords)
        if before != [tensor._version for tensor in tensors]:
            raise Fault("wrote to its weights, which all its games share: copy them in `reset` to change them")
        return result

    return checked


class PythonAgent(Agent):
    """A class with `act(view)`, or an instance of one.

    Each game gets a new instance, or a deep copy. But weights are never copied or made again: a class that has them is
    made once in a process, and each game gets a copy of all but those.
    """

    def __init__(self, source: Any, params: Mapping[str, Any]) -> None:
        self._source, self._params = source, dict(params)
        check_params(source if isinstance(source, type) else object, params)

    def __reduce__(self) -> Any:
        """Each process finds the weights for itself."""
        twin = self.__copy__()
        vars(twin).pop("_model", None)
        return Agent.__reduce__(twin)

    @cached_property
    def _model(self) -> tuple[Any, list[Any]]:
        """An instance that never plays, and its weights."""
        bot = self._source(**self._params) if isinstance(self._source, type) else self._source
        weights = _weights(bot)
        return bot if weights or bot is self._source else None, weights

    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        model, weights = self._model
        shared = {id(array): _read_only(array) for array in weights}  # which `deepcopy` takes as copied already
        bot = self._source(**self._params) if model is None else copy.deepcopy(model, shared)
        if tensors := [array for array in weights if hasattr(array, "is_inference") and not array.is_inference()]:
            methods = (name for name in _METHODS if callable(getattr(bot, name, None)))
            bot = SimpleNamespace(**{name: _leaving_alone(tensors, getattr(bot, name)) for name in methods})
        if hasattr(bot, "reset"):
            bot.reset(rules, seat, np.random.default_rng(key))
        return _PythonPlayer(bot)


def _takes_one(method: Any) -> bool:
    """Whether a bot's attribute is the optional method of that name, and not some helper of its own."""
    try:
        return callable(method) and bool(inspect.signature(method).bind(None))
    except (TypeError, ValueError):
        return False


class _PythonPlayer(Player):
    def __init__(self, bot: Any) -> None:
        self._bot = bot
        self.has_values = callable(getattr(bot, "values", None))
        self._hears_end = _takes_one(getattr(bot, "end", None))

    def act(self, view: View) -> ActionLike:
        return self._bot.act(view)

    def end(self, outcome: Outcome) -> None:
        if self._hears_end:
            self._bot.end(outcome)

    def _refused(self, reason: str) -> None:
        if _takes_one(getattr(self._bot, "refused", None)):
            self._bot.refused(reason)

    def values(self, view: View) -> dict[Action, float]:
        if not self.has_values:
            return super().values(view)
        return {Action(action): float(value) for action, value in self._bot.values(view).items()}
