"""A running program that answers each question with a line."""

import os
import shutil
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

import psutil

from rummy_agents._core.faults import Fault
from rummy_agents._core.process import EXIT_SECONDS, Child

_MAX_ANSWER_BYTES = 2**16


def executable(word: str, folder: Path) -> str | None:
    """The file that a command's first word names: on the PATH or, if the word has a slash, from the folder."""
    return shutil.which(folder / word if os.path.dirname(word) else word)  # noqa: PTH120


class Program(Child):
    """A thread does the reading and writing, since a read or a write may block for ever.

    Attributes:
        has_answered: whether it has answered a question yet.
    """

    _process: psutil.Popen

    def __init__(self, words: list[str], folder: Path) -> None:
        super().__init__()
        folder = folder if folder.is_dir() else Path.cwd()  # a cluster's worker may not have it
        command, pipe = [executable(words[0], folder) or words[0], *words[1:]], subprocess.PIPE
        try:
            self._process = psutil.Popen(
                command, stdin=pipe, stdout=pipe, cwd=folder, process_group=self._lifeline.group
            )
        except OSError as error:
            raise Fault(f"could not be started: {error.strerror}") from None
        self.has_answered = False
        self._outbox: SimpleQueue[tuple[bytes, bool] | None] = SimpleQueue()  # each text, and whether it is a question
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        self._talker = threading.Thread(target=self._talk, daemon=True)
        self._talker.start()

    def _talk(self) -> None:
        """Send each text and read each answer. Once the program's input is closed, wait for its output to end."""
        with self._process.stdout as reader:
            with suppress(OSError), self._process.stdin as writer:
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

    def _exchange(self, question: bytes, seconds: float | None) -> bytes:
        self._outbox.put((question, True))
        try:
            answer = self._answers.get(timeout=seconds)
        except Empty:
            raise TimeoutError from None
        if len(answer) == _MAX_ANSWER_BYTES:
            raise Fault(f"answered with a line of {_MAX_ANSWER_BYTES:,} bytes or more")
        if not answer:
            raise EOFError
        self.has_answered = True
        return answer

    def _exit_status(self) -> int | None:
        with suppress(psutil.TimeoutExpired):
            return int(self._process.wait(EXIT_SECONDS))
        return None

    def _wind_up(self) -> None:
        self._outbox.put(None)
        self._talker.join(EXIT_SECONDS)

    def _kill(self, descendants: list[psutil.Process]) -> None:
        super()._kill(descendants)
        self._outbox.put(None)
        self._process.wait()
