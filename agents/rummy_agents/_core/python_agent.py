"""Agents written as plain Python classes."""

import copy
import inspect
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from rummy_agents._core.agent import Agent, Player
from rummy_agents._core.bot_copies import BotCopies
from rummy_agents._core.faults import AgentError
from rummy_env._base.errors import unknown
from rummy_env._game.game import ActionLike
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Outcome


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


class PythonAgent(Agent):
    """A class with `act(view)`, or an instance of one. Each game gets a bot of its own."""

    _is_settled = False  # whether its instance stays as it is from game to game

    def __init__(self, source: Any, params: Mapping[str, Any]) -> None:
        self._source, self._copies = source, BotCopies(source, dict(params))
        check_params(source if isinstance(source, type) else object, params)

    def __reduce__(self) -> Any:
        """Nobody can train an instance that has been pickled."""
        return Agent.__reduce__(self._settled())

    def _settled(self) -> Self:
        twin = copy.copy(self)
        twin._is_settled = True
        return twin

    def _for_run(self) -> Self:
        self._copies.refresh()
        return self if isinstance(self._source, type) else self._settled()

    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        if not self._is_settled:
            self._copies.refresh()
        bot = self._copies.fresh()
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
