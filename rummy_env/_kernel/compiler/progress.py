"""Telling the user that the wait is for the compiler."""

import logging
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger("rummy_env")


class _Progress:
    """A notice in the log, once, and on a terminal a line that counts the functions and is wiped at the end."""

    def __init__(self) -> None:
        self._begun = self._depth = 0

    @contextmanager
    def compiling(self, name: str) -> Iterator[None]:
        if not self._begun:
            log.warning("Compiling the engine for this machine. Later runs start at once.")
        self._begun += 1
        self._depth += 1
        self._show(f"Compiling function {self._begun}: {name}")
        try:
            yield
        finally:
            self._depth -= 1
            if not self._depth:
                self._show("")

    def _show(self, line: str) -> None:
        if sys.stderr and sys.stderr.isatty() and log.isEnabledFor(logging.WARNING):
            width = shutil.get_terminal_size().columns - 1
            print(f"\r{line:{width}.{width}}", end="\r", file=sys.stderr, flush=True)


compiling = _Progress().compiling
