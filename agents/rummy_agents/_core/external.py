"""Bots in any language: a program that reads and writes lines of JSON. docs/external-bots.md has the protocol."""

import copy
import dataclasses
import hashlib
import json
import os
import shlex
import shutil
import signal
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Self

from rummy_agents._core.agent import Agent, AgentError, Fault, Player
from rummy_env._base.errors import quoted, unknown
from rummy_env._game.game import ActionLike
from rummy_env._game.view import View
from rummy_env._rules.options import Rules

PROTOCOL = 1
TIME_LIMIT = 10.0
MAX_TIME_LIMIT = 86_400
_START_SECONDS = 5  # allowed on top for a process's first answer
_EXIT_SECONDS = 1
_MAX_ANSWER_BYTES = 2**16
_SCRIPTS = (".py", ".js", ".mjs", ".ts", ".jar", ".java", ".rb", ".pl", ".lua", ".jl", ".r", ".sh", ".dll", ".exe")


class ExternalAgent(Agent):
    """A command, which runs without a shell in the folder where the agent was made."""

    def __init__(self, command: str, time_limit: float = TIME_LIMIT, **others: Any) -> None:
        for name in others:
            raise AgentError(unknown("parameter", name, ["time_limit"]))
        try:
            self._words = shlex.split(command.replace("\\", "/") if os.name == "nt" else command)
        except ValueError as error:
            raise AgentError(f"cannot read the command {quoted(command)}: {str(error).lower()}") from None
        if not self._words:
            raise AgentError("exec: needs a command, as in 'exec:python bot.py'")
        if not shutil.which(self._words[0]):
            raise AgentError(f"cannot run {quoted(command)}: there is no executable program {quoted(self._words[0])}")
        self._folder, self._time_limit = str(Path.cwd()), _checked(time_limit)
        self._idle: list[_Process] | None = None  # None, unless processes are kept from game to game
        self._fingerprint = _hash_of_code(self._words)

    @contextmanager
    def _kept(self) -> Iterator[Self]:
        twin = copy.copy(self)
        twin._idle = []
        try:
            yield twin
        finally:
            for process in twin._idle:
                process.close()

    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        process = self._idle.pop() if self._idle else _Process(self._words, self._folder, self._time_limit)
        seed = int(key) % 2**31  # which any language's integers hold
        start = {"type": "start", "protocol": PROTOCOL, "game": rules.name, "rules": rules.options}
        return _ExternalPlayer(process, start | {"seat": seat, "seed": seed}, self._idle)


def _checked(seconds: Any) -> float:
    if type(seconds) not in (int, float) or not 0 < seconds <= MAX_TIME_LIMIT:
        raise AgentError(f"time_limit must be above 0 and at most {MAX_TIME_LIMIT:,} seconds, not {quoted(seconds)}")
    return seconds


def timed(agent: Agent, seconds: float | None) -> Agent:
    """The agent with another time limit, if it is a program."""
    if seconds is None or not isinstance(agent, ExternalAgent):
        return agent
    twin = copy.copy(agent)
    twin._time_limit = _checked(seconds)
    return twin


def _hash_of_code(words: list[str]) -> str:
    """Of the programs and scripts that a command names. Its other files may be logs, which change."""
    marks = []
    for path in map(Path, words):
        with suppress(OSError, ValueError):  # a word that cannot be a path
            if path.is_file() and (os.access(path, os.X_OK) or path.suffix.lower() in _SCRIPTS):
                marks.append(hashlib.sha256(path.read_bytes()).hexdigest())
    return "".join(marks)


def view_message(view: View) -> dict[str, Any]:
    same = "seat phase hand drawn discard_pile table known hand_sizes stock_size dealer turns totals hand_number"
    facts = {name: getattr(view, name) for name in same.split()} | {
        "contract": view.contract and dataclasses.asdict(view.contract),
        "details": dict(view.details),
        "history": [event._asdict() for event in view.history],
        "legal_actions": view.legal_actions(),
    }
    return {"type": "move", "view": facts}


class _ExternalPlayer(Player):
    def __init__(self, process: "_Process", start: dict[str, Any], idle: "list[_Process] | None") -> None:
        self._process, self._unsent, self._idle = process, [start], idle

    def act(self, view: View) -> ActionLike:
        messages, self._unsent = [*self._unsent, view_message(view)], []
        line = self._process.ask("".join(f"{json.dumps(message)}\n" for message in messages).encode())
        with suppress(ValueError, RecursionError):
            match json.loads(line):
                case {"action": str(action)}:
                    return action
        answer = quoted(line.decode(errors="replace").strip())
        raise Fault(f'answered {answer}, and not a line such as {{"action": "draw"}}: print anything else to stderr')

    def close(self) -> None:
        if self._idle is None:
            self._process.close()
        else:
            self._idle.append(self._process)


class _Process:
    """A running bot. A thread talks to it, since a read or a write may block for ever."""

    def __init__(self, words: list[str], folder: str, time_limit: float) -> None:
        try:
            self._child = subprocess.Popen(
                words,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=folder if Path(folder).is_dir() else None,  # a cluster's worker may not have it
                start_new_session=True,
            )
        except OSError as error:
            raise Fault(f"could not be started: {error.strerror}") from None
        self._time_limit, self._grace = time_limit, _START_SECONDS
        self._questions: SimpleQueue[bytes] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        self._talker = threading.Thread(target=self._talk, daemon=True)
        self._talker.start()

    def _talk(self) -> None:
        """Answer each question, and once its input is closed wait for the bot's output to end."""
        assert self._child.stdin and self._child.stdout
        with self._child.stdout as hears:
            with suppress(OSError), self._child.stdin as says:
                while question := self._questions.get():
                    says.write(question)
                    says.flush()
                    self._answers.put(hears.readline(_MAX_ANSWER_BYTES))
            self._answers.put(b"")
            hears.read(_MAX_ANSWER_BYTES)

    def ask(self, question: bytes) -> bytes:
        self._questions.put(question)
        try:
            answer = self._answers.get(timeout=self._time_limit + self._grace)
        except Empty:
            self._kill()
            hint = ": does it flush its output after each line?" * bool(self._grace)
            raise Fault(f"did not answer within its time limit of {self._time_limit:g} s{hint}") from None
        self._grace = 0
        if len(answer) == _MAX_ANSWER_BYTES:
            raise Fault(f"answered with a line of {_MAX_ANSWER_BYTES:,} bytes or more")
        if not answer:
            raise Fault(self._end())
        return answer

    def _end(self) -> str:
        try:
            status = self._child.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return "closed its input or output"
        return f"was ended by signal {-status}" if status < 0 else f"exited with status {status} before it answered"

    def _kill(self) -> None:
        """End the bot and whatever it started."""
        with suppress(OSError):
            if hasattr(os, "killpg"):
                os.killpg(self._child.pid, signal.SIGKILL)
            else:
                self._child.kill()

    def close(self) -> None:
        self._questions.put(b"")
        self._talker.join(_EXIT_SECONDS)
        self._kill()
        self._child.wait()
