"""Workers: Python processes that run users' code, the only place where any hang can be stopped.

Importing the engine takes seconds. So one process, the nursery, imports it, and each worker is a fork of that. The
nursery runs none of a user's code and sees no game, so every worker starts clean.
"""

import json
import multiprocessing
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from functools import cache
from multiprocessing.connection import Client, Listener
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from rummy_agents._core.faults import Fault, one_line
from rummy_agents._core.process import EXIT_SECONDS, IS_WINDOWS, Child, join_group
from rummy_agents._core.program import Program
from rummy_env._game.game import Game

_NURSERY = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import nurse; nurse()"
_START_SECONDS = 900  # to import the engine and compile it, neither of which counts against an agent

_nurseries: dict[int, tuple[Program, threading.Lock]] = {}  # by process id, so that a fork starts its own


def _ask_nursery(*request: Any) -> Any:
    if (pid := os.getpid()) not in _nurseries or _nurseries[pid][0].is_killed:
        _nurseries[pid] = Program([sys.executable, "-c", _NURSERY, *map(str, sys.path)], Path.cwd()), threading.Lock()
    nursery, turn = _nurseries[pid]
    with turn:
        return json.loads(nursery.ask(f"{json.dumps(request)}\n".encode(), _START_SECONDS))


class Worker(Child):
    """This process's end of a worker, which has this process's import path and environment variables.

    Args:
        folder: its current folder.
        game: a preset whose compiled code it should have ready, so that no clock runs while that is loaded.
        on_note: is called with whatever the worker passes to `send_note`, even in a call that then fails.
    """

    def __init__(
        self, folder: Path, game: str | None = None, on_note: Callable[..., object] = lambda *note: None
    ) -> None:
        super().__init__()
        self._on_note, self._turn = on_note, threading.Lock()
        with Listener() as listener:
            self._process = psutil.Process(_ask_nursery("start", listener.address, self._lifeline.group, game))
            self._connection = listener.accept()
        self.call(_follow, folder if folder.is_dir() else Path.cwd(), sys.path, dict(os.environ))

    def call(self, function: Callable[..., Any], *args: Any, time_limit: float | None = None, grace: float = 0) -> Any:
        """What a function returns in the worker. Whatever else happens there is raised as a Fault."""
        question = pickle.dumps((function, args))
        with self._turn:
            kind, answer = self.ask(question, time_limit, grace)
        if kind == "fault":
            raise answer
        return answer

    def _exchange(self, question: bytes, seconds: float | None) -> tuple[str, Any]:
        start = time.monotonic()
        self._connection.send_bytes(question)
        while not seconds or self._connection.poll(start + seconds - time.monotonic()):
            kind, content = self._connection.recv()
            if kind != "note":
                return kind, content
            self._on_note(*content)
        raise TimeoutError

    def _exit_status(self) -> int | None:
        return _ask_nursery("status", self._process.pid)

    def _wind_up(self) -> None:
        """Its exit flushes the files that a bot has left open."""
        try:
            self._connection.send_bytes(b"")
            self._connection.poll(EXIT_SECONDS)
        except OSError:  # it has gone already
            pass

    def retire(self) -> None:
        """It may still have games in play, and ends when the last of them drops it."""


# What follows runs in the nursery and in its workers.


def nurse() -> None:
    """Answer each request with a line, until the input ends."""
    context = multiprocessing.get_context("spawn" if IS_WINDOWS else "fork")
    running: dict[int | None, Any] = {}
    statuses: dict[int | None, int] = {}
    for line in sys.stdin:
        match json.loads(line):
            case ["start", address, group, game]:
                if game:
                    _load_engine(game)
                worker = context.Process(target=_work, args=(address, group))  # type: ignore[attr-defined]
                worker.start()
                running[answer := worker.pid] = worker
            case ["status", pid] if pid in running:
                running[pid].join(EXIT_SECONDS)
                answer = running[pid].exitcode
            case [_, pid]:
                answer = statuses.get(pid)
        for ended in [pid for pid, worker in running.items() if not worker.is_alive()]:
            statuses[ended] = running.pop(ended).exitcode
        print(json.dumps(answer), flush=True)


@cache
def _load_engine(game: str) -> None:
    """Use the compiled code that a bot is likely to call."""
    view = Game(game).view()
    view._arranged()
    view.sample().play(view.legal_actions()[0])


_to_parent: Any = None
_sending = threading.RLock()  # a bot's own threads may cause notes


def send_note(*note: Any) -> None:
    with _sending:
        _to_parent.send(("note", note))


def _work(address: str, group: int | None) -> None:
    """Answer calls until an empty one comes. A bot's `print` goes to standard error, and its `input` fails."""
    global _to_parent
    join_group(group)
    _to_parent = Client(address)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    np.random.seed()  # or every fork would draw the same numbers
    for question in iter(_to_parent.recv_bytes, b""):
        try:
            function, args = pickle.loads(question)
            answer = pickle.dumps(("answer", function(*args)))
        except BaseException as error:
            answer = pickle.dumps(("fault", error if isinstance(error, Fault) else Fault(f"raised {one_line(error)}")))
        with _sending:
            _to_parent.send_bytes(answer)
    sys.exit()


def _follow(folder: Path, import_path: list[str], variables: dict[str, str]) -> None:
    os.chdir(folder)
    sys.path[:] = import_path
    os.environ.clear()
    os.environ.update(variables)
