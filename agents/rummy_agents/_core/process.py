"""A child process that answers each question with a line, in limited time."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import psutil

from rummy_agents._core.agent import AgentError, Fault, OutOfTime
from rummy_env._base.errors import quoted

IS_WINDOWS = sys.platform == "win32"
TIME_LIMIT = 10.0
MAX_TIME_LIMIT = 86_400
START_SECONDS = 5  # allowed on top of the time limit for a process's first answer
_EXIT_SECONDS = 1
_MAX_ANSWER_BYTES = 2**16


def checked_time_limit(seconds: Any) -> float:
    if type(seconds) not in (int, float) or not 0 < seconds <= MAX_TIME_LIMIT:
        raise AgentError(f"time_limit must be above 0 and at most {MAX_TIME_LIMIT:,} seconds, not {quoted(seconds)}")
    return seconds


def program(word: str, folder: Path) -> str | None:
    """The executable file that a command's first word names. Windows starts a `.cmd` file only by this full name."""
    if not os.path.dirname(word):  # noqa: PTH120 (Path would drop a "./")
        return shutil.which(word)
    path = str(folder / word)
    if not IS_WINDOWS:
        return shutil.which(path)
    # There every file passes for executable, and only its suffix makes it so.
    suffixes = tuple(filter(None, os.environ.get("PATHEXT", ".COM;.EXE;.BAT;.CMD").lower().split(";")))
    names = [path] if path.lower().endswith(suffixes) else [path + suffix for suffix in suffixes]
    return next((name for name in names if Path(name).is_file()), None)


class Process:
    """A running program. A thread does the reading and writing, since a read or a write may block for ever.

    Attributes:
        has_answered: whether it has answered a question yet.
        is_killed: whether it has been ended, as it is after any failure to answer.
    """

    def __init__(self, words: list[str], folder: Path) -> None:
        folder = folder if folder.is_dir() else Path.cwd()  # a cluster's worker may not have it
        try:
            self._child = psutil.Popen(
                [program(words[0], folder) or words[0], *words[1:]],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=folder,
                start_new_session=True,
            )
        except OSError as error:
            raise Fault(f"could not be started: {error.strerror}") from None
        self.has_answered = self.is_killed = False
        self._outbox: SimpleQueue[tuple[bytes, bool] | None] = SimpleQueue()  # each text, and whether it is a question
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        self._talker = threading.Thread(target=self._talk, daemon=True)
        self._talker.start()

    def _talk(self) -> None:
        """Send each text and read each answer. Once the program's input is closed, wait for its output to end."""
        with self._child.stdout as reader:
            with suppress(OSError), self._child.stdin as writer:
                for text, is_question in iter(self._outbox.get, None):
                    writer.write(text)
                    writer.flush()
                    if is_question:
                        self._answers.put(reader.readline(_MAX_ANSWER_BYTES))
            self._answers.put(b"")
            reader.read(_MAX_ANSWER_BYTES)

    def tell(self, text: bytes) -> None:
        """Send text that gets no answer."""
        self._outbox.put((text, False))

    def ask(self, question: bytes, time_limit: float, grace: float = 0) -> bytes:
        """The answer, which must come within the time limit and the grace, both in seconds."""
        self._outbox.put((question, True))
        try:
            answer = self._answers.get(timeout=time_limit + grace)
            if len(answer) == _MAX_ANSWER_BYTES:
                raise Fault(f"answered with a line of {_MAX_ANSWER_BYTES:,} bytes or more")
            if not answer:
                raise Fault(self._how_it_ended())
        except BaseException as error:  # on Ctrl-C too, or its late answer would be read as the next one
            self._kill(self._descendants())
            if isinstance(error, Empty):
                raise OutOfTime(f"did not answer within its time limit of {time_limit:g} s") from None
            raise
        self.has_answered = True
        return answer

    def _how_it_ended(self) -> str:
        try:
            status = int(self._child.wait(_EXIT_SECONDS))
        except psutil.TimeoutExpired:
            return "closed its input or output"
        return f"was ended by signal {-status}" if status < 0 else f"exited with status {status} before it answered"

    def _descendants(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return self._child.children(recursive=True)
        return []

    def _kill(self, descendants: list[psutil.Process]) -> None:
        """End the program and whatever it started."""
        if self.is_killed:
            return
        self.is_killed = True
        for process in (self._child, *descendants):
            with suppress(psutil.Error):
                process.kill()
        if sys.platform != "win32":  # its process group also holds the children of a program that has crashed
            with suppress(OSError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._outbox.put(None)
        self._child.wait()

    def close(self) -> None:
        """Close its input, give it a moment to exit, and end whatever is left."""
        if not self.is_killed:
            descendants = self._descendants()  # now, as they cannot be traced once it has exited
            self._outbox.put(None)
            self._talker.join(_EXIT_SECONDS)
            self._kill(descendants)
