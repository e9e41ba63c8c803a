"""Running users' Python code in a child process, the only place where any hang can be stopped.

The child is called a host. A request to it is a function and its arguments, and both requests and answers travel as
lines of pickle in Base64. A host takes seconds to start, so it is used again, by one player at a time.
"""

import base64
import hashlib
import os
import pickle
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from rummy_agents._core.agent import Agent, Fault, Player, one_line
from rummy_agents._core.process import START_SECONDS, Process
from rummy_env._game.game import ActionLike, Game
from rummy_env._game.solve import arrange
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Outcome

_MAIN = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_PREPARE_SECONDS = 900  # to start, load an agent and compile the engine, none of which counts against the agent
_IDLE_SECONDS = 10  # after which a host is closed, so that a later run sees the user's edits to their modules
_MAX_AGENTS = 16  # that a host keeps loaded


class Host:
    """The parent's end of a host. Use `Host.take()`, and `release()` it afterwards."""

    _idle: deque["Host"] = deque()  # noqa: RUF012

    def __init__(self) -> None:
        self._process = Process([sys.executable, "-c", _MAIN, *map(str, sys.path)], Path.cwd())
        self.loaded: set[tuple[bytes, Rules]] = set()
        self._released = time.monotonic()
        self.call(_PREPARE_SECONDS, os.getpid)
        threading.Thread(target=self._close_when_unused, daemon=True).start()

    @classmethod
    def take(cls) -> "Host":
        with suppress(IndexError):
            return cls._idle.pop()
        return cls()

    def release(self) -> None:
        if not self._process.is_killed:
            self._released = time.monotonic()
            self._idle.append(self)

    def _close_when_unused(self) -> None:
        while not self._process.is_killed:
            time.sleep(1)
            if time.monotonic() - self._released > _IDLE_SECONDS:
                with suppress(ValueError, IndexError):  # it is in use
                    self._idle.remove(self)
                    self._process.close()

    def call(self, time_limit: float, function: Callable[..., Any], *args: Any, grace: float = 0) -> Any:
        """What a function returns in the host. Whatever else happens there is raised as a Fault."""
        answer, fault = _decoded(self._process.ask(_encoded((function, args)), time_limit, grace))
        if fault:
            raise fault
        return answer

    def follow(self) -> None:
        """Give the host this process's current folder, import path and environment variables."""
        self.call(_PREPARE_SECONDS, _follow, Path.cwd(), sys.path, dict(os.environ))


class IsolatedPlayer(Player):
    """Stands for a player that lives in a host, and gives each call to it a time limit."""

    def __init__(self, pickled: bytes, rules: Rules, seat: int, key: int, time_limit: float) -> None:
        self._host, self._time_limit = Host.take(), time_limit
        loaded, wanted = self._host.loaded, (hashlib.sha256(pickled).digest(), rules)
        self._grace = 0 if wanted in loaded else START_SECONDS  # for what the agent itself loads on first use
        try:
            if wanted not in loaded:
                if len(loaded) == _MAX_AGENTS:
                    loaded.clear()
                self._host.follow()
                self._host.call(_PREPARE_SECONDS, _load, wanted, pickled, not loaded)
                loaded.add(wanted)
            seated = self._host.call(time_limit, _seat, wanted, seat, key, grace=self._grace)
        except Fault:
            self._host.release()
            raise
        self.has_values, self._hears_end = seated
        self._is_closed = False

    def _call(self, method: str, *args: Any) -> Any:
        return self._host.call(self._time_limit, _call, method, *args, grace=self._grace)

    def act(self, view: View) -> ActionLike:
        action = self._call("act", view)
        self._grace = 0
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
        if not self._is_closed:
            self._is_closed = True
            self._host.release()


def _encoded(thing: Any) -> bytes:
    return base64.b64encode(pickle.dumps(thing)) + b"\n"


def _decoded(line: bytes) -> Any:
    return pickle.loads(base64.b64decode(line))


# What follows runs in the host.

_agents: dict[tuple[bytes, Rules], Agent] = {}
_player: Player


def serve() -> None:
    """Answer requests until the input ends. The agent's own `print` goes to standard error, and `input` fails."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    threading.Thread(target=_exit_with, args=(psutil.Process(os.getppid()),), daemon=True).start()
    for line in requests:
        try:
            function, args = _decoded(line)
            answer = _encoded((function(*args), None))
        except (Exception, SystemExit) as error:
            answer = _encoded((None, error if isinstance(error, Fault) else Fault(f"raised {one_line(error)}")))
        answers.write(answer)
        answers.flush()


def _exit_with(parent: psutil.Process) -> None:
    """An agent that hangs would not notice that its parent was killed."""
    while parent.is_running():
        time.sleep(1)
    os._exit(1)


def _follow(folder: Path, import_path: list[str], variables: dict[str, str]) -> None:
    os.chdir(folder)
    sys.path[:] = import_path
    os.environ.update(variables)


def _load(name: tuple[bytes, Rules], pickled: bytes, forget_others: bool) -> None:
    """Load an agent, and the compiled code that it is likely to call, so that its clock does not run meanwhile."""
    if forget_others:
        _agents.clear()
    _agents[name] = agent = pickle.loads(pickled)
    agent._compiled(rules := name[1])
    view = Game(rules, seed=0).view()
    arrange(rules, view.hand)
    view.sample(0).play(view.legal_actions()[0])


def _seat(name: tuple[bytes, Rules], seat: int, key: int) -> tuple[bool, bool]:
    global _player
    _player = _agents[name]._seat(name[1], seat, key)
    return _player.has_values, _player._hears_end


def _call(method: str, *args: Any) -> Any:
    return getattr(_player, method)(*args)
