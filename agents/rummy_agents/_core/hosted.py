"""A user's agent that plays in workers of its own, where it shares no module or variable with any other."""

import copy
import itertools
import pickle
from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any, Self

import cloudpickle
import numpy as np

from rummy_agents._core.agent import Agent, Player
from rummy_agents._core.batch_agent import BatchAgent, Needs
from rummy_agents._core.faults import AgentError, Fault, ServerFault
from rummy_agents._core.process import START_SECONDS, Processes
from rummy_agents._core.worker import Worker
from rummy_env._game.game import ActionLike
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Outcome

LOAD_SECONDS = 60  # for a bot's file to run, or for its policy to compile


class _Host(Worker):
    """A worker that has loaded one agent."""

    grace = START_SECONDS  # for what the agent loads when it is first used

    def __init__(self, agent: "HostedAgent", rules: Rules) -> None:
        super().__init__(agent._folder, rules.base, agent._files.note if agent._files else lambda *note: None)
        self.call(_load, cloudpickle.dumps(agent._load), rules, time_limit=LOAD_SECONDS)
        self._time_limit = agent._time_limit
        self.batched = _HostedBatch(self) if agent._is_batched else None

    def timed(self, function: Callable[..., Any], *args: Any) -> Any:
        return self.call(function, *args, time_limit=self._time_limit, grace=self.grace)


class HostedAgent(Agent):
    """Stands here for an agent that each of its workers makes by calling `load`.

    Args:
        original: the agent itself, if it was made in this process. It is asked about anything but its moves.
    """

    def __init__(self, load: Callable[[], Agent], original: Agent | None = None, is_batched: bool = False) -> None:
        self._load, self._original, self._is_batched = load, original, is_batched
        self._folder, self._host = Path.cwd(), None
        self._spare = Processes()  # for players that the user binds, whose deals are not known here

    @classmethod
    def of(cls, agent: Agent) -> "HostedAgent":
        hosted = cls(partial(copy.copy, agent), agent, agent._is_batched)
        for name in ("name", "spec", "version", "_fingerprint", "_files", "_on_illegal"):
            setattr(hosted, name, getattr(agent, name))
        return hosted

    def _for_deal(self, rules: Rules, deal: Hashable, processes: Processes) -> Self:
        twin = copy.copy(self)
        twin._host = processes.for_deal((self, rules), deal, partial(_Host, self, rules))  # type: ignore[assignment]
        return twin

    def _hosting(self, rules: Rules) -> _Host:
        return self._host or self._spare.for_deal((self._time_limit, rules), object(), partial(_Host, self, rules))

    def _in_worker(self, rules: Rules, function: Callable[[Agent], Any]) -> Any:
        """What a function makes of the agent itself, in one of its workers and with no time limit."""
        found = self._hosting(rules).call(_given_the_agent, function, self.name)
        if isinstance(found, AgentError):
            raise found
        return found

    def _batched(self, rules: Rules) -> BatchAgent | None:
        return self._hosting(rules).batched

    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        return _HostedPlayer(self._hosting(rules), rules, seat, key)

    def _check(self, rules: Rules) -> None:
        if self._original:
            self._original._labelled(self.name)._check(rules)

    def _microseconds(self, rules: Rules) -> float:
        if self._original:
            return self._original._microseconds(rules)
        return BatchAgent.MICROSECONDS if self._is_batched else super()._microseconds(rules)

    def _fingerprint_for(self, rules: Rules) -> str:
        return self._original._fingerprint_for(rules) if self._original else self._fingerprint

    def _portable(self) -> Agent:
        if self._original:
            return self
        twin, worker = copy.copy(self), Worker(self._folder)
        twin._load = partial(_unpickled, worker.call(_pickled, cloudpickle.dumps(self._load)))
        return twin


class _HostedBatch(BatchAgent):
    """Observes here, and has the worker's network answer."""

    def __init__(self, host: _Host) -> None:
        self._host = host
        self._needs = host.call(_needs, time_limit=LOAD_SECONDS)

    def _ask(self, *question: Any) -> np.ndarray:
        actions, self._host.grace = self._host.timed(_ask, *question), 0
        return actions


class _HostedPlayer(Player):
    """Stands for a player that lives in a worker."""

    def __init__(self, host: _Host, rules: Rules, seat: int, key: int) -> None:
        self._host = host
        self._number, self.has_values, self._hears_end = host.timed(_seat, rules, seat, key)

    def _call(self, method: str, *args: Any) -> Any:
        return self._host.timed(_call, self._number, method, *args)

    def act(self, view: View) -> ActionLike:
        action, self._host.grace = self._call("act", view), 0
        return action

    def values(self, view: View) -> dict[Action, float]:
        return self._call("values", view)

    def end(self, outcome: Outcome) -> None:
        self._call("end", outcome)

    def _end(self, outcome: Outcome, seat: int, last_view: View) -> None:
        self._call("_end", outcome, seat, last_view)

    def _refused(self, reason: str) -> None:
        self._call("_refused", reason)

    def _new_hand(self, key: int) -> None:
        self._call("_new_hand", key)

    def close(self) -> None:
        try:
            if not self._host.is_killed:
                self._host.timed(_leave, self._number)
        except Fault:  # its game is over, and the next will get another worker
            pass


# What follows runs in the worker.

_agent: Any = None
_players: dict[int, Player] = {}
_numbers = itertools.count()


def _load(pickled: bytes, rules: Rules) -> None:
    global _agent
    _agent = pickle.loads(pickled)()
    _agent._compiled(rules)


def _pickled(pickled: bytes) -> bytes:
    return cloudpickle.dumps(pickle.loads(pickled)())


def _unpickled(pickled: bytes) -> Agent:
    try:
        return pickle.loads(pickled)
    except ImportError as error:  # it loaded where the run began, so this is no fault of its own
        raise ServerFault(f"needs a library that a cluster's worker lacks ({error}): install that there") from None


def _given_the_agent(function: Callable[[Agent], Any], name: str) -> Any:
    try:
        return function(_agent._labelled(name))
    except AgentError as error:  # it names the agent already, which a Fault does not
        return error


def _needs() -> Needs:
    return _agent._needs


def _ask(*question: Any) -> np.ndarray:
    return _agent._ask(*question)


def _seat(rules: Rules, seat: int, key: int) -> tuple[int, bool, bool]:
    player = _players[number := next(_numbers)] = _agent._seat(rules, seat, key)
    return number, player.has_values, player._hears_end


def _call(number: int, method: str, *args: Any) -> Any:
    """A move goes back as plain text or a number, since its class may be one that only the worker has."""
    answer = getattr(_players[number], method)(*args)
    if isinstance(answer, Action | bool) or not isinstance(answer, str | int):
        return answer
    return str.__str__(answer) if isinstance(answer, str) else int(answer)


def _leave(number: int) -> None:
    if player := _players.pop(number, None):
        player.close()
