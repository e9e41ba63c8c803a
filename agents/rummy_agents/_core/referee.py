"""Putting a user's agent under a time limit, and choosing what follows its illegal moves."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Self

import cloudpickle

from rummy_agents._core.agent import Agent, AgentError, Player
from rummy_agents._core.isolation import IsolatedPlayer
from rummy_agents._core.process import TIME_LIMIT, checked_time_limit
from rummy_agents._core.python_agent import PythonAgent
from rummy_env._base.errors import unknown
from rummy_env._rules.options import Rules

ON_ILLEGAL = ("stop", "forfeit", "retry", "random")


def refereed(agent: Agent, time_limit: float | None = None, on_illegal: str | None = None) -> Agent:
    """The agent with a time limit and a rule for illegal moves. A shipped agent needs neither, and is unchanged.

    Args:
        time_limit: the seconds that it has for a move. None leaves it the limit that it has, if any.
        on_illegal: `retry` and `random` are settled by its `Seat`. After `stop` and `forfeit` the seat raises an
            AgentError, and the caller decides what follows. None leaves the agent's own setting.
    """
    if on_illegal not in (None, *ON_ILLEGAL):
        raise AgentError(unknown("on_illegal", on_illegal, ON_ILLEGAL))
    if time_limit is not None:
        checked_time_limit(time_limit)
    if agent._is_shipped_code:
        return agent
    on_illegal = "stop" if on_illegal == "forfeit" else on_illegal or agent._on_illegal
    agent = copy.copy(agent)
    if not isinstance(agent, _Refereed) and (on_illegal != "stop" or (time_limit and not agent._time_limit)):
        agent = _Refereed(agent)
    agent._time_limit = time_limit or agent._time_limit
    agent._on_illegal = on_illegal
    return agent


def timed(agent: Agent, seconds: float | None, on_illegal: str | None = None) -> Agent:
    """The agent as a contest seats it. With no limit given, a Python bot from a file has the one that programs have.

    A compiled policy and a batched network then have none, since a limit would cost them their speed.
    """
    is_a_bot = type(agent) is PythonAgent and agent.spec is not None
    return refereed(agent, TIME_LIMIT if seconds is None and is_a_bot else seconds, on_illegal)


class _Refereed(Agent):
    """Wraps an agent so that it is never compiled or batched. Under a time limit it plays in a child process."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._pickled: list[bytes] = []  # filled on first use, and shared by the copies of this agent
        for name in ("name", "spec", "version", "_time_limit", "_is_slow", "_concurrency", "_fingerprint"):
            setattr(self, name, getattr(agent, name))

    @property
    def _remake(self) -> "partial[Agent]":  # type: ignore[override]
        return partial(self._remade)

    def _remade(self, **params: Any) -> Agent:
        return refereed(self._agent._remake(**params), self._time_limit, self._on_illegal)

    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        if not self._time_limit:
            return self._agent._seat(rules, seat, key)
        if self._agent._time_limit:  # it enforces a time limit itself
            return refereed(self._agent, self._time_limit, "stop")._seat(rules, seat, key)
        if not self._pickled:
            self._pickled.append(cloudpickle.dumps(self._agent))
        return IsolatedPlayer(self._pickled[0], rules, seat, key, self._time_limit)

    def _check(self, rules: Rules) -> None:
        self._agent._labelled(self.name)._check(rules)

    def _microseconds(self, rules: Rules) -> float:
        return self._agent._microseconds(rules)

    def _fingerprint_for(self, rules: Rules) -> str:
        return self._agent._fingerprint_for(rules)

    @contextmanager
    def _kept(self) -> Iterator[Self]:
        twin = copy.copy(self)
        with self._agent._kept() as twin._agent:
            yield twin
